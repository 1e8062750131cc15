package lint

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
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

var namingAnalyzers = []analyzer{
	naming{}.analyzer(clients.RepeatedNames),
	naming{substitute: '_', keeps: "_-"}.analyzer(clients.UnderscoredNames),
	naming{substitute: '_', keeps: "_-", replaces: always}.analyzer(clients.UnderscoredNamesLastWins),
	naming{substitute: '_', keeps: "_"}.analyzer(clients.AlphanumericNames),
	naming{
		substitute: '_', keeps: "_-.:", prefix: "mcp_SERVER_", maxLength: 63, end: 30, replaces: always,
	}.analyzer(clients.GeminiNames),
	naming{
		substitute: '-', keeps: "_-", keepsNonASCII: true, replaces: unlessLess,
	}.analyzer(clients.HyphenatedNames),
}

func emptyName(s *search, t *tool) {
	if t.name.Str() == "" && t.entry.Kind() == jsondoc.Object {
		s.found(at("/name"), says("is empty"))
	}
}

func longPrefixedName(s *search, t *tool) {
	length := len("mcp____") + max(1, jsLength(s.server.Name)) + jsLength(t.name.Str())
	if length > s.limit {
		s.found(at("/name"), overLimit("as mcp__SERVER__NAME it has", length, s.limit))
	}
}

var objectMembers = []string{
	"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString",
	"toString", "valueOf", "__proto__", "__defineGetter__", "__defineSetter__",
	"__lookupGetter__", "__lookupSetter__",
}

// Qwen Code looks for repeats in a plain object, where these names seem to be taken.
func inheritedName(s *search, t *tool) {
	if slices.Contains(objectMembers, t.name.Str()) {
		const problem = "is that of a member of every JavaScript object, so the client takes it for a repeat"
		s.found(at("/name"), says(problem))
	}
}

func withheldName(s *search, t *tool) {
	for _, a := range s.affected {
		if slices.Contains(a.client.CLI.Replay.Withheld, t.name.Str()) {
			const problem = " leaves out a tool of this name when it is not interactive"
			s.found(at("/name"), says(a.client.Title+problem))
		}
	}
}

func (n naming) analyzer(trait clients.Trait) analyzer {
	return inTools(trait, &ruleCollision, n.inTool, toolNameDuplicate.ID)
}

func (n naming) inTool(s *search, t *tool) {
	if t.name.Kind() != jsondoc.String {
		return
	}
	name := n.rewrite(s.server.Name, t.name.Str())
	earlier, isTaken := s.renamed[name]
	if !isTaken && name == t.name.Str() {
		earlier, isTaken = t.firstOfName, t.firstOfName != t.index
	} else if !isTaken {
		earlier, isTaken = s.firstNamed[name]
	}
	if !isTaken {
		if name != t.name.Str() {
			s.renamed[name] = t.index
		}
		return
	}
	if n.replaces != nil && n.replaces(s.toolNames[earlier], t.name.Str()) {
		s.affect(earlier)
		s.renamed[name] = t.index
	} else {
		s.affect(t.index)
	}
	s.foundCollision(earlier)
}

// foundCollision reports that the current tool gets the name of an earlier one.
func (s *search) foundCollision(earlier int) {
	text := func() check.Text {
		const format = "is the same as the name of %s, once the client has rewritten both"
		return check.Textf(format, s.toolLabel(earlier))
	}
	s.state(at("/name"), text, s.harms)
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
		if madeOf(string(r), n.keeps) || (n.keepsNonASCII && r >= utf8.RuneSelf) {
			rewritten = utf8.AppendRune(rewritten, r)
			continue
		}
		for range utf16.RuneLen(r) {
			rewritten = append(rewritten, n.substitute)
		}
	}
	return string(rewritten)
}
