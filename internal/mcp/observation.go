package mcp

import (
	"encoding/json"

	"github.com/dryfit/dryfit/check"
)

// The names of the transports in a report.
const (
	TransportHTTP  = "streamable-http"
	TransportSSE   = "http+sse"
	TransportStdio = "stdio"
)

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

// Exists reports whether the server has the era, sound or not.
func (s Support) Exists() bool { return s == Works || s == Broken }

// Observation is what the exchange with one server showed.
type Observation struct {
	// Transport is empty if the server spoke none.
	Transport string
	// Modern is the era that starts with server/discover, and Handshake the one
	// that starts with initialize.
	Modern, Handshake Support

	// Listing is that of the newest era that works. It has an empty Revision if
	// none does. A list that failed holds the entries read until then.
	Listing Listing
	// These mean that the list is whole, or is not declared.
	ToolsRead, PromptsRead, TemplatesRead bool

	// Older is the listing of the handshake era, if both eras work.
	Older                                                *Listing
	OlderToolsRead, OlderPromptsRead, OlderTemplatesRead bool

	// These hold the result of each page as it was sent, by method.
	ModernPages, HandshakePages map[string][]json.RawMessage

	Findings []check.Finding
}

// ForOlderClients returns what a client gets that starts with initialize, if it
// gets anything.
func (o Observation) ForOlderClients() (Listing, bool) {
	if o.Older != nil {
		return *o.Older, true
	}
	if o.Listing.Revision == "" || o.Listing.Revision.Has(Discover) {
		return Listing{}, false
	}
	return o.Listing, true
}
