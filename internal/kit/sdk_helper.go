package kit

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/kit/suite"
)

// HelperRole is the first argument of the SDK's helper. A program that runs
// JavaScript must give it to [ServeHelper].
const HelperRole = "--role=sdk-helper"

// maxMessage is the limit on one question or reply.
const maxMessage = 16 << 20

// ServeHelper answers the SDK on stdio. Its argument is the lock file that it holds
// while it runs, or empty.
func ServeHelper(args []string) error {
	// Node.js may be gone before a reply is written, and the fixtures must still be removed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if len(args) > 0 && args[0] != "" {
		lock := flock.New(args[0], flock.SetFlag(os.O_RDONLY))
		if lock.RLock() != nil {
			return nil // the run is over
		}
		defer func() { _ = lock.Unlock() }()
	}
	h := &helper{out: json.NewEncoder(os.Stdout)}
	h.serve(os.Stdin)
	return nil
}

// helper speaks JSON-RPC with the module in both directions: it answers questions,
// and calls the adapter while it runs the kit.
type helper struct {
	writing sync.Mutex
	out     *json.Encoder
	// waiting maps the id of each open call to a chan jsondoc.Value for its reply.
	waiting sync.Map
	// fixtures maps the root of each fixture that the module owns to its *adaptertest.Fixture.
	fixtures sync.Map
}

// serve answers until in ends, and then removes every fixture.
func (h *helper) serve(in io.Reader) {
	ctx, cancel := context.WithCancel(context.Background())
	var answering sync.WaitGroup
	for lines := bufio.NewReader(in); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		message, err := jsondoc.Parse(bytes.TrimSpace(line))
		if err != nil {
			break
		}
		if message.Get("method").Exists() {
			// An adapter may ask a question while the kit waits for it.
			answering.Go(func() { h.answer(ctx, message) })
		} else if waiter, ok := h.waiting.LoadAndDelete(message.Get("id").Str()); ok {
			waiter.(chan jsondoc.Value) <- message
		}
	}
	cancel()
	answering.Wait()
	for _, fixture := range h.fixtures.Range {
		_ = fixture.(*suite.Fixture).Cleanup() // nobody is left to tell
	}
}

func (h *helper) send(message map[string]any) {
	h.writing.Lock()
	defer h.writing.Unlock()
	message["jsonrpc"] = "2.0"
	_ = h.out.Encode(message) // if Node.js is gone, the input ends too
}

func (h *helper) answer(ctx context.Context, question jsondoc.Value) {
	reply := map[string]any{"id": json.RawMessage(question.Get("id").Raw())}
	result, err := h.dispatch(ctx, question.Get("method").Str(), question.Get("params"))
	if err == nil {
		reply["result"] = result
	} else {
		fault := forAuthors(err)
		reply["error"] = map[string]any{
			"code": -32000, "message": fault.Message, "data": map[string]any{"code": fault.Code, "path": fault.Path},
		}
	}
	h.send(reply)
}

func (h *helper) dispatch(ctx context.Context, method string, params jsondoc.Value) (any, error) {
	if len(params.Raw()) > maxMessage {
		return nil, adapter.Errorf(adapter.CodeInvalidInput, "", "the value is larger than the limit of %d MiB", maxMessage>>20)
	}
	switch method {
	case "facts":
		return sdkFacts("", "")
	case "kit":
		return runKitForModule(ctx, params, h.call), nil
	case "builtin":
		return callBuiltin(ctx, params)
	case "fixture":
		fixture, err := suite.NewFixture("")
		if err != nil {
			return nil, err
		}
		h.fixtures.Store(fixture.Root, fixture)
		return fixture.Fixture, nil
	case "cleanup":
		if fixture, ok := h.fixtures.LoadAndDelete(params.Get("root").Str()); ok {
			return nil, fixture.(*suite.Fixture).Cleanup()
		}
		return nil, nil
	}
	return validate(method, params)
}

// call is the [remote.Caller] of an adapter in the module's process.
func (h *helper) call(ctx context.Context, method string, params map[string]any) (jsondoc.Value, error) {
	id, waiter := rand.Text(), make(chan jsondoc.Value, 1)
	h.waiting.Store(id, waiter)
	defer h.waiting.Delete(id)
	h.send(map[string]any{"id": id, "method": method, "params": params})
	select {
	case reply := <-waiter:
		if len(reply.Raw()) > maxMessage {
			return jsondoc.Value{}, adapter.Errorf(adapter.CodeMethodFailed, method, "returned more than the limit of %d MiB", maxMessage>>20)
		}
		return contract.ReplyResult(reply, method)
	case <-ctx.Done():
		return jsondoc.Value{}, ctx.Err()
	}
}

// asFault returns the contract's error in err, or makes one of it.
func asFault(err error) *adapter.Error {
	if fault, ok := errors.AsType[*adapter.Error](err); ok {
		return fault
	}
	return adapter.Errorf(adapter.CodeMethodFailed, "", "%w", err)
}
