package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// verdict is what a schema makes of a value. Of several that must all hold, the
// least counts, and of several alternatives the greatest.
type verdict int

const (
	invalid verdict = iota
	// unknown comes of a pattern that cannot be read, a reference that leads
	// nowhere, or the limit on the work.
	unknown
	valid
)

func verdictOf(isValid bool) verdict {
	if isValid {
		return valid
	}
	return invalid
}

func (v verdict) opposite() verdict { return valid - v }

const (
	// maxNesting ends a loop of references.
	maxNesting = 4 * MaxDepth

	stepsPerValidation = 5
	stepsPerNumber     = 5
)

// validation applies one schema to one value.
type validation struct {
	*differ
	node    *node
	value   any
	nesting int
	verdict verdict
	// covered holds the names or the indexes of the parts that a keyword has
	// applied to, which "unevaluated" keywords then leave alone.
	covered []any
	// breach is where the value first failed, if the caller wants to know.
	breach *Breach
}

func (d *differ) validate(n *node, value any) verdict { return d.validation(n, value, 0).verdict }

func (d *differ) validateAll(nodes []*node, value any) verdict {
	all := valid
	for i := 0; i < len(nodes) && all != invalid; i++ {
		all = min(all, d.validate(nodes[i], value))
	}
	return all
}

// mayAccept judges a value by one alternative. For a simple value it skips the
// unions that led to the alternative, which can be long.
func (d *differ) mayAccept(s *shape, value any) bool {
	return !slices.ContainsFunc(s.nodes, func(n *node) bool {
		if kindOf(value)&(kindArray|kindObject) != 0 || d.overlaps(n) {
			return d.validate(n, value) == invalid
		}
		v := &validation{differ: d, node: n, value: value, verdict: valid}
		v.applyOwn()
		v.applyConditions()
		return v.verdict == invalid
	})
}

func (d *differ) validation(n *node, value any, nesting int) *validation {
	v := &validation{differ: d, node: n, nesting: nesting, verdict: valid}
	if nesting > maxNesting || !d.spend(stepsPerValidation) {
		v.verdict = unknown
		return v
	}
	if text, isText := value.(jsondoc.Value); isText {
		d.spend(len(text.Raw()) / bytesPerStep)
	}
	v.value = opened(value)
	if v.value == (tooMany{}) {
		v.verdict = unknown
		return v
	}
	v.require(n.Keyword, n.Value != false)
	v.applyReferences()
	if isOnlyReference(n) && !d.reading.AsAjv {
		return v
	}
	for _, apply := range [...]func(){v.applyOwn, v.applyUnions, v.applyConditions, v.applyUnevaluated} {
		if v.verdict != invalid {
			apply()
		}
	}
	return v
}

func (v *validation) demand(keyword string, verdict verdict) {
	if verdict == invalid && v.breach == nil && v.explains {
		v.breach = &Breach{Keyword: keyword, Kind: KindOf(v.value)}
	}
	v.verdict = min(v.verdict, verdict)
}

func (v *validation) require(keyword string, holds bool) { v.demand(keyword, verdictOf(holds)) }

// adopt takes on the verdict of a subschema, and its breach.
func (v *validation) adopt(inner *validation) {
	v.breach = cmp.Or(v.breach, inner.breach)
	v.verdict = min(v.verdict, inner.verdict)
}

// inPlace applies a subschema to the same value.
func (v *validation) inPlace(n *node) *validation {
	inner := v.validation(n, v.value, v.nesting+1)
	if inner.verdict != invalid {
		v.covered = append(v.covered, inner.covered...)
	}
	return inner
}

// toPart applies subschemas to the member or the item under a key.
func (v *validation) toPart(nodes []*node, key, part any) {
	for _, n := range nodes {
		inner := v.validation(n, part, v.nesting+1)
		if inner.breach != nil {
			inner.breach.Pointer = stepTo(n, key) + inner.breach.Pointer
		}
		v.adopt(inner)
		v.covered = append(v.covered, key)
	}
}

func (v *validation) applyReferences() {
	if v.node.Has("$ref") && len(v.node.Targets) == 0 {
		v.demand("$ref", unknown)
	}
	for _, target := range v.node.Targets {
		v.adopt(v.inPlace(target))
	}
}

func (v *validation) applyOwn() {
	v.spend(len(v.node.Keywords))
	if v.node.Has("type") {
		isOnlyNullable := v.value == nil && !slices.Contains(v.node.Types(), "null")
		isRefusedNull := isOnlyNullable && !v.reading.Nullable
		v.require("type", kindsOf(v.node)&kindOf(v.value) != 0 && !isRefusedNull)
	}
	if values := v.enumOf(v.node); values != nil {
		_, isListed := values[v.textOf(v.value)]
		v.require("enum", isListed)
	}
	if v.verdict == invalid {
		return
	}
	if format, isNamed := v.node.Keywords["format"].(string); isNamed && v.reading.AsAjv {
		v.demand("format", hasFormat(v.value, format))
	}
	switch value := v.value.(type) {
	case json.Number:
		v.applyBounds(kindNumber, func() bound { return bound{value: number(value)} })
		if divisor := number(v.node.Keywords["multipleOf"]); divisor != nil && divisor.Sign() > 0 {
			v.require("multipleOf", v.reading.divides(divisor, number(value)))
		}
	case string:
		v.spend(len(value) / bytesPerStep)
		v.applyBounds(kindString, func() bound { return size(utf8.RuneCountInString(value)) })
		if source, hasPattern := v.node.Keywords["pattern"].(string); hasPattern {
			v.demand("pattern", v.matchesPattern(source, value))
		}
	case []any:
		v.applyBounds(kindArray, func() bound { return size(len(value)) })
		v.applyToArray(value)
	case map[string]any:
		v.applyBounds(kindObject, func() bound { return size(len(value)) })
		v.applyToObject(value)
	}
}

// textOf returns a value as canonical JSON.
func (d *differ) textOf(value any) string {
	text := Canonical(value)
	d.spend(1 + len(text)/bytesPerStep)
	return text
}

func (v *validation) applyBounds(kind kinds, measure func() bound) {
	for _, k := range boundKeywords {
		if k.kind != kind {
			continue
		}
		if b := boundOf(v.node, k); b.value != nil {
			v.spend(stepsPerNumber)
			v.require(k.keyword, !b.tighter(measure(), k.side))
		}
	}
}

func (v *validation) applyToArray(items []any) {
	seen := map[string]bool{}
	for i := 0; i < len(items) && v.verdict != invalid; i++ {
		v.spend(1)
		v.toPart(itemOf(v.node, i), i, items[i])
		if isUnique(v.node) {
			text := v.textOf(items[i])
			v.require("uniqueItems", !seen[text])
			seen[text] = true
		}
	}
	for _, contains := range v.node.Under("contains") {
		var verdicts []verdict
		for i, item := range items {
			verdicts = append(verdicts, v.validation(contains, item, v.nesting+1).verdict)
			if verdicts[i] == valid {
				v.covered = append(v.covered, i)
			}
		}
		least, most := containsRange(v.node)
		v.demand("contains", validCountIsIn(verdicts, least, most))
	}
}

// validCountIsIn says whether from least to most of the verdicts are valid.
func validCountIsIn(verdicts []verdict, least, most int) verdict {
	var count [valid + 1]int
	for _, verdict := range verdicts {
		count[verdict]++
	}
	sure, possible := count[valid], count[valid]+count[unknown]
	switch {
	case possible < least || sure > most:
		return invalid
	case sure >= least && possible <= most:
		return valid
	}
	return unknown
}

func (v *validation) applyToObject(members map[string]any) {
	requireAll := func(names []string) {
		v.spend(len(names))
		for _, name := range names {
			_, isPresent := members[name]
			if !isPresent && v.breach == nil && v.explains {
				v.breach = &Breach{Pointer: "/" + Token(name), Keyword: "required", Kind: jsondoc.Missing}
			}
			v.require("required", isPresent)
		}
	}
	requireAll(Strings(v.node.Keywords["required"]))
	v.spend(len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if v.verdict == invalid {
			return
		}
		nodes, isSure := v.memberOf(v.node, name)
		if !isSure {
			v.demand("patternProperties", unknown)
		}
		v.toPart(nodes, name, members[name])
		for _, names := range v.node.Under("propertyNames") {
			v.demand("propertyNames", v.validation(names, name, v.nesting+1).verdict)
		}
		requireAll(dependentsOf(v.node, name))
	}
	for _, dependent := range slices.Concat(v.node.Under("dependentSchemas"), v.node.Under("dependencies")) {
		if _, isPresent := members[dependent.Key]; isPresent {
			v.adopt(v.inPlace(dependent))
		}
	}
}

func (v *validation) applyUnions() {
	for _, keyword := range unionKeywords {
		if !v.node.Has(keyword) || !v.node.Holds(keyword) {
			continue
		}
		var verdicts []verdict
		var deepest *Breach // most likely that of the alternative which was meant
		for _, member := range v.node.Under(keyword) {
			inner := v.inPlace(member)
			verdicts = append(verdicts, inner.verdict)
			if inner.breach != nil && (deepest == nil || len(inner.breach.Pointer) > len(deepest.Pointer)) {
				deepest = inner.breach
			}
		}
		least, most := 1, endless
		switch keyword {
		case "allOf":
			least = len(verdicts)
		case "oneOf":
			most = 1
		}
		verdict := validCountIsIn(verdicts, least, most)
		if verdict == invalid && (keyword == "allOf" || !slices.Contains(verdicts, valid)) {
			v.breach = cmp.Or(v.breach, deepest)
		}
		v.demand(keyword, verdict)
	}
}

func (v *validation) applyConditions() {
	for _, not := range v.node.Under("not") {
		v.demand("not", v.validation(not, v.value, v.nesting+1).verdict.opposite())
	}
	for _, condition := range v.node.Under("if") {
		branch := "then"
		switch v.inPlace(condition).verdict {
		case invalid:
			branch = "else"
		case unknown:
			v.demand("if", unknown)
			return
		}
		for _, n := range v.node.Under(branch) {
			v.adopt(v.inPlace(n))
		}
	}
}

func (v *validation) applyUnevaluated() {
	forItems, forMembers := v.node.Under("unevaluatedItems"), v.node.Under("unevaluatedProperties")
	if len(forItems)+len(forMembers) == 0 || v.verdict == unknown {
		return
	}
	isCovered := map[any]bool{}
	for _, key := range v.covered {
		isCovered[key] = true
	}
	items, _ := v.value.([]any)
	for i, item := range items {
		if !isCovered[i] {
			v.toPart(forItems, i, item)
		}
	}
	members, _ := v.value.(map[string]any)
	for name, member := range members {
		if !isCovered[name] {
			v.toPart(forMembers, name, member)
		}
	}
}
