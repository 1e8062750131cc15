package clients

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp/lint"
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

	// Qwen Code looks for repeats in a plain object, where these names seem to be taken.
	inheritedName = &trait{
		rule: &ruleName, summary: "A tool is named like a member of every JavaScript object, such as `constructor`",
		inTool: func(s *search, t *tool) {
			if slices.Contains(objectMembers, t.name.Str()) {
				s.at("/name", says("is that of a member of every JavaScript object, so the client takes it for a repeat"))
			}
		},
	}
	objectMembers = []string{
		"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf",
		"__proto__", "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__",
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
	if n.substitute == 0 || lint.MadeOf(name, n.keeps) {
		return name
	}
	var rewritten []byte
	for _, r := range name {
		if lint.MadeOf(string(r), n.keeps) || (n.keepsNonASCII && r >= utf8.RuneSelf) {
			rewritten = utf8.AppendRune(rewritten, r)
			continue
		}
		for range utf16.RuneLen(r) {
			rewritten = append(rewritten, n.substitute)
		}
	}
	return string(rewritten)
}
