package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/runtime/store"
)

const (
	// closeGrace follows the interrupt, and again the termination signal.
	closeGrace = time.Second
	// drainLimit bounds the wait for output that some other process holds open.
	drainLimit = time.Second
	// orphanInterval is how often a host looks whether its project was removed.
	orphanInterval = 2 * time.Second
)

// host owns one agent, from its start to the record of its end.
type host struct {
	bus *store.Bus
	rec record
	// signs are those of the adapter that started the agent.
	signs contract.Signs
	agent *agent
	// ending is done once the agent has exited or is being stopped.
	ending context.Context
	end    context.CancelCauseFunc
	// recorded is closed once the end is stored.
	recorded chan struct{}
	// serving is read-locked by each connection, so that a lock waits for them all.
	serving sync.RWMutex
}

// The ways in which a host decides to end its agent, worded as a Session's Reason.
var (
	errClosed    = errors.New("was closed")
	errSignalled = errors.New("was stopped by a signal to its host")
	errOrphaned  = errors.New("was stopped because its project's state was removed")
	errExited    = errors.New("exited")
)

func runHost(signalled context.Context, b *store.Bus, id string) error {
	var o order
	if err := json.NewDecoder(os.Stdin).Decode(&o); err != nil {
		return err
	}
	// The claim comes before the record, so that the record never looks abandoned.
	claim, err := b.Claim(signalled, hostClaim(id), answerLimit)
	if err != nil {
		return err
	}
	defer claim.Release()
	h := &host{bus: b, signs: o.Signs, recorded: make(chan struct{}), rec: record{
		Session: Session{ID: id, AgentID: o.AgentID, Command: o.Command, OneShot: o.OneShot, HostPID: os.Getpid(), StartedAt: store.Now()},
		Key:     o.Key, Socket: o.Socket, Root: b.Root(),
	}}
	var rival *record
	err = b.Update(func(tx *store.Tx) (err error) {
		rival, err = o.reusable(tx)
		if rival != nil || err != nil {
			return err
		}
		return h.rec.move(tx, Starting)
	})
	if err != nil {
		return err
	}
	if rival != nil {
		return writeValue(os.Stdout, greeting{Redundant: true})
	}
	listener, err := h.start(o.Launch)
	if err != nil {
		return err
	}
	_ = writeValue(os.Stdout, greeting{}) // the session goes on even if its opener was killed

	h.ending, h.end = context.WithCancelCause(context.Background())
	go h.accept(listener)
	h.watch(signalled)
	err = h.finish()
	h.awaitConnections()
	return err
}

func (h *host) listen() (net.Listener, error) {
	// Only the user can enter the folder, and so only the user can reach the socket.
	if err := os.Mkdir(filepath.Dir(h.rec.Socket), 0o700); err != nil {
		return nil, fmt.Errorf("%w; check the temporary folder", err)
	}
	listener, err := net.Listen("unix", h.rec.Socket)
	if err != nil {
		return nil, fmt.Errorf("%w; a session needs a Unix socket, which a sandbox may forbid", err)
	}
	_ = os.Chmod(h.rec.Socket, 0o600) // a second lock, where sockets have modes
	return listener, nil
}

func (h *host) start(launch Launch) (net.Listener, error) {
	listener, err := h.listen()
	if err == nil {
		if h.agent, err = startAgent(launch, h.bus.Root()); err != nil {
			err = fmt.Errorf("%w; check the command with `dryfit setup show`", err)
		}
	}
	if err != nil {
		h.rec.Reason = "did not start"
		_ = h.bus.Update(func(tx *store.Tx) error { return h.rec.move(tx, Failed) }) // else it shows as a lost host
		h.rec.removeSocket()
		return nil, launch.failure("%v", err)
	}
	h.rec.PID = h.agent.tree.PID()
	if err := h.bus.Update(func(tx *store.Tx) error { return h.rec.move(tx, Running) }); err != nil {
		h.agent.tree.Kill()
		h.rec.removeSocket()
		return nil, err
	}
	return listener, nil
}

// watch returns when the session must end.
func (h *host) watch(signalled context.Context) {
	for h.ending.Err() == nil {
		select {
		case <-h.ending.Done():
		case <-h.agent.tree.Exited():
			h.end(errExited)
		case <-signalled.Done():
			h.end(errSignalled)
		case <-time.After(orphanInterval):
			if !h.bus.Claimed(hostClaim(h.rec.ID)) { // the claim's file is gone
				h.end(errOrphaned)
			}
		}
	}
}

// finish ends what is left of the agent, and records that with its last output.
func (h *host) finish() error {
	defer close(h.recorded)
	defer h.rec.removeSocket()
	cause, tree := context.Cause(h.ending), h.agent.tree
	exited := errors.Is(cause, errExited)
	if exited && h.rec.OneShot && tree.ExitCode() == 0 {
		h.agent.drain() // a last command that it did not wait for may still run
	}
	if exited {
		tree.Kill()
	} else {
		tree.Stop(h.agent.interrupt, closeGrace)
	}
	if h.agent.terminal != nil {
		h.agent.terminal.HangUp()
	}
	h.agent.drain()

	r, code := h.rec, tree.ExitCode()
	r.Reason = cause.Error()
	if signal := tree.Signal(); signal == "" {
		r.ExitCode = &code
		if exited {
			r.Reason = fmt.Sprintf("exited with code %d", code)
		}
	} else if exited {
		r.Reason = fmt.Sprintf("was ended by a signal (%s)", signal)
	}
	state := Failed
	if errors.Is(cause, errClosed) || (exited && code == 0) {
		state = Exited
	}
	if errors.Is(cause, errOrphaned) {
		return nil
	}
	saved := savedOutput{h.agent.snapshot().Redact(0, false), new(h.agent.screenText(false))}
	err := h.bus.Update(func(tx *store.Tx) error {
		ended := r
		return errors.Join(tx.Put(outputFolder+"/"+r.ID, saved), ended.move(tx, state))
	})
	if err != nil { // a disk with no room for the output may have some for the end
		return h.bus.Update(func(tx *store.Tx) error { return r.move(tx, state) })
	}
	return nil
}
