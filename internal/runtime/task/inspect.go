package task

import (
	"slices"

	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/store"
)

// ReportLimit is the most messages, and the most events, that a report holds.
const ReportLimit = 10_000

// Report is the state of a project at one moment. Its lists are oldest first.
type Report struct {
	Tasks    []Task            `json:"tasks"`
	Sessions []session.Session `json:"sessions"`
	Messages []store.Message   `json:"messages"`
	Events   []store.Event     `json:"events"`
	// Truncated means that the oldest messages or events were beyond the [ReportLimit].
	Truncated bool `json:"truncated"`
}

// Inspect returns the state of the project at root, or only what concerns one task.
// An empty root is the enclosing Git repository. It changes no file.
func Inspect(root, taskID string) (Report, error) {
	b, err := store.Open(root)
	if err != nil {
		return Report{}, err
	}
	var report Report
	err = b.View(func(tx *store.Tx) error {
		if taskID == "" {
			return report.everything(tx)
		}
		return report.oneTask(tx, taskID)
	})
	return report, err
}

func (r *Report) everything(tx *store.Tx) (err error) {
	r.Tasks, err = All(tx)
	if err != nil {
		return err
	}
	return r.history(tx, func(_, _ string) bool { return true })
}

func (r *Report) oneTask(tx *store.Tx, id string) error {
	t, err := Get(tx, id)
	if err != nil {
		return err
	}
	r.Tasks = []Task{t}
	// A task may have been through several sessions, which only its events name.
	own, _, err := tx.Journal(ReportLimit, func(event store.Event) bool { return event.TaskID == id })
	if err != nil {
		return err
	}
	sessions := []string{string(t.SessionID)}
	for _, event := range own {
		sessions = append(sessions, event.SessionID)
	}
	return r.history(tx, func(taskID, sessionID string) bool {
		return taskID == id || (taskID == "" && sessionID != "" && slices.Contains(sessions, sessionID))
	})
}

// history fills in the sessions, messages and events that concerns accepts.
func (r *Report) history(tx *store.Tx, concerns func(taskID, sessionID string) bool) (err error) {
	r.Sessions, err = session.All(tx)
	if err != nil {
		return err
	}
	r.Sessions = slices.DeleteFunc(r.Sessions, func(s session.Session) bool { return !concerns("", s.ID) })
	var moreMessages, moreEvents bool
	r.Messages, moreMessages, err = tx.Messages(ReportLimit, func(m store.Message) bool { return concerns(m.TaskID, "") })
	if err != nil {
		return err
	}
	r.Events, moreEvents, err = tx.Journal(ReportLimit, func(e store.Event) bool { return concerns(e.TaskID, e.SessionID) })
	r.Truncated = moreMessages || moreEvents
	return err
}
