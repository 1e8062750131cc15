package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"unicode/utf8"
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

// validation applies one schema to one value. "format" is taken as a remark.
type validation struct {
	*differ
	node    *node
	value   any
	nesting int
	verdict verdict
	// covered holds the names or the indexes of the parts that a keyword has
	// applied to, which "unevaluated" keywords then leave alone.
	covered []any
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
	v := &validation{differ: d, node: n, value: value, nesting: nesting, verdict: verdictOf(n.Value != false)}
	if nesting > maxNesting || !d.spend(stepsPerValidation) {
		v.verdict = unknown
		return v
	}
	v.applyReferences()
	if isOnlyReference(n) {
		return v
	}
	for _, apply := range [...]func(){v.applyOwn, v.applyUnions, v.applyConditions, v.applyUnevaluated} {
		if v.verdict != invalid {
			apply()
		}
	}
	return v
}

func (v *validation) demand(verdict verdict) { v.verdict = min(v.verdict, verdict) }

func (v *validation) require(holds bool) { v.demand(verdictOf(holds)) }

// inPlace applies a subschema to the same value.
func (v *validation) inPlace(n *node) verdict {
	inner := v.validation(n, v.value, v.nesting+1)
	if inner.verdict != invalid {
		v.covered = append(v.covered, inner.covered...)
	}
	return inner.verdict
}

// toPart applies subschemas to the member or the item under a key.
func (v *validation) toPart(nodes []*node, key, part any) {
	for _, n := range nodes {
		v.demand(v.validation(n, part, v.nesting+1).verdict)
		v.covered = append(v.covered, key)
	}
}

func (v *validation) applyReferences() {
	if v.node.Has("$ref") && len(v.node.Targets) == 0 {
		v.demand(unknown)
	}
	for _, target := range v.node.Targets {
		v.demand(v.inPlace(target))
	}
}

func (v *validation) applyOwn() {
	v.spend(len(v.node.Keywords))
	if v.node.Has("type") {
		v.require(kindsOf(v.node)&kindOf(v.value) != 0)
	}
	if values := v.enumOf(v.node); values != nil {
		_, isListed := values[v.textOf(v.value)]
		v.require(isListed)
	}
	if v.verdict == invalid {
		return
	}
	switch value := v.value.(type) {
	case json.Number:
		v.applyBounds(kindNumber, func() bound { return bound{value: number(value)} })
		divisor := number(v.node.Keywords["multipleOf"])
		v.require(divisor == nil || divisor.Sign() <= 0 || divides(divisor, number(value)))
	case string:
		v.spend(len(value) / bytesPerStep)
		v.applyBounds(kindString, func() bound { return size(utf8.RuneCountInString(value)) })
		if source, hasPattern := v.node.Keywords["pattern"].(string); hasPattern {
			v.demand(v.matchesPattern(source, value))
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
			v.require(!b.tighter(measure(), k.side))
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
			v.require(!seen[text])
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
		v.demand(validCountIsIn(verdicts, least, most))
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
			v.require(isPresent)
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
			v.demand(unknown)
		}
		v.toPart(nodes, name, members[name])
		for _, names := range v.node.Under("propertyNames") {
			v.demand(v.validation(names, name, v.nesting+1).verdict)
		}
		requireAll(dependentsOf(v.node, name))
	}
	for _, dependent := range slices.Concat(v.node.Under("dependentSchemas"), v.node.Under("dependencies")) {
		if _, isPresent := members[dependent.Key]; isPresent {
			v.demand(v.inPlace(dependent))
		}
	}
}

func (v *validation) applyUnions() {
	for _, keyword := range unionKeywords {
		if !v.node.Has(keyword) || !v.node.Holds(keyword) {
			continue
		}
		var verdicts []verdict
		for _, member := range v.node.Under(keyword) {
			verdicts = append(verdicts, v.inPlace(member))
		}
		least, most := 1, endless
		switch keyword {
		case "allOf":
			least = len(verdicts)
		case "oneOf":
			most = 1
		}
		v.demand(validCountIsIn(verdicts, least, most))
	}
}

func (v *validation) applyConditions() {
	for _, not := range v.node.Under("not") {
		v.demand(v.validation(not, v.value, v.nesting+1).verdict.opposite())
	}
	for _, condition := range v.node.Under("if") {
		branch := "then"
		switch v.inPlace(condition) {
		case invalid:
			branch = "else"
		case unknown:
			v.demand(unknown)
			return
		}
		for _, n := range v.node.Under(branch) {
			v.demand(v.inPlace(n))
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
