package probe

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// The limits of what is kept of a server's stderr.
	maxStderrBytes = 16 << 10
	maxStderrLines = 40
	// stderrWait bounds the wait for the end of stderr, which a child may hold open.
	stderrWait = 200 * time.Millisecond
)

// stderrTail drains a server's stderr, and keeps its end in memory.
type stderrTail struct {
	pipe  *os.File
	ended chan struct{}

	mu   sync.Mutex
	kept []byte
	cut  bool
}

// newStderrTail also returns the end of the pipe that the server is to write to.
func newStderrTail() (*stderrTail, *os.File, error) {
	pipe, childEnd, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	tail := &stderrTail{pipe: pipe, ended: make(chan struct{})}
	go func() {
		defer close(tail.ended)
		defer pipe.Close()
		_, _ = io.Copy(tail, pipe) // however it ends, what was read is kept
	}()
	return tail, childEnd, nil
}

func (t *stderrTail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, data...)
	if over := len(t.kept) - maxStderrBytes; over > 0 {
		t.kept, t.cut = slices.Delete(t.kept, 0, over), true
	}
	return len(data), nil
}

func (t *stderrTail) awaitEnd() {
	select {
	case <-t.ended:
	case <-time.After(stderrWait):
	}
}

func (t *stderrTail) close() {
	t.awaitEnd()
	go t.pipe.Close() // on Windows this waits for the read, and so for whoever holds the other end
}

// lastLines returns the last lines that are not blank.
func (t *stderrTail) lastLines() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	whole := t.kept
	if t.cut {
		// The rest of a line that was cut could be the rest of a secret, which no longer looks like one.
		_, whole, _ = bytes.Cut(whole, []byte("\n"))
	}
	lines := strings.FieldsFunc(string(whole), func(r rune) bool { return r == '\n' || r == '\r' })
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	return withoutCutKey(strings.Join(lines[max(0, len(lines)-maxStderrLines):], "\n"))
}

// withoutCutKey drops a private key whose first line is gone, and by which it would be known.
func withoutCutKey(text string) string {
	before, _, found := strings.Cut(text, "-----END ")
	if found && !strings.Contains(before, "-----BEGIN ") {
		return text[len(before):]
	}
	return text
}
