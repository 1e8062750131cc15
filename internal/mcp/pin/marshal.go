package pin

import (
	"fmt"
	"io"
	"strings"

	"github.com/dryfit/dryfit/internal/schema"
)

// The keys of a target beside its lists, and that of an entry which only one era lists.
const (
	erasKey              = "eras"
	instructionsKey      = "instructions"
	olderInstructionsKey = "initializeInstructions"
	onlyInKey            = "onlyIn"
)

// maxIndent is the depth past which values stay on one line, so that nesting
// cannot multiply the size of the file.
const maxIndent = 40

// write writes the same bytes for the same snapshots, with one value on a line.
// It fails if [File.Load] would refuse a size.
func (f *File) write(w io.Writer) error {
	var out indenter
	out.write(fmt.Appendf(nil, `{"pinVersion":%d,"targets":{`, formatVersion))
	separator, size := "", 0
	for _, name := range f.Names() {
		text, err := f.text(name)
		out.write([]byte(separator + schema.Canonical(name) + ":"))
		out.write(text)
		switch size += len(out.text); {
		case err != nil:
			return err
		case len(out.text) >= maxTarget:
			return errLargeTarget
		case size >= maxFile-len("\n  }\n}\n"), len(f.targets) > maxTargets:
			return errLargeFile
		}
		if _, err := w.Write(out.text); err != nil {
			return err
		}
		separator, out.text = ",", out.text[:0]
	}
	out.write([]byte("}}"))
	_, err := w.Write(append(out.text, '\n'))
	return err
}

// marshal returns compact JSON that holds once what the eras agree on.
func (s Snapshot) marshal() string {
	var out strings.Builder
	member := func(key string, value any) { fmt.Fprintf(&out, "%q:%s,", key, schema.Canonical(value)) }
	out.WriteString("{")
	var held []any
	for _, era := range eras {
		if s[era] != nil {
			held = append(held, string(era))
		}
	}
	if held != nil {
		member(erasKey, held)
	}
	newer, older := s.in(discover), s.in(initialize)
	if newer.instructions != "" {
		member(instructionsKey, newer.instructions)
	}
	if older.instructions != newer.instructions {
		member(olderInstructionsKey, older.instructions)
	}
	separator := ""
	for l, list := range lists {
		if l != templates || s.NamesEras() {
			fmt.Fprintf(&out, "%s%q:[", separator, list.key)
			list.marshal(&out, newer.entries[l], older.entries[l])
			out.WriteString("]")
			separator = ","
		}
	}
	out.WriteString("}")
	return out.String()
}

func (l *listKind) marshal(out *strings.Builder, newer, older []entry) {
	for separator := ""; len(newer)+len(older) > 0; separator = "," {
		var e entry
		only := anyEra
		switch {
		case len(older) == 0 || (len(newer) > 0 && newer[0].compare(older[0]) < 0):
			e, only, newer = newer[0], discover, newer[1:]
		case len(newer) == 0 || newer[0].compare(older[0]) > 0:
			e, only, older = older[0], initialize, older[1:]
		default:
			e, newer, older = newer[0], newer[1:], older[1:]
		}
		out.WriteString(separator + `{"name":` + schema.Canonical(e.name))
		if only != anyEra {
			fmt.Fprintf(out, ",%q:%q", onlyInKey, only)
		}
		for f, value := range e.fields {
			if value != "" {
				fmt.Fprintf(out, ",%q:%s", l.fields[f], value)
			}
		}
		out.WriteString("}")
	}
}

// indenter lays out JSON anew, which it takes in pieces of whole tokens.
type indenter struct {
	text  []byte
	depth int
	// opened means that the last token began an array or an object.
	opened bool
}

func (w *indenter) write(text []byte) {
	quoted := false
	for i := 0; i < len(text) && len(w.text) < maxTarget; i++ {
		c := text[i]
		if quoted {
			w.text = append(w.text, c)
			quoted = c != '"'
			if c == '\\' {
				i++
				w.text = append(w.text, text[i])
			}
			continue
		}
		if c <= ' ' {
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
