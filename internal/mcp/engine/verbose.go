package engine

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

// A target's log keeps this many lines of its start and of its end.
const (
	firstLogLines = 200
	lastLogLines  = 100
)

// verbose writes the logs of a run's exchanges.
type verbose struct {
	mu  sync.Mutex
	out io.Writer
	// live means that lines are written as they come. With several targets, each
	// log is written whole when its target is done, so that they do not mix.
	live bool
}

func newVerbose(out io.Writer, targets int) *verbose {
	if out == nil {
		return nil
	}
	return &verbose{out: out, live: targets == 1}
}

func (v *verbose) write(lines []string) {
	if len(lines) == 0 {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	_, _ = v.out.Write(render.InertText([]byte(strings.Join(lines, "\n") + "\n"))) // a log that is lost changes no verdict
}

// targetLog is the log of one target. It is safe for concurrent use.
type targetLog struct {
	verbose *verbose
	secrets secret.Set

	mu sync.Mutex
	// first and last hold the lines that are not written yet.
	first, last []string
	count       int
}

func (v *verbose) open(target Target) *targetLog {
	log := &targetLog{verbose: v, secrets: target.Secrets()}
	log.first = []string{check.Join([]check.Text{target.name, target.shown}, " ").String()}
	return log
}

// add takes untrusted text. Each of its lines after the first is shown as a quotation.
func (l *targetLog) add(text string) {
	// Secrets are hidden in the whole text, since a private key spans lines.
	text = check.Redact(l.secrets.Hide(text))
	l.mu.Lock()
	defer l.mu.Unlock()
	indent := "  "
	for line := range strings.Lines(text) {
		// The second look finds a secret that a colour code had split.
		l.keep(indent + l.secrets.HideText(check.Line(strings.TrimSpace(line))).String())
		indent = "    | "
	}
	if l.verbose.live {
		l.verbose.write(l.first)
		l.first = nil
	}
}

func (l *targetLog) keep(line string) {
	l.count++
	switch {
	case l.count <= firstLogLines:
		l.first = append(l.first, line)
	case len(l.last) < lastLogLines:
		l.last = append(l.last, line)
	default:
		l.last = append(l.last[1:], line)
	}
}

func (l *targetLog) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count == 0 {
		return
	}
	const limit = firstLogLines + lastLogLines
	if l.count > limit {
		l.first = append(l.first, fmt.Sprintf("  (%d lines are left out here, past the limit of %d)", l.count-limit, limit))
	}
	l.verbose.write(append(l.first, l.last...))
}
