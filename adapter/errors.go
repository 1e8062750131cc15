package adapter

import (
	"fmt"

	"github.com/dryfit/dryfit/check"
)

// Code is the canonical class of a failure.
type Code string

// The codes of Contract v1 and of its conformance kit.
const (
	// CodeInvalidConfig is a malformed descriptor or result.
	CodeInvalidConfig Code = "INVALID_ADAPTER_CONFIG"
	// CodeUnsupportedCapability is no launch kind, or a declared method missing.
	CodeUnsupportedCapability Code = "UNSUPPORTED_CAPABILITY"
	// CodeInvalidInput is a bad call to the kit or the host.
	CodeInvalidInput Code = "INVALID_INPUT"
	// CodeMethodFailed is a method that returned an error, panicked, hung or
	// exited, or that gave a negative result on the fixture.
	CodeMethodFailed Code = "ADAPTER_METHOD_FAILED"
	// CodeUnsafeLaunch is a plan that a host must not start.
	CodeUnsafeLaunch Code = "UNSAFE_LAUNCH"
	// CodeProcessFailed is a plan that did not run.
	CodeProcessFailed Code = "PROCESS_FAILED"
	// CodeInputMismatch is a prompt that does not arrive once and intact.
	CodeInputMismatch Code = "INITIAL_INPUT_MISMATCH"
	// CodeFixtureFailed is a fixture that could not be made or removed.
	CodeFixtureFailed Code = "FIXTURE_FAILED"
)

// Error is a failure with a canonical code. Find it with [errors.As].
type Error struct {
	Code Code
	// Path says where the fault is, such as resolveLaunch.args[2]. It may be empty.
	Path string
	// Message says what was seen and what is owed. It may quote an adapter, and
	// unlike the result of [Error.Error] it is not safe to print.
	Message string
	cause   error
}

// Errorf returns an [*Error] whose message is made as by [fmt.Errorf], %w included.
func Errorf(code Code, path, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Code: code, Path: path, Message: cause.Error(), cause: cause}
}

// Error returns the path and the message as one bounded, redacted line.
func (e *Error) Error() string { return describe(e.Path, e.Message) }

// Unwrap gives access to what [Errorf] wrapped.
func (e *Error) Unwrap() error { return e.cause }

// ErrorCode returns the code as a string.
func (e *Error) ErrorCode() string { return string(e.Code) }

// Recoverable reports whether a user can put the cause right, by changing the
// input or the set-up, without changing the adapter.
func (e *Error) Recoverable() bool {
	return e.Code != CodeUnsafeLaunch && e.Code != CodeInputMismatch
}

// Warning is something in a plan that works with some CLIs and not with others.
type Warning struct {
	// Rule is the warning's id in the catalogue that `dryfit rules` prints.
	Rule string
	// Code is the code that it has as a failure, in a strict check.
	Code Code
	// Path and Message are as in [Error].
	Path, Message string
}

// String returns the path and the message as one bounded, redacted line.
func (w Warning) String() string { return describe(w.Path, w.Message) }

func describe(path, message string) string {
	return check.Join([]check.Text{check.Name(path), check.Line(message)}, ": ").String()
}

func invalid(path, format string, args ...any) *Error {
	return Errorf(CodeInvalidConfig, path, format, args...)
}
