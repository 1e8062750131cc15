package pin

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.checks", "150")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(testenv.RunProvingRules(m, Rules()))
}

// model is a schema that can be written in many ways, and narrowed.
type model struct {
	kind string
	// low and high bound a number, or the size of anything else.
	low, high int
	values    int
	nullable  bool
	required  bool
	closed    bool
	// parts are an object's properties, an array's item, or a union's objects.
	parts []*model
	// form picks among equivalent ways to write it.
	inDefs, inAllOf, nullAsUnion, recursive bool
}

func drawModel(t *rapid.T, kinds []string, depth int) *model {
	flag := func() bool { return rapid.Bool().Draw(t, "flag") }
	m := &model{
		kind: rapid.SampledFrom(kinds).Draw(t, "kind"), low: rapid.IntRange(0, 2).Draw(t, "low"), high: rapid.IntRange(20, 22).Draw(t, "high"),
		values: rapid.IntRange(2, 4).Draw(t, "values"), nullable: flag(), required: flag(), closed: flag(),
		inDefs: flag(), inAllOf: flag(), nullAsUnion: flag(), recursive: flag(),
	}
	inner, count := []string{"string", "number", "enum", "array", "object", "union"}, 0
	if depth == 0 {
		inner = inner[:3]
	}
	switch m.kind {
	case "array":
		count = 1
	case "object":
		count = rapid.IntRange(1, 3).Draw(t, "properties")
	case "union":
		inner, count = []string{"object"}, 2
	}
	for range count {
		part := drawModel(t, inner, max(depth-1, 0))
		part.nullable = part.nullable && m.kind != "union"
		m.parts = append(m.parts, part)
	}
	return m
}

func drawRoot(t *rapid.T) *model { return drawModel(t, []string{"object"}, 3) }

func (m *model) all() []*model {
	all := []*model{m}
	for _, part := range m.parts {
		all = append(all, part.all()...)
	}
	return all
}

// narrow makes the model refuse something that it accepted.
func (m *model) narrow(t *rapid.T) {
	var ways []func()
	add := func(possible bool, way func()) {
		if possible {
			ways = append(ways, way)
		}
	}
	bounded := m.kind != "enum" && m.kind != "union"
	add(bounded, func() { m.low += 5 })
	isClosedObject := m.kind == "object" && m.closed // it could never reach the bound
	add(bounded && !isClosedObject, func() { m.high -= 5 })
	add(m.kind == "enum", func() { m.values-- })
	add(m.kind == "number", func() { m.kind = "integer" })
	add(m.kind == "string", func() { m.kind = "enum" })
	add(m.nullable, func() { m.nullable = false })
	add(m.kind == "object" && !m.closed, func() { m.closed = true })
	add(m.kind == "object" || m.kind == "union", func() { m.parts = m.parts[:len(m.parts)-1] })
	for _, part := range m.parts {
		add(m.kind == "object" && !part.required, func() { part.required = true })
	}
	ways[rapid.IntRange(0, len(ways)-1).Draw(t, "way")]()
}

// writer spells a model with every unordered list in a random order.
type writer struct {
	t    *rapid.T
	defs []string
}

func write(t *rapid.T, root *model) Snapshot {
	w := &writer{t: t}
	property := w.schema(root, "d", "")
	return server(t, input(w.join(`"properties":{"p":`+property+`}`, `"$defs":{`+w.join(w.defs...)+`}`)))
}

func (w *writer) join(items ...string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(rapid.Permutation(items).Draw(w.t, "order"), ",")
}

func (w *writer) schema(m *model, name, tag string) string {
	keywords := append(w.keywords(m, name, tag), `"description":"`+name+`"`)
	kind := map[string]string{"enum": "string", "union": "object"}[m.kind]
	if kind == "" {
		kind = m.kind
	}
	typed := `"type":"` + kind + `"`
	nullAsUnion := m.nullable && (m.nullAsUnion || kind != m.kind)
	if m.nullable && !nullAsUnion {
		typed = `"type":[` + w.join(`"null"`, `"`+kind+`"`) + `]`
	}
	text := "{" + w.join(append(keywords, typed)...) + "}"
	if m.inAllOf {
		text = `{"allOf":[` + w.join("{"+typed+"}", "{"+w.join(keywords...)+"}") + `]}`
	}
	if m.inDefs {
		w.defs = append(w.defs, `"`+name+`":`+text)
		text = `{"$ref":"#/$defs/` + name + `"}`
	}
	if nullAsUnion {
		text = `{"anyOf":[` + w.join(text, `{"type":"null"}`) + `]}`
	}
	return text
}

func (w *writer) keywords(m *model, name, tag string) []string {
	bounds := func(low, high string) []string {
		return []string{fmt.Sprintf(`"%s":%d`, low, m.low), fmt.Sprintf(`"%s":%d`, high, m.high)}
	}
	var items, required []string
	switch m.kind {
	case "string":
		return bounds("minLength", "maxLength")
	case "enum":
		return []string{`"enum":[` + w.join([]string{`"aa"`, `"bb"`, `"cc"`, `"dd"`}[:m.values]...) + `]`}
	case "array":
		return append(bounds("minItems", "maxItems"), `"items":`+w.schema(m.parts[0], name+"0", ""))
	case "union":
		for i, part := range m.parts {
			items = append(items, w.schema(part, fmt.Sprint(name, i), fmt.Sprint(i)))
		}
		return []string{`"oneOf":[` + w.join(items...) + `]`}
	case "object":
		for i, part := range m.parts {
			items = append(items, fmt.Sprintf(`"p%d":%s`, i, w.schema(part, fmt.Sprint(name, i), "")))
			if part.required {
				required = append(required, fmt.Sprintf(`"p%d"`, i))
			}
		}
		if tag != "" {
			items = append(items, `"tag":{"const":`+tag+`}`)
			required = append(required, `"tag"`) // or widening one member could make the oneOf overlap
		}
		if m.recursive {
			items = append(items, `"again":{"$ref":"#"}`)
		}
		keywords := append(bounds("minProperties", "maxProperties"), `"properties":{`+w.join(items...)+`}`, `"required":[`+w.join(required...)+`]`)
		if m.closed {
			keywords = append(keywords, `"additionalProperties":false`)
		}
		return keywords
	}
	return bounds("minimum", "maximum")
}

func TestReorderingIsNeverAChange(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		root := drawRoot(t)
		a, b := write(t, root), write(t, root)
		if findings := findingsOf(a, b); len(findings) > 0 || marshal(t, a) != marshal(t, b) {
			t.Fatalf("findings %v between\n%s\n%s", findings, marshal(t, a), marshal(t, b))
		}
	})
}

func (m *model) respell(t *rapid.T) {
	for _, part := range m.all() {
		part.inDefs, part.inAllOf, part.nullAsUnion = rapid.Bool().Draw(t, "defs"), rapid.Bool().Draw(t, "allOf"), rapid.Bool().Draw(t, "union")
	}
}

func TestNarrowingAlwaysFailsAndWideningNever(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		root := drawRoot(t)
		wide := write(t, root)
		root.respell(t)
		if findings := findingsOf(wide, write(t, root)); check.OutcomeOf(findings) == check.Incompatible {
			t.Fatalf("another spelling of the same schema gave %v", findings)
		}
		rapid.SampledFrom(root.all()).Draw(t, "part").narrow(t)
		narrow := write(t, root)
		findings := findingsOf(wide, narrow)
		if check.OutcomeOf(findings) != check.Incompatible || slices.ContainsFunc(findings, func(f check.Finding) bool { return f.Rule == compareLimit.ID }) {
			t.Fatalf("narrowing gave %v between\n%s\n%s", findings, marshal(t, wide), marshal(t, narrow))
		}
		// Undoing a removal can bring back a required parameter.
		findings = slices.DeleteFunc(findingsOf(narrow, wide), func(f check.Finding) bool { return f.Rule == parameterRequired.ID })
		if check.OutcomeOf(findings) == check.Incompatible {
			t.Fatalf("widening gave %v between\n%s\n%s", findings, marshal(t, narrow), marshal(t, wide))
		}
	})
}
