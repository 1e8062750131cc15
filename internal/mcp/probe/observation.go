package probe

import (
	"encoding/json"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
)

// The names of the transports in a report.
const (
	TransportHTTP  = "streamable-http"
	TransportSSE   = "http+sse"
	TransportStdio = "stdio"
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
	// KeepPages fills the ModernPages and HandshakePages of the Observation.
	KeepPages bool
	// Count, if set, is told how many bytes have arrived, each time that some do. If it
	// returns an error, they are dropped and it must end the context. Calls may overlap.
	Count func(bytes int) error
	// Log, if set, is told of each request and of a stdio server's stderr. The text
	// is untrusted and may hold secrets. Calls may overlap.
	Log func(text string)
}

// Support says how a server takes one era of the protocol.
type Support int

// The degrees of support.
const (
	// Untried means that the era was not offered, or the server was not reached.
	Untried Support = iota
	// Absent means that the server refused the era as it should.
	Absent
	// Broken means that the era's first request failed, and a finding says how.
	Broken
	// Works means that the first request succeeded. Later ones may have failed.
	Works
)

func (s Support) exists() bool { return s == Works || s == Broken }

// Observation is what the exchange with one server showed.
type Observation struct {
	// Transport is empty if the server spoke none.
	Transport string
	// Modern is the era that starts with server/discover, and Handshake the one
	// that starts with initialize.
	Modern, Handshake Support

	// Listing is that of the newest era that works. It has an empty Revision if
	// none does. A list that failed holds the entries read until then.
	Listing lint.Listing
	// ToolsRead and PromptsRead mean that the list is whole, or is not declared.
	ToolsRead, PromptsRead bool

	// Older is the listing of the handshake era, if both eras work.
	Older          *lint.Listing
	OlderToolsRead bool

	// These hold the result of each page as it was sent, by method.
	ModernPages, HandshakePages map[string][]json.RawMessage

	Findings []check.Finding
}

// ForOlderClients returns what a client gets that starts with initialize, if it
// gets anything.
func (o Observation) ForOlderClients() (lint.Listing, bool) {
	if o.Older != nil {
		return *o.Older, true
	}
	if o.Listing.Revision == "" || o.Listing.Revision == mcp.V20260728 {
		return lint.Listing{}, false
	}
	return o.Listing, true
}

// OnlyUnder marks a finding that one era has and the other has not.
func OnlyUnder(version string, finding check.Finding) check.Finding {
	finding.Message = check.Textf("%s (under %s)", finding.Message, version)
	return finding
}
