package toolschema

import (
	"encoding/json"
	"errors"
	"maps"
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
// The library is asked about one keyword at a time. That finds each fault once,
// takes time in proportion to the schema's size whatever its shape, and lets
// the answers for common keywords be kept.
func (n *Node) Faults(d Dialect) []Fault {
	if _, isObject := n.Value.(map[string]any); !isObject {
		if problem := n.misplaced(d); problem != "" {
			return []Fault{{Node: n, Problem: problem}}
		}
		return nil
	}
	var faults []Fault
	for keyword, value := range n.Keywords {
		if problem := ask(d, n.question(keyword, value)); problem != "" {
			faults = append(faults, Fault{n, keyword, problem})
		}
	}
	slices.SortFunc(faults, func(a, b Fault) int { return strings.Compare(a.Keyword, b.Keyword) })
	return faults
}

// misplaced judges a node that is not an object, in its place: a boolean is a
// schema in most places, and a list of names is allowed in "dependencies".
func (n *Node) misplaced(d Dialect) string {
	q := question{keyword: n.Keyword, value: standIn(n.Value)}
	switch {
	case n.held == holdsNone || n.Keyword == "$defs":
		q.keyword, q.value = "definitions", map[string]any{"": q.value}
	case n.held == holdsMap:
		q.value = map[string]any{"": q.value}
	case n.held == holdsList:
		q.keyword, q.value = "allOf", []any{q.value}
	}
	if ask(d, q) == "" {
		return ""
	}
	return "is " + kindOf(n.Value) + ", not a schema"
}

// question is a schema of one keyword, to be put to a metaschema.
type question struct {
	keyword string
	value   any
	// bound is the keyword that draft-04 wants beside this one, if it is there.
	bound string
}

// outline stands for a container of subschemas, which are judged separately.
type outline int

const (
	emptyObject outline = iota
	listOfOne
)

func (n *Node) question(keyword string, value any) question {
	q := question{keyword: keyword, value: emptyObject}
	_, isString := value.(string)
	switch how := n.Dialect.holds(keyword, value); {
	case how == holdsList && len(value.([]any)) > 0:
		q.value = listOfOne
	case how == holdsOne, how == holdsMap, keyword == "default", keyword == "const":
	case isString && slices.Contains([]string{"description", "title", "$comment", "format", "pattern", "$ref"}, keyword):
		q.value = ""
	default:
		q.value = standIn(value)
	}
	if keyword == "exclusiveMinimum" && n.Has("minimum") {
		q.bound = "minimum"
	} else if keyword == "exclusiveMaximum" && n.Has("maximum") {
		q.bound = "maximum"
	}
	return q
}

// standIn returns a value that a metaschema judges alike, and that costs the
// library little: it expands exponents, and compares nested items pair by pair.
func standIn(value any) any {
	switch value := value.(type) {
	case json.Number:
		return Tame(value)
	case map[string]any:
		members := maps.Clone(value)
		for key, member := range members {
			members[key] = standIn(member)
		}
		return members
	case []any:
		items := slices.Clone(value)
		for i, item := range items {
			if _, isString := item.(string); !isString {
				items[i] = []any{Canonical(item)}
			}
		}
		return items
	}
	return value
}

// ask returns what is wrong with a keyword, or "".
func ask(d Dialect, q question) string {
	if d != Unnamed {
		return metaschemas[d].ask(q)
	}
	problem := metaschemas[Draft2020].ask(q)
	switch q.keyword {
	case "items", "$id":
		d = Draft7
	case "exclusiveMinimum", "exclusiveMaximum":
		d = Draft4
	default:
		return problem
	}
	if problem != "" && metaschemas[d].ask(q) == "" {
		return ""
	}
	return problem
}

// maxAnswers bounds the answers that one metaschema keeps.
const maxAnswers = 2048

// metaschema is compiled when first needed, and shared by all goroutines.
type metaschema struct {
	dialect Dialect
	compile sync.Once
	schema  *jsonschema.Schema

	mu      sync.RWMutex
	answers map[question]string
}

var metaschemas = [...]metaschema{
	Draft4: {dialect: Draft4}, Draft6: {dialect: Draft6}, Draft7: {dialect: Draft7},
	Draft2019: {dialect: Draft2019}, Draft2020: {dialect: Draft2020},
}

func (m *metaschema) ask(q question) string {
	if !q.worthKeeping() {
		return m.validate(q)
	}
	m.mu.RLock()
	problem, known := m.answers[q]
	m.mu.RUnlock()
	if known {
		return problem
	}
	problem = m.validate(q)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.answers == nil || len(m.answers) >= maxAnswers {
		m.answers = map[question]string{}
	}
	m.answers[q] = problem
	return problem
}

func (q question) worthKeeping() bool {
	const short = 64
	switch value := q.value.(type) {
	case []any, map[string]any:
		return false
	case string:
		return len(q.keyword) <= short && len(value) <= short
	}
	return len(q.keyword) <= short
}

// loadNothing replaces the library's loader, which reads local files. The
// metaschemas are built into the library.
type loadNothing struct{}

func (loadNothing) Load(string) (any, error) { return nil, errors.ErrUnsupported }

func (m *metaschema) validate(q question) string {
	m.compile.Do(func() {
		compiler := jsonschema.NewCompiler()
		compiler.UseLoader(loadNothing{})
		scheme := "https://"
		if m.dialect < Draft2019 {
			scheme = "http://"
		}
		m.schema = compiler.MustCompile(scheme + m.dialect.address())
	})
	instance := map[string]any{q.keyword: q.value}
	switch q.value {
	case emptyObject:
		instance[q.keyword] = map[string]any{}
	case listOfOne:
		instance[q.keyword] = []any{map[string]any{}}
	}
	if q.bound != "" {
		instance[q.bound] = 0
	}
	if refusal, ok := errors.AsType[*jsonschema.ValidationError](m.schema.Validate(instance)); ok {
		return explain(q.keyword, instance[q.keyword], refusal)
	}
	return ""
}
