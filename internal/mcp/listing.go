package mcp

import "github.com/dryfit/dryfit/internal/jsondoc"

// Listing is what one server offers.
type Listing struct {
	// Revision is the one in use.
	Revision     Revision
	ServerName   string
	Instructions string
	// Each list holds the entries of all its pages, in order, of any JSON kind.
	Tools, Prompts, Resources, Templates []jsondoc.Value
	// ToolPages holds the number of Tools on each page.
	ToolPages []int
	// ToolPageKinds holds the [PageKinds] of each page.
	ToolPageKinds []map[string]jsondoc.Kind
}

// EmptyCursor is the kind of a nextCursor that is "", which some clients take for none.
const EmptyCursor jsondoc.Kind = "an empty string"

// LongCursor is the kind of a nextCursor of more than 64 KiB, which some clients refuse.
const LongCursor jsondoc.Kind = "a string of more than 64 KiB"

// PageKinds returns the kinds of the protocol's own members of a page of a list.
func PageKinds(page jsondoc.Value) map[string]jsondoc.Kind {
	kinds := map[string]jsondoc.Kind{}
	for key, value := range page.Members() {
		switch key {
		case "nextCursor", "_meta", "resultType", "ttlMs", "cacheScope":
			kinds[key] = value.Kind()
		}
		if key == "nextCursor" && value.Raw() == `""` {
			kinds[key] = EmptyCursor
		}
		if key == "nextCursor" && len(value.Str()) > 64<<10 {
			kinds[key] = LongCursor
		}
	}
	return kinds
}
