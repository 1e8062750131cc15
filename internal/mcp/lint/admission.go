package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/result"
)

// Admission is about demands that hold only when a user makes them: a budget of
// tokens, and the rules for a listing in a vendor's directory.

// namedTools is how many of the heaviest tools a finding names.
const namedTools = 5

var ruleTokenBudget = check.Rule{
	ID: "policy.token-budget", Level: check.Review, Source: "dryfit: docs/policy.md",
	Requirement: "The tool list stays within the budget of --max-tokens. Most clients send all of it to the model with every request.",
	Fix:         "Shorten the descriptions and schemas of the heaviest tools, or offer fewer tools.",
}

// Demands are what a user asks of a tool list. The zero value asks nothing.
type Demands struct {
	// MaxTokens is the budget, or 0 for none.
	MaxTokens int
	// Directories are some of [Directories].
	Directories []string
}

// NewDemands returns the demands, or an error if they cannot be made.
func NewDemands(maxTokens int, directories []string) (Demands, error) {
	if maxTokens < 0 {
		return Demands{}, errors.New("the budget of tokens cannot be negative")
	}
	demands := Demands{MaxTokens: maxTokens}
	for _, name := range directories {
		directory := strings.ToLower(name)
		if !slices.Contains(Directories(), directory) {
			known := strings.Join(Directories(), ", ")
			const format = "there are no rules for the directory %q; choose from %s"
			return Demands{}, fmt.Errorf(format, check.Name(name), known)
		}
		demands.Directories = append(demands.Directories, directory)
	}
	return demands, nil
}

// AdmissionRules returns every rule that [Demands.Judge] applies.
func AdmissionRules() []check.Rule {
	rules := []check.Rule{ruleTokenBudget}
	for _, rule := range directoryRules {
		rules = append(rules, rule.Rule)
	}
	return rules
}

// Judge returns the findings about the tools.
func (d Demands) Judge(tools []jsondoc.Value, findings *result.Collector) []check.Finding {
	p := &pass{ctx: context.Background(), findings: *findings}
	if d.MaxTokens > 0 {
		p.findings.Add(overBudget(tools, d.MaxTokens)...)
	}
	for _, directory := range Directories() {
		if slices.Contains(d.Directories, directory) {
			p.judgeFor(directory, tools)
		}
	}
	return p.finish()
}

func overBudget(tools []jsondoc.Value, budget int) []check.Finding {
	total := ApproxTokens(mcp.Listing{Tools: tools})
	if total <= budget {
		return nil
	}
	type sized struct {
		tool   jsondoc.Value
		tokens int
	}
	all := make([]sized, len(tools))
	for i, tool := range tools {
		all[i] = sized{tool, ApproxTokens(mcp.Listing{Tools: tools[i : i+1]})}
	}
	slices.SortStableFunc(all, func(a, b sized) int { return cmp.Compare(b.tokens, a.tokens) })
	var heaviest []check.Text
	for _, w := range all[:min(len(all), namedTools)] {
		heaviest = append(heaviest, check.Textf("%s (%d)", w.tool.Get("name").Str(), w.tokens))
	}
	const format = "about %d tokens, over the budget of %d; the heaviest: %s"
	names := check.Join(heaviest, ", ")
	return []check.Finding{ruleTokenBudget.At(check.Textf("tools"), format, total, budget, names)}
}
