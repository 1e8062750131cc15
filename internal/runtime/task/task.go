// Package task takes a piece of work from its specification through an agent's
// rounds and a person's reviews to the authorization of its release.
// It also keeps the set-up of the agents that do the work, and the Inspector's read-only view.
package task

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/store"
)

const (
	folder   = "tasks"
	idPrefix = "task-"
	// person is the other party of every message.
	person = "user"
)

// Task is a piece of work for one agent.
type Task struct {
	ID      string `json:"id"`
	AgentID string `json:"agentId"`
	// Title is the first line of the specification.
	Title  check.Text `json:"title"`
	Status Status     `json:"status"`
	Round  int        `json:"round"`
	// SessionID is the session of the last dispatch.
	SessionID Optional `json:"sessionId"`
	// Commit is what the agent reported for this round.
	Commit Optional `json:"commit"`
	// Release is nil until a person has authorized one.
	Release *Release `json:"release"`
	// Error says why the status is [Error].
	Error     string    `json:"error,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	UpdatedAt time.Time `json:"updatedAt"`
}

// Release is a person's authorization to release one commit.
type Release struct {
	Commit       string    `json:"commit"`
	AuthorizedAt time.Time `json:"authorizedAt"`
}

// Optional is a string that is null in JSON while it is empty.
type Optional string

// MarshalJSON implements [json.Marshaler].
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(o))
}

// record is a Task as it is stored. The texts are kept as given and never printed.
type record struct {
	Task
	Spec     string `json:"spec"`
	Feedback string `json:"feedback,omitempty"`
	// Briefed is the last session that got the specification.
	Briefed string `json:"briefed,omitempty"`
	// DoneRound is the last round that the agent reported.
	DoneRound int `json:"doneRound,omitempty"`
	// Delivering is true from the start of a dispatch until its prompt has arrived.
	Delivering bool `json:"delivering,omitempty"`
	// Carrier is a session that was started with this round's prompt and asked a question
	// first. It submits the prompt by itself once that is answered.
	Carrier string `json:"carrier,omitempty"`
	// Quiet means that this round's one-shot exited with code 0 and no report.
	Quiet bool `json:"quiet,omitempty"`
}

// A dispatch holds the task's claim from its first look at the task to its last change.
func dispatchClaim(id string) string { return id + "-dispatch" }

func (r *record) save(tx *store.Tx, event string, data map[string]any) error {
	if data == nil {
		data = map[string]any{}
	}
	r.UpdatedAt, data["status"], data["round"] = store.Now(), r.Status, r.Round
	tx.Record(store.Event{Type: event, TaskID: r.ID, AgentID: r.AgentID, SessionID: string(r.SessionID), Data: data})
	return tx.Put(folder+"/"+r.ID, r)
}

// tell posts a message about this round from the person to the agent.
func (r *record) tell(tx *store.Tx, kind string, text check.Text) error {
	return tx.Post(store.Message{Type: kind, From: person, To: r.AgentID, TaskID: r.ID, Round: r.Round, Commit: string(r.Commit), Text: text})
}

func (r *record) fail(tx *store.Tx, cause string) error {
	r.Error = cause
	return r.apply(tx, fail, map[string]any{"error": check.Line(cause)})
}

// stored returns a task as it was last saved.
func stored(tx *store.Tx, id string) (r record, err error) {
	switch found, err := tx.Get(folder+"/"+id, &r); {
	case err != nil:
		return r, err
	case !found:
		return r, result.Errorf(result.TaskNotFound, "there is no task %q in %s; `dryfit task list` shows them", check.Name(id), tx.Bus().Root())
	case r.ID != id || nextSteps[r.Status] == "":
		return r, tx.Damaged(folder + "/" + id)
	}
	return r, nil
}

// load returns a task as it is now: in error, if it waits for something that is gone.
func load(tx *store.Tx, id string) (record, error) {
	r, err := stored(tx, id)
	switch {
	case err != nil || r.Status != WaitingImplementer:
	case r.Delivering && !tx.Bus().Claimed(dispatchClaim(id)):
		err = r.abandon(tx)
	case !r.Delivering:
		var s session.Session
		s, err = session.Get(tx, string(r.SessionID))
		if result.HasCode(err, result.SessionNotFound) {
			err = r.fail(tx, fmt.Sprintf("the record of agent %s's session %s was removed", r.AgentID, r.SessionID))
		} else if err == nil && s.Ended() {
			err = r.failUnreported(tx, s)
		}
	}
	return r, err
}

// quietCause explains a one-shot that has succeeded and made no report.
const quietCause = "the likely cause is a sandbox that cannot write " + store.Folder + ", or a missing permission to run the command"

func (r *record) failUnreported(tx *store.Tx, s session.Session) error {
	cause := fmt.Sprintf("%s %s before it reported round %d as done", s.Who(), s.Reason, r.Round)
	r.Quiet = s.FinishedQuietly()
	if r.Quiet {
		cause += "; " + quietCause
	}
	return r.fail(tx, cause)
}

func (r *record) abandon(tx *store.Tx) error {
	return r.fail(tx, "its dispatch was interrupted, so agent "+r.AgentID+" may or may not have the prompt")
}

// Get returns one task.
func Get(tx *store.Tx, id string) (Task, error) {
	r, err := load(tx, id)
	return r.Task, err
}

// All returns every task, oldest first.
func All(tx *store.Tx) ([]Task, error) {
	ids, err := tx.IDs(folder)
	slices.SortFunc(ids, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	tasks := make([]Task, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		tasks[i], err = Get(tx, ids[i])
	}
	return tasks, err
}

// update loads a task and changes it in one transaction.
func update(b *store.Bus, id string, change func(*store.Tx, *record) error) (Task, error) {
	// What loading finds out is stored first, so that it stays if the change is refused.
	if _, err := refresh(b, id); err != nil {
		return Task{}, err
	}
	return updateStored(b, id, change)
}

func refresh(b *store.Bus, id string) (r record, err error) {
	err = b.Observe(func(tx *store.Tx) (err error) {
		r, err = load(tx, id)
		return err
	})
	return r, err
}

// updateStored is update without a look at the task's session.
func updateStored(b *store.Bus, id string, change func(*store.Tx, *record) error) (Task, error) {
	var r record
	err := b.Update(func(tx *store.Tx) (err error) {
		r, err = stored(tx, id)
		if err != nil {
			return err
		}
		return change(tx, &r)
	})
	return r.Task, err
}
