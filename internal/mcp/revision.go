package mcp

import "slices"

// Revision is a revision of the protocol, published or not. The published ones are
// dates, so a later one compares as the greater.
type Revision string

// The published revisions.
const (
	V20241105 = "2024-11-05"
	V20250326 = "2025-03-26"
	V20250618 = "2025-06-18"
	V20251125 = "2025-11-25"
	V20260728 = "2026-07-28"
)

// Feature is a part of the protocol that some revisions have. The zero Feature is in all.
type Feature struct {
	// since is the first revision that has it, and until the first that lacks it again.
	since, until Revision
}

// The features by revision. Code asks for one of these, and never compares revisions by name.
var (
	// Handshake starts a session with initialize, and Discover with server/discover.
	Handshake = Feature{until: V20260728}
	Discover  = Feature{since: V20260728}

	EndpointEvent  = Feature{until: V20250326}
	StreamableHTTP = Feature{since: V20250326}
	Sessions       = Feature{since: V20250326, until: V20260728}
	Batches        = Feature{since: V20250326, until: V20250618}

	ToolAnnotations  = Feature{since: V20250326}
	Titles           = Feature{since: V20250618}
	EntryMeta        = Feature{since: V20250618}
	LastModified     = Feature{since: V20250618}
	StructuredOutput = Feature{since: V20250618}
	Icons            = Feature{since: V20251125}
	ServerDetails    = Feature{since: V20251125}
	ToolExecution    = Feature{since: V20251125, until: V20260728}

	// DefaultDialect makes JSON Schema 2020-12 the dialect of a schema that names none.
	DefaultDialect = Feature{since: V20251125}
	// SchemaOutline is the protocol's own demand on the root of a tool's schemas: the
	// type object, with an object for each property.
	SchemaOutline    = Feature{until: V20260728}
	ParameterHeaders = Feature{since: V20260728}

	ResultTypes = Feature{since: V20260728}
	CacheHints  = Feature{since: V20260728}
)

// Has reports whether the revision has a feature. One that was never published can only
// be a server's answer to initialize, so it counts as the newest with that handshake.
func (r Revision) Has(f Feature) bool {
	if r != "" && !slices.Contains(Revisions(), string(r)) {
		r = V20251125
	}
	return r >= f.since && (f.until == "" || r < f.until)
}

// Revisions returns every published revision, oldest first.
func Revisions() []string { return []string{V20241105, V20250326, V20250618, V20251125, V20260728} }

// Revisions returns the published revisions that have the feature, oldest first.
func (f Feature) Revisions() []string {
	var revisions []string
	for _, name := range Revisions() {
		if Revision(name).Has(f) {
			revisions = append(revisions, name)
		}
	}
	return revisions
}
