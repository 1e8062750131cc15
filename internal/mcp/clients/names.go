package clients

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

// naming is how a client rewrites the name of a tool. A client that makes a rewritten
// name unique, with a hash or a number, loses only true repeats, and needs none of it.
type naming struct {
	// substitute replaces each UTF-16 unit that is not a letter, a digit or one of
	// keeps. Zero replaces nothing.
	substitute byte
	keeps      string
	// keepsNonASCII is for a client that encodes such characters without loss.
	keepsNonASCII bool
	// A name that is longer than maxLength with its prefix keeps only its two ends.
	// In the prefix, SERVER stands for the server's name.
	prefix         string
	maxLength, end int
	// replaces says whether a later tool takes the place of an earlier one, given the
	// names that the server gave them. With none, the first one stays.
	replaces func(earlier, later string) bool
}

func always(_, _ string) bool { return true }

// unlessLess is for a client that sorts the tools first.
func unlessLess(earlier, later string) bool { return later >= earlier }

var (
	repeatedNames = naming{}.trait("Two tools have the same name")

	underscoredNames = naming{substitute: '_', keeps: "_-"}.trait(
		"Two names are equal once all but letters, digits and `-` has become `_`")

	opencodeNames = naming{substitute: '_', keeps: "_-", replaces: always}.trait(
		"Two names are equal once all but letters, digits and `-` has become `_`; the later tool stays")

	alphanumericNames = naming{substitute: '_', keeps: "_"}.trait(
		"Two names are equal once all but letters and digits has become `_`")

	geminiNames = naming{substitute: '_', keeps: "_-.:", prefix: "mcp_SERVER_", maxLength: 63, end: 30, replaces: always}.trait(
		"Two names are equal once all but letters, digits and `-.:` has become `_`, " +
			"and `mcp_SERVER_NAME`, if over 63 characters, has kept only 30 at each end")

	copilotNames = naming{substitute: '-', keeps: "_-", keepsNonASCII: true, replaces: unlessLess}.trait(
		"Two names are equal once spaces and all punctuation but `_` have become `-`")

	unnamed = &trait{
		rule: &ruleName, summary: "A name is empty", restates: []string{"mcp.tool-name-format", "mcp.tool-field"},
		inTool: func(s *search, t *tool) {
			if t.name.Str() == "" && t.Entry.Kind() == jsondoc.Object {
				s.at("/name", says("is empty"))
			}
		},
	}

	prefixedNameOver128 = &trait{
		rule: &ruleName, summary: "`mcp__SERVER__NAME` has more than 128 characters",
		inTool: func(s *search, t *tool) {
			const limit = 128
			length := len("mcp____") + max(1, jsLength(s.listing.server.Name)) + jsLength(t.name.Str())
			if length > limit {
				s.at("/name", func() check.Text {
					return check.Textf("as mcp__SERVER__NAME it has %d characters, over the limit of %d", length, limit)
				})
			}
		},
	}

	geminiWithheld = &trait{
		rule: &ruleWithheld, summary: "A tool is named like one of Gemini CLI's own that needs approval, such as `write_file`",
		inTool: func(s *search, t *tool) {
			if slices.Contains(geminiApprovedTools, t.name.Str()) {
				s.at("/name", says("Gemini CLI leaves out a tool of this name when it is not interactive"))
			}
		},
	}
	geminiApprovedTools = []string{
		"activate_skill", "ask_user", "exit_plan_mode", "replace", "run_shell_command", "web_fetch", "write_file", "write_todos",
	}
)

func (n naming) trait(summary string) *trait {
	return &trait{rule: &ruleCollision, summary: summary, restates: []string{"mcp.tool-name-duplicate"}, inTool: n.inTool}
}

func (n naming) inTool(s *search, t *tool) {
	if t.name.Kind() != jsondoc.String {
		return
	}
	name := n.rewrite(s.listing.server.Name, t.name.Str())
	earlier, isTaken := s.names[name]
	if !isTaken && name == t.name.Str() {
		earlier, isTaken = t.firstOfName, t.firstOfName != t.Index
	} else if !isTaken {
		earlier, isTaken = s.listing.names[name]
	}
	if !isTaken {
		if name != t.name.Str() {
			s.names[name] = t.Index
		}
		return
	}
	if n.replaces != nil && n.replaces(s.listing.toolNames[earlier], t.name.Str()) {
		s.strike(earlier)
		s.names[name] = t.Index
	} else {
		s.strike(t.Index)
	}
	s.tell(func() string { return "/name" }, func() check.Text {
		return check.Textf("is the same as the name of %s, once the client has rewritten both", s.listing.label(earlier))
	})
}

// rewrite returns what the client makes of a name, less the prefix that all names share.
func (n naming) rewrite(server, name string) string {
	name = n.substituted(name)
	if n.maxLength == 0 || len(n.prefix)+len(server)+len(name) <= n.maxLength {
		return name
	}
	whole := n.substituted(strings.Replace(n.prefix, "SERVER", server, 1)) + name
	if len(whole) <= n.maxLength {
		return name
	}
	return whole[:n.end] + "..." + whole[len(whole)-n.end:]
}

func (n naming) substituted(name string) string {
	if n.substitute == 0 || madeOf(name, n.keeps) {
		return name
	}
	var rewritten []byte
	for _, r := range name {
		if isOneOf(r, n.keeps) || (n.keepsNonASCII && r >= utf8.RuneSelf) {
			rewritten = utf8.AppendRune(rewritten, r)
			continue
		}
		for range utf16.RuneLen(r) {
			rewritten = append(rewritten, n.substitute)
		}
	}
	return string(rewritten)
}

// spelling describes the names that a client takes as they are.
type spelling struct {
	// punctuation is allowed beside ASCII letters and digits. Empty allows all.
	punctuation string
	// startsAsWord demands a letter or an underscore first.
	startsAsWord bool
	maxLength    int
	// withServer counts the server's name towards maxLength.
	withServer bool
}

// parameterSpelling is what Anthropic's API takes as the name of a top-level parameter.
var parameterSpelling = spelling{punctuation: "_.-", maxLength: 64}

// problem returns what is wrong with a name, or nil.
func (sp spelling) problem(name string) func() check.Text {
	length := utf8.RuneCountInString(name)
	switch {
	case name == "":
		return says("the name is empty")
	case sp.punctuation != "" && !madeOf(name, sp.punctuation):
		return func() check.Text {
			return check.Textf("the name has a character other than letters, digits and %s", sp.punctuation)
		}
	case sp.startsAsWord && name[0] != '_' && !isLetter(rune(name[0])):
		return says("the name does not start with a letter or _")
	case length > sp.maxLength:
		return func() check.Text {
			return check.Textf("the name has %d characters, over the limit of %d", length, sp.maxLength)
		}
	}
	return nil
}

func (sp spelling) ofTool(s *search, t *tool) {
	if t.name.Kind() != jsondoc.String {
		return
	}
	problem := sp.problem(t.name.Str())
	if sp.withServer {
		total := utf8.RuneCountInString(t.name.Str()) + max(1, utf8.RuneCountInString(s.listing.server.Name))
		if total > sp.maxLength {
			problem = func() check.Text {
				return check.Textf("with the server's name it has %d characters, over the limit of %d", total, sp.maxLength)
			}
		}
	}
	if problem != nil {
		s.at("/name", problem)
	}
}

func (sp spelling) ofParameters(s *search, t *tool) {
	if t.Input == nil {
		return
	}
	for _, property := range t.Input.Root.Under("properties") {
		if problem := sp.problem(property.Key); problem != nil {
			s.atNode(inputSchema, property, "", problem)
		}
	}
}

// madeOf reports whether text has only ASCII letters, digits and those of others.
func madeOf(text, others string) bool {
	for _, r := range text {
		if !isOneOf(r, others) {
			return false
		}
	}
	return true
}

func isOneOf(r rune, others string) bool {
	return isLetter(r) || (r >= '0' && r <= '9') || strings.ContainsRune(others, r)
}

func isLetter(r rune) bool { return (r >= 'a' && r <= 'z') || (r >= 'A' && r <= 'Z') }
