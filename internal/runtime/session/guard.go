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

// Role is the first argument of the two processes that serve a session. A program
// that opens sessions must give it to [Serve].
const Role = "--role=session"

// The second argument says which of the two a process is. ROOT and ID follow.
const (
	guardRole = "guard"
	hostRole  = "host"
)

// Serve is the guard or the host of a session.
func Serve(args []string) error {
	if len(args) != 3 {
		return errors.New("only dryfit itself starts a session's processes")
	}
	run := runHost
	if args[0] == guardRole {
		run = runGuard
	}
	// A caught signal, unlike an ignored one, is back to its default in the agent.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	b, err := store.Open(args[1])
	if err == nil {
		err = run(ctx, b, args[2])
	}
	if err != nil {
		_ = writeValue(os.Stdout, greeting{Error: asError(err)}) // the opener may have left
	}
	return nil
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
