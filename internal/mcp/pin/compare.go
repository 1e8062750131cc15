package pin

import (
	"errors"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/schema/diff"
	"github.com/dryfit/dryfit/internal/schema/graph"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

// Compare returns a finding for each way in which now differs from pinned. The
// findings name tools, prompts and parameters, and quote nothing else.
func Compare(pinned, now Snapshot) []check.Finding {
	var c comparison
	if pinned.instructions != now.instructions {
		c.report(&instructionsChanged, "instructions", check.Textf("the server's instructions changed"))
	}
	c.list(listKind{"", toolFields, &toolRemoved, &toolAdded}, pinned.tools, now.tools)
	c.list(listKind{"prompt ", promptFields, &promptRemoved, &promptAdded}, pinned.prompts, now.prompts)
	return c.findings.Findings()
}

type comparison struct {
	findings result.Collector
	// reported counts the findings so far, kept or not.
	reported int
	// spent counts the steps that input schemas have taken so far.
	spent int
}

type listKind struct {
	prefix         string
	fields         []string
	removed, added *check.Rule
}

func (c *comparison) report(rule *check.Rule, pointer string, message check.Text) {
	c.reportAt(rule, func() string { return pointer }, message)
}

func (c *comparison) reportAt(rule *check.Rule, pointer func() string, message check.Text) {
	c.reported++
	c.findings.At(rule, pointer, message)
}

// list walks two sorted lists, one name at a time.
func (c *comparison) list(kind listKind, pinned, now []entry) {
	for len(pinned) > 0 || len(now) > 0 {
		var name string
		if len(now) == 0 || (len(pinned) > 0 && pinned[0].name < now[0].name) {
			name = pinned[0].name
		} else {
			name = now[0].name
		}
		c.findings.Enter(func() (label, shown check.Text) {
			shown = check.Name(name)
			return check.Textf("%s%s", kind.prefix, shown), shown
		})
		before, after := leading(pinned, name), leading(now, name)
		c.namesakes(kind, pinned[:before], now[:after])
		pinned, now = pinned[before:], now[after:]
	}
	c.findings.Leave()
}

func leading(entries []entry, name string) int {
	if n := slices.IndexFunc(entries, func(e entry) bool { return e.name != name }); n >= 0 {
		return n
	}
	return len(entries)
}

// namesakes compares the entries of one name: almost always one on each side.
func (c *comparison) namesakes(kind listKind, pinned, now []entry) {
	switch {
	case len(now) == 0:
		c.report(kind.removed, "", check.Textf("was removed"))
		return
	case len(pinned) == 0:
		c.report(kind.added, "", check.Textf("was added"))
		return
	case len(pinned) > len(now):
		c.report(&schemaChanged, "", check.Textf("is listed fewer times than it was"))
	case len(pinned) < len(now):
		c.report(kind.added, "", check.Textf("was added again under the same name"))
	}
	gone, fresh := without(pinned, now), without(now, pinned)
	for i := range min(len(gone), len(fresh)) {
		for f, field := range kind.fields {
			if before, after := gone[i].fields[f], fresh[i].fields[f]; before != after {
				c.field(field, before, after)
			}
		}
	}
}

// without returns the sorted entries less those that others has too.
func without(entries, others []entry) (rest []entry) {
	for _, e := range entries {
		i, found := slices.BinarySearchFunc(others, e, func(a, b entry) int { return slices.Compare(a.fields, b.fields) })
		if found {
			others = others[i+1:]
		} else {
			rest = append(rest, e)
		}
	}
	return rest
}

// field reports how one field differs, given its canonical JSON on each side.
func (c *comparison) field(field, before, after string) {
	pointer, already := "/"+field, c.reported
	rule := &schemaChanged
	switch field {
	case "title":
		rule = &titleChanged
	case "description":
		rule = &descriptionChanged
	case "annotations", "execution":
		rule = &annotationsChanged
		c.hints(pointer, parseField(before), parseField(after))
	case "arguments":
		c.arguments(parseField(before), parseField(after))
	case "inputSchema":
		c.inputSchema(before, after)
	}
	if c.reported == already {
		c.report(rule, pointer, check.Textf("the %s %s", field, verb(before != "", after != "")))
	}
}

func verb(before, after bool) string {
	switch {
	case !before:
		return "was added"
	case !after:
		return "was removed"
	}
	return "changed"
}

// parseField reads back canonical JSON. An absent field gives a missing value.
func parseField(canonical string) jsondoc.Value {
	value, _ := jsondoc.Parse([]byte(canonical))
	return value
}

func (c *comparison) hints(pointer string, before, after jsondoc.Value) {
	word := func(hint jsondoc.Value) string {
		if hint.Kind() == jsondoc.Bool {
			return hint.Raw()
		}
		return string(hint.Kind())
	}
	for _, name := range [...]string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
		if was, is := word(before.Get(name)), word(after.Get(name)); was != is {
			c.report(&annotationsChanged, pointer+"/"+name, check.Textf("was %s, and is now %s", was, is))
		}
	}
	for _, name := range [...]string{"title", "taskSupport"} {
		if was, is := before.Get(name), after.Get(name); was.Raw() != is.Raw() {
			c.report(&annotationsChanged, pointer+"/"+name, check.Line(verb(was.Exists(), is.Exists())))
		}
	}
}

func (c *comparison) arguments(before, after jsondoc.Value) {
	pinned, now := argumentsByName(before), argumentsByName(after)
	for _, name := range diff.UnionOfKeys(pinned, now) {
		was, is := pinned[name], now[name]
		report := func(rule *check.Rule, message check.Text) {
			c.reportAt(rule, func() string { return "/arguments/" + graph.Token(name) }, message)
		}
		switch wasRequired, isRequired := was.Get("required").IsTrue(), is.Get("required").IsTrue(); {
		case !is.Exists():
			report(&parameterRemoved, check.Textf("was removed"))
		case isRequired && !wasRequired:
			report(&parameterRequired, check.Textf("is newly required"))
		case !was.Exists():
			report(&parameterAdded, check.Textf("was added"))
		case wasRequired && !isRequired:
			report(&schemaChanged, check.Textf("is no longer required"))
		}
		if !was.Exists() || !is.Exists() {
			continue
		}
		if was.Get("description").Str() != is.Get("description").Str() {
			report(&descriptionChanged, check.Textf("the description changed"))
		}
		if was.Get("title").Str() != is.Get("title").Str() {
			report(&titleChanged, check.Textf("the title changed"))
		}
	}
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

// maxTotalSteps bounds the work on all the input schemas of one server.
const maxTotalSteps = 4 * diff.MaxSteps

var ruleOfKind = map[diff.Kind]*check.Rule{
	diff.Removed: &parameterRemoved, diff.Required: &parameterRequired, diff.Retyped: &parameterRetyped,
	diff.Narrowed: &parameterNarrowed, diff.Added: &parameterAdded, diff.DescriptionChanged: &descriptionChanged,
	diff.TitleChanged: &titleChanged, diff.OtherChange: &schemaChanged,
}

func (c *comparison) inputSchema(before, after string) {
	const pointer = "/inputSchema"
	if c.spent > maxTotalSteps {
		c.report(&compareLimit, pointer, check.Textf("changed, after other tools reached the limit on the work of one comparison"))
		return
	}
	changes, steps, err := compareSchemas(before, after)
	c.spent += steps
	switch {
	case errors.Is(err, diff.ErrTooLarge):
		c.report(&compareLimit, pointer, check.Textf("changed, and is over the limit on the size or depth of a schema"))
	case err != nil:
		c.report(&compareLimit, pointer, check.Textf("changed, and its alternatives pass the limit on the work of one comparison"))
	}
	for _, change := range changes {
		c.reportAt(ruleOfKind[change.Kind], func() string { return pointer + change.Pointer() }, change.Message)
	}
}

// compareSchemas compares two pinned fields, unless one is only a digest.
func compareSchemas(before, after string) (changes []diff.Change, steps int, err error) {
	const digest = `{"` + digestKey + `":`
	if strings.HasPrefix(before, digest) || strings.HasPrefix(after, digest) {
		return nil, 0, diff.ErrTooLarge
	}
	return diff.Compare(parseField(before), parseField(after))
}
