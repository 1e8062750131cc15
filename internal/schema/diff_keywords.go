package schema

import (
	"encoding/json"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
)

// constraintKeywords restrict the values of the schema that they stand in.
var constraintKeywords = []string{
	"type", "enum", "const", "properties", "required", "items", "additionalProperties",
	"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern",
	"minItems", "maxItems", "uniqueItems", "prefixItems", "additionalItems", "unevaluatedItems",
	"contains", "minContains", "maxContains", "minProperties", "maxProperties", "patternProperties", "propertyNames",
	"unevaluatedProperties", "dependentRequired", "dependentSchemas", "dependencies", "not", "if", "then", "else", "nullable",
}

// otherKeywords may be named in a finding. Any other is the server's own text.
var otherKeywords = []string{
	"default", "examples", "format", "deprecated", "readOnly", "writeOnly", "$id", "$anchor", "$comment", "$ref",
	"contentEncoding", "contentMediaType", "contentSchema", "x-mcp-header",
}

// falseKeyword stands for the schema false in a list of keywords.
const falseKeyword = ""

func isOldDialect(n *node) bool { return n.Dialect != Unknown && n.Dialect <= Draft7 }

// isOnlyReference reports whether the dialect ignores whatever stands beside the node's $ref.
func isOnlyReference(n *node) bool { return isOldDialect(n) && n.Has("$ref") }

// valueOf returns the value of a keyword, or nil if the dialect does not have that keyword.
func valueOf(n *node, keyword string) any {
	isNewer := keyword == "dependentRequired" || keyword == "minContains" || keyword == "maxContains"
	if isNewer && isOldDialect(n) {
		return nil
	}
	return n.Keywords[keyword]
}

// isDefault reports whether a keyword says only what its absence would.
func isDefault(keyword string, value any) bool {
	switch keyword {
	case "additionalProperties", "items", "additionalItems", "properties":
		return isAnything(value)
	case "uniqueItems", "deprecated", "readOnly", "writeOnly", "nullable":
		return value == false
	case "minLength", "minItems", "minProperties":
		return value == json.Number("0")
	case "required":
		names, isList := value.([]any)
		return isList && len(names) == 0
	}
	return false
}

// withoutDefaults removes the defaults that a schema spells out, and returns its text.
func withoutDefaults(schema *Schema) string {
	for _, n := range slices.Backward(schema.Nodes) { // children before their parents
		maps.DeleteFunc(n.Keywords, isDefault)
	}
	return Canonical(schema.Root.Value)
}

// The keywords whose subschemas apply to the same value as the schema that holds them.
var (
	unionKeywords   = []string{"allOf", "anyOf", "oneOf"}
	branchKeywords  = []string{"then", "else", "dependentSchemas", "dependencies"}
	inPlaceKeywords = slices.Concat(unionKeywords, branchKeywords, []string{"if", "not"})
)

// spread returns the nodes, and all that they lead to by references and by the keywords.
func spread(nodes []*node, keywords []string) []*node {
	var all []*node
	seen := map[*node]bool{}
	for queue := slices.Clone(nodes); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if seen[n] {
			continue
		}
		seen[n] = true
		all = append(all, n)
		queue = append(queue, n.Targets...)
		for _, keyword := range keywords {
			queue = append(queue, n.Under(keyword)...)
		}
	}
	return all
}

// descriptionAt joins the descriptions of one place.
func descriptionAt(nodes []*node) string {
	var texts []string
	for _, n := range spread(nodes, unionKeywords) {
		if text, isText := n.Keywords["description"].(string); isText {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// changedKeywords returns the keywords whose values differ between the two
// sides of a pair, wherever in their references and unions they stand.
func (d *differ) changedKeywords(p *pair) []string {
	pinned, now := d.keywordsAt(p.pinned), d.keywordsAt(p.now)
	return slices.DeleteFunc(UnionOfKeys(pinned, now), func(keyword string) bool { return maps.Equal(pinned[keyword], now[keyword]) })
}

// keywordsAt returns the digests of each keyword's values at one place.
func (d *differ) keywordsAt(nodes []*node) map[string]map[uint64]bool {
	keywords := map[string]map[uint64]bool{}
	for _, n := range spread(nodes, unionKeywords) {
		if n == d.aString || !d.spend(1+len(n.Keywords)) {
			continue
		}
		for keyword, digest := range d.digestsOf(n) {
			if keywords[keyword] == nil {
				keywords[keyword] = map[uint64]bool{}
			}
			keywords[keyword][digest] = true
		}
	}
	return keywords
}

// digestsOf returns a digest of each keyword of a node. It leaves out defaults,
// and the subschemas that are compared as pairs of their own.
func (d *differ) digestsOf(n *node) map[string]uint64 {
	if digests := d.digests[n]; digests != nil {
		return digests
	}
	digests := map[string]uint64{}
	d.digests[n] = digests
	if n.Value == false {
		digests[falseKeyword] = 0
	}
	for keyword, value := range n.Keywords {
		switch {
		case keyword == "$ref" && len(n.Targets) > 0, isDefault(keyword, value):
		case !n.Holds(keyword), keyword == "not", keyword == "if", keyword == "contentSchema":
			digests[keyword] = maphash.String(d.seed, Canonical(value))
		case keyword == "patternProperties", slices.Contains(branchKeywords, keyword):
			for _, member := range n.Under(keyword) {
				digests[keyword] += maphash.String(d.seed, member.Key)
			}
		}
	}
	return digests
}

// whole returns a digest of all of a node's text.
func (d *differ) whole(n *node) uint64 {
	digest, known := d.wholes[n]
	if !known {
		digest = maphash.String(d.seed, Canonical(n.Value))
		d.wholes[n] = digest
	}
	return digest
}
