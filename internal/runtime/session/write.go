package session

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// MaxInput is the most bytes that one [Write] or [Deliver] takes.
	MaxInput = 4 << 20

	// writeLimit is beyond the sum of the host's own limits for a write.
	writeLimit = 5 * time.Minute
	// An agent that shows neither its prompt nor a question has taken the prompt once it has
	// been idle for carriedQuiet, or after carriedLimit. If its adapter names dialogs, it
	// gets all of busyLimit, since a CLI may draw its input box long before its first question.
	carriedQuiet = time.Second
	carriedLimit = 10 * time.Second
)

// Withheld is the error of a prompt that was not submitted, because that might have
// answered a question. The prompt can be delivered later.
type Withheld struct{ error }

func (w *Withheld) Unwrap() error { return w.error }

func (r *record) withheld(reason string, seen *sight) error {
	advice := fmt.Sprintf("Look at it and answer with `dryfit session attach %s`, "+
		"or press keys with `dryfit session write %[1]s --key NAME`.", r.ID)
	if !seen.Dialog {
		advice += "\nIf that is its input box, declare the CLI's signs with `dryfit setup configure`: " +
			"--ready RE for its input line, --no-echo if it draws nothing of its input, and --dialog RE for its questions."
	}
	return &Withheld{result.Errorf(result.InputNotDelivered, "%s: %s%s\n%s", r.Who(), reason, quoteEnd(seen.Text), advice)}
}

// Write types a person's text into a session and submits it, on the proof that a prompt
// needs. One character goes as a key, and keyOnly tells that no Enter followed it. An
// empty text is Enter alone. signs are those of the agent's set-up.
func Write(ctx context.Context, b *store.Bus, id, text string, signs contract.Signs) (s Session, keyOnly bool, err error) {
	switch kept := typeable(text); {
	case text == "":
		s, err = Press(ctx, b, id, []string{Enter})
		return s, false, err
	case text != " " && strings.TrimSpace(kept) == "":
		return s, false, result.Errorf(result.InvalidInput,
			"the text is only white space or control characters; press such a key with --key")
	}
	return write(ctx, b, id, request{Operation: opWrite, Text: text, Signs: signs})
}

// Press sends keys by their [KeyNames], whatever the screen shows.
func Press(ctx context.Context, b *store.Bus, id string, keys []string) (Session, error) {
	for _, key := range keys {
		if namedKeys[key] == "" {
			return Session{}, result.Errorf(result.InvalidInput,
				"there is no key %q; the keys are %s", check.Name(key), strings.Join(KeyNames(), ", "))
		}
	}
	s, _, err := write(ctx, b, id, request{Operation: opWrite, Keys: keys})
	return s, err
}

// Deliver submits a prompt. Without proof of an input box, the error is a [*Withheld].
func Deliver(ctx context.Context, b *store.Bus, id, prompt string, signs contract.Signs) (Session, error) {
	s, _, err := write(ctx, b, id, request{Operation: opWrite, Text: prompt, IsPrompt: true, Signs: signs})
	return s, err
}

func write(ctx context.Context, b *store.Bus, id string, req request) (s Session, keyOnly bool, err error) {
	if len(req.Text) > MaxInput {
		return s, false, result.Errorf(result.InvalidInput,
			"the text is longer than the limit of %s; put it in a file and name that", sys.FormatSize(MaxInput))
	}
	r, answer, err := call(ctx, b, id, req, writeLimit)
	switch {
	case answer.Withheld:
		err = r.withheld(answer.Error.Message, answer.Sight)
	case err == nil && r.Ended():
		err = r.endedError(ctx, b)
	}
	return r.Session, answer.KeyOnly, err
}

// AwaitCarried watches an agent that was started with a prompt in its arguments, until
// it shows the prompt's heading, is idle, has ended, or done is true. If it asks a
// question first, the error is a [*Withheld].
func AwaitCarried(ctx context.Context, b *store.Bus, id, heading string, signs contract.Signs, done func() bool) error {
	began, mayAsk := time.Now(), len(signs.Dialogs) > 0
	for ; time.Since(began) < busyLimit && !done(); time.Sleep(untilInterval) {
		r, answer, err := call(ctx, b, id, request{Operation: opLook, Signs: signs}, answerLimit)
		seen := answer.Sight
		if err != nil || seen == nil {
			return err
		}
		reading, err := read(ctx, b, id, 0)
		switch {
		case err != nil || holds(reading.Output.Output, heading):
			return err
		case seen.Dialog && seen.Calm >= quietTime, seen.Boxless && seen.Idle >= idleLimit:
			return r.withheld(errAsksFirst.Error(), seen)
		case seen.Dialog, seen.Boxless:
		case seen.ReadsLines && seen.Calm >= quietTime:
			return nil
		case !mayAsk && (seen.Idle >= carriedQuiet || time.Since(began) >= carriedLimit):
			return nil
		}
	}
	return nil
}
