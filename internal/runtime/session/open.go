package session

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	startLimit = 30 * time.Second
	// openAttempts bounds the rounds lost to sessions that end as they are found.
	openAttempts = 20
)

// Launch is an agent to start, from a plan that has been validated.
type Launch struct {
	AgentID string
	// Command is the command as it was set up, for messages.
	Command string
	// Key is the same for launches that can share a session.
	Key string
	// Argv begins with the program's absolute path.
	Argv []string
	// OneShot runs the agent without a terminal, and never in a shared session. Its
	// stdin holds Stdin and is then closed.
	OneShot bool
	Stdin   string
	// Signs are the adapter's own. Those of the agent's set-up come with each text.
	Signs contract.Signs
}

// Open returns a healthy session that can serve the launch, or starts one.
func Open(ctx context.Context, b *store.Bus, launch Launch) (s Session, reused bool, err error) {
	o := order{Launch: launch}
	for range openAttempts {
		var found *record
		if err := b.Observe(func(tx *store.Tx) (err error) {
			found, err = o.reusable(tx)
			return err
		}); err != nil {
			return s, false, err
		}
		if found != nil {
			if r, ok := healthy(ctx, b, found.ID); ok {
				return r.Session, true, nil
			}
			o.Avoid = append(o.Avoid, found.ID)
			continue
		}
		id, err := startHost(ctx, b, o)
		if err != nil {
			return s, false, err
		}
		if id != "" {
			r, err := current(b.View, id)
			return r.Session, false, err
		}
	}
	return s, false, launch.failure("more sessions than the limit of %d did not answer; `dryfit session list` shows them", openAttempts)
}

func (l Launch) failure(format string, args ...any) error {
	cause := fmt.Sprintf(format, args...)
	return result.Errorf(result.SessionFailed, "cannot start agent %s (%s): %s", l.AgentID, check.Line(l.Command), cause)
}

// reusable returns a live session that could serve the order, or nil.
func (o order) reusable(tx *store.Tx) (*record, error) {
	records, err := loadAll(tx)
	i := slices.IndexFunc(records, func(r record) bool {
		return !r.Ended() && !r.OneShot && !o.OneShot && r.AgentID == o.AgentID && r.Key == o.Key && !slices.Contains(o.Avoid, r.ID)
	})
	if err != nil || i < 0 {
		return nil, err
	}
	return &records[i], nil
}

func healthy(ctx context.Context, b *store.Bus, id string) (record, bool) {
	r, err := started(ctx, b, id)
	if err != nil || r.State != Running {
		return r, false
	}
	answer, err := r.exchange(ctx, request{Operation: opPing}, answerLimit)
	return r, err == nil && !answer.Ending && answer.Error == nil
}

// started loads a session once its host has got past starting the agent.
func started(ctx context.Context, b *store.Bus, id string) (r record, err error) {
	poll(ctx, startLimit, func() bool {
		r, err = current(b.View, id)
		return err != nil || r.State != Starting
	})
	return r, err
}

// startHost returns the id of a new session, or "" if another command has just
// started one that will do. Once begun it is not cancelled, so that the caller
// always learns of a session that it started.
func startHost(ctx context.Context, b *store.Bus, o order) (id string, err error) {
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err := b.RequireRoom(len([]State{Starting, Running, Exited}), 0); err != nil {
		return "", err
	}
	id = store.NewID("ses-")
	o.Socket = socketPath(id)
	input, err := json.Marshal(o)
	if err != nil {
		return "", err
	}
	answers, stdout, err := os.Pipe()
	if err != nil {
		return "", o.failure("%v", err)
	}
	defer answers.Close()
	guard := helper(guardRole, b.Root(), id)
	guard.Stdin, guard.Stdout = bytes.NewReader(input), stdout
	err = guard.Start()
	_ = stdout.Close()
	if err != nil {
		return "", o.failure("its host did not start: %v; check that dryfit is still installed", err)
	}
	go func() { _ = guard.Wait() }() // a caller that lives on must collect it

	var hello greeting
	decoded := make(chan error, 1)
	go func() { decoded <- json.NewDecoder(answers).Decode(&hello) }()
	select {
	case err = <-decoded:
	case <-time.After(startLimit):
		return "", o.failure("its host did not answer within the limit of %s; see `dryfit session list`", startLimit)
	}
	switch {
	case err != nil:
		return "", o.failure("its host process ended at once; try again")
	case hello.Error != nil:
		return "", hello.Error
	case hello.Redundant:
		return "", nil
	}
	return id, nil
}

// helper returns the command that starts this executable again in one of its roles.
func helper(role, root, id string) *exec.Cmd {
	self, _ := os.Executable() // an empty path fails to start
	cmd := exec.Command(self, Role, role, root, id)
	cmd.Dir = filepath.VolumeName(root) + string(filepath.Separator) // it must keep no folder busy
	cmd.Env = append(os.Environ(), IDVariable+"="+id)
	sys.Detach(cmd)
	return cmd
}
