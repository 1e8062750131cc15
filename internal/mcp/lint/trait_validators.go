package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

// validator is how a client checks a tools/list result: by the fields of a tool and
// [pageFields], less what it overlooks.
type validator struct {
	// ignores lists paths under which the client checks nothing. One that ends in a
	// slash spares the value itself. "" is a whole tool, and "page" the rest of a page.
	ignores []string
	// takesNull reads null in an optional field as no value.
	takesNull bool
	// coercesBooleans takes such values as "yes" and 1 for a boolean, as Pydantic does.
	coercesBooleans bool
	// pageNeeds lists the members that each page must have.
	pageNeeds []field
}

// pageFields gives the kinds of the optional members of a page.
var pageFields = []field{{name: "nextCursor", kind: jsondoc.String}, {name: "_meta", kind: jsondoc.Object}}

// These are the parts of a schema that several validators leave alone.
const (
	inputDialect  = "/inputSchema/$schema"
	parameters    = "/inputSchema/properties/"
	outputDialect = "/outputSchema/$schema"
	outputOutline = "/outputSchema/type /outputSchema/properties /outputSchema/required"
)

var validatorAnalyzers = []analyzer{
	validator{}.ignoring(clients.SDK1Fields, inputDialect, outputDialect, "/_meta/"),
	// opencode asks again without output schemas when SDK 1.x refuses one.
	validator{}.ignoring(clients.OpencodeFields, inputDialect, "/outputSchema /_meta/"),
	validator{}.ignoring(clients.SDK2Fields,
		inputDialect, parameters, outputDialect, "/outputSchema/properties/ /_meta/"),
	validator{pageNeeds: cacheFields}.ignoring(clients.SDK2ModernFields,
		"/inputSchema/properties /inputSchema/required", outputOutline, "/execution /_meta/"),
	validator{}.ignoring(clients.QwenFields, inputDialect, parameters, outputOutline, "/_meta/"),
	validator{}.ignoring(clients.AISDKFields, inputDialect, parameters,
		"/inputSchema/type /inputSchema/required /outputSchema/ /icons /execution /_meta/"),
	validator{takesNull: true, coercesBooleans: true}.ignoring(clients.PydanticFields,
		"/inputSchema/ /outputSchema/ /icons/*/theme /_meta/"),
	validator{takesNull: true}.ignoring(clients.CodexFields,
		"/inputSchema/ /outputSchema/ /execution /_meta/"),
	// Claude Code checks each tool alone, and the page without them.
	validator{takesNull: true}.ignoring(clients.ClaudeFields,
		inputDialect, parameters, outputOutline, "page"),
	validator{takesNull: true}.ignoring(clients.ClaudeModernFields,
		parameters, outputOutline, "/execution page"),
	validator{takesNull: true}.ignoring(clients.VSCodeFields,
		"/title /description /inputSchema /outputSchema /annotations /execution /_meta page",
		"/icons/*/sizes /icons/*/theme /icons/*/mimeType"),
	validator{}.ignoring(clients.CursorNoText, "", "page/_meta"),
	validator{}.ignoring(clients.PageMeta, "", "page/nextCursor"),
	validator{}.ignoring(clients.EntryNoObject, "/", "page"),
}

// ignoring returns the analyzer of a validator that ignores some paths, with spaces between them.
func (v validator) ignoring(trait clients.Trait, paths ...string) analyzer {
	v.ignores = strings.Split(strings.Join(paths, " "), " ")
	return analyzer{
		Trait: trait, Rule: &ruleFields, Run: v.inTool, List: v.inPages,
		Restates: []string{
			toolField.ID, schemaRoot.ID, schemaInvalid.ID, schemaBoolean.ID, ResultRule.ID, "rpc.pagination",
		},
	}
}

func (v validator) inTool(s *search, t *tool) {
	for _, d := range t.deviations {
		if v.refuses(d) {
			s.found(d.place, d.message)
		}
	}
}

func (v validator) inPages(s *search) {
	for _, member := range slices.Concat(pageFields, v.pageNeeds) {
		for page, kinds := range s.ToolPageKinds {
			kind := cmp.Or(kinds[member.name], jsondoc.Missing)
			isLeftOut := kind == jsondoc.Missing && !member.required
			isCursor := kind == mcp.EmptyCursor || kind == mcp.LongCursor
			isFine := kind == member.kind || isCursor || isLeftOut
			d := deviation{path: "page/" + member.name, kind: kind, owed: member.kind}
			d.required = member.required
			if isFine || !v.refuses(d) {
				continue
			}
			subject := check.Textf("tools/list: /%s", member.name)
			if member.name == "nextCursor" {
				subject = check.Textf("tools/list") // as in the finding about pagination
			}
			s.foundInList(readersOf(page, s.all), subject, check.Textf("%s %s", member.name, d.message()))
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
		return !IsPydanticBoolean(d.text)
	}
	return true
}

// IsPydanticBoolean reports whether Pydantic converts a string, or the JSON of a number, to a boolean.
func IsPydanticBoolean(text string) bool {
	return slices.Contains(pydanticBooleans, strings.ToLower(text))
}

var pydanticBooleans = []string{
	"0", "0.0", "off", "f", "false", "n", "no", "1", "1.0", "on", "t", "true", "y", "yes",
}

func isUnder(path, ignored string) bool {
	rest, hasPrefix := strings.CutPrefix(path, ignored)
	return hasPrefix && (rest == "" || rest[0] == '/' || strings.HasSuffix(ignored, "/"))
}
