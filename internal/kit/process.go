package kit

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// exitGrace is how long a program has to leave, and its output to drain.
	exitGrace = 250 * time.Millisecond
	maxStderr = 4 << 10
)

// Process is a running adapter. It must be closed.
type Process struct {
	// Descriptor creates its instances in this process.
	Descriptor adapter.Descriptor
	// Node is the path of the Node.js that runs a JavaScript module.
	Node string

	tree   *sys.Piped
	stderr sys.Head
	stray  atomic.Int64

	turn    sync.Mutex // held during a call
	replies *bufio.Reader
}

// environment is what an adapter's process starts with.
type environment struct {
	variables []string
	// node runs a module. In an empty home it is a path, since a version manager's
	// shim may need the user's home.
	node string
}

func usersEnvironment() environment { return environment{os.Environ(), "node"} }

func startProcess(cmd *exec.Cmd) (*Process, error) {
	p := &Process{stderr: sys.Head{Keep: maxStderr}}
	cmd.Stderr = &p.stderr
	var err error
	p.tree, err = sys.StartPiped(cmd)
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err // the caller names the program
		}
		return nil, err
	}
	p.replies = bufio.NewReaderSize(p.tree.Stdout, 64<<10)
	go func() {
		// A descendant may hold the pipes open, which must not look like a hang.
		<-p.tree.Exited()
		p.tree.Kill()
		_ = p.tree.Stdin.Close()
		time.AfterFunc(exitGrace, func() { _ = p.tree.Stdout.Close() })
	}()
	return p, nil
}

// Close ends the program and everything that it started.
func (p *Process) Close() {
	p.tree.Stop(func() { _ = p.tree.Stdin.Close() }, exitGrace)
}

// Stderr closes the process and returns the start of what it wrote to stderr.
func (p *Process) Stderr() string {
	p.Close()
	return p.stderr.String()
}

// callWithin is [Process.call] with a deadline, which is the contract's default for zero.
func (p *Process) callWithin(
	ctx context.Context, limit time.Duration, method string, params map[string]any,
) (jsondoc.Value, error) {
	return contract.Call(ctx, limit, method, func(ctx context.Context) (jsondoc.Value, error) {
		return p.call(ctx, method, params)
	})
}

// call makes one call. If ctx ends first, so does the program.
func (p *Process) call(ctx context.Context, method string, params map[string]any) (jsondoc.Value, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	// Nothing that the adapter prints by chance can have this id.
	id := rand.Text()
	request, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "method": method, "params": params})
	if err != nil {
		return jsondoc.Value{}, err
	}
	defer context.AfterFunc(ctx, p.tree.Kill)()
	// The program may write before it reads. If the write fails, so will the read.
	go func() { _, _ = p.tree.Stdin.Write(append(request, '\n')) }()
	reply, stray, err := readReply(p.replies, id)
	p.stray.Add(int64(stray))
	if err == nil {
		return contract.ReplyResult(reply, method)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, os.ErrClosed) {
		err = p.whyEnded()
	}
	p.tree.Kill()
	fault := adapter.Errorf(adapter.CodeMethodFailed, method, "got no reply: the adapter's process %v", err)
	return reply, contract.Unusable(fault)
}

func (p *Process) whyEnded() error {
	select {
	case <-p.tree.Exited():
	case <-time.After(4 * exitGrace):
		return errors.New("closed its stdout")
	}
	if code := p.tree.ExitCode(); code >= 0 {
		return fmt.Errorf("exited with code %d", code)
	}
	return errors.New("was ended by a signal")
}
