package rehearsal

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// A replay serves the lists that were read from an MCP server to a real client, and
// says what that client made of them. The client talks to a stub, which is the
// running binary started again, and never to the server itself.

// ToolsList is the key of the tools in [Lists].
const ToolsList = "tools/list"

// Recording is a server as the stub plays it.
type Recording struct {
	// Name is what the server calls itself, and its key in a client's configuration.
	Name string
	// Older is served after initialize, and Modern in 2026-07-28. An era that is nil is refused.
	Older, Modern Lists
	// Handshake is the newest revision that initialize agrees to. Empty means 2025-11-25.
	Handshake string
	// HTTP means that the lists were read over HTTP.
	HTTP bool
	// Results holds made-up results of calls, by tool. A call of any other tool is refused.
	Results map[string]json.RawMessage
}

// Lists holds the result of each page, by the method that asks for it.
type Lists map[string][]json.RawMessage

// Tools returns the entries of all pages of the tool list.
func (l Lists) Tools() []jsondoc.Value {
	var tools []jsondoc.Value
	for _, page := range l[ToolsList] {
		for _, tool := range parse(page).Get("tools").Items() {
			tools = append(tools, tool)
		}
	}
	return tools
}

// InModern returns the lists with what 2026-07-28 requires of a page. A page with a resultType stays as it is.
func (l Lists) InModern() Lists {
	modern := Lists{}
	for method, pages := range l {
		for _, page := range pages {
			if !parse(page).Get("resultType").Exists() {
				page = slices.Concat([]byte(`{"resultType":"complete","ttlMs":0,"cacheScope":"private",`), page[1:])
			}
			modern[method] = append(modern[method], page)
		}
	}
	return modern
}

// ListsOf puts tools on pages of the given sizes, for a list whose own pages are not known.
func ListsOf(tools []jsondoc.Value, sizes []int) Lists {
	var pages []json.RawMessage
	for i, size := range sizes {
		entries := make([]string, size)
		for j := range entries {
			entries[j] = tools[j].Raw()
		}
		tools = tools[size:]
		next := ""
		if i+1 < len(sizes) {
			next = fmt.Sprintf(`,"nextCursor":"%d"`, i+1)
		}
		pages = append(pages, fmt.Appendf(nil, `{"tools":[%s]%s}`, strings.Join(entries, ","), next))
	}
	return Lists{ToolsList: pages}
}

// parse returns a missing value for text that is not JSON.
func parse(text []byte) jsondoc.Value {
	value, _ := jsondoc.Parse(text)
	return value
}
