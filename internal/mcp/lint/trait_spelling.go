package lint

import (
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// spelling describes the names that a client takes as they are.
type spelling struct {
	// punctuation is allowed beside ASCII letters and digits. Empty allows all.
	punctuation string
	// startsAsWord demands a letter or an underscore first.
	startsAsWord bool
	// withServer counts the server's name towards the limit.
	withServer bool
}

// problem returns what is wrong with a name, or nil.
func (sp spelling) problem(name string, limit int) message {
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
	case length > limit:
		return overLimit("the name has", length, limit)
	}
	return nil
}

func (sp spelling) ofTool(s *search, t *tool) {
	if t.name.Kind() != jsondoc.String {
		return
	}
	problem := sp.problem(t.name.Str(), s.limit)
	if sp.withServer {
		total := utf8.RuneCountInString(t.name.Str()) + max(1, utf8.RuneCountInString(s.server.Name))
		if total > s.limit {
			problem = overLimit("with the server's name it has", total, s.limit)
		}
	}
	if problem != nil {
		s.found(at("/name"), problem)
	}
}

// parameterProblem returns why Anthropic's API refuses the name of a top-level parameter, or nil.
func parameterProblem(name string) message { return spelling{punctuation: "_.-"}.problem(name, 64) }

func parameterNames(s *search, t *tool) {
	for _, property := range t.parameters() {
		if problem := parameterProblem(property.Key); problem != nil {
			s.found(inSchema(inputSchema, property, ""), problem)
		}
	}
}
