package session

import (
	"context"
	"time"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// MaxInput is the most bytes that one [Write] or [Deliver] takes.
	MaxInput = 4 << 20

	// writeLimit is beyond the sum of the host's own limits for a write.
	writeLimit = 5 * time.Minute
	// carriedLimit bounds the wait for a new agent to show its prompt or a question.
	carriedLimit = loadLimit
	// One that shows neither has taken the prompt once it has been ready for carriedQuiet.
	// If its adapter names dialogs, that is askerQuiet, since a CLI may draw its input
	// box before its first question.
	carriedQuiet = time.Second
	askerQuiet   = 10 * time.Second
)

// Withheld is the error of a prompt that was not submitted, because that might have
// answered a question. The prompt can be delivered later.
type Withheld struct{ error }

func (w *Withheld) Unwrap() error { return w.error }

func (r *record) withheld(reason string, seen *sight) error {
	return &Withheld{result.Errorf(result.InputNotDelivered,
		"%s: %s%s\nLook at it and answer with `dryfit session attach %s`.", r.Who(), reason, quoteEnd(seen.Text), r.ID)}
}

// Write types a person's text into a session and presses Enter, once the agent is
// ready for it. If the agent shows a dialog, the text answers that.
func Write(ctx context.Context, b *store.Bus, id, text string) (Session, error) {
	return write(ctx, b, id, request{Operation: opWrite, Text: text})
}

// Deliver submits a prompt. If the agent shows a dialog, in a common form or one
// that matches the adapter's patterns, the error is a [*Withheld].
func Deliver(ctx context.Context, b *store.Bus, id, prompt string, dialogs []string) (Session, error) {
	r, err := started(ctx, b, id)
	if err != nil {
		return r.Session, err
	}
	// A host of the first release would type into the dialog.
	if !r.SeesScreen {
		_, seen, err := look(ctx, b, id, dialogs)
		if err != nil {
			return r.Session, err
		}
		if seen != nil && seen.Dialog {
			return r.Session, r.withheld(errAsking.Error(), seen)
		}
	}
	return write(ctx, b, id, request{Operation: opWrite, Text: prompt, IsPrompt: true, Dialogs: dialogs})
}

func write(ctx context.Context, b *store.Bus, id string, req request) (Session, error) {
	if len(req.Text) > MaxInput {
		return Session{}, result.Errorf(result.InvalidInput,
			"the text is longer than the limit of %s; put it in a file and name that", sys.FormatSize(MaxInput))
	}
	r, answer, err := call(ctx, b, id, req, writeLimit)
	switch {
	case answer.Withheld:
		err = r.withheld(answer.Error.Message, answer.Sight)
	case err == nil && r.Ended():
		err = r.endedError(ctx, b)
	}
	return r.Session, err
}

// AwaitCarried watches an agent that was started with a prompt in its arguments, until
// it shows the prompt's heading, is ready, has ended, or done is true. If it asks a
// question first, the error is a [*Withheld].
func AwaitCarried(ctx context.Context, b *store.Bus, id, heading string, dialogs []string, done func() bool) error {
	notReady, patience := time.Now(), carriedQuiet
	mayAsk := len(dialogs) > 0
	if mayAsk {
		patience = askerQuiet
	}
	for deadline := time.Now().Add(carriedLimit); time.Now().Before(deadline) && !done(); time.Sleep(untilInterval) {
		r, seen, err := look(ctx, b, id, dialogs)
		if err != nil || seen == nil {
			return err
		}
		reading, err := read(ctx, b, id, 0)
		switch {
		case err != nil || holds(reading.Output.Output, heading):
			return err
		case seen.Ready && seen.Dialog:
			return r.withheld(errAsksFirst.Error(), seen)
		case seen.Ready && seen.ReadsLines:
			return nil
		case !seen.Ready, seen.Loading, mayAsk && seen.Working:
			notReady = time.Now()
		case time.Since(notReady) >= patience:
			return nil
		}
	}
	return nil
}
