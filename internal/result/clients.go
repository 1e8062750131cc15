package result

import (
	"cmp"
	"slices"

	"github.com/dryfit/dryfit/check"
)

// The kinds of evidence for a [Client].
const (
	// Measured is a profile that is held to a pinned version of the real client.
	Measured = "measured"
	// Read is a profile made from source code and public reports.
	Read = "read"
	// Ran means that the installed client was asked in this run.
	Ran = "ran"
)

// Client is the [Ledger]'s view of what the users of one MCP client get of a server.
type Client struct {
	Name string
	// Version is the client's. For [Read] evidence it is the day of the reading.
	Version  string
	Evidence string
	// Effect is the worst that happens. It can be worse than that of any tool.
	Effect check.Effect
	// Why says what is not known, if the effect is [check.Unknown].
	Why check.Text
	// Tools are those that something happens to, in the server's order.
	Tools []ToolEffect
	// Counts means that the client's losses decide the outcome: the user named it, or
	// named none and it was measured.
	Counts bool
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

// Clients returns what each client gets. Of a skipped target, which no client was asked
// about, it returns only those that lose something all the same.
func (t *Target) Clients() []Client {
	var all []Client
	for _, client := range t.Ledger.roster {
		if !t.Skipped || t.Ledger.find(client.Name) != nil {
			all = append(all, t.Client(client.Name))
		}
	}
	return all
}

// Client returns what one client gets.
func (t *Target) Client(name string) Client {
	l := &t.Ledger
	client := Client{Name: name, Effect: check.Unknown, Why: l.unread}
	if i := l.indexOf(name); i >= 0 {
		client.Version, client.Evidence = l.roster[i].Version, l.roster[i].Evidence
	}
	if l.isVouched(name) {
		client.Effect, client.Why = check.Works, check.Text{}
	}
	if account := l.find(name); account != nil {
		client.Effect = client.Effect.Worse(account.Effect)
		client.Why, client.Tools = cmp.Or(client.Why, account.Why), account.Tools
	}
	if client.Effect != check.Unknown {
		client.Why = check.Text{}
	}
	client.Counts = slices.Contains(t.named, name) || (len(t.named) == 0 && l.isMeasured(name))
	return client
}

// Effect returns the worst that happens in one client.
func (t *Target) Effect(client string) check.Effect { return t.Client(client).Effect }

// HasNamedClients reports whether the user said which clients matter.
func (t *Target) HasNamedClients() bool { return len(t.named) > 0 }
