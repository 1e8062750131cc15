package engine

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// observeURL observes a server on HTTP, and compares it with its entry if it has one.
func (t Target) observeURL(ctx context.Context, client *safehttp.Client, opts probe.Options) (mcp.Observation, error) {
	seen, err := probe.HTTP(ctx, client, t.address, opts)
	if err != nil || t.entry == nil {
		return seen, err
	}
	if t.entry.HasHeaders && slices.ContainsFunc(seen.Findings, asksForCredentials) {
		unsent := ruleHeadersUnsent.At(check.Text{}, `the entry's "headers" were not sent, so this says nothing about them`)
		seen.Findings = append(seen.Findings, unsent)
	}
	if t.entry.Only != clients.SSE || seen.Transport == "" || seen.Transport == string(clients.SSE) {
		return seen, nil
	}
	// The client speaks only the transport that was not tried, and one URL can serve both.
	opts.Transport = mcp.TransportSSE
	if old, err := probe.HTTP(ctx, client, t.address, opts); err != nil || old.Transport == string(clients.SSE) {
		return old, err
	}
	return seen, nil
}

// wrongTransport returns a finding if the server does not speak the one transport that its client tries.
func wrongTransport(entry *config.Entry, checked *result.Target) []check.Finding {
	spoken := checked.Server.Transport
	if entry.Only == clients.Either || spoken == "" || spoken == string(entry.Only) {
		return nil
	}
	const mismatch = `the entry's "type" or form makes %s speak only %s, and the server speaks only %s`
	finding := ruleWrongTransport.At(check.Text{}, mismatch, entry.Client.Title, entry.Only, spoken)
	if entry.Client.Evidence != "" {
		finding.Clients = check.HarmsOf(check.Harm{Client: entry.Client.Name, Effect: check.ServerLost})
	}
	return []check.Finding{finding}
}

// observeCommand observes a stdio server. If one from a configuration dies as it
// starts, a note says what its client does that a terminal does not.
func (t Target) observeCommand(ctx context.Context, opts probe.Options) (mcp.Observation, error) {
	if t.entry == nil {
		return probe.Stdio(ctx, *t.command, opts)
	}
	watch := nameWatch{names: t.entry.Withheld, next: opts.Log}
	if len(watch.names) > 0 {
		opts.Log = watch.log
	}
	seen, err := probe.Stdio(ctx, *t.command, opts)
	if err != nil || seen.Listing.Revision != "" || !hasRule(seen.Findings, wire.RuleExited.ID) {
		return seen, err
	}
	note := func(message check.Text) {
		seen.Findings = append(seen.Findings, ruleSurroundings.At(check.Text{}, "%s", message))
	}
	switch named := watch.firstNamed(); {
	case named != "":
		note(check.Textf(`its stderr names %s, which is set here and which %s does not pass on; add it to "env"`, named, t.entry.Client.Title))
	case len(t.entry.Withheld) > 0:
		note(check.Textf(`%s passes on only a part of its environment; if the command works in a terminal, add what it needs to "env"`,
			t.entry.Client.Title))
	}
	return seen, nil
}

func hasRule(findings []check.Finding, id string) bool {
	return slices.ContainsFunc(findings, func(finding check.Finding) bool { return finding.Rule == id })
}

// nameWatch looks for the names of variables in a server's log, and keeps none of its text.
type nameWatch struct {
	// names is sorted.
	names []string
	next  func(string)

	mu    sync.Mutex
	named string
}

func (w *nameWatch) log(text string) {
	const shortest = 4 // shorter names, such as _ and CI, occur by chance
	if w.next != nil {
		w.next(text)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if i, found := slices.BinarySearch(w.names, word); found && w.named == "" && len(word) >= shortest {
			w.named = w.names[i]
		}
	}
}

func (w *nameWatch) firstNamed() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.named
}
