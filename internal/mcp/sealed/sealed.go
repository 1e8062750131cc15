// Package sealed holds the one type by which a tool call enters a connection. Only
// package call makes one and only package wire opens one, which a test of the import
// graph holds. A program that does not link package call therefore cannot call a tool.
package sealed

import (
	"encoding/json"
	"sync/atomic"
)

// Request is what a call sends.
type Request struct {
	Tool string
	// Arguments is a JSON object.
	Arguments json.RawMessage
	// Headers holds the arguments that 2026-07-28 repeats in HTTP headers, by their
	// names without the prefix Mcp-Param-.
	Headers map[string]string
}

// Call is the right to send one request, one time. The zero Call gives none.
type Call struct{ unsent *atomic.Pointer[Request] }

// Seal returns the call that sends the request.
func Seal(request Request) Call {
	call := Call{new(atomic.Pointer[Request])}
	call.unsent.Store(&request)
	return call
}

// Open returns the request the first time that it is asked of a call or of any copy, and then nil.
func (c Call) Open() *Request {
	if c.unsent == nil {
		return nil
	}
	return c.unsent.Swap(nil)
}
