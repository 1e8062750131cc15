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

// object checks the fields that the revision defines, and ignores all others.
func (j *judge) object(pointer string, object jsondoc.Value, fields []field) {
	values := make([]jsondoc.Value, len(fields))
	for key, value := range object.Members() {
		if i := slices.IndexFunc(fields, func(f field) bool { return f.name == key }); i >= 0 {
			values[i] = value
		}
	}
	for i := range fields {
		f := &fields[i]
		if j.revision.Has(f.with) && (f.required || values[i].Exists()) {
			j.value(pointer+"/"+f.name, values[i], f)
		}
	}
}

func (j *judge) value(pointer string, value jsondoc.Value, f *field) {
	switch kind := value.Kind(); {
	case kind == jsondoc.Missing:
		j.wrongField(pointer, func() check.Text { return check.Textf("is missing, and is required") })
	case kind != f.kind:
		j.wrongField(pointer, func() check.Text { return check.Textf("is %s, not %s", kind, f.kind) })
	case f.oneOf != nil && !slices.Contains(f.oneOf, value.Str()):
		j.wrongField(pointer, func() check.Text { return check.Textf("is not one of %s", strings.Join(f.oneOf, ", ")) })
	case f.fields != nil:
		j.object(pointer, value, f.fields)
	case f.item != nil:
		for i, item := range value.Items() {
			j.value(pointer+"/"+strconv.Itoa(i), item, f.item)
		}
	default:
		j.form(pointer, value, f.form)
	}
}

func (j *judge) wrongField(pointer string, message func() check.Text) {
	j.reportLazily(j.kind.shape, func() string { return pointer }, message)
}

func (j *judge) form(pointer string, value jsondoc.Value, form form) {
	switch number := value.Float(); form {
	case prose:
		j.hiddenText(pointer, value.Str())
	case wholeNumber:
		if number != math.Trunc(number) {
			j.report(j.kind.shape, pointer, check.Textf("is not a whole number"))
		}
	case fraction:
		if number < 0 || number > 1 {
			j.report(j.kind.shape, pointer, check.Textf("is not between 0 and 1"))
		}
	case timestamp:
		if _, err := time.ParseInLocation(time.RFC3339, value.Str(), time.UTC); err != nil {
			j.report(&lastModified, pointer, check.Textf("is not a date and time with a zone"))
		}
	case resourceURI:
		j.resourceURI(pointer, value.Str())
	case uriTemplate:
		j.uriTemplate(pointer, value.Str())
	case iconURI:
		j.iconURI(pointer, value.Str())
	case metadata:
		j.metaKeys(pointer, value)
	}
}

func (j *judge) metaKeys(pointer string, meta jsondoc.Value) {
	position := 0
	for key := range meta.Members() {
		position++
		switch {
		case isMetaKey(key):
		case isCustomaryMetaKey(key):
			j.report(&metaKeyCustom, pointer, check.Textf("key %d starts with an underscore or has a second slash", position))
		default:
			j.report(&metaKey, pointer, check.Textf("key %d is not a valid key name", position))
		}
	}
}

func isMetaKey(key string) bool {
	prefix, name, hasPrefix := strings.Cut(key, "/")
	if !hasPrefix {
		return isMetaWord(key, "-_.")
	}
	for label := range strings.SplitSeq(prefix, ".") {
		if label == "" || !IsLetter(rune(label[0])) || !isMetaWord(label, "-") {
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
func isMetaWord(s, inner string) bool { return MadeOf(s, inner) && strings.Trim(s, inner) == s }

// MadeOf reports whether s has only ASCII letters, digits and those of others.
func MadeOf(s, others string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		isDigit := r >= '0' && r <= '9'
		return !IsLetter(r) && !isDigit && !strings.ContainsRune(others, r)
	})
}

// IsLetter reports whether r is an ASCII letter.
func IsLetter(r rune) bool { return (r >= 'a' && r <= 'z') || (r >= 'A' && r <= 'Z') }
