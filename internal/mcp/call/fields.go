package call

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
)

// field is a member of a result, as the protocol's schema has it.
type field struct {
	name     string
	kind     jsondoc.Kind
	required bool
	// isSide marks a field that only describes, and that the laxest client does not read.
	isSide bool
	oneOf  []string
	fields []field
	item   *field
}

var (
	role        = field{kind: jsondoc.String, required: true, oneOf: []string{"user", "assistant"}}
	sideMeta    = field{name: "_meta", kind: jsondoc.Object, isSide: true}
	annotations = field{name: "annotations", kind: jsondoc.Object, isSide: true, fields: []field{
		{name: "audience", kind: jsondoc.Array, item: &role},
		{name: "priority", kind: jsondoc.Number},
		{name: "lastModified", kind: jsondoc.String},
	}}
	uri      = field{name: "uri", kind: jsondoc.String, required: true}
	mimeType = field{name: "mimeType", kind: jsondoc.String}

	resultFields = []field{{name: "isError", kind: jsondoc.Bool}, {name: "_meta", kind: jsondoc.Object}}
	mediaFields  = []field{
		{name: "data", kind: jsondoc.String, required: true},
		{name: "mimeType", kind: jsondoc.String, required: true},
		annotations, sideMeta,
	}
	blockFields = map[string][]field{
		"text":  {{name: "text", kind: jsondoc.String, required: true}, annotations, sideMeta},
		"image": mediaFields,
		"audio": mediaFields,
		"resource_link": {
			uri, mimeType, annotations, sideMeta,
			{name: "name", kind: jsondoc.String, required: true},
			{name: "description", kind: jsondoc.String},
			{name: "title", kind: jsondoc.String, isSide: true},
			{name: "size", kind: jsondoc.Number, isSide: true},
			{name: "icons", kind: jsondoc.Array, isSide: true},
		},
		"resource": {
			{name: "resource", kind: jsondoc.Object, required: true, fields: []field{uri, mimeType, sideMeta}},
			annotations, sideMeta,
		},
	}
)

// checkFields holds a result to the protocol's schema, but for its structured half.
func (a *answer) checkFields(result jsondoc.Value) {
	a.checkObject("", result, resultFields, false)
	a.checkResultType(result.Get("resultType"))
	content := result.Get("content")
	switch content.Kind() {
	case jsondoc.Array:
	case jsondoc.Missing, jsondoc.Null:
		a.checkNoContent(result)
	default:
		a.checkValue("/content", content, field{kind: jsondoc.Array}, false)
	}
	for i, block := range content.Items() {
		a.checkBlock(blockPointer(i), block)
	}
}

func (a *answer) checkResultType(resultType jsondoc.Value) {
	at := check.Textf("/resultType")
	switch {
	case resultType.Str() == "complete":
	case !a.revision.Has(mcp.ResultTypes):
		if resultType.Exists() {
			a.doubt(ruleUnmeasured.At(at, "belongs to 2026-07-28, and is not complete"))
		}
	case resultType.Exists() && resultType.Kind() != jsondoc.String:
		a.checkValue(at.String(), resultType, field{kind: jsondoc.String}, false)
	case resultType.Exists():
		a.add(ruleField.At(at, "is neither complete nor input_required"), clients.ResultOtherType)
	default:
		a.add(ruleField.At(at, "is missing, and is required"), clients.ResultNoType)
	}
}

func (a *answer) checkNoContent(result jsondoc.Value) {
	kind, traits := result.Get("content").Kind(), []clients.Trait{clients.ResultNoContent}
	hasStructure := result.Get("structuredContent").Exists()
	if !hasStructure && !isGiven(result.Get("isError")) && !isGiven(result.Get("_meta")) {
		traits = append(traits, clients.ResultBare)
	}
	if kind == jsondoc.Null {
		traits = append(traits, clients.ResultNull)
	}
	if kind == jsondoc.Null || !hasStructure {
		traits = append(traits, clients.ResultMainField)
	}
	finding := ruleField.At(check.Textf("/content"), "is %s, and must be an array of blocks", kind)
	if result.Get("toolResult").Exists() { // the form of a draft, which some clients still read
		a.doubt(finding)
	} else {
		a.add(finding, traits...)
	}
}

func isGiven(value jsondoc.Value) bool { return value.Exists() && value.Kind() != jsondoc.Null }

func (a *answer) checkBlock(pointer string, block jsondoc.Value) {
	name := block.Get("type")
	switch {
	case block.Kind() != jsondoc.Object:
		a.checkValue(pointer, block, field{kind: jsondoc.Object, required: true}, false)
	case name.Kind() != jsondoc.String:
		a.checkValue(pointer+"/type", name, field{kind: jsondoc.String, required: true}, false)
	case blockFields[name.Str()] == nil:
		types := []string{"text", "image", "audio", "resource_link", "resource"}
		a.checkValue(pointer+"/type", name, field{kind: jsondoc.String, oneOf: types}, true)
	default:
		a.checkObject(pointer, block, blockFields[name.Str()], name.Str() == "audio")
	}
	resource := block.Get("resource")
	isResource := name.Str() == "resource" && resource.Kind() == jsondoc.Object
	if !isResource || resource.Get("text").Kind() == jsondoc.String {
		return
	}
	body := field{name: "blob", kind: jsondoc.String, required: true}
	if !resource.Get("blob").Exists() {
		body.name = "text"
	}
	a.checkObject(pointer+"/resource", resource, []field{body}, false)
}

func (a *answer) checkObject(pointer string, object jsondoc.Value, fields []field, isSide bool) {
	for _, f := range fields {
		if value := object.Get(f.name); value.Exists() || f.required {
			a.checkValue(pointer+"/"+f.name, value, f, isSide || f.isSide)
		}
	}
}

func (a *answer) checkValue(pointer string, value jsondoc.Value, f field, isSide bool) {
	switch {
	case value.Kind() != f.kind:
		finding := ruleField.At(check.Line(pointer), "is %s, and must be %s", value.Kind(), f.kind)
		a.add(finding, traitsOfWrongKind(value, f, isSide)...)
	case f.oneOf != nil && !slices.Contains(f.oneOf, value.Str()):
		finding := ruleField.At(check.Line(pointer), "is not one of %s", strings.Join(f.oneOf, ", "))
		a.add(finding, clients.ResultField)
	case f.item != nil:
		for i, item := range value.Items() {
			a.checkValue(pointer+"/"+strconv.Itoa(i), item, *f.item, isSide)
		}
	case f.fields != nil:
		a.checkObject(pointer, value, f.fields, isSide)
	default:
		a.checkForm(pointer, value, f.name, isSide)
	}
}

func traitsOfWrongKind(value jsondoc.Value, f field, isSide bool) []clients.Trait {
	traits := []clients.Trait{clients.ResultField}
	word := strings.Trim(value.Raw(), `"`)
	_, numberErr := strconv.ParseFloat(word, 64)
	isConverted := (f.kind == jsondoc.Bool && lint.IsPydanticBoolean(word)) ||
		(f.kind == jsondoc.Number && numberErr == nil)
	switch {
	case value.Kind() == jsondoc.Null && f.name == "isError":
		traits = []clients.Trait{clients.ResultNull, clients.ResultNullFlag}
	case value.Kind() == jsondoc.Null && !f.required:
		traits = []clients.Trait{clients.ResultNull}
	case isConverted, f.name == "lastModified":
		traits = []clients.Trait{clients.ResultLooseField}
	}
	if !isSide {
		traits = append(traits, clients.ResultMainField)
	}
	return traits
}

// checkForm looks inside a value of the right kind.
func (a *answer) checkForm(pointer string, value jsondoc.Value, name string, isSide bool) {
	switch name {
	case "priority":
		if value.Float() < 0 || value.Float() > 1 {
			a.add(ruleField.At(check.Line(pointer), "is not between 0 and 1"), clients.ResultPriority)
		}
	case "lastModified":
		if _, err := time.ParseInLocation(time.RFC3339, value.Str(), time.UTC); err != nil {
			finding := ruleClientRefuses.At(check.Line(pointer), "is not a date and time with a zone")
			a.add(finding, clients.ResultTimestamp)
		}
	case "uri":
		scheme, _, hasColon := strings.Cut(value.Str(), ":")
		if parsed, err := url.Parse(scheme + ":"); !hasColon || err != nil || parsed.Scheme == "" {
			finding := ruleClientRefuses.At(check.Line(pointer), "is a URI without a scheme")
			a.add(finding, clients.ResultRelativeURI)
		}
	case "data", "blob":
		a.checkBase64(pointer, value.Str(), isSide)
	}
}

func (a *answer) checkBase64(pointer, text string, isSide bool) {
	var strict []clients.Trait
	if !isSide {
		strict = append(strict, clients.ResultLooseBase64)
	}
	switch base64Form(text) {
	case notBase64:
		finding := ruleField.At(check.Line(pointer), "is not Base64")
		finding.Fix = "Send the bytes in standard Base64, and not as a data: URL."
		a.add(finding, append(strict, clients.ResultBase64)...)
	case looseBase64:
		finding := ruleClientRefuses.At(check.Line(pointer), "is Base64 with line breaks, or without its padding")
		a.add(finding, strict...)
	case strictBase64:
	}
}

type encoding int

const (
	strictBase64 encoding = iota
	// looseBase64 is what only JavaScript's atob takes.
	looseBase64
	notBase64
)

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

func base64Form(text string) encoding {
	digits, padding, spaces := 0, 0, 0
	for _, c := range []byte(text) {
		switch {
		case c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '\f':
			spaces++
		case c == '=':
			padding++
		case padding == 0 && strings.IndexByte(base64Digits, c) >= 0:
			digits++
		default:
			return notBase64
		}
	}
	isWhole := (digits+padding)%4 == 0
	switch {
	case digits%4 == 1 || padding > 2 || (padding > 0 && !isWhole):
		return notBase64
	case spaces > 0 || !isWhole:
		return looseBase64
	}
	return strictBase64
}
