package pin

import (
	"fmt"
	"strings"

	"github.com/dryfit/dryfit/internal/schema"
	"github.com/dryfit/dryfit/internal/sys"
)

// maxIndent is the depth past which values stay on one line, so that nesting
// cannot multiply the size of the file.
const maxIndent = 40

// Marshal returns the text of the file: the same bytes for the same snapshots,
// with one value on a line. It fails only if [Load] would refuse its size.
func (f *File) Marshal() ([]byte, error) {
	var out indenter
	out.write(fmt.Sprintf(`{"pinVersion":%d,"targets":{`, formatVersion))
	for i, name := range f.Names() {
		if i > 0 {
			out.write(",")
		}
		snapshot := f.targets[name]
		out.write(schema.Canonical(name) + ":{")
		if snapshot.instructions != "" {
			out.write(`"instructions":` + schema.Canonical(snapshot.instructions) + ",")
		}
		out.entries("tools", snapshot.tools, toolFields)
		out.write(",")
		out.entries("prompts", snapshot.prompts, promptFields)
		out.write("}")
	}
	out.write("}}")
	if len(out.text) >= maxFile {
		return nil, fmt.Errorf("the pin file would be larger than the limit of %s; pin fewer targets in each file", sys.FormatSize(maxFile))
	}
	return append(out.text, '\n'), nil
}

// indenter lays out compact JSON, which it takes in pieces of whole tokens.
type indenter struct {
	text  []byte
	depth int
	// opened means that the last token began an array or an object.
	opened bool
}

func (w *indenter) entries(key string, entries []entry, fields []string) {
	w.write(`"` + key + `":[`)
	for i, e := range entries {
		if i > 0 {
			w.write(",")
		}
		w.write(`{"name":` + schema.Canonical(e.name))
		for f, value := range e.fields {
			if value != "" {
				w.write(`,"` + fields[f] + `":` + value)
			}
		}
		w.write("}")
	}
	w.write("]")
}

func (w *indenter) write(compact string) {
	quoted := false
	for i := 0; i < len(compact) && len(w.text) < maxFile; i++ {
		c := compact[i]
		if quoted {
			w.text = append(w.text, c)
			quoted = c != '"'
			if c == '\\' {
				i++
				w.text = append(w.text, compact[i])
			}
			continue
		}
		closes := c == '}' || c == ']'
		if closes && !w.opened {
			w.newLine(w.depth - 1)
		} else if !closes && w.opened {
			w.newLine(w.depth)
		}
		w.text = append(w.text, c)
		quoted, w.opened = c == '"', c == '{' || c == '['
		switch {
		case w.opened:
			w.depth++
		case closes:
			w.depth--
		case c == ',':
			w.newLine(w.depth)
		case c == ':':
			w.text = append(w.text, ' ')
		}
	}
}

func (w *indenter) newLine(indent int) {
	if w.depth <= maxIndent {
		w.text = append(append(w.text, '\n'), strings.Repeat("  ", indent)...)
	}
}
