package result

import (
	"errors"
	"fmt"
)

// Code names a kind of failure for programs. A released code never changes.
type Code string

// The codes.
const (
	InvalidInput Code = "INVALID_INPUT"

	// The runtime.
	StateRefused      Code = "STATE_REFUSED"
	StateDamaged      Code = "STATE_DAMAGED"
	StateUnavailable  Code = "STATE_UNAVAILABLE"
	AgentNotFound     Code = "AGENT_NOT_FOUND"
	CommandNotFound   Code = "COMMAND_NOT_FOUND"
	AgentExited       Code = "AGENT_EXITED"
	TaskNotFound      Code = "TASK_NOT_FOUND"
	TaskConflict      Code = "TASK_STATE_CONFLICT"
	SessionNotFound   Code = "SESSION_NOT_FOUND"
	SessionEnded      Code = "SESSION_ENDED"
	SessionFailed     Code = "SESSION_FAILED"
	InputNotDelivered Code = "INPUT_NOT_DELIVERED"
	TextNotSeen       Code = "TEXT_NOT_SEEN"

	// The registry of adapters.
	UntrustedPath     Code = "UNTRUSTED_ADAPTER_PATH"
	AdapterNotFound   Code = "ADAPTER_NOT_FOUND"
	AlreadyRegistered Code = "ADAPTER_ALREADY_REGISTERED"
	NodeUnavailable   Code = "NODE_UNAVAILABLE"
	BadUserConfig     Code = "INVALID_USER_CONFIG"
	ConfigWriteFailed Code = "USER_CONFIG_WRITE_FAILED"
)

// Error is a failure with a code. Its message gives the cause and the next step.
// A session's host sends it to its clients as JSON.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	cause   error
}

// Errorf returns an [*Error] whose message is made as by [fmt.Errorf], %w included.
func Errorf(code Code, format string, args ...any) error {
	cause := fmt.Errorf(format, args...)
	return &Error{code, cause.Error(), cause}
}

// HasCode reports whether err is an [*Error] with the given code.
func HasCode(err error, code Code) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == code
}

func (e *Error) Error() string { return e.Message }

// Unwrap gives access to what [Errorf] wrapped.
func (e *Error) Unwrap() error { return e.cause }

// ErrorCode returns the code as a string.
func (e *Error) ErrorCode() string { return string(e.Code) }

// Recoverable is true: each cause is the user's to put right.
func (e *Error) Recoverable() bool { return true }

// OptionError is a failure that one of the library's options would put right. The
// command words it with its flag in that option's place.
type OptionError struct {
	// Advice is the message, which the option's name completes.
	Advice, Option string
}

func (e *OptionError) Error() string { return e.Advice + " " + e.Option }
