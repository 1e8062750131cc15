package wire

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

// Process is a running stdio server. This package starts none itself, so that the
// board check can use it and still be unable to run a program.
type Process interface {
	// Read reads the server's stdout. It ends soon after the server does.
	io.Reader
	// Write writes to the server's stdin.
	io.Writer
	// Ending waits a moment for the server to end, and words how it did.
	Ending() check.Text
	// Stop ends the server and all that it started, and reports whether the
	// server left by itself, with exit code 0, once its input was closed.
	Stop() (clean bool)
	// Close frees the pipes, after Stop.
	io.Closer
}

// leftoverWait bounds the reading of what a server wrote before it left.
const leftoverWait = 200 * time.Millisecond

type stdioTransport struct {
	conn    *Conn
	process Process
	timeout time.Duration
	inbox   *inbox
	// outbox never blocks its sender, whether or not the server reads its input.
	outbox chan []byte
	// spread gathers what may be one message, indented over several lines.
	spread []byte
	lines  int
	stray  bool
}

// NewStdio returns a connection to a process. timeout bounds each request.
func NewStdio(process Process, timeout time.Duration, info ClientInfo) *Conn {
	stdout := bufio.NewReaderSize(process, 64<<10)
	t := &stdioTransport{process: process, timeout: timeout, outbox: make(chan []byte, 2*maxPongs)}
	t.conn = &Conn{transport: t, client: info}
	t.inbox = newInbox(func() (event, error) {
		line, err := readLine(stdout)
		return event{data: line}, err
	})
	go func() {
		for line := range t.outbox {
			_, _ = process.Write(line) // a server that has gone shows on its stdout
		}
	}()
	return t.conn
}

// readLine returns the next line, or the unfinished last one, or io.EOF.
func readLine(in *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		chunk, err := in.ReadSlice('\n')
		line = append(line, chunk...)
		switch {
		case len(line) > safehttp.MaxBody:
			return nil, sizeFault()
		case errors.Is(err, bufio.ErrBufferFull):
		case len(line) > 0:
			return line, nil
		default:
			return nil, io.EOF
		}
	}
}

func (t *stdioTransport) call(ctx context.Context, req request) (jsondoc.Value, error) {
	_ = t.send(ctx, req)
	response, err := t.inbox.await(ctx, t.timeout, SilentFault(t.timeout), func(line event) (jsondoc.Value, error) {
		message := t.messageIn(line.data)
		if !message.Exists() {
			return message, nil
		}
		return t.inbox.deliver(ctx, t.conn, req, message)
	})
	if errors.Is(err, io.EOF) {
		err = fault(ruleExited.At(nowhere, "the server %s before it answered", t.process.Ending()))
	}
	return response, err
}

// SilentFault is the fault of a stdio server that did not answer in time.
func SilentFault(limit time.Duration) *Fault {
	return fault(ruleSilent.At(nowhere, "timeout: no response on stdout within the limit of %s", limit))
}

func (t *stdioTransport) send(_ context.Context, req request) error {
	t.inbox.notified = t.inbox.notified || req.Method == methodInitialized
	select {
	case t.outbox <- append(req.encode(), '\n'):
	default: // the server has long stopped reading, and the request will time out
	}
	return nil
}

// messageIn returns the message on a line. It reports other text, and rescues a
// message from it where it can, so that the check goes on.
func (t *stdioTransport) messageIn(line []byte) jsondoc.Value {
	t.lines++
	text := bytes.TrimSpace(line)
	if len(text) == 0 {
		return jsondoc.Value{}
	}
	if message, ok := parseMessage(text); ok {
		return message
	}
	if !t.stray {
		t.stray = true
		what := check.Textf("text that is not an MCP message")
		if bytes.HasPrefix(text, []byte("Content-Length:")) {
			what = check.Textf("a Content-Length header, which MCP's stdio transport does not use")
		}
		t.conn.observe(ruleStdout.At(check.Textf("stdout"), "line %d holds %s", t.lines, what))
	}
	switch {
	case string(text) == "{" && line[0] == '{':
		t.spread = line
	case t.spread != nil && line[0] == '}':
		text, t.spread = append(t.spread, text...), nil
	case t.spread != nil && len(t.spread) < safehttp.MaxBody:
		t.spread = append(t.spread, line...)
	}
	// Text that lacks its own line end runs into the next message.
	if start := bytes.IndexByte(text, '{'); start >= 0 {
		if message, ok := parseMessage(text[start:]); ok && isOurs(message, t.conn.lastID) {
			// If this was a log of the response, the real one follows and is skipped.
			t.conn.abandoned = append(t.conn.abandoned, t.conn.lastID)
			return message
		}
	}
	return jsondoc.Value{}
}

func parseMessage(text []byte) (jsondoc.Value, bool) {
	message, err := jsondoc.Parse(text)
	return message, err == nil && looksLikeMessage(message)
}

// isOurs tells the awaited response from a message that a log line quotes.
func isOurs(message jsondoc.Value, id int64) bool {
	got, ok := message.Get("id").Int()
	return ok && got == id && !message.Get("method").Exists()
}

func (t *stdioTransport) close(ctx context.Context) {
	close(t.outbox)
	defer close(t.inbox.quit)
	defer t.process.Close()
	if !t.process.Stop() {
		return
	}
	// Buffered logs reach stdout only as the server exits.
	_, _ = t.inbox.await(ctx, leftoverWait, io.EOF, func(line event) (jsondoc.Value, error) {
		t.messageIn(line.data)
		return jsondoc.Value{}, nil
	})
}
