package clients

import "github.com/dryfit/dryfit/check"

// This file has the traits of the result of a call. Package call finds them, and has their fixtures.

// How a client parses a result.
var (
	ResultField = Trait{"result-field",
		"A field is missing or has the wrong type, or a block is of an unknown type", "fields/text-number"}
	ResultLooseField = Trait{"result-loose-field",
		"A field has a wrong type that Pydantic converts or ignores, such as `\"false\"`", "fields/is-error-string"}
	ResultMainField = Trait{"result-main-field",
		"A field is missing, is `null` or has the wrong type, except in audio, annotations and the like",
		"fields/link-type-null"}
	ResultNull      = Trait{"result-null", "An optional field is `null`", "fields/annotations-null"}
	ResultNullFlag  = Trait{"result-null-flag", "`isError` is `null`", "fields/is-error-null"}
	ResultNoContent = Trait{"result-no-content", "`content` is missing", "halves/no-content"}
	ResultBare      = Trait{"result-bare", "The result has none of the protocol's fields", "fields/own-object"}
	ResultNoType    = Trait{"result-no-type", "`resultType` is missing", "eras/type-missing"}
	ResultOtherType = Trait{"result-other-type", "`resultType` is none of the protocol's", "eras/type-unknown"}
	ResultPriority  = Trait{"result-priority", "A priority is not between 0 and 1", "fields/priority-high"}
	ResultTimestamp = Trait{"result-timestamp",
		"`lastModified` is not a date and time with a zone", "fields/modified-no-zone"}
	ResultRelativeURI = Trait{"result-relative-uri", "A URI has no scheme", "fields/resource-relative"}
	ResultBase64      = Trait{"result-base64", "Binary data is not Base64, or is a `data:` URL", "fields/image-data-url"}
	ResultLooseBase64 = Trait{"result-loose-base64",
		"The Base64 of an image or a blob is faulty, lacks its padding or has line breaks", "fields/blob-unpadded"}
	ResultSurrogate = Trait{"result-surrogate",
		"A string holds half of a surrogate pair, as when an emoji was cut in two", "fields/half-an-emoji"}
	ResultDepth = Trait{"result-depth", "The result nests more than {limit} levels", "fields/nested-127"}
)

// How a client checks the structured half.
var (
	StructureNotObject = Trait{"structure-not-object", "`structuredContent` is an array or a plain value", "halves/array"}
	StructureNull      = Trait{"structure-null", "`structuredContent` is `null`", "halves/null"}
	StructureFromText  = Trait{"structure-from-text",
		"With no `structuredContent`, a first text that is JSON is taken for it, and is not an object",
		"halves/text-is-number"}
	StructureMissing = Trait{"structure-missing",
		"A tool with an `outputSchema` gives no `structuredContent`", "schemas/no-structure"}
	StructureInDraft7 = Trait{"structure-in-draft-07",
		"`structuredContent` breaks the `outputSchema`, read as draft-07 with its formats, in an error too",
		"schemas/closed-tuple"}
	StructureInAjv = Trait{"structure-in-ajv",
		"`structuredContent` breaks the `outputSchema`, with its formats", "schemas/date-time-no-zone"}
	StructureInPython = Trait{"structure-in-python",
		"`structuredContent` breaks the `outputSchema`, where `nullable` means nothing", "schemas/nullable"}
)

// What a client keeps from its model.
var (
	TextBesideStructure   = Trait{"text-beside-structure", "Text stands beside `structuredContent`", "halves/other-text"}
	BlocksBesideStructure = Trait{"blocks-beside-structure",
		"Any block stands beside `structuredContent`", "halves/and-link"}
	Structure              = Trait{"structure", "`structuredContent` is given", "halves/no-content"}
	StructureBesideContent = Trait{"structure-beside-content", "`structuredContent` stands beside `content`", "halves/alone"}
	StructureBesideBlocks  = Trait{"structure-beside-blocks",
		"`structuredContent` stands beside any block", "halves/other-text"}
	OwnFields = Trait{"own-fields", "The data is in fields that the protocol does not have", "fields/own-object"}

	Image            = Trait{"image", "A block or a resource is an image", "parts/image"}
	UnreadableImage  = Trait{"unreadable-image", "An image is not PNG, JPEG, GIF or WebP", "parts/image-svg"}
	MislabelledImage = Trait{"mislabelled-image", "An image's `mimeType` is not that of its data", "parts/image-mislabelled"}
	LooseImage       = Trait{"loose-image", "An image's Base64 lacks its padding or has line breaks", "fields/image-line-break"}
	Audio            = Trait{"audio", "A block is audio", "parts/audio"}
	Link             = Trait{"link", "A block is a `resource_link`", "parts/link"}
	Resource         = Trait{"resource", "A block is an embedded resource", "parts/resource-text"}
	MediaBlob        = Trait{"media-blob", "A resource is audio or video", "parts/resource-audio"}
	PDFBlob          = Trait{"pdf-blob", "A resource is a PDF", "parts/resource-pdf"}
	OtherBlob        = Trait{"other-blob", "A resource is other binary data", "parts/resource-blob"}
	BlobAsText       = Trait{"blob-as-text", "A binary resource is given to the model as Base64 text", "parts/resource-pdf"}

	ErrorAsJSON    = Trait{"error-as-json", "An error is given to the model whole, as JSON", "errors/audio"}
	ErrorTwice     = Trait{"error-twice", "The text of a result with `isError` is given twice", "errors/text"}
	ErrorStructure = Trait{"error-structure", "An error has `structuredContent`", "errors/other-structure"}
	ErrorResource  = Trait{"error-resource", "An error has an embedded resource", "errors/resource-text"}
	ErrorImage     = Trait{"error-image", "An error has an image", "errors/image"}
	ErrorData      = Trait{"error-data", "A JSON-RPC error has `data`", "errors/rpc-data"}
)

// Where a client cuts the text that it gives its model.
var (
	LongText        = Trait{"long-text", "The text passes {limit} characters", "sizes/text-28100"}
	LongTextNoImage = Trait{"long-text-no-image", "The text passes {limit} characters, with no image", "sizes/text-50100"}
	LongSingleText  = Trait{"long-single-text", "The only block passes {limit} characters", "sizes/text-40100"}
	ManyBytes       = Trait{"many-bytes", "The text passes {limit} bytes", "sizes/wide-30000"}
	ManyLines       = Trait{"many-lines", "The text passes {limit} lines", "sizes/rows-2100"}
	LongError       = Trait{"long-error", "The text of an error passes {limit} characters", "sizes/error-15000"}
)

// These are the reactions that come with an SDK, and that all clients on it share.
var (
	typeScriptResults = []Reaction{
		{Trait: ResultField, Effect: check.CallFails},
		{Trait: ResultLooseField, Effect: check.CallFails},
		{Trait: ResultNull, Effect: check.CallFails},
		{Trait: ResultPriority, Effect: check.CallFails},
		{Trait: ResultTimestamp, Effect: check.CallFails},
		{Trait: ResultBase64, Effect: check.CallFails},
		{Trait: StructureNotObject, Only: HandshakeEra, Effect: check.CallFails},
		{Trait: StructureNull, Only: HandshakeEra, Effect: check.CallFails},
	}
	typeScript1Checks = []Reaction{
		{Trait: StructureMissing, Effect: check.CallFails},
		{Trait: StructureInDraft7, Effect: check.CallFails},
	}
	typeScript2Checks = []Reaction{
		{Trait: ResultNoContent, Only: ModernEra, Effect: check.CallFails},
		{Trait: ResultNoType, Only: ModernEra, Effect: check.CallFails},
		{Trait: ResultOtherType, Only: ModernEra, Effect: check.CallFails},
		{Trait: StructureMissing, Effect: check.CallFails},
		{Trait: StructureInAjv, Effect: check.CallFails},
	}
	rustResults = []Reaction{
		{Trait: ResultField, Effect: check.CallFails},
		{Trait: ResultLooseField, Effect: check.CallFails},
		{Trait: ResultBare, Effect: check.CallFails},
		{Trait: ResultOtherType, Effect: check.CallFails},
		{Trait: ResultSurrogate, Effect: check.CallFails},
		{Trait: ResultDepth, Limit: 126, Effect: check.CallFails},
	}
)
