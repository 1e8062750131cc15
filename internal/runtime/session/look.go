package session

import (
	"context"
	"io"
	"time"

	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/runtime/terminal"
)

// look returns what a session's screen shows, or nil if it has none any more.
func look(ctx context.Context, b *store.Bus, id string, dialogs []string) (record, *sight, error) {
	r, answer, err := call(ctx, b, id, request{Operation: opLook, Dialogs: dialogs}, answerLimit)
	if err != nil || r.Ended() || r.SeesScreen || r.OneShot {
		return r, answer.Sight, err
	}
	seen, err := r.replay(ctx, dialogs)
	return r, seen, err
}

// replay rebuilds the screen of a host of the first release, from the output that
// it sends to a terminal that attaches.
func (r *record) replay(ctx context.Context, dialogs []string) (*sight, error) {
	own, err := contract.CompileDialogs(dialogs)
	if err != nil {
		return nil, err
	}
	reading, err := r.exchange(ctx, request{Operation: opRead}, answerLimit)
	if err != nil {
		return nil, r.unreachable(answerLimit)
	}
	conn, rest, _, err := r.dial(ctx, request{Operation: opAttach}, answerLimit)
	if err != nil {
		return nil, r.unreachable(answerLimit)
	}
	defer conn.Close()
	rebuilt := terminal.NewScreen(defaultCols, defaultRows)
	output := io.MultiReader(rest.Buffered(), conn)
	buffer := make([]byte, 32<<10)
	wait := answerLimit
	for end := time.Now().Add(quietLimit); err == nil && ctx.Err() == nil && time.Now().Before(end); wait = quietTime {
		_ = conn.SetReadDeadline(time.Now().Add(wait)) // a closed connection fails the read too
		var n int
		n, err = output.Read(buffer)
		rebuilt.Feed(buffer[:n])
	}
	return &sight{
		Text: rebuilt.Text(true), Cursor: reading.Cursor,
		Dialog: terminal.Shown(rebuilt.View(), own), Ready: true,
	}, ctx.Err()
}
