// Package lint judges what an MCP server lists: its tools, prompts, resources and resource
// templates. One pass finds the faults against the protocol and the traits that real
// clients cannot take. It touches neither the network nor a file.
package lint

import (
	"context"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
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
	// NewCollector, if set, makes the collector of each listing, whose cap knows the waivers.
	NewCollector func() *result.Collector
}

// Verdict is the result of [Judge].
type Verdict struct {
	// Findings are those about both listings. Repeats beyond the cap are only counted.
	Findings []check.Finding
	// Clients has an entry for each of [clients.Judged] whose era was tried.
	Clients []result.Client
}

// Judge judges what a server lists, and says what each client makes of it.
func Judge(ctx context.Context, server Server) Verdict { return judge(ctx, server, clients.Judged()) }

// LeavesUnjudged reports whether a finding says that [Judge] stopped early.
func LeavesUnjudged(finding check.Finding) bool { return finding.Rule == listUnjudged.ID }

func judge(ctx context.Context, server Server, records []*clients.Record) Verdict {
	var all, newest, older []*reader
	hasOneListing := server.Older == nil && server.NoHandshake.IsZero() && !server.HandshakeUntried
	for _, record := range records {
		client := &reader{Record: record, effect: check.Works}
		switch {
		case hasOneListing, client.SpeaksModern(server.HTTP):
			newest = append(newest, client)
		case client.Evidence == clients.Read: // nothing that was read says which revisions it speaks
			newest = append(newest, client)
		case server.HandshakeUntried:
			continue
		default:
			older = append(older, client)
		}
		all = append(all, client)
	}

	verdict := Verdict{Findings: newPass(ctx, server, server.Newest, newest).run()}
	if !server.NoHandshake.IsZero() {
		verdict.Findings = append(verdict.Findings, shutOut(older, server.NoHandshake))
		older = nil
	}
	if server.Older != nil {
		found := newPass(ctx, server, *server.Older, older).run()
		verdict.Findings = withOlder(verdict.Findings, found, server.Older.Revision)
	}
	for _, client := range all {
		verdict.Clients = append(verdict.Clients, client.entry())
	}
	return verdict
}

func newPass(ctx context.Context, server Server, listing mcp.Listing, readers []*reader) *pass {
	p := &pass{ctx: ctx, Listing: listing, server: server, page: -1}
	if server.NewCollector != nil {
		p.findings = *server.NewCollector()
	}
	p.firstNamed = make(map[string]int, len(p.Tools))
	if sum(p.ToolPages) != len(p.Tools) {
		p.ToolPages = []int{len(p.Tools)} // the caller does not know the pages
	}
	for _, client := range readers {
		p.enrol(client)
	}
	return p
}

// shutOut records that some clients cannot start a session.
func shutOut(readers []*reader, cause check.Text) check.Finding {
	var lost []affected
	for _, client := range readers {
		client.effect = check.ServerLost
		lost = append(lost, affected{client, check.ServerLost})
	}
	finding := ruleHandshake.At(check.Text{}, "%s", cause)
	finding.Clients = harmsTo(lost).Harms
	return finding
}

// withOlder adds the findings of the older era. A fault that both eras have is
// reported once, with the harms of both.
func withOlder(findings, older []check.Finding, revision mcp.Revision) []check.Finding {
	known := map[problemKey]int{}
	keyOf := func(f check.Finding) problemKey { return problemKey{f.Rule, place{subject: f.Subject}} }
	for i, finding := range findings {
		known[keyOf(finding)] = i
	}
	for _, finding := range older {
		i, isKnown := known[keyOf(finding)]
		if !isKnown || findings[i].Waived != finding.Waived {
			findings = append(findings, OnlyUnder(revision, finding))
			continue
		}
		findings[i].Clients = findings[i].Clients.With(finding.Clients)
		if findings[i].Level == check.Note {
			findings[i].Level = finding.Level
		}
	}
	return findings
}

// OnlyUnder marks a finding that one era has and the other has not.
func OnlyUnder(revision mcp.Revision, finding check.Finding) check.Finding {
	finding.Message = check.Textf("%s (under %s)", finding.Message, revision)
	return finding
}

// reader gathers what happens in one client.
type reader struct {
	*clients.Record
	effect check.Effect
	// pass is through the listing that the client gets, and pages how many it asks for.
	pass  *pass
	pages int
	// tools holds the effect on each tool. It is nil until there is one.
	tools []check.Effect
}

func (r *reader) book(index int, effect check.Effect) {
	if r.tools == nil {
		r.tools = make([]check.Effect, len(r.pass.Tools))
	}
	r.tools[index] = r.tools[index].Worse(effect)
	r.effect = r.effect.Worse(effect)
}

func (r *reader) entry() result.Client {
	entry := result.Client{Name: r.Name, Effect: r.effect}
	for i, effect := range r.tools {
		if effect != "" {
			entry.Tools = append(entry.Tools, result.ToolEffect{Tool: r.pass.toolLabel(i), Effect: effect})
		}
	}
	isOffered := func(effect check.Effect) bool { return effect != check.ToolLost }
	if r.tools != nil && !slices.ContainsFunc(r.tools, isOffered) {
		entry.Effect = check.ServerLost
	}
	return entry
}

// refusers are the clients that a report's refusedBy can name, in its order.
var refusers = []string{"openai", "anthropic", "gemini", "vscode", "cursor"}

// Refusers returns those of [refusers] that would refuse a tool or the whole list, going
// by the findings that are not waived.
func Refusers(findings []check.Finding) []string {
	refuses := map[string]bool{}
	for _, finding := range findings {
		for _, harm := range finding.Clients.List() {
			if !finding.Waived && harm.Effect.IsLoss() {
				refuses[harm.Client] = true
			}
		}
	}
	var names []string
	for _, name := range refusers {
		if refuses[name] {
			names = append(names, name)
		}
	}
	return names
}
