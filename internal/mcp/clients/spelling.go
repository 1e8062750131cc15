package clients

import (
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp/lint"
)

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
	case sp.punctuation != "" && !lint.MadeOf(name, sp.punctuation):
		return func() check.Text {
			return check.Textf("the name has a character other than letters, digits and %s", sp.punctuation)
		}
	case sp.startsAsWord && name[0] != '_' && !lint.IsLetter(rune(name[0])):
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
