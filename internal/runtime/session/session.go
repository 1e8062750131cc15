// Package session runs an agent on a terminal that outlives the command that
// opened it.
//
// Each session has two processes besides its agent, both of them this executable
// started again. The host owns the terminal and serves a private socket. The
// guard is the host's parent, and cleans up after it however it ends.
package session

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/sys"
)

// IDVariable holds the session's id in the environment of its agent.
const IDVariable = "DRYFIT_SESSION_ID"

const (
	folder       = "sessions"
	outputFolder = "output"
	pollInterval = 10 * time.Millisecond
	hostLost     = "lost its host process"
)

// State is where a session is in its life.
type State string

// Exited means closed by dryfit or exit code 0. Any other end is Failed.
const (
	Starting State = "starting"
	Running  State = "running"
	Exited   State = "exited"
	Failed   State = "failed"
)

// transitions gives each state the states that lead to it, and its event.
var transitions = map[State]struct {
	from  []State
	event string
}{
	Starting: {[]State{""}, "SESSION_STARTING"},
	Running:  {[]State{Starting}, "SESSION_STARTED"},
	Exited:   {[]State{Running}, "SESSION_EXITED"},
	Failed:   {[]State{Starting, Running}, "SESSION_FAILED"},
}

// Session is one run of an agent.
type Session struct {
	ID      string `json:"id"`
	AgentID string `json:"agentId"`
	// Command is the agent's command as it was set up.
	Command string `json:"command"`
	OneShot bool   `json:"oneShot"`
	State   State  `json:"state"`
	// PID is the agent's process id.
	PID     int `json:"pid"`
	HostPID int `json:"hostPid"`
	// ExitCode is nil unless the agent has exited with one.
	ExitCode *int `json:"exitCode"`
	// Reason says how the agent ended, as in "exited with code 3".
	Reason    string    `json:"reason,omitempty"`
	StartedAt time.Time `json:"startedAt"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
}

// Ended reports whether the session is over.
func (s Session) Ended() bool { return s.State == Exited || s.State == Failed }

// FinishedQuietly reports whether the session is a one-shot that exited by itself with code 0.
func (s Session) FinishedQuietly() bool {
	return s.OneShot && s.State == Exited && s.Reason != errClosed.Error()
}

// Who names the agent, its command and the session, for a message.
func (s Session) Who() string {
	return fmt.Sprintf("agent %s (%s, session %s)", s.AgentID, check.Line(s.Command), s.ID)
}

// record is a Session as it is stored.
type record struct {
	Session
	// Key is the same for sessions that can stand in for each other.
	Key    string `json:"key"`
	Socket string `json:"socket"`
	// Root tells a project's own sessions from those that were copied with its folder.
	Root string `json:"root"`
}

func (r *record) move(tx *store.Tx, to State) error {
	if !slices.Contains(transitions[to].from, r.State) {
		return result.Errorf(result.SessionFailed, "%s is %s and cannot become %s; open a new session", r.Who(), r.State, to)
	}
	r.State = to
	data := map[string]any{}
	if to == Running {
		data["pid"] = r.PID
	}
	if r.Ended() {
		r.EndedAt, data["reason"] = store.Now(), r.Reason
	}
	tx.Record(store.Event{Type: transitions[to].event, SessionID: r.ID, AgentID: r.AgentID, Data: data})
	return tx.Put(folder+"/"+r.ID, r)
}

func (r *record) mark() string { return IDVariable + "=" + r.ID }

func (r *record) removeSocket() {
	if filepath.Base(filepath.Dir(r.Socket)) == socketFolderName(r.ID) {
		_ = os.Remove(r.Socket) // whoever comes second finds neither
		_ = os.Remove(filepath.Dir(r.Socket))
	}
}

// The host and the guard each hold a claim for as long as they live.
func hostClaim(id string) string  { return id + "-host" }
func guardClaim(id string) string { return id + "-guard" }

// load returns a session as it is now: failed, if its host is gone.
func load(tx *store.Tx, id string) (r record, err error) {
	switch found, err := tx.Get(folder+"/"+id, &r); {
	case err != nil:
		return r, err
	case !found:
		return r, result.Errorf(result.SessionNotFound, "there is no session %q; `dryfit session list` shows them", check.Name(id))
	case r.ID != id || transitions[r.State].event == "":
		return r, tx.Damaged(folder + "/" + id)
	case r.Ended() || tx.Bus().Claimed(hostClaim(id)):
		return r, nil
	}
	if tx.Stores && r.Root == tx.Bus().Root() {
		// The guard may have been killed too, and any time ago.
		if sys.ChecksMarks {
			sys.KillSession(r.PID, r.mark())
		}
		r.removeSocket()
	}
	r.Reason = hostLost
	err = r.move(tx, Failed)
	return r, err
}

func loadAll(tx *store.Tx) ([]record, error) {
	ids, err := tx.IDs(folder)
	records := make([]record, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		records[i], err = load(tx, ids[i])
	}
	slices.SortStableFunc(records, func(a, b record) int { return a.StartedAt.Compare(b.StartedAt) })
	return records, err
}

// Get returns one session.
func Get(tx *store.Tx, id string) (Session, error) {
	r, err := load(tx, id)
	return r.Session, err
}

// All returns every session, oldest first.
func All(tx *store.Tx) ([]Session, error) {
	records, err := loadAll(tx)
	sessions := make([]Session, len(records))
	for i, r := range records {
		sessions[i] = r.Session
	}
	return sessions, err
}

// current loads a session within a transaction that run makes: a View or an Update.
func current(run func(func(*store.Tx) error) error, id string) (r record, err error) {
	err = run(func(tx *store.Tx) (err error) {
		r, err = load(tx, id)
		return err
	})
	return r, err
}

// poll reports whether done comes true within limit, and before ctx ends.
func poll(ctx context.Context, limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); !done(); time.Sleep(pollInterval) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}
