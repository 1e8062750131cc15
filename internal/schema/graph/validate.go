package graph

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Fault is a value that the metaschema of a dialect refuses.
type Fault struct {
	// Node has the fault in Keyword. With no Keyword, Node itself is no schema.
	Node    *Node
	Keyword string
	// Problem completes a sentence about the keyword or the node. It quotes
	// nothing from the schema.
	Problem string
}

// Faults returns what the metaschema of a dialect refuses in the node itself,
// whose subschemas are nodes of their own. Patterns and the targets of
// references are not its concern.
//
// The library is asked about one keyword at a time, with a stand-in for its
// value, and its answers are kept. That finds each fault once. It also keeps the
// time in proportion to the schema's size, which the library's is not.
func (n *Node) Faults(d Dialect) []Fault {
	if _, isObject := n.Value.(map[string]any); !isObject {
		if ask(d, n.placement()) == "" {
			return nil
		}
		return []Fault{{Node: n, Problem: "is " + kindOf(n.Value) + ", not a schema"}}
	}
	var faults []Fault
	for keyword := range n.Keywords {
		if q, defined := n.question(keyword); defined {
			if problem := ask(d, q); problem != "" {
				faults = append(faults, Fault{n, keyword, problem})
			}
		}
	}
	slices.SortFunc(faults, func(a, b Fault) int { return strings.Compare(a.Keyword, b.Keyword) })
	return faults
}

// FaultsOnlyIn returns the faults that the node has in a dialect from draft-06 on,
// and does not have in its own. It is much quicker than [Node.Faults].
func (n *Node) FaultsOnlyIn(d Dialect) []Fault {
	if d == n.Dialect {
		return nil
	}
	if n.Dialect == Unknown {
		return n.Faults(d)
	}
	var faults []Fault
	for keyword, value := range n.Keywords {
		if isUndisputed(keyword, value) {
			continue
		}
		q, defined := n.question(keyword)
		if !defined {
			continue
		}
		if problem := ask(d, q); problem != "" && ask(n.Dialect, q) == "" {
			faults = append(faults, Fault{n, keyword, problem})
		}
	}
	slices.SortFunc(faults, func(a, b Fault) int { return strings.Compare(a.Keyword, b.Keyword) })
	return faults
}

// isUndisputed recognises common values that no dialect from draft-06 on refuses
// unless all do.
func isUndisputed(keyword string, value any) bool {
	switch keyword {
	case "type", "description", "title", "default", "properties", "required", "additionalProperties", "anyOf", "format", "pattern",
		"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems":
		return true
	case "items":
		_, isObject := value.(map[string]any)
		return isObject
	case "enum":
		return isFewDistinctStrings(value)
	}
	return false
}

func isFewDistinctStrings(value any) bool {
	const few = 16
	list, _ := value.([]any)
	if len(list) == 0 || len(list) > few {
		return false
	}
	for i, item := range list {
		if _, isString := item.(string); !isString || slices.Contains(list[:i], item) {
			return false
		}
	}
	return true
}

// ask returns what is wrong with a keyword, or "".
func ask(d Dialect, q question) string {
	if d != Unnamed {
		return answer(d, q)
	}
	problem := answer(Draft2020, q)
	switch q.keyword {
	case "items", "$id":
		d = Draft7
	case "exclusiveMinimum", "exclusiveMaximum":
		d = Draft4
	default:
		return problem
	}
	if problem != "" && answer(d, q) == "" {
		return ""
	}
	return problem
}

// answers holds what the library has said in each dialect. Stand-ins have few
// forms, so it stays small whatever servers send.
var answers [Unnamed]sync.Map

func answer(d Dialect, q question) string {
	problem, known := answers[d].Load(q)
	if !known {
		problem = validate(d, q)
		answers[d].Store(q, problem)
	}
	return problem.(string)
}

// loadNothing replaces the library's loader, which reads local files.
type loadNothing struct{}

func (loadNothing) Load(string) (any, error) { return nil, errors.ErrUnsupported }

func validate(d Dialect, q question) string {
	const address = "tool://schema/"
	schema := q.schema()
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(loadNothing{})
	compiler.DefaultDraft([...]*jsonschema.Draft{
		Draft4: jsonschema.Draft4, Draft6: jsonschema.Draft6, Draft7: jsonschema.Draft7,
		Draft2019: jsonschema.Draft2019, Draft2020: jsonschema.Draft2020,
	}[d])
	err := compiler.AddResource(address, schema)
	if err == nil {
		_, err = compiler.Compile(address)
	}
	if err == nil {
		return ""
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if refusal, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return explain(q.keyword, schema[q.keyword], refusal)
		}
	}
	return "is malformed"
}
