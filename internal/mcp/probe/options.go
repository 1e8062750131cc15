package probe

import (
	"time"
)

// Options adjust an exchange.
type Options struct {
	// Revision is the only one to check. If it is empty, both eras are checked.
	Revision string
	// Timeout bounds each request on stdio. Over HTTP, the client has the limit.
	Timeout time.Duration
	// Transport is the only one to try at a URL, if it is not empty.
	Transport string
	// MaxRequests is how many HTTP requests may be under way at a time. 0 means 1.
	MaxRequests int
	// Calling, if set, gets the connection once the tools are listed.
	Calling *Calling
	// KeepPages fills the ModernPages and HandshakePages of the Observation.
	KeepPages bool
	// Count, if set, is told how many bytes have arrived, each time that some do. If it
	// returns an error, they are dropped and it must end the context. Calls may overlap.
	Count func(bytes int) error
	// Log, if set, is told of each request and of a stdio server's stderr. The text
	// is untrusted and may hold secrets. Calls may overlap.
	Log func(text string)
}
