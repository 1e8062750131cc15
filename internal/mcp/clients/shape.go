package clients

import (
	"slices"
	"strconv"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/schema"
)

// shape is the strictest form that any client demands of a value. A tool is held to
// it once, and each [validator] then says which deviations it overlooks.
type shape struct {
	name     string
	kind     jsondoc.Kind
	required bool
	oneOf    []string
	members  []shape
	items    *shape
}

// toolMemberCount is the length of toolShape.members.
const toolMemberCount = 9

var toolShape = shape{kind: jsondoc.Object, members: []shape{
	{name: "name", kind: jsondoc.String, required: true},
	{name: "title", kind: jsondoc.String},
	{name: "description", kind: jsondoc.String},
	{name: "inputSchema", kind: jsondoc.Object, required: true},
	{name: "outputSchema", kind: jsondoc.Object},
	{name: "annotations", kind: jsondoc.Object, members: []shape{
		{name: "title", kind: jsondoc.String},
		{name: "readOnlyHint", kind: jsondoc.Bool},
		{name: "destructiveHint", kind: jsondoc.Bool},
		{name: "idempotentHint", kind: jsondoc.Bool},
		{name: "openWorldHint", kind: jsondoc.Bool},
	}},
	{name: "icons", kind: jsondoc.Array, items: &shape{kind: jsondoc.Object, required: true, members: []shape{
		{name: "src", kind: jsondoc.String, required: true},
		{name: "mimeType", kind: jsondoc.String},
		{name: "sizes", kind: jsondoc.Array, items: &shape{kind: jsondoc.String, required: true}},
		{name: "theme", kind: jsondoc.String, oneOf: []string{"light", "dark"}},
	}}},
	{name: "execution", kind: jsondoc.Object, members: []shape{
		{name: "taskSupport", kind: jsondoc.String, oneOf: []string{"forbidden", "optional", "required"}},
	}},
	{name: "_meta", kind: jsondoc.Object, members: []shape{{name: "ui", kind: jsondoc.Object}}},
}}

func (s *shape) indexOf(member string) int {
	for i := range s.members {
		if s.members[i].name == member {
			return i
		}
	}
	return -1
}

// gather reads the members of an object in one pass, in the order of the shape's.
func (s *shape) gather(object jsondoc.Value, into []jsondoc.Value) {
	for key, value := range object.Members() {
		if i := s.indexOf(key); i >= 0 {
			into[i] = value
		}
	}
}

// deviation is a place where a value does not have its shape.
type deviation struct {
	// path is the pointer, with * for each index and parameter name.
	path, pointer string
	kind          jsondoc.Kind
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

func (list *deviations) hasRoom(path string, kind jsondoc.Kind) bool {
	const few = 10
	count := 0
	for _, known := range *list {
		if known.path == path && known.kind == kind {
			count++
		}
	}
	return count < few
}

func deviationsOf(t *lint.Tool, members []jsondoc.Value) []deviation {
	if t.Entry.Kind() != jsondoc.Object {
		return []deviation{{kind: t.Entry.Kind(), required: true, owed: jsondoc.Object}}
	}
	var list deviations
	list.inMembers("", "", &toolShape, members)
	list.inSchema(inputSchema, t.Input)
	list.inSchema(outputSchema, t.Output)
	return list
}

func (list *deviations) inMembers(path, pointer string, s *shape, values []jsondoc.Value) {
	for i, value := range values {
		member := &s.members[i]
		isPlain := member.oneOf == nil && member.members == nil && member.items == nil
		isLeftOut := !member.required && !value.Exists()
		if isLeftOut || (isPlain && value.Kind() == member.kind) {
			continue
		}
		list.inValue(path+"/"+member.name, pointer+"/"+member.name, member, value)
	}
}

func (list *deviations) inValue(path, pointer string, s *shape, value jsondoc.Value) {
	kind := value.Kind()
	isUnlisted := s.oneOf != nil && !slices.Contains(s.oneOf, value.Str())
	switch {
	case kind != s.kind || isUnlisted:
		text := value.Str()
		if kind == jsondoc.Number {
			text = value.Raw()
		}
		if list.hasRoom(path, kind) {
			*list = append(*list, deviation{path, pointer, kind, text, s.required, s.kind})
		}
	case s.members != nil:
		var values [toolMemberCount]jsondoc.Value
		s.gather(value, values[:])
		list.inMembers(path, pointer, s, values[:len(s.members)])
	case s.items != nil:
		for i, item := range value.Items() {
			list.inValue(path+"/*", pointer+"/"+strconv.Itoa(i), s.items, item)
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
		*list = append(*list, deviation{path: pointer, pointer: pointer, kind: kind, required: keyword == "type", owed: owed})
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
			path := field + "/properties/*"
			if list.hasRoom(path, kind) {
				*list = append(*list, deviation{path: path, pointer: field + property.Pointer(), kind: kind, owed: jsondoc.Object})
			}
		}
	}
}

func isStringList(value any) bool {
	list, isList := value.([]any)
	return isList && !slices.ContainsFunc(list, func(item any) bool { return schema.KindOf(item) != jsondoc.String })
}
