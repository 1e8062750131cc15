package session

import (
	"context"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/runtime/terminal"
)

// untilInterval is how often a wait for a text reads the session.
const untilInterval = 50 * time.Millisecond

// Output is a stretch of what an agent has shown, as redacted plain text.
type Output struct {
	Output string `json:"output"`
	// Cursor is where the next read goes on.
	Cursor int64 `json:"cursor"`
	// Truncated means that some of the text after the given cursor is no longer kept.
	Truncated bool `json:"truncated"`
}

// Reading is the result of [Read] and [Ask].
type Reading struct {
	Session Session `json:"session"`
	Output
}

// savedOutput is what is stored of a session's output when it ends.
type savedOutput struct {
	terminal.Transcript
	// Screen is the last screen. A host of the first release saved none.
	Screen *string `json:"screen,omitempty"`
}

// Query says what to read of a session.
type Query struct {
	// Cursor is that of an earlier read, or 0 for the beginning.
	Cursor int64
	// Screen asks for the present screen instead.
	Screen bool
	// Until is a text to wait for, for at most Timeout. How it is spaced or wrapped does not matter.
	Until   string
	Timeout time.Duration
}

// Read is [Ask] for what has appeared since a cursor.
func Read(ctx context.Context, root, id string, cursor int64) (Reading, error) {
	return Ask(ctx, root, id, Query{Cursor: cursor})
}

// Ask reads a session of the project at root. An empty root is the enclosing Git
// repository. It changes no file.
func Ask(ctx context.Context, root, id string, query Query) (Reading, error) {
	b, err := store.Open(root)
	if err != nil {
		return Reading{}, err
	}
	deadline := time.Now().Add(query.Timeout)
	for {
		reading, err := query.once(ctx, b, id)
		switch {
		case err != nil || holds(reading.Output.Output, query.Until):
			return reading, err
		case reading.Session.Ended():
			return reading, result.Errorf(result.SessionEnded,
				"%q did not appear: %s", check.Line(query.Until), Obituary(ctx, b, reading.Session))
		case time.Now().After(deadline):
			return reading, result.Errorf(result.TextNotSeen, "%s did not show %q within the limit of %s%s",
				reading.Session.Who(), check.Line(query.Until), query.Timeout, quoteEnd(reading.Output.Output))
		}
		select {
		case <-ctx.Done():
			return reading, ctx.Err()
		case <-time.After(untilInterval):
		}
	}
}

func (q Query) once(ctx context.Context, b *store.Bus, id string) (Reading, error) {
	if q.Screen {
		return readScreen(ctx, b, id)
	}
	return read(ctx, b, id, q.Cursor)
}

// holds reports whether output has a text in it, with any white space between its words.
func holds(output, text string) bool {
	words := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	return text == "" || strings.Contains(words(output), words(text))
}

// quoteEnd returns the last lines of a redacted text, to follow a message.
func quoteEnd(text string) string {
	const maxLines, maxWidth = 12, 200
	var quoted []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " │┃\n")
		if strings.Trim(line, " │┃─━▀▄╭╮╰╯┌┐└┘") != "" {
			runes := []rune(line)
			quoted = append(quoted, "\n  "+string(runes[:min(len(runes), maxWidth)]))
		}
	}
	if len(quoted) == 0 {
		return ""
	}
	return ". Its last lines are:" + strings.Join(quoted[max(0, len(quoted)-maxLines):], "")
}

func read(ctx context.Context, b *store.Bus, id string, cursor int64) (Reading, error) {
	if cursor < 0 {
		return Reading{}, result.Errorf(result.InvalidInput, "a cursor is 0 or more; use the one from the last read")
	}
	r, answer, err := call(ctx, b, id, request{Operation: opRead, Cursor: cursor}, answerLimit)
	if err != nil || !r.Ended() {
		return Reading{r.Session, answer.Output}, err
	}
	saved, found, err := loadOutput(b, id)
	if !found {
		hadOutput := r.Reason == hostLost || r.PID != 0
		return Reading{r.Session, Output{Cursor: cursor, Truncated: hadOutput}}, err
	}
	output, err := outputFrom(saved.Transcript, cursor, saved.End())
	return Reading{r.Session, output}, err
}

func loadOutput(b *store.Bus, id string) (saved savedOutput, found bool, err error) {
	err = b.View(func(tx *store.Tx) (err error) {
		found, err = tx.Get(outputFolder+"/"+id, &saved)
		return err
	})
	return saved, found && err == nil, err
}

// outputFrom reads a transcript of a text that is length bytes long so far.
func outputFrom(transcript terminal.Transcript, cursor, length int64) (Output, error) {
	if cursor > length {
		return Output{}, result.Errorf(result.InvalidInput,
			"the cursor is beyond the end of the output, which is at %d; use the one from this session's last read", length)
	}
	text, truncated := transcript.From(cursor)
	return Output{text, max(cursor, transcript.End()), truncated}, nil
}

func readScreen(ctx context.Context, b *store.Bus, id string) (Reading, error) {
	r, answer, err := call(ctx, b, id, request{Operation: opLook}, answerLimit)
	if err != nil {
		return Reading{}, err
	}
	if seen := answer.Sight; seen != nil {
		return Reading{r.Session, Output{Output: seen.Text, Cursor: seen.Cursor}}, nil
	}
	reading, err := read(ctx, b, id, 0)
	if err != nil {
		return reading, err
	}
	saved, _, err := loadOutput(b, id)
	if saved.Screen != nil {
		reading.Output = Output{Output: *saved.Screen, Cursor: reading.Cursor}
		return reading, nil
	}
	// The first release kept no screen, so the last lines stand for it.
	lines := strings.SplitAfter(reading.Output.Output, "\n")
	reading.Output.Output = strings.Join(lines[max(0, len(lines)-defaultRows):], "")
	return reading, err
}
