package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
)

// Profile is a client's record as `dryfit clients` prints it.
type Profile struct {
	Name    string `json:"name"`
	Short   string `json:"shortName,omitempty"`
	Title   string `json:"title"`
	Version string `json:"version,omitempty"`
	Date    string `json:"date,omitempty"`
	// Evidence is "none" for a client that dryfit does not judge servers for.
	Evidence string          `json:"evidence"`
	Library  bool            `json:"library"`
	Modern   string          `json:"speaks20260728"`
	Package  clients.Package `json:"package,omitzero"`
	Traits   []ProfileTrait  `json:"traits"`
}

// ProfileTrait is what one trait does to the client of a [Profile].
type ProfileTrait struct {
	Part    string       `json:"part"`
	ID      string       `json:"id"`
	Summary string       `json:"summary"`
	Limit   int          `json:"limit,omitempty"`
	Effect  check.Effect `json:"effect"`
	Rule    string       `json:"rule,omitempty"`
	Fixture string       `json:"fixture"`
}

const noEvidence = "none"

// ProfileOf returns the profile of a client. rules holds the rule of each trait that has one.
func ProfileOf(r *clients.Record, rules map[string]string) Profile {
	p := Profile{
		Name: r.Name, Short: r.Short, Title: r.Title, Version: r.Version, Date: r.Date,
		Evidence: cmp.Or(r.Evidence, noEvidence), Library: r.Library, Modern: "unknown",
		Package: r.Package, Traits: []ProfileTrait{},
	}
	if r.Evidence == clients.Measured {
		p.Modern = r.Modern.String()
	}
	for _, part := range r.Parts() {
		for _, reaction := range part.Reactions {
			p.Traits = append(p.Traits, ProfileTrait{
				Part: part.Name, ID: reaction.Trait.ID, Summary: reaction.Summary(), Limit: reaction.Limit,
				Effect: reaction.Effect, Rule: rules[reaction.Trait.ID], Fixture: reaction.FixtureName(),
			})
		}
	}
	return p
}

// ProfilesText writes profiles for people.
func ProfilesText(w io.Writer, profiles []Profile, style Style) error {
	out := bufio.NewWriter(w)
	c := console{style, out}
	for i, p := range profiles {
		if i > 0 {
			c.line()
		}
		c.line(c.Bold(strings.TrimSpace(p.Name+" "+p.Version)), "  ", c.Dim(p.standing()))
		part := ""
		for _, trait := range p.Traits {
			if trait.Part != part {
				part = trait.Part
				c.line("  ", part)
			}
			summary := strings.ReplaceAll(trait.Summary, "`", "")
			c.hanging("    "+pad(string(trait.Effect), 13), 17, plain, summary+" ["+trait.Fixture+"]")
		}
	}
	return out.Flush()
}

func (p Profile) standing() string {
	if p.Evidence == noEvidence {
		return "servers are not judged for it"
	}
	how := "measured by testing the real client"
	if p.Evidence == clients.Read {
		how = "untested, and read from public sources"
	}
	return fmt.Sprintf("%s on %s; speaks 2026-07-28: %s", how, p.Date, p.Modern)
}

// ProfilesMarkdown writes a table of the clients, and tables of their traits.
func ProfilesMarkdown(w io.Writer, profiles []Profile) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "## Clients\n\n| Name | Version | Evidence | Date | Speaks 2026-07-28 |\n|---|---|---|---|---|\n")
	groups := map[string][]Profile{}
	for _, p := range profiles {
		fmt.Fprintf(out, "| `%s` | %s | %s | %s | %s |\n", p.Name, p.Version, p.Evidence, p.Date, p.Modern)
		groups[p.group()] = append(groups[p.group()], p)
	}
	for _, part := range new(clients.Record).Parts() {
		for _, group := range []string{"agents", "libraries", "read, not measured"} {
			writeTraitTable(out, part.Name, group, groups[group])
		}
	}
	return out.Flush()
}

func (p Profile) group() string {
	switch {
	case p.Evidence == noEvidence:
		return noEvidence
	case p.Evidence == clients.Read:
		return "read, not measured"
	case p.Library:
		return "libraries"
	}
	return "agents"
}

// writeTraitTable writes the traits of one part by client, with those of one rule together.
func writeTraitTable(out io.Writer, part, group string, profiles []Profile) {
	var rows []ProfileTrait
	cells := map[ProfileTrait][]string{}
	header := []string{"Trait", "Rule", "Fixture"}
	for column, p := range profiles {
		header = append(header, p.Name)
		for _, trait := range p.Traits {
			if trait.Part != part {
				continue
			}
			row := trait
			row.Effect = ""
			if cells[row] == nil {
				rows, cells[row] = append(rows, row), make([]string, len(profiles))
			}
			cells[row][column] = string(trait.Effect)
		}
	}
	if rows == nil {
		return
	}
	slices.SortStableFunc(rows, func(a, b ProfileTrait) int { return cmp.Compare(a.Rule, b.Rule) })
	fmt.Fprintf(out, "\n## The %s: %s\n\n", part, group)
	fmt.Fprintf(out, "| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows {
		summary := strings.ReplaceAll(row.Summary, "|", `\|`)
		line := append([]string{summary, row.Rule, row.Fixture}, cells[row]...)
		fmt.Fprintf(out, "| %s |\n", strings.Join(line, " | "))
	}
}
