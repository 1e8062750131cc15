package mcpcheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
)

// waiver accepts the findings of a rule: all, or those about one entry.
type waiver struct {
	rule  string
	entry check.Text
}

type waivers map[waiver]bool

func parseWaivers(specs []string) (waivers, error) {
	parsed := waivers{}
	for _, spec := range specs {
		id, tool, forTool := strings.Cut(spec, ":")
		if !slices.ContainsFunc(Rules(), func(rule check.Rule) bool { return rule.ID == id }) {
			return nil, fmt.Errorf("cannot waive %q: the MCP check has no rule with that id; `dryfit rules` lists them", check.Name(id))
		}
		entry := check.Name(tool)
		if forTool && entry.IsZero() {
			return nil, fmt.Errorf("cannot waive %s: a tool's name must follow the colon", id)
		}
		if check.Redact(tool) != tool { // findings would not tell it from others of its kind
			return nil, fmt.Errorf("cannot waive %s for that tool: its name looks like a secret", id)
		}
		parsed[waiver{id, entry}] = true
	}
	return parsed, nil
}

func (w waivers) apply(findings []check.Finding) {
	for i, finding := range findings {
		if w[waiver{rule: finding.Rule}] || w[waiver{finding.Rule, finding.Entry}] {
			findings[i].Level, findings[i].Waived = check.Note, true
		}
	}
}
