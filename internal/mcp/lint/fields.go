package lint

import (
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

// field is a member of an object in the protocol's schema.
type field struct {
	name     string
	kind     jsondoc.Kind
	required bool
	// with is the feature that defines it, if some revisions do not.
	with mcp.Feature
	// fields describes an object, and item the elements of an array.
	fields []field
	item   *field
	// oneOf lists the values that a string may have, if they are limited.
	oneOf []string
	form  form
}

// form is a demand on a value beyond its kind. Zero is none.
type form int

const (
	// prose is read by a person or a model.
	prose form = iota + 1
	wholeNumber
	fraction
	resourceURI
	uriTemplate
	iconURI
	timestamp
	metadata
)

var (
	nameField        = field{name: "name", kind: jsondoc.String, required: true, form: prose}
	titleField       = field{name: "title", kind: jsondoc.String, with: mcp.Titles, form: prose}
	descriptionField = field{name: "description", kind: jsondoc.String, form: prose}
	mimeTypeField    = field{name: "mimeType", kind: jsondoc.String}
	metaField        = field{name: "_meta", kind: jsondoc.Object, with: mcp.EntryMeta, form: metadata}

	iconsField = field{name: "icons", kind: jsondoc.Array, with: mcp.Icons, item: &field{kind: jsondoc.Object, fields: []field{
		{name: "src", kind: jsondoc.String, required: true, form: iconURI},
		mimeTypeField,
		{name: "sizes", kind: jsondoc.Array, item: &field{kind: jsondoc.String}},
		{name: "theme", kind: jsondoc.String, oneOf: []string{"light", "dark"}},
	}}}

	resourceAnnotationsField = field{name: "annotations", kind: jsondoc.Object, fields: []field{
		{
			name: "audience", kind: jsondoc.Array,
			item: &field{kind: jsondoc.String, oneOf: []string{"user", "assistant"}},
		},
		{name: "priority", kind: jsondoc.Number, form: fraction},
		{name: "lastModified", kind: jsondoc.String, with: mcp.LastModified, form: timestamp},
	}}
)

var toolList = &listKind{name: "tools", shape: &toolField, named: true, fields: []field{
	nameField, titleField, descriptionField,
	{name: "inputSchema", kind: jsondoc.Object, required: true},
	{name: "outputSchema", kind: jsondoc.Object, with: mcp.StructuredOutput},
	{name: "annotations", kind: jsondoc.Object, with: mcp.ToolAnnotations, fields: []field{
		{name: "title", kind: jsondoc.String, form: prose},
		{name: "readOnlyHint", kind: jsondoc.Bool},
		{name: "destructiveHint", kind: jsondoc.Bool},
		{name: "idempotentHint", kind: jsondoc.Bool},
		{name: "openWorldHint", kind: jsondoc.Bool},
	}},
	{name: "execution", kind: jsondoc.Object, with: mcp.ToolExecution, fields: []field{
		{name: "taskSupport", kind: jsondoc.String, oneOf: []string{"forbidden", "optional", "required"}},
	}},
	iconsField, metaField,
}}

var promptList = &listKind{name: "prompts", shape: &promptField, named: true, prefix: "prompt ", fields: []field{
	nameField, titleField, descriptionField,
	{name: "arguments", kind: jsondoc.Array, item: &field{kind: jsondoc.Object, fields: []field{
		nameField, titleField, descriptionField,
		{name: "required", kind: jsondoc.Bool},
	}}},
	iconsField, metaField,
}}

// Resources are shown by index: their names are often those of private files.
var resourceList = &listKind{name: "resources", shape: &resourceField, fields: []field{
	{name: "uri", kind: jsondoc.String, required: true, form: resourceURI},
	nameField, titleField, descriptionField, mimeTypeField,
	{name: "size", kind: jsondoc.Number, form: wholeNumber},
	resourceAnnotationsField, iconsField, metaField,
}}

var templateList = &listKind{name: "resourceTemplates", shape: &templateField, fields: []field{
	{name: "uriTemplate", kind: jsondoc.String, required: true, form: uriTemplate},
	nameField, titleField, descriptionField, mimeTypeField,
	resourceAnnotationsField, iconsField, metaField,
}}
