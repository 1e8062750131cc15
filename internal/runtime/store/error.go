package store

import (
	"errors"
	"fmt"
)

// Code names a kind of runtime failure for programs.
type Code string

// The codes of the runtime. A failure in an adapter keeps the contract's code.
const (
	InvalidInput      Code = "INVALID_INPUT"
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
)

// Error is a failure of the runtime. Its message gives the cause and the next step.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// ErrorCode returns the code as a string.
func (e *Error) ErrorCode() string { return string(e.Code) }

// Recoverable is true: each cause is the user's to put right.
func (e *Error) Recoverable() bool { return true }

// Errorf returns an [*Error].
func Errorf(code Code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

func ioError(err error) error {
	return Errorf(StateUnavailable, "cannot use the project's state: %v; check the folder's permissions and free space", err)
}

// Is reports whether err is an [*Error] with the given code.
func Is(err error, code Code) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == code
}
