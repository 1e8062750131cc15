package probe

import (
	"cmp"
	"context"

	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/wire"
)

// Calling makes an exchange the prelude to tool calls. It then reads the tool list of each
// era and nothing else, and hands over one connection before it ends that.
type Calling struct {
	// PrefersModern chooses the era, if the tool list can be read in both.
	PrefersModern bool
	// Use is called once at most. Its error ends the exchange, and is returned.
	Use func(context.Context, *wire.Conn, mcp.Listing) error
}

// canCall reports whether the era's whole tool list was read.
func (e *era) canCall() bool { return e.support == mcp.Works && e.toolsRead && !e.lost }

// handOver gives the caller the connection of an era, if that is fit and the caller has had none.
func (x *exchange) handOver(ctx context.Context, e *era) error {
	if x.opts.Calling == nil || x.wasHandedOver || !e.canCall() || e.conn == nil {
		return nil
	}
	x.wasHandedOver = true
	return x.opts.Calling.Use(ctx, e.conn, e.listing)
}

// handOverIfPreferred is for the modern era, while the other's fate may not be known.
func (x *exchange) handOverIfPreferred(ctx context.Context) error {
	if x.opts.Calling == nil || !x.opts.Calling.PrefersModern {
		return nil
	}
	return x.handOver(ctx, &x.modern)
}

// handOverBest chooses among the connections that are still open.
func (x *exchange) handOverBest(ctx context.Context) error {
	// After the first of these that hands one over, the others do nothing.
	return cmp.Or(x.handOverIfPreferred(ctx), x.handOver(ctx, &x.handshake), x.handOver(ctx, &x.modern))
}

// handOverLast starts the server again if only the modern era works, and its process has gone.
func (x *stdioExchange) handOverLast(ctx context.Context) error {
	isOnlyModern := x.modern.canCall() && !x.handshake.canCall()
	if x.opts.Calling != nil && !x.wasHandedOver && isOnlyModern && x.modern.conn == nil {
		again, err := x.discover(ctx, x.opts.Timeout)
		if err != nil {
			return err
		}
		if again.fault != nil {
			return x.modern.absorb(again.fault)
		}
	}
	return x.handOverBest(ctx)
}
