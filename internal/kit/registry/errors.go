package registry

import "fmt"

// The codes of the registry's own errors. An adapter's faults keep the codes of
// the contract.
const (
	CodeUntrustedPath     = "UNTRUSTED_ADAPTER_PATH"
	CodeNotFound          = "ADAPTER_NOT_FOUND"
	CodeAlreadyRegistered = "ADAPTER_ALREADY_REGISTERED"
	CodeNodeUnavailable   = "NODE_UNAVAILABLE"
	CodeBadUserConfig     = "INVALID_USER_CONFIG"
	CodeWriteFailed       = "USER_CONFIG_WRITE_FAILED"
)

// Error is a failure of the registry, as opposed to a fault in an adapter.
type Error struct {
	code string
	error
}

func errorf(code, format string, args ...any) error {
	return &Error{code, fmt.Errorf(format, args...)}
}

// ErrorCode returns one of the codes above.
func (e *Error) ErrorCode() string { return e.code }

// Recoverable is true: each cause is the user's to put right.
func (e *Error) Recoverable() bool { return true }

func (e *Error) Unwrap() error { return e.error }
