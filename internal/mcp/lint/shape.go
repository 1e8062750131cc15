package lint

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// maxFields is the most that one object has.
const maxFields = 9

func indexOf(fields []field, name string) int {
	for i := range fields {
		if fields[i].name == name {
			return i
		}
	}
	return -1
}

// gather reads the members of an object in one go, in the order of the fields.
func gather(object jsondoc.Value, fields []field) (values [maxFields]jsondoc.Value) {
	for key, value := range object.Members() {
		if i := indexOf(fields, key); i >= 0 {
			values[i] = value
		}
	}
	return values
}

// object checks the fields that the revision defines, and ignores all others.
func (p *pass) object(pointer string, object jsondoc.Value, fields []field) {
	values := gather(object, fields)
	p.members(pointer, values[:], fields)
}

func (p *pass) members(pointer string, values []jsondoc.Value, fields []field) {
	for i := range fields {
		f := &fields[i]
		if (f.required || values[i].Exists()) && p.Revision.Has(f.with) {
			p.value(pointer+"/"+f.name, values[i], f)
		}
	}
}

func (p *pass) value(pointer string, value jsondoc.Value, f *field) {
	switch kind := value.Kind(); {
	case kind == jsondoc.Missing:
		p.report(p.kind.shape, at(pointer), says("is missing, and is required"))
	case kind != f.kind:
		p.report(p.kind.shape, at(pointer), func() check.Text {
			return check.Textf("is %s, not %s", kind, f.kind)
		})
	case f.oneOf != nil && !slices.Contains(f.oneOf, value.Str()):
		p.report(p.kind.shape, at(pointer), func() check.Text {
			return check.Textf("is not one of %s", strings.Join(f.oneOf, ", "))
		})
	case f.fields != nil:
		p.object(pointer, value, f.fields)
	case f.item != nil:
		for i, item := range value.Items() {
			p.value(pointer+"/"+strconv.Itoa(i), item, f.item)
		}
	default:
		p.form(pointer, value, f.form)
	}
}

func (p *pass) form(pointer string, value jsondoc.Value, form form) {
	switch number := value.Float(); form {
	case prose:
		p.hiddenText(pointer, value.Str())
	case wholeNumber:
		if number != math.Trunc(number) {
			p.report(p.kind.shape, at(pointer), says("is not a whole number"))
		}
	case fraction:
		if number < 0 || number > 1 {
			p.report(p.kind.shape, at(pointer), says("is not between 0 and 1"))
		}
	case timestamp:
		if _, err := time.ParseInLocation(time.RFC3339, value.Str(), time.UTC); err != nil {
			p.report(&lastModified, at(pointer), says("is not a date and time with a zone"))
		}
	case resourceURI:
		p.resourceURI(pointer, value.Str())
	case uriTemplate:
		p.uriTemplate(pointer, value.Str())
	case iconURI:
		p.iconURI(pointer, value.Str())
	case metadata:
		p.metaKeys(pointer, value)
	}
}

func (p *pass) metaKeys(pointer string, meta jsondoc.Value) {
	position := 0
	for key := range meta.Members() {
		position++
		switch {
		case isMetaKey(key):
		case isCustomaryMetaKey(key):
			text := check.Textf("key %d starts with an underscore or has a second slash", position)
			p.report(&metaKeyCustom, at(pointer), worded(text))
		default:
			text := check.Textf("key %d is not a valid key name", position)
			p.report(&metaKey, at(pointer), worded(text))
		}
	}
}

func isMetaKey(key string) bool {
	prefix, name, hasPrefix := strings.Cut(key, "/")
	if !hasPrefix {
		return isMetaWord(key, "-_.")
	}
	for label := range strings.SplitSeq(prefix, ".") {
		if label == "" || !isLetter(rune(label[0])) || !isMetaWord(label, "-") {
			return false
		}
	}
	return isMetaWord(name, "-_.")
}

// isCustomaryMetaKey recognises two forms that the grammar forbids and widely
// used frameworks write: "_fastmcp" and "openai/toolInvocation/invoking".
func isCustomaryMetaKey(key string) bool {
	prefix, name, hasPrefix := strings.Cut(strings.TrimLeft(key, "_"), "/")
	if !hasPrefix {
		return isMetaKey(prefix)
	}
	return isMetaKey(prefix + "/" + strings.ReplaceAll(name, "/", "."))
}

// isMetaWord reports whether s is letters and digits, with inner only inside.
func isMetaWord(s, inner string) bool { return madeOf(s, inner) && strings.Trim(s, inner) == s }

// madeOf reports whether s has only ASCII letters, digits and those of others.
func madeOf(s, others string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		isDigit := r >= '0' && r <= '9'
		return !isLetter(r) && !isDigit && !strings.ContainsRune(others, r)
	})
}

// isLetter reports whether r is an ASCII letter.
func isLetter(r rune) bool { return (r >= 'a' && r <= 'z') || (r >= 'A' && r <= 'Z') }
