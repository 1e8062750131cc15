package clients

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

// validator is how a client checks a tools/list result: by [toolShape] and
// [pageShape], less what it overlooks.
type validator struct {
	// ignores lists paths under which the client checks nothing. One that ends in a
	// slash spares the value itself. "" is a whole tool, and "page" the rest of a page.
	ignores []string
	// takesNull reads null in an optional field as no value.
	takesNull bool
	// coercesBooleans takes such values as "yes" and 1 for a boolean, as Pydantic does.
	coercesBooleans bool
	// pageNeeds lists the members that each page must have.
	pageNeeds []shape
}

// pageShape gives the kinds of the optional members of a page.
var pageShape = []shape{{name: "nextCursor", kind: jsondoc.String}, {name: "_meta", kind: jsondoc.Object}}

var (
	sdk1Fields = validator{
		ignores: []string{"/inputSchema/$schema", "/outputSchema/$schema", "/_meta/"},
	}.trait(bothEras, "A field has the wrong type or is `null`, or a property at the root of a schema is `true` or `false`")

	// opencode asks again without output schemas when SDK 1.x refuses one.
	opencodeFields = validator{
		ignores: []string{"/inputSchema/$schema", "/outputSchema", "/_meta/"},
	}.trait(bothEras, "A field other than `outputSchema` has the wrong type or is `null`, or a parameter is `true` or `false`")

	sdk2Fields = validator{
		ignores: []string{"/inputSchema/$schema", "/inputSchema/properties/", "/outputSchema/$schema", "/outputSchema/properties/", "/_meta/"},
	}.trait(handshakeEra, "A field has the wrong type or is `null`, or a schema is not of type `object`")

	sdk2ModernFields = validator{
		ignores: []string{
			"/inputSchema/properties", "/inputSchema/required", "/outputSchema/type", "/outputSchema/properties", "/outputSchema/required",
			"/execution", "/_meta/",
		},
		pageNeeds: []shape{
			{name: "resultType", kind: jsondoc.String, required: true},
			{name: "ttlMs", kind: jsondoc.Number, required: true},
			{name: "cacheScope", kind: jsondoc.String, required: true},
		},
	}.trait(modernEra, "Under 2026-07-28, a field is missing, has the wrong type or is `null`")

	qwenFields = validator{
		ignores: []string{
			"/inputSchema/$schema", "/inputSchema/properties/", "/outputSchema/type", "/outputSchema/properties", "/outputSchema/required",
			"/_meta/",
		},
	}.trait(bothEras, "A field has the wrong type or is `null`, or an input schema is not of type `object`")

	aiSDKFields = validator{
		ignores: []string{
			"/inputSchema/$schema", "/inputSchema/type", "/inputSchema/required", "/inputSchema/properties/", "/outputSchema/",
			"/icons", "/execution", "/_meta/",
		},
	}.trait(bothEras, "A field other than `icons` and `execution` has the wrong type or is `null`")

	pythonFields = validator{
		ignores: []string{"/inputSchema/", "/outputSchema/", "/icons/*/theme", "/_meta/"}, takesNull: true, coercesBooleans: true,
	}.trait(bothEras, "A field is missing, or has a type that Pydantic cannot convert")

	codexFields = validator{
		ignores: []string{"/inputSchema/", "/outputSchema/", "/execution", "/_meta/"}, takesNull: true,
	}.trait(bothEras, "A field other than `execution` is missing or has the wrong type")

	// Claude Code checks each tool alone, and the page without them.
	claudeFields = validator{
		ignores: []string{
			"/inputSchema/$schema", "/inputSchema/properties/", "/outputSchema/type", "/outputSchema/properties", "/outputSchema/required",
			"page",
		},
		takesNull: true,
	}.trait(handshakeEra, "A field of a tool is missing or has the wrong type, or its input schema is not of type `object`")

	claudeModernFields = validator{
		ignores: []string{
			"/inputSchema/properties/", "/outputSchema/type", "/outputSchema/properties", "/outputSchema/required", "/execution", "page",
		},
		takesNull: true,
	}.trait(modernEra, "Under 2026-07-28, a field of a tool is missing or has the wrong type")

	claudePageFields = validator{
		ignores: []string{"", "page/nextCursor"},
	}.trait(bothEras, "The `_meta` of a page is not an object")

	copilotFields = validator{
		ignores: []string{"/", "page"},
	}.trait(bothEras, "An entry of the list is not an object")
)

func (v validator) trait(only era, summary string) *trait {
	return &trait{
		rule: &ruleFields, only: only, summary: summary, inTool: v.inTool, inList: v.inPages,
		restates: []string{
			"mcp.tool-field", "mcp.schema-root-type", "mcp.schema-invalid", "mcp.schema-boolean-property", "mcp.result-field", "rpc.pagination",
		},
	}
}

func (v validator) inTool(s *search, t *tool) {
	for _, d := range t.deviations {
		if v.refuses(d) {
			s.at(d.pointer, d.message)
		}
	}
}

func (v validator) inPages(s *search) {
	for _, member := range slices.Concat(pageShape, v.pageNeeds) {
		for page, kinds := range s.listing.ToolPageKinds {
			kind := cmp.Or(kinds[member.name], jsondoc.Missing)
			isFine := kind == member.kind || kind == mcp.EmptyCursor || (kind == jsondoc.Missing && !member.required)
			d := deviation{path: "page/" + member.name, kind: kind, required: member.required, owed: member.kind}
			if isFine || !v.refuses(d) {
				continue
			}
			readers := slices.DeleteFunc(slices.Clone(s.victims), func(v victim) bool { return page >= v.pages })
			subject := check.Textf("tools/list: /%s", member.name)
			if member.name == "nextCursor" {
				subject = check.Textf("tools/list") // as in the finding about pagination
			}
			s.inWholeList(readers, subject, check.Textf("%s %s", member.name, d.message()))
			break
		}
	}
}

func (v validator) refuses(d deviation) bool {
	switch {
	case slices.ContainsFunc(v.ignores, func(ignored string) bool { return isUnder(d.path, ignored) }):
		return false
	case d.kind == jsondoc.Null:
		return d.required || !v.takesNull
	case d.owed == jsondoc.Bool && v.coercesBooleans:
		return !slices.Contains(pydanticBooleans, strings.ToLower(d.text))
	}
	return true
}

var pydanticBooleans = []string{"0", "0.0", "off", "f", "false", "n", "no", "1", "1.0", "on", "t", "true", "y", "yes"}

func isUnder(path, ignored string) bool {
	rest, hasPrefix := strings.CutPrefix(path, ignored)
	return hasPrefix && (rest == "" || rest[0] == '/' || strings.HasSuffix(ignored, "/"))
}
