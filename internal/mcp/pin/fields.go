package pin

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/schema"
)

// field returns how one field differs, given its canonical JSON on each side.
func (c *comparison) field(field, before, after string) []change {
	pointer := "/" + field
	whole := check.Textf("the %s %s", field, verb(before, after))
	switch field {
	case "title":
		return []change{titleEdited.at(pointer, whole)}
	case "description":
		edit := descriptionEdited.at(pointer, whole)
		edit.texts = func() (string, string) { return parseField(before).Str(), parseField(after).Str() }
		return []change{edit}
	case "uriTemplate", "mimeType":
		return []change{templateEdited.at(pointer, whole)}
	case "annotations", "execution":
		return compareSettings(field, parseField(before), parseField(after))
	case "inputSchema":
		return c.inputSchema(before, after)
	case "outputSchema":
		return c.outputSchema(before, after)
	}
	return compareArguments(parseField(before), parseField(after))
}

func verb(before, after string) string {
	switch {
	case before == "":
		return "was added"
	case after == "":
		return "was removed"
	}
	return "changed"
}

func pluralVerb(before, after string) string {
	return strings.Replace(verb(before, after), "was", "were", 1)
}

// briefOf puts the short form of a place into a message, which starts with a verb or a noun.
func briefOf(path, message check.Text) check.Text {
	first, rest, _ := strings.Cut(message.String(), " ")
	switch {
	case path.IsZero():
		return message
	case first == "the":
		noun, verb, _ := strings.Cut(rest, " ")
		return check.Textf("the %s of %s %s", noun, path, verb)
	case slices.Contains([]string{"was", "is", "no", "changed,"}, first):
		return check.Textf("%s %s", path, message)
	}
	return check.Textf("%s: %s", path, message)
}

func newTool(get fieldReader) change {
	if get("annotations").Get("readOnlyHint").IsTrue() {
		return newReader.at("", check.Textf("was added, and is read-only"))
	}
	return newWriter.at("", check.Textf("was added, and is not read-only"))
}

func (k *kind) added(fieldReader) change { return k.at("", check.Textf("was added")) }

// defaults holds, as JSON, what MCP assumes for each setting that a tool leaves out.
var defaults = map[string]map[string]string{
	"annotations": {"readOnlyHint": "false", "destructiveHint": "true", "idempotentHint": "false", "openWorldHint": "true"},
	"execution":   {"taskSupport": `"forbidden"`},
}

// settingsOf returns the JSON of each member of a field, with the defaults filled in.
func settingsOf(field string, value jsondoc.Value) map[string]string {
	settings := maps.Clone(defaults[field])
	for name, member := range value.Members() {
		settings[name] = member.Raw()
	}
	if value.Exists() && value.Kind() != jsondoc.Object {
		settings[""] = value.Raw()
	}
	return settings
}

// compareSettings compares a tool's annotations, or how it is executed.
func compareSettings(field string, pinned, now jsondoc.Value) []change {
	before, after := settingsOf(field, pinned), settingsOf(field, now)
	var changes []change
	hasOthers := false
	for _, name := range schema.UnionOfKeys(before, after) {
		was, is, pointer := before[name], after[name], "/"+field+"/"+name
		switch {
		case was == is:
		case name == "title":
			changes = append(changes, hintChanged.atPath(pointer, "annotations.title", check.Line(verb(was, is))))
		case defaults[field][name] == "":
			hasOthers = true
		default:
			message := check.Textf("was %s, and is now %s", settingWord(was), settingWord(is))
			changed := kindOfSetting(name, before, after).atPath(pointer, name, message)
			if changed.kind == &nowWrites {
				changed.brief = check.Textf("now allows writing: %s %s", name, message)
			}
			changes = append(changes, changed)
		}
	}
	if hasOthers {
		changes = append(changes, hintChanged.at("/"+field, check.Textf("the %s changed", field)))
	}
	return changes
}

func kindOfSetting(name string, before, after map[string]string) *kind {
	wasReadOnly, isReadOnly := before["readOnlyHint"] == "true", after["readOnlyHint"] == "true"
	switch {
	case name == "taskSupport" && after[name] == `"required"`:
		return &taskNowRequired
	case name == "readOnlyHint" && wasReadOnly:
		return &nowWrites
	case name == "destructiveHint" && before[name] == "false" && !wasReadOnly && !isReadOnly:
		return &nowWrites
	}
	return &hintChanged
}

// settingWord names a value that MCP defines, and only the type of any other.
func settingWord(raw string) string {
	if slices.Contains([]string{"true", "false", `"forbidden"`, `"optional"`, `"required"`}, raw) {
		return strings.Trim(raw, `"`)
	}
	return string(parseField(raw).Kind())
}

func compareArguments(pinned, now jsondoc.Value) []change {
	before, after := argumentsByName(pinned), argumentsByName(now)
	var changes []change
	for _, name := range schema.UnionOfKeys(before, after) {
		changes = append(changes, compareArgument(name, before[name], after[name])...)
	}
	withoutDefault := func(list jsondoc.Value) string { return strings.ReplaceAll(list.Raw(), `,"required":false`, "") }
	if len(changes) == 0 && withoutDefault(pinned) != withoutDefault(now) {
		changes = append(changes, otherChange.at("/arguments", check.Textf("the arguments changed")))
	}
	return changes
}

func compareArgument(name string, was, is jsondoc.Value) []change {
	var changes []change
	add := func(k *kind, message check.Text) {
		changes = append(changes, k.atPath("/arguments/"+schema.Token(name), schema.Token(name), message))
	}
	wasRequired, isRequired := was.Get("required").IsTrue(), is.Get("required").IsTrue()
	switch {
	case !is.Exists():
		add(&parameterGone, check.Textf("was removed"))
	case isRequired && !wasRequired:
		add(&nowRequired, check.Textf("is newly required"))
	case !was.Exists():
		add(&parameterNew, check.Textf("was added"))
	case wasRequired && !isRequired:
		add(&otherChange, check.Textf("is no longer required"))
	}
	if !was.Exists() || !is.Exists() {
		return changes
	}
	if before, after := was.Get("description").Str(), is.Get("description").Str(); before != after {
		add(&descriptionEdited, check.Textf("the description changed"))
		changes[len(changes)-1].texts = func() (string, string) { return before, after }
	}
	if was.Get("title").Str() != is.Get("title").Str() {
		add(&titleEdited, check.Textf("the title changed"))
	}
	return changes
}

func argumentsByName(list jsondoc.Value) map[string]jsondoc.Value {
	arguments := map[string]jsondoc.Value{}
	for _, argument := range list.Items() {
		if name := argument.Get("name"); name.Kind() == jsondoc.String {
			arguments[name.Str()] = argument
		}
	}
	return arguments
}

var inputKinds = map[schema.ChangeKind]*kind{
	schema.Removed: &parameterGone, schema.Required: &nowRequired, schema.Retyped: &typeLost, schema.Narrowed: &valuesLost,
	schema.Unproved: &unproved, schema.Added: &parameterNew, schema.DescriptionChanged: &descriptionEdited,
	schema.TitleChanged: &titleEdited, schema.DialectChanged: &dialectChanged, schema.OtherChange: &otherChange,
}

func (c *comparison) inputSchema(before, after string) []change {
	found, err := compareSchemas(c.schemas.Input, before, after)
	if err != nil {
		return []change{limitChange("input", err)}
	}
	changes := make([]change, len(found))
	for i, f := range found {
		changes[i] = schemaChange(inputKinds[f.Kind], "input", f)
	}
	return changes
}

func (c *comparison) outputSchema(before, after string) []change {
	switch {
	case before == "":
		return []change{outputChanged.at("/outputSchema", check.Textf("the outputSchema was added"))}
	case after == "":
		return []change{outputLost.at("/outputSchema", check.Textf("the outputSchema was removed"))}
	}
	found, err := compareSchemas(c.schemas.Output, before, after)
	if err != nil {
		return []change{limitChange("output", err)}
	}
	changes := make([]change, len(found))
	for i, f := range found {
		k := &outputChanged
		switch {
		case f.Kind.Breaks():
			k = &outputLost
		case f.Kind == schema.DialectChanged:
			k = &dialectChanged
		case f.Kind == schema.DescriptionChanged:
			k = &outputDescribed
		}
		changes[i] = schemaChange(k, "output", f)
	}
	return changes
}

// schemaChange words a change to the "input" or the "output" schema. It keeps nothing of
// found, which holds on to both parsed schemas.
func schemaChange(k *kind, side string, found schema.Change) change {
	path := found.Path()
	switch {
	case path == "*":
		path = "any other " + side + " key"
	case path == "":
		path = "the " + side
	case side == "output":
		path = "output " + path
	}
	ch := k.atPath("/"+side+"Schema"+found.Pointer(), path, found.Message)
	switch found.Kind {
	case schema.DescriptionChanged:
		before, after := found.Descriptions()
		ch.texts = func() (string, string) { return before, after }
	case schema.DialectChanged:
		ch.brief = check.Textf("the %s's $schema changed", side)
	}
	return ch
}

func limitChange(side string, err error) change {
	message := check.Textf("changed, and its alternatives pass the limit on the work of one comparison")
	switch {
	case errors.Is(err, schema.ErrTooLarge):
		message = check.Textf("changed, and is over the limit on the size or depth of a schema")
	case errors.Is(err, schema.ErrSpent):
		message = check.Textf("changed, after other tools reached the limit on the work of one comparison")
	}
	return overLimit.atPath("/"+side+"Schema", "the "+side, message)
}

// compareSchemas compares two pinned fields, unless one is only a digest.
func compareSchemas(compare func(pinned, now jsondoc.Value) ([]schema.Change, error), before, after string) ([]schema.Change, error) {
	const digest = `{"` + digestKey + `":`
	if strings.HasPrefix(before, digest) || strings.HasPrefix(after, digest) {
		return nil, schema.ErrTooLarge
	}
	return compare(parseField(before), parseField(after))
}
