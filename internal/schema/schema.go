package schema

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// The limits on one schema.
const (
	// MaxBytes bounds its JSON text, less the space between tokens.
	MaxBytes = 2 << 20
	// MaxValues bounds the JSON values in it.
	MaxValues = 100_000
	// MaxDepth bounds how deeply its subschemas nest.
	MaxDepth = 64
	// maxJSONDepth bounds the nesting of plain data, such as a default.
	maxJSONDepth = 4 * MaxDepth
)

// LimitError names the limit that a schema passes. It quotes nothing.
type LimitError string

func (e LimitError) Error() string { return string(e) }

func overLimit(format string, limit int) error { return LimitError(fmt.Sprintf(format, limit)) }

const tooDeep = "nests deeper than the limit of %d levels"

// Schema is one schema document.
type Schema struct {
	Root *Node
	// Nodes holds every subschema once, each after its parent.
	Nodes []*Node
	// Refs holds every reference.
	Refs []Ref
	// Clashes holds the subschemas whose $id or anchor a different one has too.
	Clashes []*Node
	// Repeats holds those too, and the equal copies.
	Repeats []*Node

	byObject  map[uintptr]*Node
	resources map[string]*resource
}

// Node is a place in a document where a schema belongs.
type Node struct {
	// Value is what stands there: an object, a boolean, or something invalid.
	Value any
	// Keywords is Value if that is an object, and otherwise nil.
	Keywords map[string]any
	// Members holds the same in order of keyword, and is quicker to range over.
	Members []Member
	// Type is the value of the keyword "type", which most tests ask for.
	Type    any
	Dialect Dialect
	// Index is the node's position in [Schema.Nodes].
	Index int
	// Parent holds the node under Keyword, and under Key if that keyword has a
	// list or a map. A schema that only a reference reaches, such as one under
	// "components", has the first referrer for its parent.
	Parent       *Node
	Keyword, Key string
	// Children are ordered by keyword, then by name or position.
	Children []*Node
	// Targets are what the node's references resolve to.
	Targets []*Node

	held     holding
	resource *resource
}

// Member is a keyword and its value.
type Member struct {
	Keyword string
	Value   any
}

// Parse reads a schema, in the fallback dialect unless it names its own. The
// only error is a [LimitError].
func Parse(value jsondoc.Value, fallback Dialect) (*Schema, error) {
	tree, err := Decode(value)
	if err != nil {
		return nil, err
	}
	s := &Schema{byObject: map[uintptr]*Node{}}
	s.Root = &Node{Value: tree, Dialect: fallback}
	if err := s.add(s.Root, 1); err != nil {
		return nil, err
	}
	if err := s.resolveAll(); err != nil {
		return nil, err
	}
	return s, nil
}

// Decode builds the tree of any value that is within the limits of a schema.
// The only error is a [LimitError].
func Decode(value jsondoc.Value) (any, error) {
	switch size, values := Measure(value); {
	case size > MaxBytes:
		return nil, overLimit("is larger than the limit of %d MiB", MaxBytes>>20)
	case values > MaxValues:
		return nil, overLimit("holds more than the limit of %d values", MaxValues)
	case value.Depth() > maxJSONDepth:
		return nil, overLimit(tooDeep, MaxDepth)
	}
	return value.Decode(), nil
}

// Measure returns the size of a value as compact JSON, and about how many
// values it holds. A \u escape counts as three bytes, like most of the
// characters that it can stand for.
func Measure(value jsondoc.Value) (size, values int) {
	raw, quoted := value.Raw(), false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case quoted && c == '\\' && raw[i+1] == 'u':
			i, size = i+5, size+2
		case quoted && c == '\\':
			i, size = i+1, size+1
		case c == '"':
			quoted = !quoted
		case quoted:
		case c <= ' ':
			continue
		case c == ',' || c == '[' || c == '{':
			values++
		}
		size++
	}
	return size, values
}

func identity(object map[string]any) uintptr { return reflect.ValueOf(object).Pointer() }

func (s *Schema) add(n *Node, depth int) error {
	n.Index = len(s.Nodes)
	s.Nodes = append(s.Nodes, n)
	n.Keywords, _ = n.Value.(map[string]any)
	if n.Keywords == nil {
		return nil
	}
	n.Type, n.Members = n.Keywords["type"], make([]Member, 0, len(n.Keywords))
	for keyword, value := range n.Keywords {
		n.Members = append(n.Members, Member{keyword, value})
	}
	slices.SortFunc(n.Members, func(a, b Member) int { return strings.Compare(a.Keyword, b.Keyword) })
	if depth > MaxDepth {
		return overLimit(tooDeep, MaxDepth)
	}
	s.byObject[identity(n.Keywords)] = n
	if err := s.identify(n); err != nil {
		return err
	}
	for _, child := range n.subschemas() {
		// A reference may have led into this subtree before one led to its top.
		if object, ok := child.Value.(map[string]any); ok && s.byObject[identity(object)] != nil {
			child.Targets = []*Node{s.byObject[identity(object)]}
			child.Index = len(s.Nodes)
			s.Nodes = append(s.Nodes, child)
		} else if err := s.add(child, depth+1); err != nil {
			return err
		}
		n.Children = append(n.Children, child)
	}
	return nil
}

func (n *Node) subschemas() []*Node {
	var children []*Node
	add := func(how holding, keyword, key string, value any) {
		children = append(children, &Node{
			Value: value, Dialect: n.Dialect, Parent: n, Keyword: keyword, Key: key, held: how, resource: n.resource,
		})
	}
	for _, member := range n.Members {
		keyword, value := member.Keyword, member.Value
		switch how := n.Dialect.holds(keyword, value); how {
		case holdsOne:
			add(how, keyword, "", value)
		case holdsList:
			for i, item := range value.([]any) {
				add(how, keyword, strconv.Itoa(i), item)
			}
		case holdsMap:
			members := value.(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(members)) {
				add(how, keyword, name, members[name])
			}
		}
	}
	return children
}

// Under returns the subschemas that a keyword holds.
func (n *Node) Under(keyword string) []*Node {
	start, _ := slices.BinarySearchFunc(n.Children, keyword, func(child *Node, keyword string) int {
		return strings.Compare(child.Keyword, keyword)
	})
	end := start
	for end < len(n.Children) && n.Children[end].Keyword == keyword {
		end++
	}
	return n.Children[start:end]
}

// Has reports whether the node has a keyword, whatever its value.
func (n *Node) Has(keyword string) bool {
	_, ok := n.Keywords[keyword]
	return ok
}

// Holds reports whether the value of a keyword is made of subschemas.
func (n *Node) Holds(keyword string) bool {
	return n.Dialect.holds(keyword, n.Keywords[keyword]) != holdsNone
}

// Types returns the names under "type", whether that is one or a list.
func (n *Node) Types() []string {
	if name, ok := n.Keywords["type"].(string); ok {
		return []string{name}
	}
	return Strings(n.Keywords["type"])
}

// Strings returns the strings in a list, and nil for any other value.
func Strings(value any) []string {
	list, _ := value.([]any)
	var names []string
	for _, item := range list {
		if name, ok := item.(string); ok {
			names = append(names, name)
		}
	}
	return names
}

// Step returns the JSON Pointer from the node's parent to it, for a reader: a
// long name is cut, and a pattern is shown as "*".
func (n *Node) Step() string {
	switch {
	case n.Parent == nil:
		return ""
	case n.Keyword == "patternProperties":
		return "/patternProperties/*"
	case n.held == holdsList || n.held == holdsMap:
		return "/" + n.Keyword + "/" + Token(n.Key)
	}
	return "/" + n.Keyword
}

// Pointer returns the steps from the root to the node, as by [Path].
func (n *Node) Pointer() string {
	return Path(n, func(n *Node) (string, *Node) { return n.Step(), n.Parent })
}
