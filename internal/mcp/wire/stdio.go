package wire

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/safehttp"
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
	// Explain adds the likely cause to a finding of [RuleExited] or [RuleSilent].
	Explain(check.Finding) check.Finding
	// Stop ends the server and all that it started, and reports whether the
	// server left by itself, with exit code 0, once its input was closed.
	Stop() (clean bool)
	// Close frees the pipes, after Stop.
	io.Closer
}

// leftoverWait bounds the reading of what a server wrote before it left.
const leftoverWait = 200 * time.Millisecond

// StdioConn is a connection to a process.
type StdioConn struct {
	Conn
	process Process
	timeout time.Duration
	inbox   *inbox
	// outbox never blocks its sender, whether or not the server reads its input.
	outbox chan []byte
	// spread gathers what may be one message, indented over several lines.
	spread []byte
	lines  int
	// strays holds the first lines that are no message, for the log.
	strays     []string
	firstStray check.Finding

	started time.Time
	startup time.Duration
}

// NewStdio returns a connection to a process. timeout bounds each request.
func NewStdio(process Process, timeout time.Duration, info ClientInfo) *StdioConn {
	stdout := bufio.NewReaderSize(process, 64<<10)
	t := &StdioConn{process: process, timeout: timeout, outbox: make(chan []byte, 2*maxAnswers), started: time.Now()}
	t.Conn = newConn(t, inLine, info)
	t.inbox = newInbox(func() (event, error) {
		line, err := readLine(stdout)
		return event{data: line}, err
	})
	go func() {
		for line := range t.outbox {
			_, _ = process.Write(line) // a server that has gone shows on its stdout
		}
	}()
	return t
}

// Startup returns how long the server took to its first response, or 0 if none came.
func (t *StdioConn) Startup() time.Duration { return t.startup }

// readLine returns the next line, or the unfinished last one, or io.EOF.
func readLine(in *bufio.Reader) ([]byte, error) {
	var line bytes.Buffer
	for {
		chunk, err := in.ReadSlice('\n')
		line.Write(chunk)
		switch {
		case line.Len() > safehttp.MaxBody:
			return nil, sizeFault()
		case errors.Is(err, bufio.ErrBufferFull):
		case line.Len() > 0:
			return line.Bytes(), nil
		default:
			return nil, io.EOF
		}
	}
}

func (t *StdioConn) call(ctx context.Context, req request) (jsondoc.Value, error) {
	_ = t.send(ctx, req)
	response, err := t.await(ctx, req, t.timeout, 0)
	return response, t.explain(err, t.timeout)
}

var (
	errSilent = errors.New("no response came in time")
	errAwake  = errors.New("the server answered a later request")
)

// await returns the response to req, or errAwake for one to the request laterID.
func (t *StdioConn) await(ctx context.Context, req request, wait time.Duration, laterID int64) (jsondoc.Value, error) {
	return t.inbox.await(ctx, wait, errSilent, func(line event) (jsondoc.Value, error) {
		message := t.messageIn(line.data, req.ID)
		if !message.Exists() {
			return message, nil
		}
		if t.startup == 0 && !message.Get("method").Exists() {
			t.startup = max(time.Since(t.started), time.Nanosecond)
		}
		if laterID != 0 && isOurs(message, laterID) {
			return jsondoc.Value{}, errAwake
		}
		return t.inbox.deliver(ctx, &t.Conn, req, message)
	})
}

// explain turns the end of stdout, or silence for as long as limit, into a fault.
func (t *StdioConn) explain(err error, limit time.Duration) error {
	switch {
	case errors.Is(err, io.EOF):
		return NewFault("line.exit", t.process.Explain(RuleExited.At(nowhere, "the server %s before it answered", t.process.Ending())))
	case errors.Is(err, errSilent):
		return NewFault("line.silent", t.process.Explain(RuleSilent.At(nowhere, "timeout: no response on stdout within the limit of %s", limit)))
	}
	return err
}

// The waits of [StdioConn.DiscoverWithin]: before the ping, and after its answer.
const (
	pingAfter     = 3 * time.Second
	discoverGrace = 2 * time.Second
)

// DiscoverWithin is [Conn.Discover] for a server that may still be starting, or
// may ignore the request. To tell which, it sends a ping after a while. A server
// that answers the ping is up, and gets only a moment more.
func (t *StdioConn) DiscoverWithin(ctx context.Context, limit time.Duration) (jsondoc.Value, error) {
	t.revision, t.modern = mcp.V20260728, true
	return t.callBy(ctx, func(ctx context.Context, req request) (jsondoc.Value, error) {
		_ = t.send(ctx, req)
		firstWait := min(pingAfter, limit/2)
		response, err := t.await(ctx, req, firstWait, 0)
		if !errors.Is(err, errSilent) {
			return response, t.explain(err, limit)
		}

		// With the same metadata, the ping cannot move a server of both eras to the older one.
		t.lastID++
		t.abandoned = append(t.abandoned, t.lastID)
		_ = t.send(ctx, request{ID: t.lastID, Method: methodPing, Params: req.Params})
		t.logf("ping: sent, since nothing has come in %s", firstWait)
		response, err = t.await(ctx, req, limit-firstWait, t.lastID)
		if !errors.Is(err, errAwake) {
			return response, t.explain(err, limit)
		}

		response, err = t.await(ctx, req, min(discoverGrace, limit), 0)
		if errors.Is(err, errSilent) {
			return response, NewFault("line.silent", RuleSilent.At(nowhere, "no response came, though the server answered a later ping"))
		}
		return response, t.explain(err, limit)
	}, methodDiscover, t.params(nil))
}

func (t *StdioConn) send(_ context.Context, req request) error {
	t.inbox.notified = t.inbox.notified || req.Method == methodInitialized
	select {
	case t.outbox <- append(req.encode(), '\n'):
	default: // the server has long stopped reading, and the request will time out
	}
	return nil
}

func (t *StdioConn) logStrays() {
	if t.strays != nil {
		t.logf("the first lines of its stdout that are no message:\n%s", strings.Join(t.strays, "\n"))
	}
}

func (t *StdioConn) close(ctx context.Context) {
	close(t.outbox)
	defer t.logStrays()
	defer close(t.inbox.quit)
	defer t.process.Close()
	if !t.process.Stop() {
		return
	}
	t.step = StepEnd
	// Buffered logs reach stdout only as the server exits.
	_, _ = t.inbox.await(ctx, leftoverWait, io.EOF, func(line event) (jsondoc.Value, error) {
		t.messageIn(line.data, 0)
		return jsondoc.Value{}, nil
	})
}
