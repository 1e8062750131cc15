package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/schema"
)

// A tool is held once to the strictest form that any client demands, which has the fields
// of all revisions. Each [validator] then says which deviations it overlooks.

// deviation is a place where a value does not have its shape.
type deviation struct {
	// path is the pointer, with * for each index and parameter name.
	path  string
	place place
	kind  jsondoc.Kind
	// text is the value of a string, or the JSON of a number.
	text     string
	required bool
	// owed is the kind that belongs there.
	owed jsondoc.Kind
}

func (d deviation) message() check.Text {
	if d.kind == d.owed {
		return check.Textf("has a value that the client does not know")
	}
	return check.Textf("is %s, where the client needs %s", d.kind, d.owed)
}

// deviations keeps the first few at each path, since one tool can have millions.
type deviations []deviation

func (list *deviations) add(d deviation) {
	const few = 10
	count := 0
	for _, known := range *list {
		if known.path == d.path && known.kind == d.kind {
			count++
		}
	}
	if count < few {
		*list = append(*list, d)
	}
}

// appField is the one part of _meta that a client checks.
var appField = field{kind: jsondoc.Object}

func (list *deviations) inTool(t *tool, members []jsondoc.Value) {
	if t.entry.Kind() != jsondoc.Object {
		*list = deviations{{kind: t.entry.Kind(), required: true, owed: jsondoc.Object}}
		return
	}
	list.inMembers("", "", toolList.fields, members)
	if app := t.meta.Get("ui"); app.Exists() {
		list.inValue("/_meta/ui", "/_meta/ui", &appField, app)
	}
	list.inSchema(inputSchema, t.input)
	list.inSchema(outputSchema, t.output)
}

func (list *deviations) inMembers(path, pointer string, fields []field, values []jsondoc.Value) {
	for i := range fields {
		f, value := &fields[i], values[i]
		isPlain := f.oneOf == nil && f.fields == nil && f.item == nil
		isLeftOut := !f.required && !value.Exists()
		if isLeftOut || (isPlain && value.Kind() == f.kind) {
			continue
		}
		list.inValue(path+"/"+f.name, pointer+"/"+f.name, f, value)
	}
}

func (list *deviations) inValue(path, pointer string, f *field, value jsondoc.Value) {
	kind := value.Kind()
	isUnlisted := f.oneOf != nil && !slices.Contains(f.oneOf, value.Str())
	switch {
	case kind != f.kind || isUnlisted:
		text := value.Str()
		if kind == jsondoc.Number {
			text = value.Raw()
		}
		isItem := strings.HasSuffix(path, "*")
		list.add(deviation{path, at(pointer), kind, text, f.required || isItem, f.kind})
	case f.fields != nil:
		values := gather(value, f.fields)
		list.inMembers(path, pointer, f.fields, values[:])
	case f.item != nil:
		for i, item := range value.Items() {
			list.inValue(path+"/*", pointer+"/"+strconv.Itoa(i), f.item, item)
		}
	}
}

// inSchema looks at the few keywords of a schema's root that the protocol's own schema describes.
func (list *deviations) inSchema(field string, parsed *schema.Schema) {
	if parsed == nil {
		return
	}
	root := parsed.Root
	add := func(keyword string, owed jsondoc.Kind) {
		kind := jsondoc.Missing
		if root.Has(keyword) {
			kind = schema.KindOf(root.Keywords[keyword])
		}
		pointer := field + "/" + keyword
		list.add(deviation{pointer, at(pointer), kind, "", keyword == "type", owed})
	}
	if root.Type != "object" {
		add("type", jsondoc.String)
	}
	if value, ok := root.Keywords["$schema"]; ok && schema.KindOf(value) != jsondoc.String {
		add("$schema", jsondoc.String)
	}
	if value, ok := root.Keywords["required"]; ok && !isStringList(value) {
		add("required", jsondoc.Array)
	}
	if value, ok := root.Keywords["properties"]; ok && schema.KindOf(value) != jsondoc.Object {
		add("properties", jsondoc.Object)
	}
	for _, property := range root.Under("properties") {
		// To JavaScript an array is an object too.
		if kind := schema.KindOf(property.Value); kind != jsondoc.Object && kind != jsondoc.Array {
			where := inSchema(field, property, "")
			list.add(deviation{path: field + "/properties/*", place: where, kind: kind, owed: jsondoc.Object})
		}
	}
}

func isStringList(value any) bool {
	list, isList := value.([]any)
	return isList && !slices.ContainsFunc(list, func(item any) bool {
		return schema.KindOf(item) != jsondoc.String
	})
}
