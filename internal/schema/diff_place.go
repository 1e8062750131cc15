package schema

import (
	"strings"
)

// step leads from a schema to a part of it. The zero step stays in place.
type step struct {
	keyword string
	name    *string
}

func (s step) String() string {
	switch {
	case s.keyword == "":
		return ""
	case s.name == nil:
		return "/" + s.keyword
	case s.keyword == "patternProperties": // a pattern is the server's own text
		return "/patternProperties/*"
	}
	return "/" + s.keyword + "/" + Token(*s.name)
}

// short returns the step as a program would write it.
func (s step) short() string {
	switch s.keyword {
	case "properties":
		return "." + Token(*s.name)
	case "items", "contains":
		if s.name != nil {
			return "[" + *s.name + "]"
		}
		return "[]"
	case "additionalProperties", "patternProperties", "propertyNames":
		return ".*"
	}
	return ""
}

// place is the way from the root to a pair, through references and unions.
type place struct {
	parent *place
	child
	// cleared means that the search found no refused value here or further up.
	cleared bool
	// doubts lists the keywords here that only the search could judge.
	doubts []string
}

func (p *place) pointer() string {
	return Path(p, func(p *place) (string, *place) { return p.step.String(), p.parent })
}

func (p *place) path() string {
	path := Path(p, func(p *place) (string, *place) { return p.step.short(), p.parent })
	return strings.TrimLeft(path, "./")
}
