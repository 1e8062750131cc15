package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// tomlTree builds the tree of a TOML file, in the nodes that YAML is read into.
// The library's decoder would lose the order of the entries and their lines.
type tomlTree struct {
	lineAt func(offset int) int
	// members indexes the tables, and headed holds those that have had a [header].
	members map[tomlKey]*yaml.Node
	headed  map[*yaml.Node]bool
}

type tomlKey struct {
	table *yaml.Node
	name  string
}

func parseTOML(text []byte) (document, error) {
	t := tomlTree{lineAt: sys.LineFinder(text), members: map[tomlKey]*yaml.Node{}, headed: map[*yaml.Node]bool{}}
	root := &yaml.Node{Kind: yaml.MappingNode}
	table := root
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		var err error
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			err = t.assign(table, expression)
		} else {
			table, err = t.open(root, expression)
		}
		if err != nil {
			return document{}, err
		}
	}
	if err := parser.Error(); err != nil {
		return document{}, tomlError(err, text)
	}
	return documentOf(root)
}

// tomlError keeps the place from an error, whose text can quote the input.
func tomlError(err error, text []byte) error {
	offset := len(text)
	if syntax, ok := errors.AsType[*unstable.ParserError](err); ok && syntax.Highlight != nil {
		offset = max(cap(text)-cap(syntax.Highlight), 0) // the highlight is a part of text
	}
	line := sys.LineFinder(text)(offset)
	switch {
	case strings.Contains(err.Error(), "nested more than"):
		return jsondoc.ErrTooDeep
	case strings.Contains(err.Error(), "escape"):
		return fmt.Errorf(`the TOML has an invalid escape at line %d; put a Windows path in 'single quotes'`, line)
	}
	return fmt.Errorf("the TOML is invalid at line %d", line)
}

// locate follows all of a dotted key but its last part, and makes the tables that are missing.
func (t *tomlTree) locate(table *yaml.Node, parts unstable.Iterator) (key tomlKey, line int, err error) {
	for depth := 0; parts.Next(); depth++ {
		key, line = tomlKey{table, string(parts.Node().Data)}, t.lineAt(int(parts.Node().Raw.Offset))
		if parts.IsLast() {
			break
		}
		table = t.member(key, line, yaml.MappingNode)
		if table.Kind == yaml.SequenceNode && t.headed[table] {
			table = table.Content[len(table.Content)-1]
		}
		switch {
		case depth > jsondoc.MaxDepth:
			return key, line, jsondoc.ErrTooDeep
		case table.Kind != yaml.MappingNode:
			return key, line, repeatedKeyError(line)
		}
	}
	return key, line, nil
}

// member returns the member at key, which is made of this kind if it is new.
func (t *tomlTree) member(key tomlKey, line int, kind yaml.Kind) *yaml.Node {
	if t.members[key] == nil {
		t.members[key] = &yaml.Node{Kind: kind}
		key.table.Content = append(key.table.Content, &yaml.Node{Value: key.name, Line: line}, t.members[key])
	}
	return t.members[key]
}

// open returns the table that a [header] or a [[header]] starts.
func (t *tomlTree) open(root *yaml.Node, header *unstable.Node) (*yaml.Node, error) {
	key, line, err := t.locate(root, header.Key())
	if err != nil {
		return nil, err
	}
	kind := yaml.MappingNode
	if header.Kind == unstable.ArrayTable {
		kind = yaml.SequenceNode
	}
	node := t.member(key, line, kind)
	if node.Kind != kind || (kind == yaml.MappingNode && t.headed[node]) {
		return nil, repeatedKeyError(line)
	}
	t.headed[node] = true
	if kind == yaml.MappingNode {
		return node, nil
	}
	item := &yaml.Node{Kind: yaml.MappingNode, Line: line}
	node.Content = append(node.Content, item)
	return item, nil
}

func (t *tomlTree) assign(table *yaml.Node, pair *unstable.Node) error {
	key, line, err := t.locate(table, pair.Key())
	switch {
	case err != nil:
		return err
	case t.members[key] != nil:
		return repeatedKeyError(line)
	}
	return t.fill(t.member(key, line, yaml.ScalarNode), pair.Value(), line)
}

func (t *tomlTree) fill(node *yaml.Node, value *unstable.Node, line int) (err error) {
	node.Line = line
	switch value.Kind {
	case unstable.Array:
		node.Kind = yaml.SequenceNode
		for items := value.Children(); err == nil && items.Next(); {
			item := &yaml.Node{Kind: yaml.ScalarNode}
			node.Content = append(node.Content, item)
			err = t.fill(item, items.Node(), line)
		}
	case unstable.InlineTable:
		node.Kind, t.headed[node] = yaml.MappingNode, true
		for pairs := value.Children(); err == nil && pairs.Next(); {
			err = t.assign(node, pairs.Node())
		}
	case unstable.Bool:
		node.Tag, node.Value = "!!bool", string(value.Data)
	case unstable.Integer, unstable.Float:
		node.Tag, node.Value = "!!float", strings.ReplaceAll(strings.TrimPrefix(string(value.Data), "+"), "_", "")
	default:
		node.Value = string(value.Data)
	}
	return err
}

func repeatedKeyError(line int) error {
	return fmt.Errorf("line %d has a repeated key, which makes all of a TOML file invalid", line)
}
