package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// maxExpanded bounds a tree with its aliases written out, and the work of merging its maps.
const maxExpanded = 8 << 20

var errAliases = fmt.Errorf("its aliases expand past the limit of %s", sys.FormatSize(maxExpanded))

func parseYAML(text []byte) (document, error) {
	var file yaml.Node
	if err := yaml.Unmarshal(text, &file); err != nil {
		return document{}, yamlError(err)
	}
	if len(file.Content) == 0 {
		return document{}, jsondoc.ErrEmpty
	}
	return documentOf(file.Content[0])
}

// yamlError keeps the place from an error, whose text can quote the input.
func yamlError(err error) error {
	var line int
	_, _ = fmt.Sscanf(err.Error(), "yaml: line %d", &line) // some errors have no line
	switch {
	case strings.Contains(err.Error(), "exceeded max depth"):
		return jsondoc.ErrTooDeep
	case strings.Contains(err.Error(), "unknown anchor"):
		return errors.New("the YAML has an alias without an anchor; put quotes around a value that starts with *")
	case line == 0:
		return errors.New("the YAML is invalid")
	}
	return fmt.Errorf("the YAML is invalid near line %d; check its quotes, and indent with spaces", line)
}

// documentOf writes a tree as JSON, so that one reader serves every syntax.
func documentOf(tree *yaml.Node) (document, error) {
	w := jsonWriter{lines: map[int]int{}}
	if err := w.write(tree, tree.Line, 0); err != nil {
		return document{}, err
	}
	root, err := jsondoc.Parse(w.text)
	return document{root: root, lineOf: func(value jsondoc.Value) int { return w.lines[value.Offset()] }}, err
}

type jsonWriter struct {
	text []byte
	// lines holds the file's line for the offset in text of each value that could be an entry.
	lines map[int]int
	// merged counts the nodes that merges have visited, written or not.
	merged int
}

func (w *jsonWriter) write(node *yaml.Node, line, depth int) error {
	const deepestEntry = 4
	switch {
	case depth > jsondoc.MaxDepth:
		return jsondoc.ErrTooDeep
	case len(w.text) > maxExpanded:
		return errAliases
	case depth <= deepestEntry:
		w.lines[len(w.text)] = line
	}
	switch node.Kind {
	case yaml.AliasNode:
		return w.write(node.Alias, line, depth)
	case yaml.SequenceNode:
		return w.writeArray(node, depth)
	case yaml.MappingNode:
		return w.writeObject(node, depth)
	}
	w.writeScalar(node)
	return nil
}

func (w *jsonWriter) writeArray(node *yaml.Node, depth int) error {
	w.text = append(w.text, '[')
	for i, item := range node.Content {
		if i > 0 {
			w.text = append(w.text, ',')
		}
		if err := w.write(item, item.Line, depth+1); err != nil {
			return err
		}
	}
	w.text = append(w.text, ']')
	return nil
}

func (w *jsonWriter) writeObject(node *yaml.Node, depth int) error {
	members, err := w.members(node, depth)
	if err != nil {
		return err
	}
	w.text = append(w.text, '{')
	for i, m := range members {
		if i > 0 {
			w.text = append(w.text, ',')
		}
		w.writeString(m.key.Value)
		w.text = append(w.text, ':')
		if err := w.write(m.value, m.key.Line, depth+1); err != nil {
			return err
		}
	}
	w.text = append(w.text, '}')
	return nil
}

type member struct{ key, value *yaml.Node }

// members returns a map's own members, and then those that it merges with "<<" and does not override.
func (w *jsonWriter) members(node *yaml.Node, depth int) ([]member, error) {
	const bytesPerMember = 16
	if depth > jsondoc.MaxDepth {
		return nil, jsondoc.ErrTooDeep
	}
	var members []member
	var sources []*yaml.Node
	taken := map[string]bool{}
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		switch {
		case key.Tag != "!!merge":
			members = append(members, member{key, value})
			taken[key.Value] = true
		case value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}
	for _, source := range sources {
		inherited, err := w.members(cmp.Or(source.Alias, source), depth+1)
		if err != nil {
			return nil, err
		}
		w.merged += 1 + len(inherited)
		if w.merged > maxExpanded/bytesPerMember {
			return nil, errAliases
		}
		for _, m := range inherited {
			if !taken[m.key.Value] {
				members = append(members, m)
				taken[m.key.Value] = true
			}
		}
	}
	return members, nil
}

// writeScalar keeps the spelling of anything that JSON would read otherwise, such as 007 or a date.
func (w *jsonWriter) writeScalar(node *yaml.Node) {
	isNumber := node.Tag == "!!int" || node.Tag == "!!float"
	switch {
	case node.Tag == "!!null":
		w.text = append(w.text, "null"...)
	case node.Tag == "!!bool":
		w.text = strconv.AppendBool(w.text, strings.EqualFold(node.Value, "true"))
	case isNumber && json.Valid([]byte(node.Value)):
		w.text = append(w.text, strings.TrimSpace(node.Value)...)
	default:
		w.writeString(node.Value)
	}
}

func (w *jsonWriter) writeString(text string) {
	quoted, _ := json.Marshal(text) // a string always has an encoding
	w.text = append(w.text, quoted...)
}
