package result

import "github.com/dryfit/dryfit/check"

// The kinds of evidence for a [Client].
const (
	// Measured is a profile that is held to a pinned version of the real client.
	Measured = "measured"
	// Read is a profile made from source code and public reports.
	Read = "read"
	// Ran means that the installed client was asked in this run.
	Ran = "ran"
)

// Client says what the users of one MCP client get of a server's tools.
type Client struct {
	Name string
	// Version is the client's. For [Read] evidence it is the day of the reading.
	Version  string
	Evidence string
	// Effect is the worst that happens. It can be worse than that of any tool.
	Effect check.Effect
	// Tools are those that something happens to, in the server's order.
	Tools []ToolEffect
}

// ToolEffect is the worst that one tool meets in one client. [check.ServerLost]
// means that this tool is what makes the client lose the server.
type ToolEffect struct {
	// Tool is the tool's name, or its place, such as tools[2], if it has none.
	Tool   check.Text
	Effect check.Effect
}

// ToolsWith returns the names of the tools that meet an effect.
func (c Client) ToolsWith(effect check.Effect) []check.Text {
	var names []check.Text
	for _, tool := range c.Tools {
		if tool.Effect == effect {
			names = append(names, tool.Tool)
		}
	}
	return names
}
