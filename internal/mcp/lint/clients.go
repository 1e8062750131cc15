package lint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/schema/graph"
)

// clientRule is something that one client or model API demands of tools. One of
// the fields from name on says what.
type clientRule struct {
	check.Rule
	client string
	// confirmed is the day on which Source was last read.
	confirmed string
	// tolerated means that the client still offers the tool, in a worse form.
	tolerated bool
	// overlooks lists the keywords under which the client does not look.
	overlooks []string

	name, propertyName *spelling
	maxDescription     int
	maxTools           int
	rootNeeds          string
	rootForbids        []string
	arraysNeedItems    bool
	noTypeLists        bool
	validIn            graph.Dialect
}

// spelling describes the names that a client takes.
type spelling struct {
	// punctuation is allowed beside ASCII letters and digits. Empty allows all.
	punctuation string
	// startsAsWord demands a letter or an underscore first.
	startsAsWord bool
	maxLength    int
	// withServer counts the server's name towards maxLength.
	withServer bool
}

// Clients returns the names of the clients that have rules.
func Clients() []string { return []string{"openai", "anthropic", "gemini", "vscode", "cursor"} }

// Refusers returns those of [Clients] that would refuse a tool or the whole
// list, going by the findings that are not waived.
func Refusers(findings []check.Finding) []string {
	refuses := map[string]bool{}
	for _, finding := range findings {
		for _, harm := range finding.Clients.List() {
			if !finding.Waived && harm.Effect != check.Changed {
				refuses[harm.Client] = true
			}
		}
	}
	return slices.DeleteFunc(Clients(), func(client string) bool { return !refuses[client] })
}

// harmsOf returns what a finding does to [Clients]. An input schema that is missing
// or invalid counts against all of them.
func harmsOf(finding check.Finding) check.Harms {
	if rule := clientRuleOf(finding.Rule); rule != nil {
		if rule.tolerated {
			return check.HarmsOf(check.Harm{Client: rule.client, Effect: check.Changed})
		}
		return check.HarmsOf(check.Harm{Client: rule.client, Effect: check.ToolLost})
	}
	breaksSchema := finding.Rule == toolField.ID || finding.Rule == schemaRoot.ID || finding.Rule == schemaInvalid.ID
	if !breaksSchema || !strings.HasPrefix(finding.Pointer.String(), inputSchema) {
		return check.Harms{}
	}
	var harms []check.Harm
	for _, client := range Clients() {
		harms = append(harms, check.Harm{Client: client, Effect: check.ToolLost})
	}
	return check.HarmsOf(harms...)
}

func clientRuleOf(id string) *clientRule {
	for i := range clientRules {
		if clientRules[i].ID == id {
			return &clientRules[i]
		}
	}
	return nil
}

func (r *clientRule) catalogued() check.Rule {
	rule := r.Rule
	rule.Source += " (read " + r.confirmed + ")"
	return rule
}

func (r *clientRule) reaches(n *graph.Node) bool {
	for ; r.overlooks != nil && n != nil; n = n.Parent {
		if slices.Contains(r.overlooks, n.Keyword) {
			return false
		}
	}
	return true
}

// problem returns what is wrong with a name, or the zero Text.
func (s *spelling) problem(name string) check.Text {
	switch length := utf8.RuneCountInString(name); {
	case name == "":
		return check.Textf("the name is empty")
	case s.punctuation != "" && !madeOf(name, s.punctuation):
		return check.Textf("the name has a character other than letters, digits and %s", s.punctuation)
	case s.startsAsWord && name[0] != '_' && !isLetter(rune(name[0])):
		return check.Textf("the name does not start with a letter or _")
	case length > s.maxLength:
		return check.Textf("the name has %d characters, over the limit of %d", length, s.maxLength)
	}
	return check.Text{}
}

func (j *judge) clientName(name string) {
	for i := range clientRules {
		if rule := &clientRules[i]; rule.name != nil {
			problem := rule.name.problem(name)
			total := utf8.RuneCountInString(name) + max(1, utf8.RuneCountInString(j.serverName))
			if rule.name.withServer && total > rule.name.maxLength {
				problem = check.Textf("with the server's name it has %d characters, over the limit of %d", total, rule.name.maxLength)
			}
			if !problem.IsZero() {
				j.report(&rule.Rule, "/name", problem)
			}
		}
	}
}

func (j *judge) clientDescription(description string) {
	length := utf8.RuneCountInString(description)
	for i := range clientRules {
		if rule := &clientRules[i]; rule.maxDescription > 0 && length > rule.maxDescription {
			j.report(&rule.Rule, "/description", check.Textf("has %d characters, over the limit of %d", length, rule.maxDescription))
		}
	}
}

func (j *judge) toolCount(count int) {
	for i := range clientRules {
		if rule := &clientRules[i]; rule.maxTools > 0 && count > rule.maxTools {
			j.report(&rule.Rule, "tools", check.Textf("%d tools, over the limit of %d", count, rule.maxTools))
		}
	}
}

// clientNode applies the rules on input schemas to one subschema, whose faults
// in its own dialect have been reported.
func (j *judge) clientNode(n *graph.Node, reported []graph.Fault) {
	_, hasTypeList := n.Keywords["type"].([]any)
	bareArray := !n.Has("items") && slices.Contains(n.Types(), "array")
	for i := range clientRules {
		switch rule := &clientRules[i]; {
		case rule.arraysNeedItems && bareArray && rule.reaches(n):
			j.reportNode(&rule.Rule, inputSchema, n, "", check.Textf("an array without items"))
		case rule.noTypeLists && hasTypeList:
			j.reportNode(&rule.Rule, inputSchema, n, "type", check.Textf("is a list of types"))
		case rule.validIn != graph.Unknown && rule.validIn != n.Dialect && rule.reaches(n):
			j.clientDialect(rule, n, reported)
		case n.Parent == nil:
			j.clientRoot(rule, n)
		}
	}
}

func (j *judge) clientDialect(rule *clientRule, n *graph.Node, reported []graph.Fault) {
	for _, fault := range n.Faults(rule.validIn) {
		if !slices.ContainsFunc(reported, func(other graph.Fault) bool { return other.Keyword == fault.Keyword }) {
			j.findings.AtLazily(&rule.Rule, place(inputSchema, n, fault.Keyword), func() check.Text {
				return check.Textf("invalid in %s: it %s", rule.validIn, check.Line(fault.Problem))
			})
		}
	}
}

func (j *judge) clientRoot(rule *clientRule, root *graph.Node) {
	if rule.rootNeeds != "" && !root.Has(rule.rootNeeds) {
		j.report(&rule.Rule, inputSchema, check.Textf("has no %s", rule.rootNeeds))
	}
	for _, keyword := range rule.rootForbids {
		if root.Has(keyword) {
			j.reportNode(&rule.Rule, inputSchema, root, keyword, check.Textf("is not allowed at the root"))
		}
	}
	if rule.propertyName == nil {
		return
	}
	for _, property := range root.Under("properties") {
		if problem := rule.propertyName.problem(property.Key); !problem.IsZero() {
			j.reportNode(&rule.Rule, inputSchema, property, "", problem)
		}
	}
}
