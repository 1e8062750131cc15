package clients

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp/lint"
)

// The fields of a tool that hold a schema, as pointers.
const (
	inputSchema  = "/inputSchema"
	outputSchema = "/outputSchema"
)

// tool is an entry of the list, with what several traits need to know of it.
type tool struct {
	*lint.Tool
	name, description, input, execution, meta jsondoc.Value
	deviations                                []deviation
	// firstOfName is the index of the first tool with this name.
	firstOfName int

	// lowering is worked out on first use.
	lowering lowering
}

func newTool(judged *lint.Tool) tool {
	t := tool{Tool: judged}
	var members [toolMemberCount]jsondoc.Value
	toolShape.gather(judged.Entry, members[:])
	member := func(name string) jsondoc.Value { return members[toolShape.indexOf(name)] }
	t.name, t.description, t.input = member("name"), member("description"), member("inputSchema")
	t.execution, t.meta = member("execution"), member("_meta")
	t.deviations = deviationsOf(judged, members[:])
	return t
}

// jsLength is the length of a string in JavaScript, which counts UTF-16 units.
func jsLength(text string) (length int) {
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}

var (
	taskRequired = &trait{
		rule: &ruleTask, only: handshakeEra, summary: "A tool must be run as a task",
		inTool: func(s *search, t *tool) {
			if t.execution.Get("taskSupport").Str() == "required" {
				s.at("/execution/taskSupport", says("is required, so the client refuses an ordinary call"))
			}
		},
	}

	listedForOthers = &trait{
		rule: &ruleVisibility, summary: "`_meta.ui.visibility` is a list without `model`",
		inTool: func(s *search, t *tool) {
			if visibility := t.meta.Get("ui", "visibility"); visibility.Kind() == jsondoc.Array {
				hideUnlessForModel(s, visibility)
			}
		},
	}
	notForTheModel = &trait{
		rule: &ruleVisibility, summary: "`_meta.ui.visibility` is anything but a list with `model`",
		inTool: func(s *search, t *tool) {
			if visibility := t.meta.Get("ui", "visibility"); visibility.Exists() && visibility.Kind() != jsondoc.Null {
				hideUnlessForModel(s, visibility)
			}
		},
	}

	descriptionOver4096 = &trait{
		rule: &ruleDescriptionLength, summary: "A description has more than 4,096 characters",
		inTool: func(s *search, t *tool) {
			const limit = 4096
			if len(t.description.Str()) <= limit {
				return
			}
			if length := jsLength(t.description.Str()); length > limit {
				s.at("/description", func() check.Text { return check.Textf("has %d characters, over the limit of %d", length, limit) })
			}
		},
	}

	badHeaderOverHTTP = &trait{
		only: modernEra, summary: "An `x-mcp-header` is invalid, over HTTP", restates: []string{"mcp.x-mcp-header"},
		inTool: func(s *search, t *tool) {
			if s.listing.server.HTTP {
				blameInput(s, t)
			}
		},
	}
	invalidInput = &trait{
		summary:  "An input schema is missing, invalid or not of type `object`",
		restates: []string{"mcp.tool-field", "mcp.schema-root-type", "mcp.schema-invalid"}, inTool: blameInput,
	}
)

func hideUnlessForModel(s *search, visibility jsondoc.Value) {
	for _, audience := range visibility.Items() {
		if audience.Str() == "model" {
			return
		}
	}
	s.at("/_meta/ui/visibility", says("does not list the model, which is therefore not offered the tool"))
}

// blameInput finds the trait in each problem of the input schema that it restates.
func blameInput(s *search, t *tool) {
	for i, problem := range t.Problems {
		if slices.Contains(s.restates, problem.Rule.ID) && strings.HasPrefix(problem.Pointer(), inputSchema) {
			s.strike(t.Index)
			s.blame(&t.Problems[i])
		}
	}
}
