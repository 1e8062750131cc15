package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

// CheckEntries checks the server of each entry for that entry's client, and returns a run of
// one target for each. Entries that reach a server in the same way share one check.
func CheckEntries(ctx context.Context, entries []*config.Entry, opts Options) ([]*result.Run, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	var targets []Target
	positions := map[string]int{}
	for _, entry := range entries {
		if _, isKnown := positions[routeOf(entry)]; !isKnown {
			positions[routeOf(entry)] = len(targets)
			// The user's own client speaks plain HTTP to this address, and no header goes with it.
			targets = append(targets, configuredTarget(entry, Trust{AllowHTTP: true}))
		}
	}
	r, err := prepare(ctx, targets, opts)
	if err != nil {
		return nil, err
	}
	defer r.pin.close()
	r.checked = &result.Run{WantsToolFacts: true}
	results, err := r.checkAll(ctx)
	if err != nil || ctx.Err() != nil {
		return nil, cmp.Or(err, ctx.Err())
	}
	runs := make([]*result.Run, len(entries))
	for i, entry := range entries {
		runs[i] = &result.Run{Policy: result.Policy{AskedFor: askedFor}}
		if entry.Client.Evidence != "" {
			runs[i].Policy.Clients = []string{entry.Client.Name}
		}
		runs[i].Add(resultFor(entry, results[positions[routeOf(entry)]]))
	}
	return runs, nil
}

// routeOf returns all of an entry that decides what a check of it sees.
func routeOf(e *config.Entry) string {
	return fmt.Sprintf("%q", []any{
		e.URL, fmt.Sprint(e.Only == clients.SSE, e.HasHeaders), e.Command, e.Args, e.Dir, e.Env, e.Unset, e.Withheld,
	})
}

// resultFor returns one entry's own copy of a shared result, before any policy.
func resultFor(entry *config.Entry, shared *result.Target) *result.Target {
	if hasRule(shared.Findings, ruleHeadersUnsent.ID) {
		cause := check.Textf("the server wants a credential, and dryfit does not send the entry's headers")
		return skipped(Target{shown: shared.Name, name: check.Name(entry.Key)}, cause, ruleHeadersUnsent.At(check.Text{}, "%s", cause))
	}
	own := shared.Clone()
	own.Key = check.Name(entry.Key)
	// Doctor shows no variable's value, whether or not it looks like a secret.
	values := make([]string, len(entry.Env))
	for i, variable := range entry.Env {
		_, values[i], _ = strings.Cut(variable, "=")
	}
	known, _ := own.Secrets.(secret.Set)
	own.Secrets = known.With(values...)
	own.Findings = slices.Concat(own.Findings, wrongTransport(entry, own))
	return own
}
