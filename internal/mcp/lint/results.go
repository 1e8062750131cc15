package lint

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

// ResultKind is the kind of a result whose own fields [JudgeResult] checks.
type ResultKind struct {
	fields []field
	// empty means that it may have no member but _meta.
	empty bool
}

// ResultRule is the rule that a wrong field of a result breaks.
var ResultRule = check.Rule{
	ID: "mcp.result-field", Level: check.Fail, Revisions: allRevisions,
	Source: "MCP, Schema Reference: InitializeResult, DiscoverResult and the list results",
	Requirement: "Each field of a result has the type that the revision's schema gives it, and no required one is missing. " +
		"From 2026-07-28 these results have resultType, ttlMs and cacheScope. The result of ping is empty.",
	Fix: "Add or correct the field. Leave an optional field out, rather than setting it to null.",
}

var (
	implementationFields = []field{
		nameField, titleField, iconsField,
		{name: "version", kind: jsondoc.String, required: true},
		{name: "description", kind: jsondoc.String, with: mcp.ServerDetails, form: prose},
		{name: "websiteUrl", kind: jsondoc.String, with: mcp.ServerDetails},
	}

	// The official TypeScript client checks these capabilities whatever the revision.
	listChangedField  = field{name: "listChanged", kind: jsondoc.Bool}
	capabilitiesField = field{name: "capabilities", kind: jsondoc.Object, required: true, fields: []field{
		{name: "tools", kind: jsondoc.Object, fields: []field{listChangedField}},
		{name: "prompts", kind: jsondoc.Object, fields: []field{listChangedField}},
		{
			name: "resources", kind: jsondoc.Object,
			fields: []field{listChangedField, {name: "subscribe", kind: jsondoc.Bool}},
		},
		{name: "logging", kind: jsondoc.Object},
		{name: "experimental", kind: jsondoc.Object},
		{name: "completions", kind: jsondoc.Object},
		{name: "extensions", kind: jsondoc.Object},
		{name: "tasks", kind: jsondoc.Object, with: mcp.Handshake, fields: []field{
			{name: "list", kind: jsondoc.Object},
			{name: "cancel", kind: jsondoc.Object},
			{name: "requests", kind: jsondoc.Object, fields: []field{
				{
					name: "tools", kind: jsondoc.Object,
					fields: []field{{name: "call", kind: jsondoc.Object}},
				},
			}},
		}},
	}}
	instructionsField = field{name: "instructions", kind: jsondoc.String}

	cacheFields = []field{
		{
			name: "resultType", kind: jsondoc.String, required: true, with: mcp.ResultTypes,
			oneOf: []string{"complete"},
		},
		{name: "ttlMs", kind: jsondoc.Number, required: true, with: mcp.CacheHints, form: wholeNumber},
		{
			name: "cacheScope", kind: jsondoc.String, required: true, with: mcp.CacheHints,
			oneOf: []string{"public", "private"},
		},
	}
	// everyResultFields are those of each result that dryfit asks for.
	everyResultFields = []field{
		{name: "_meta", kind: jsondoc.Object, fields: []field{
			{
				name: "io.modelcontextprotocol/serverInfo", kind: jsondoc.Object, with: mcp.Discover,
				fields: implementationFields,
			},
		}},
	}
)

// The kinds of result.
var (
	InitializeResult = ResultKind{fields: []field{
		{name: "protocolVersion", kind: jsondoc.String, required: true},
		{name: "serverInfo", kind: jsondoc.Object, required: true, fields: implementationFields},
		capabilitiesField, instructionsField,
	}}
	DiscoverResult = ResultKind{fields: []field{
		{
			name: "supportedVersions", kind: jsondoc.Array, required: true,
			item: &field{kind: jsondoc.String},
		},
		capabilitiesField, instructionsField,
	}}
	// PageResult is a page of a list without its entries.
	PageResult = ResultKind{}
	PingResult = ResultKind{empty: true}
)

// JudgeResult returns the findings about the fields of a result of method.
func JudgeResult(version mcp.Revision, kind ResultKind, method check.Text, result jsondoc.Value) []check.Finding {
	p := &pass{Listing: mcp.Listing{Revision: version}, kind: &listKind{shape: &ResultRule}}
	p.findings.Enter(func() (label, name check.Text) { return method, method })
	p.object("", result, kind.fields)
	p.object("", result, everyResultFields)
	p.object("", result, cacheFields)
	if version.Has(mcp.CacheHints) && result.Get("ttlMs").Float() < 0 {
		p.report(&ResultRule, at("/ttlMs"), says("is below 0"))
	}
	if kind.fields != nil {
		p.settings("experimental", result)
		p.settings("extensions", result)
	}
	if kind.empty {
		p.onlyMeta(result)
	}
	return p.finish()
}

func (p *pass) onlyMeta(result jsondoc.Value) {
	for key := range result.Members() {
		if key != "_meta" {
			const problem = "the result is not empty, so the official TypeScript client rejects it: send {}"
			p.report(&ResultRule, at(""), says(problem))
			return
		}
	}
}

// settings checks a capability that maps names to objects.
func (p *pass) settings(capability string, result jsondoc.Value) {
	for _, setting := range result.Get("capabilities", capability).Members() {
		if setting.Kind() != jsondoc.Object {
			text := check.Textf("has a member that is %s, not an object", setting.Kind())
			p.report(&ResultRule, at("/capabilities/"+capability), worded(text))
			return
		}
	}
}
