package task

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// MaxText is the most bytes of a specification, and of one round's feedback.
	MaxText   = 1 << 20
	maxCommit = 128
)

func checkText(what, text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return result.Errorf(result.InvalidInput, "the %s is empty; say what the agent is to do", what)
	case len(text) > MaxText:
		return result.Errorf(result.InvalidInput,
			"the %s is longer than the limit of %s; put it in the repository and name that file", what, sys.FormatSize(MaxText))
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return result.Errorf(result.InvalidInput, "the %s is not UTF-8 text, or holds a NUL character; give it as plain text", what)
	}
	return nil
}

func checkCommit(commit string) error {
	unprintable := func(r rune) bool { return !unicode.IsGraphic(r) }
	if len(commit) > maxCommit || !utf8.ValidString(commit) || strings.ContainsFunc(commit, unprintable) {
		return result.Errorf(result.InvalidInput,
			"a commit is one line of text, up to a limit of %d bytes; give what `git rev-parse HEAD` prints", maxCommit)
	}
	return nil
}

// Create adds a task for an agent that the project has set up.
func Create(b *store.Bus, agent, spec string) (Task, error) {
	if err := checkText("specification", spec); err != nil {
		return Task{}, err
	}
	title, _, _ := strings.Cut(strings.TrimSpace(spec), "\n")
	r := record{Task: Task{AgentID: agent, Title: check.Name(strings.TrimSpace(title)), Round: 1, CreatedAt: store.Now()}, Spec: spec}
	err := b.Update(func(tx *store.Tx) error {
		if err := requireAgent(tx, agent); err != nil {
			return err
		}
		number, err := tx.NextNumber(folder, idPrefix)
		if err != nil {
			return err
		}
		r.ID = fmt.Sprint(idPrefix, number)
		return r.apply(tx, create, map[string]any{"title": r.Title})
	})
	return r.Task, err
}

// Done records that the agent has finished a round. A repeat changes nothing.
func Done(b *store.Bus, id string, round int, commit string) (Task, error) {
	if err := checkCommit(commit); err != nil {
		return Task{}, err
	}
	// A report counts even from an agent that has just exited, so its session is not asked.
	return updateStored(b, id, func(tx *store.Tx, r *record) error {
		switch {
		case round != r.Round:
			return result.Errorf(result.TaskConflict,
				"%s of agent %s is in round %d, not %d, and is %s; %s", r.ID, r.AgentID, r.Round, round, r.Status, r.NextStep())
		case r.DoneRound == round:
			return nil
		}
		report := finish
		carried := r.Carrier != "" && r.allows(dispatch) == nil
		if r.Quiet || carried {
			report = finishLate
		}
		r.DoneRound, r.Commit = round, Optional(commit)
		if err := r.apply(tx, report, map[string]any{"commit": r.Commit}); err != nil {
			return err
		}
		return tx.Post(store.Message{Type: "IMPLEMENTATION_DONE", From: r.AgentID, To: person, TaskID: id, Round: round, Commit: commit})
	})
}

// Approve accepts the round under review. It authorizes no release.
func Approve(b *store.Bus, id string) (Task, error) {
	return update(b, id, func(tx *store.Tx, r *record) error {
		return errors.Join(r.apply(tx, approve, nil), r.tell(tx, "REVIEW_APPROVED", check.Text{}))
	})
}

// RequestChanges begins the next round, whose dispatch carries the feedback.
func RequestChanges(b *store.Bus, id, feedback string) (Task, error) {
	if err := checkText("feedback", feedback); err != nil {
		return Task{}, err
	}
	return update(b, id, func(tx *store.Tx, r *record) error {
		if err := errors.Join(r.allows(requestChanges), r.tell(tx, "CHANGES_REQUESTED", check.Line(feedback))); err != nil {
			return err
		}
		r.Round, r.Feedback, r.Commit = r.Round+1, feedback, ""
		return r.apply(tx, requestChanges, nil)
	})
}

// AuthorizeRelease records that a person allows the release of an approved task's
// commit. A repeat changes nothing.
func AuthorizeRelease(b *store.Bus, id, commit string) (Task, error) {
	if err := checkCommit(commit); err != nil {
		return Task{}, err
	}
	return update(b, id, func(tx *store.Tx, r *record) error {
		if err := r.allows(authorize); err != nil {
			return err
		}
		if caller, err := session.Get(tx, os.Getenv(session.IDVariable)); err == nil {
			return result.Errorf(result.TaskConflict,
				"only a person can authorize a release, and this command was run by %s; run it in your own terminal", caller.Who())
		}
		switch {
		case r.Commit == "":
			return result.Errorf(result.TaskConflict, "%s of agent %s has no commit to authorize; %s", r.ID, r.AgentID, r.NextStep())
		case string(r.Commit) != commit:
			return result.Errorf(result.TaskConflict,
				"%s of agent %s was approved at commit %s, and no other can be authorized; %s", r.ID, r.AgentID, r.Commit, r.NextStep())
		case r.Release != nil:
			return nil
		}
		r.Release = &Release{commit, store.Now()}
		return errors.Join(r.apply(tx, authorize, map[string]any{"commit": commit}), r.tell(tx, "RELEASE_AUTHORIZED", check.Text{}))
	})
}

// Stop sets a task aside. It ends the task's one-shot, if that is running, and
// leaves a session open, since other tasks share it.
func Stop(ctx context.Context, b *store.Bus, id string) (Task, error) {
	_, claim, err := seize(ctx, b, id) // a prompt on its way must not arrive after the stop
	if err != nil {
		return Task{}, err
	}
	defer claim.Release()
	var s session.Session
	t, err := update(b, id, func(tx *store.Tx, r *record) error {
		s, _ = session.Get(tx, string(r.SessionID)) // it need not have one
		if r.Status == Stopped {
			return nil
		}
		return r.apply(tx, stop, nil)
	})
	if err == nil && s.OneShot {
		_, err = session.Close(ctx, b, s.ID)
	}
	return t, err
}

// Resume takes a task that is in error or stopped back to where it left off. It
// starts nothing.
func Resume(b *store.Bus, id string) (Task, error) {
	return update(b, id, func(tx *store.Tx, r *record) error { return r.apply(tx, resume, nil) })
}
