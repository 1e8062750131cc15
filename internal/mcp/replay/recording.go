// Package replay serves the lists that were read from an MCP server to a real
// client, and says what that client made of them. The client talks to a stub, which
// is the running binary started again, and never to the server itself.
package replay

import (
	"encoding/json"

	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

// ToolsList is the key of the tools in [Recording.Lists].
const ToolsList = "tools/list"

// Recording is a server as the stub plays it.
type Recording struct {
	// Name is what the server calls itself, and its key in a client's configuration.
	Name string
	// Handshake is the newest revision that initialize agrees to, or "" if it is refused.
	Handshake string
	// Modern says that the server speaks 2026-07-28.
	Modern bool
	// Lists holds the result of each page, by the method that asks for it.
	Lists map[string][]json.RawMessage
	// Results holds made-up results of calls, by tool. A call of any other tool is refused.
	Results map[string]json.RawMessage
}

// Tools returns the entries of all pages of the tool list.
func (r Recording) Tools() []jsondoc.Value {
	var tools []jsondoc.Value
	for _, page := range r.Lists[ToolsList] {
		for _, tool := range parse(page).Get("tools").Items() {
			tools = append(tools, tool)
		}
	}
	return tools
}

// parse returns a missing value for text that is not JSON.
func parse(text []byte) jsondoc.Value {
	value, _ := jsondoc.Parse(text)
	return value
}
