package session

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/sys"
)

// The first argument of the two processes that serve a session. ROOT and ID follow.
const (
	guardRole = "__dryfit-session-guard"
	hostRole  = "__dryfit-session-host"
)

// Taking the role here, before main, lets any program that opens a session serve
// it too, a test binary included.
func init() {
	if len(os.Args) != 4 || os.Args[1] != guardRole && os.Args[1] != hostRole {
		return
	}
	// A caught signal, unlike an ignored one, is back to its default in the agent.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	b, err := store.Open(os.Args[2])
	if err == nil && os.Args[1] == guardRole {
		err = runGuard(ctx, b, os.Args[3])
	} else if err == nil {
		err = runHost(ctx, b, os.Args[3])
	}
	if err != nil {
		_ = writeValue(os.Stdout, greeting{Error: asError(err)}) // the opener may have left
	}
	syscall.Exit(0)
}

func asError(err error) *result.Error {
	if known, ok := errors.AsType[*result.Error](err); ok || err == nil {
		return known
	}
	return &result.Error{Code: result.SessionFailed, Message: err.Error()}
}

func runGuard(ctx context.Context, b *store.Bus, id string) error {
	claim, err := b.Claim(ctx, guardClaim(id), answerLimit)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(claim) // its release, by the exit, says that all is gone
	err = sys.Guard(func() (*os.Process, error) {
		host := helper(hostRole, b.Root(), id)
		host.Stdin, host.Stdout = os.Stdin, os.Stdout
		if err := host.Start(); err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = host.Process.Signal(syscall.SIGTERM) })
		return host.Process, nil
	})
	// Loading records the loss of a host. One that was redundant has no record.
	if r, err := current(b.Update, id); err == nil && r.Reason == hostLost {
		sys.KillSession(r.PID, r.mark())
	}
	return err
}
