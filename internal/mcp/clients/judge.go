package clients

import (
	"context"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/result"
)

// Server is what the clients would meet.
type Server struct {
	// Name is the name that a client knows the server by. Some add it to a tool's name.
	Name string
	HTTP bool
	// Newest is the listing of the newest era that works.
	Newest mcp.Listing
	// Older is what a client gets that starts with initialize, if that is another listing.
	Older *mcp.Listing
	// NoHandshake says why such a client gets nothing, if it does not.
	NoHandshake check.Text
	// HandshakeUntried means that nothing is known of what such a client gets.
	HandshakeUntried bool
	// Exchange holds the findings about the exchange. Their harms are filled in.
	Exchange []check.Finding
}

// Verdict is the result of [Judge].
type Verdict struct {
	// Findings are those of [lint.Judge] and of the profiles on the newest listing,
	// and OlderFindings the same on the older one.
	Findings, OlderFindings []check.Finding
	// Clients has an entry for each of [Names] whose era was tried.
	Clients []result.Client
}

// Judge judges what a server lists, and says what each client makes of it.
func Judge(ctx context.Context, server Server) Verdict { return judge(ctx, server, profiles) }

func judge(ctx context.Context, server Server, profiles []profile) Verdict {
	var (
		verdict           Verdict
		all, newest, rest []*forecast
	)
	hasOneListing := server.Older == nil && server.NoHandshake.IsZero() && !server.HandshakeUntried
	for i := range profiles {
		f := &forecast{profile: &profiles[i], effect: check.Works}
		switch {
		case hasOneListing, f.isModernWith(&server):
			newest = append(newest, f)
		case f.evidence == result.Read: // nothing that was read says which revisions it speaks
			newest = append(newest, f)
		case server.HandshakeUntried:
			continue
		default:
			rest = append(rest, f)
		}
		all = append(all, f)
	}

	verdict.Findings = judgeListing(ctx, &server, &server.Newest, newest)
	if !server.NoHandshake.IsZero() {
		verdict.Findings = append(verdict.Findings, shutOut(rest, server.NoHandshake))
		rest = nil
	}
	if server.Older != nil {
		verdict.OlderFindings = judgeListing(ctx, &server, server.Older, rest)
	}
	for _, f := range all {
		verdict.Clients = append(verdict.Clients, f.entry())
	}
	return verdict
}

// shutOut records that some clients cannot start a session.
func shutOut(forecasts []*forecast, cause check.Text) check.Finding {
	var harms []check.Harm
	for _, f := range forecasts {
		f.effect = check.ServerLost
		harms = append(harms, check.Harm{Client: f.name, Effect: check.ServerLost})
	}
	finding := ruleHandshake.At(check.Text{}, "%s", cause)
	finding.Clients = check.HarmsOf(harms...)
	return finding
}

// forecast gathers what happens in one client.
type forecast struct {
	*profile
	effect check.Effect
	// listing is the one that the client gets. It asks for the first pages of it,
	// which hold the first reach tools.
	listing      *listing
	pages, reach int
	// tools holds the effect on each tool. It is nil until there is one.
	tools []check.Effect
}

func (f *forecast) strike(index int, effect check.Effect) {
	if f.tools == nil {
		f.tools = make([]check.Effect, len(f.listing.Tools))
	}
	f.tools[index] = f.tools[index].Worse(effect)
	f.effect = f.effect.Worse(effect)
}

func (f *forecast) entry() result.Client {
	entry := result.Client{Name: f.name, Version: f.version, Evidence: f.evidence, Effect: f.effect}
	if f.evidence == result.Read {
		entry.Version = f.date
	}
	for i, effect := range f.tools {
		if effect != "" {
			entry.Tools = append(entry.Tools, result.ToolEffect{Tool: f.listing.label(i), Effect: effect})
		}
	}
	isOffered := func(effect check.Effect) bool { return effect != check.ToolLost }
	if f.tools != nil && !slices.ContainsFunc(f.tools, isOffered) {
		entry.Effect = check.ServerLost
	}
	return entry
}
