package contract

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dryfit/dryfit/adapter"
)

// DefaultTimeout is the deadline of one call into an adapter.
const DefaultTimeout = 10 * time.Second

// windDown lets a method that heeds its context end its processes before the
// caller goes on.
const windDown = 250 * time.Millisecond

// ErrUnusable is the cause of an error after which an instance takes no more
// calls: it hung, or its process ended or broke the protocol.
var ErrUnusable = errors.New("the adapter cannot be called again")

// Unusable marks err as having [ErrUnusable] as a cause, and keeps its text.
func Unusable(err *adapter.Error) *adapter.Error {
	marked := adapter.Errorf(err.Code, err.Path, "%w%w", err, ErrUnusable)
	marked.Message = err.Message
	return marked
}

// invalid is the fault of a malformed descriptor or result.
func invalid(path, format string, args ...any) *adapter.Error {
	return adapter.Errorf(adapter.CodeInvalidConfig, path, format, args...)
}

// failed is the fault of a method that gave no result.
func failed(method, format string, args ...any) *adapter.Error {
	return adapter.Errorf(adapter.CodeMethodFailed, method, format, args...)
}

// Call runs one method of an adapter with a deadline, which is [DefaultTimeout] for
// zero. Whatever goes wrong, a panic included, is an [*adapter.Error] at the method's
// name. A method that overruns is left behind, since a goroutine cannot be stopped.
func Call[T any](
	ctx context.Context, timeout time.Duration, method string, call func(context.Context) (T, error),
) (T, error) {
	timeout = cmp.Or(timeout, DefaultTimeout)
	type outcome struct {
		value T
		err   error
	}
	bounded, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	done := make(chan outcome, 1)
	go func() {
		result := outcome{err: failed(method, "ended its goroutine without returning")}
		defer func() {
			if cause := recover(); cause != nil {
				result.err = failed(method, "panicked: %v", cause)
			}
			done <- result
		}()
		if bounded.Err() == nil {
			value, err := call(bounded)
			result = outcome{value, withCodeAndPath(method, err)}
		}
	}()
	var zero T
	select {
	case result := <-done:
		if result.err == nil {
			return result.value, nil
		}
		if bounded.Err() == nil {
			return zero, result.err
		}
	case <-bounded.Done():
		select {
		case <-done:
		case <-time.After(windDown):
		}
	}
	if ctx.Err() != nil {
		return zero, Unusable(failed(method, "was interrupted: %w", ctx.Err()))
	}
	return zero, Unusable(failed(method, "did not return within the limit of %v", timeout))
}

// withCodeAndPath gives an adapter's error a canonical code and a path.
func withCodeAndPath(method string, err error) error {
	if err == nil {
		return nil
	}
	own, ok := errors.AsType[*adapter.Error](err)
	switch {
	case !ok || !slices.Contains(canonicalCodes, own.Code):
		return failed(method, "failed: %w", err)
	case own.Path == "":
		placed := *own
		placed.Path = method
		return &placed
	}
	return own
}

var canonicalCodes = []adapter.Code{
	adapter.CodeInvalidConfig, adapter.CodeUnsupportedCapability, adapter.CodeInvalidInput, adapter.CodeMethodFailed,
	adapter.CodeUnsafeLaunch, adapter.CodeProcessFailed, adapter.CodeInputMismatch, adapter.CodeFixtureFailed,
}
