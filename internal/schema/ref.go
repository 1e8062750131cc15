package schema

import (
	"net/url"
	"reflect"
	"strconv"
	"strings"
)

// maxURI bounds the URI of a resource, against which references are resolved.
const maxURI = 512

// Resolution says where a reference leads.
type Resolution int

// The resolutions of a reference.
const (
	// Resolved leads to a schema in the same document.
	Resolved Resolution = iota
	// Dangling leads to nothing in the same document.
	Dangling
	// NotSchema leads to a value that is neither an object nor a boolean.
	NotSchema
	// External leads to another document.
	External
)

// Ref is one $ref, $dynamicRef or $recursiveRef. The last two are followed to
// where they lead at first.
type Ref struct {
	From       *Node
	Keyword    string
	Resolution Resolution
}

// resource is a schema with a URI of its own, and the scope of its anchors.
type resource struct {
	uri     *url.URL
	root    *Node
	anchors map[string]*Node
}

// identify applies the keywords that name a node or set its dialect.
func (s *Schema) identify(n *Node) error {
	named, hasDialect := n.Keywords["$schema"].(string)
	if hasDialect && (n.Parent == nil || n.Has("$id")) {
		n.Dialect = dialectNamed(named)
	}
	if n.Parent == nil {
		n.resource = &resource{uri: &url.URL{Scheme: "tool", Host: "schema", Path: "/"}, root: n}
		s.resources = map[string]*resource{n.resource.uri.String(): n.resource}
	}
	idKeyword := "$id"
	if n.Dialect == Draft4 {
		idKeyword = "id"
	}
	id, _ := n.Keywords[idKeyword].(string)
	address, fragment, _ := strings.Cut(id, "#")
	if relative, err := url.Parse(address); address != "" && err == nil {
		uri := n.resource.uri.ResolveReference(relative)
		if len(uri.String()) > maxURI {
			return overLimit("has an $id longer than the limit of %d bytes", maxURI)
		}
		n.resource = &resource{uri: uri, root: n}
		if first := s.resources[uri.String()]; first != nil {
			s.noteClash(first.root, n)
		} else {
			s.resources[uri.String()] = n.resource
		}
	}
	if !strings.HasPrefix(fragment, "/") {
		s.anchor(n, fragment)
	}
	for _, keyword := range [...]string{"$anchor", "$dynamicAnchor"} {
		name, _ := n.Keywords[keyword].(string)
		s.anchor(n, name)
	}
	return nil
}

func (s *Schema) anchor(n *Node, name string) {
	switch first := n.resource.anchors[name]; {
	case name == "":
	case first != nil:
		s.noteClash(first, n)
	case n.resource.anchors == nil:
		n.resource.anchors = map[string]*Node{name: n}
	default:
		n.resource.anchors[name] = n
	}
}

// noteClash allows equal copies, which generators write for a type used twice.
func (s *Schema) noteClash(first, second *Node) {
	if first == second {
		return
	}
	s.Repeats = append(s.Repeats, second)
	if !reflect.DeepEqual(first.Value, second.Value) {
		s.Clashes = append(s.Clashes, second)
	}
}

func (s *Schema) resolveAll() error {
	for i := 0; i < len(s.Nodes); i++ { // resolving can add nodes
		n := s.Nodes[i]
		for _, keyword := range [...]string{"$ref", "$dynamicRef", "$recursiveRef"} {
			text, ok := n.Keywords[keyword].(string)
			if !ok || !n.Dialect.follows(keyword) {
				continue
			}
			value, in, resolution := s.resolve(n, text)
			s.Refs = append(s.Refs, Ref{From: n, Keyword: keyword, Resolution: resolution})
			if resolution != Resolved {
				continue
			}
			target := &Node{Value: value, Dialect: in.root.Dialect, Parent: n, Keyword: keyword, resource: in}
			if object, ok := value.(map[string]any); ok && s.byObject[identity(object)] != nil {
				target = s.byObject[identity(object)]
			} else if err := s.add(target, 1); err != nil {
				return err
			}
			n.Targets = append(n.Targets, target)
		}
	}
	return nil
}

func (d Dialect) follows(keyword string) bool {
	switch keyword {
	case "$dynamicRef":
		return d >= Draft2020
	case "$recursiveRef":
		return d == Draft2019
	}
	return true
}

func (s *Schema) resolve(from *Node, ref string) (value any, in *resource, resolution Resolution) {
	address, fragment, _ := strings.Cut(ref, "#")
	in = from.resource
	if address != "" {
		relative, err := url.Parse(address)
		if err != nil {
			return nil, nil, Dangling
		}
		if in = s.resources[in.uri.ResolveReference(relative).String()]; in == nil {
			return nil, nil, External
		}
	}
	value, found := in.find(fragment)
	if !found {
		return nil, nil, Dangling
	}
	switch value.(type) {
	case map[string]any, bool:
		return value, in, Resolved
	}
	return nil, nil, NotSchema
}

// find looks a fragment up as it should be written, percent-encoded, and then
// as it stands, since some generators encode nothing.
func (r *resource) find(fragment string) (any, bool) {
	if decoded, err := url.PathUnescape(fragment); err == nil && decoded != fragment {
		if value, ok := r.lookUp(decoded); ok {
			return value, true
		}
	}
	return r.lookUp(fragment)
}

func (r *resource) lookUp(fragment string) (any, bool) {
	if fragment == "" {
		return r.root.Value, true
	}
	if fragment[0] != '/' {
		if n := r.anchors[fragment]; n != nil {
			return n.Value, true
		}
		return nil, false
	}
	value := r.root.Value
	for token := range strings.SplitSeq(fragment[1:], "/") {
		found := false
		switch container := value.(type) {
		case map[string]any:
			value, found = container[strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")]
		case []any:
			if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(container) && token == strconv.Itoa(i) {
				value, found = container[i], true
			}
		}
		if !found {
			return nil, false
		}
	}
	return value, true
}

// Loops returns one node of each loop of references that a validator would
// follow for ever, because no step of it moves into a part of the instance.
// Ordinary recursion, through a property or an item, is no such loop.
func (s *Schema) Loops() []*Node {
	if len(s.Refs) == 0 {
		return nil
	}
	const unseen, open, reported, closed = 0, 1, 2, 3
	state := make([]uint8, len(s.Nodes))
	var loops []*Node
	var visit func(*Node)
	visit = func(n *Node) {
		switch state[n.Index] {
		case open:
			state[n.Index] = reported
			loops = append(loops, n)
		case unseen:
			state[n.Index] = open
			for _, target := range n.Targets {
				visit(target)
			}
			for _, child := range n.Children {
				switch child.Keyword {
				case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies":
					visit(child)
				}
			}
			state[n.Index] = closed
		}
	}
	for _, n := range s.Nodes {
		visit(n)
	}
	return loops
}
