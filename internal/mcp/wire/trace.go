package wire

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dryfit/dryfit/internal/safehttp"
)

// The limits of one quotation in the log.
const (
	maxExcerpt      = 4 << 10
	maxExcerptLines = 10
)

func (c *Conn) logf(format string, args ...any) {
	if c.Log != nil {
		c.Log(fmt.Sprintf(format, args...))
	}
}

// label names a request in the log, with the revision that tells the eras apart.
func (c *Conn) label(req request) string {
	if offer, ok := req.Params.(initializeParams); ok {
		return "initialize, offering " + offer.Revision
	}
	return fmt.Sprintf("%s (%s)", req.Method, c.revision)
}

// trace logs a request that has ended, and what the server said of a fault.
func (c *Conn) trace(label string, start time.Time, err error) {
	if c.Log == nil {
		return
	}
	outcome, said := "ok", ""
	fault, isFault := errors.AsType[*Fault](err)
	switch {
	case isFault:
		outcome, said = fault.Finding.Message.String(), excerpt(fault.Said)
	case errors.Is(err, ErrNoStream):
		outcome = err.Error()
	case err != nil:
		outcome = "given up"
	}
	if c.status != 0 && !strings.HasPrefix(outcome, "HTTP ") {
		outcome = fmt.Sprintf("HTTP %d, %s", c.status, outcome)
	}
	c.logf("%s: %s, %d ms\n%s", label, outcome, time.Since(start).Milliseconds(), said)
}

// traceHead logs a request of which only the status matters.
func (c *Conn) traceHead(verb string, start time.Time, head safehttp.Head) {
	outcome := "no reply"
	if head.Status != 0 {
		outcome = fmt.Sprintf("HTTP %d", head.Status)
	}
	c.logf("%s: %s, %d ms", verb, outcome, time.Since(start).Milliseconds())
}

// excerpt returns the first lines of a text.
func excerpt(text string) string {
	if len(text) > maxExcerpt {
		text = text[:maxExcerpt] + "…"
	}
	lines := strings.SplitN(strings.TrimSpace(text), "\n", maxExcerptLines+1)
	return strings.Join(lines[:min(len(lines), maxExcerptLines)], "\n")
}
