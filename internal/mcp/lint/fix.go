package lint

import (
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// mistake is one cause, which one edit mends. Its findings have the same fix under every
// rule that they break, and a report shows the findings with one fix as one.
type mistake struct {
	// A problem is of this mistake if it breaks one of rules, and fits.
	rules []*check.Rule
	fits  sign
	// fix is in the terms of JSON Schema, and examples has at most one for each library.
	fix      string
	examples []example
}

type sign func(*tool, *problem) bool

// example is a pair of lines, with the rules that the first of them breaks.
type example struct {
	check.Example
	breaks []*check.Rule
}

// The libraries that authors write schemas in.
const (
	zod      = "zod"
	pydantic = "Pydantic"
)

func inZod(causes, write string, breaks ...*check.Rule) example {
	return example{check.Example{Library: zod, Causes: causes, Write: write}, breaks}
}

func inPydantic(causes, write string, breaks ...*check.Rule) example {
	return example{check.Example{Library: pydantic, Causes: causes, Write: write}, breaks}
}

// usual is the mistake behind all other problems of the rules that its examples break.
func usual(fix string, examples ...example) mistake {
	fitsAll := func(*tool, *problem) bool { return true }
	return mistake{examples[0].breaks, fitsAll, fix, examples}
}

// examplesOf returns the lines that break a rule.
func examplesOf(id string) []check.Example {
	var all []check.Example
	for _, m := range mistakes {
		for _, e := range m.examples {
			if slices.ContainsFunc(e.breaks, func(rule *check.Rule) bool { return rule.ID == id }) {
				all = append(all, e.Example)
			}
		}
	}
	return all
}

// fixOf returns what to do about a problem of the current entry.
func (p *pass) fixOf(found *problem) string {
	for i := range mistakes {
		m := &mistakes[i]
		if !slices.Contains(m.rules, found.rule) || !m.fits(&p.tool, found) {
			continue
		}
		for _, e := range m.examples {
			if e.Library == p.library() {
				return m.fix + " " + e.String()
			}
		}
		return m.fix
	}
	return found.rule.Fix
}

// library returns the one that wrote the list, or "" if the list shows none or several.
// It is asked of the whole list, since a faulty tool may have lost the signs.
func (p *pass) library() string {
	if p.libraries == nil {
		p.libraries = []string{}
		for _, entry := range p.Tools {
			if own := libraryOf(entry); own != "" && !slices.Contains(p.libraries, own) {
				p.libraries = append(p.libraries, own)
			}
		}
	}
	if len(p.libraries) != 1 {
		return ""
	}
	return p.libraries[0]
}

// libraryOf knows a library by what it and its SDKs write without being asked.
func libraryOf(entry jsondoc.Value) string {
	input := entry.Get("inputSchema")
	title := input.Get("title").Str()
	switch {
	case strings.HasSuffix(title, "Arguments"), // the Python SDK
		entry.Get("_meta", "fastmcp").Exists(), entry.Get("_meta", "_fastmcp").Exists():
		return pydantic
	case entry.Get("execution", "taskSupport").Str() == "forbidden", // the TypeScript SDK 1.x
		input.Get("$schema").Exists() && title == "": // Rust's schemars adds a title
		return zod
	}
	for name, parameter := range input.Get("properties").Members() {
		spaced := strings.ReplaceAll(name, "_", " ")
		if title != "" && strings.EqualFold(parameter.Get("title").Str(), spaced) {
			return pydantic
		}
	}
	return ""
}
