package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func summaryOf(t *trait) string {
	if t.summary != "" {
		return t.summary
	}
	return strings.NewReplacer("_", `\_`, "$", `\$`).Replace(t.rule.Requirement)
}

// The tables are the end of the page. `go test -update` rewrites them.
func TestTheCompatibilityPageMatchesTheProfiles(t *testing.T) {
	const marker = "<!-- The rest is generated: go test ./internal/mcp/clients -run Page -update -->\n"
	path := filepath.Join(testenv.Root(t), "docs", "mcp-clients.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(page), marker)

	var tables strings.Builder
	tables.WriteString("\n## Clients\n\n| `--client` | Version | Evidence | Date | Speaks 2026-07-28 |\n|---|---|---|---|---|\n")
	for _, p := range profiles {
		modern := map[transports]string{nowhere: "no", onStdio: "on stdio", everywhere: "yes"}[p.modern]
		if p.evidence == result.Read {
			modern = "not known"
		}
		fmt.Fprintf(&tables, "| `%s` | %s | %s | %s | %s |\n", p.name, p.version, p.evidence, p.date, modern)
	}
	writeTraits(&tables, "Agent CLIs", slices.DeleteFunc(slices.Clone(measuredProfiles), func(p profile) bool { return p.library }))
	writeTraits(&tables, "Libraries", slices.DeleteFunc(slices.Clone(measuredProfiles), func(p profile) bool { return !p.library }))
	writeTraits(&tables, "Read, not measured", readProfiles)
	testenv.Golden(t, path, prose+marker+tables.String())
}

// writeTraits writes a table of trait by client, with the traits of one rule together.
func writeTraits(out *strings.Builder, title string, clients []profile) {
	var traits []*trait
	fmt.Fprintf(out, "\n## %s\n\n| Trait | Rule |", title)
	for _, p := range clients {
		fmt.Fprintf(out, " %s |", p.name)
		for _, w := range p.traits {
			if !slices.Contains(traits, w.trait) {
				traits = append(traits, w.trait)
			}
		}
	}
	fmt.Fprintf(out, "\n|---|---|%s\n", strings.Repeat("---|", len(clients)))
	ruleOf := func(t *trait) string {
		if t.rule == nil {
			return t.restates[len(t.restates)-1]
		}
		return t.rule.ID
	}
	slices.SortStableFunc(traits, func(a, b *trait) int { return strings.Compare(ruleOf(a), ruleOf(b)) })
	for _, t := range traits {
		fmt.Fprintf(out, "| %s | `%s` |", summaryOf(t), ruleOf(t))
		for _, p := range clients {
			cell := ""
			if i := slices.IndexFunc(p.traits, func(w weakness) bool { return w.trait == t }); i >= 0 {
				cell = string(p.traits[i].effect)
			}
			if cell == string(check.Works) {
				cell = "a note"
			}
			fmt.Fprintf(out, " %s |", cell)
		}
		out.WriteString("\n")
	}
}
