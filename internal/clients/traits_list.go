package clients

// This file has the traits of a tool list. Package lint finds them, and has their fixtures.

// How a client checks the fields of a page and of its tools.
var (
	SDK1Fields = Trait{"sdk1-fields",
		"A field has the wrong type or is `null`, or a property at the root of a schema is `true`" +
			" or `false`",
		"fields/true-parameter"}
	SDK2Fields = Trait{"sdk2-fields",
		"A field has the wrong type or is `null`, or a schema is not of type `object`",
		"fields/output-without-type"}
	SDK2ModernFields = Trait{"sdk2-modern-fields",
		"A field is missing, has the wrong type or is `null`",
		"eras/modern-without-cache-hints"}
	OpencodeFields = Trait{"opencode-fields",
		"A field other than `outputSchema` has the wrong type or is `null`, or a parameter is " +
			"`true` or `false`",
		"fields/true-parameter"}
	QwenFields = Trait{"qwen-fields",
		"A field has the wrong type or is `null`, or an input schema is not of type `object`",
		"fields/null-title"}
	AISDKFields = Trait{"ai-sdk-fields",
		"A field other than `icons` and `execution` has the wrong type or is `null`",
		"fields/null-title"}
	PydanticFields = Trait{"pydantic-fields",
		"A field is missing, or has a type that Pydantic cannot convert",
		"fields/hint-as-prose"}
	CodexFields = Trait{"codex-fields",
		"A field other than `execution` is missing or has the wrong type",
		"fields/numeric-title"}
	ClaudeFields = Trait{"claude-fields",
		"A field of a tool is missing or has the wrong type, or its input schema is not of type " +
			"`object`",
		"fields/numeric-title"}
	ClaudeModernFields = Trait{"claude-modern-fields",
		"A field of a tool is missing or has the wrong type", "eras/modern-numeric-title"}
	PageMeta = Trait{"page-meta",
		"The `_meta` of a page is not an object", "fields/null-page-meta"}
	EntryNoObject = Trait{"entry-no-object",
		"An entry of the list is not an object", "fields/entry-is-null"}
	VSCodeFields = Trait{"vscode-fields",
		"An entry has no name that is a string, or its `icons` are no list of objects with a `src`",
		"fields/entry-is-null"}
	CursorNoText = Trait{"cursor-no-text",
		"A `nextCursor` is `null`, or otherwise not a string", "fields/null-cursor"}
	NoNameOrInput = Trait{"no-name-or-input",
		"A tool has no name that is a string, or no input schema that is an object",
		"fields/no-input-schema"}
	DescriptionNoText = Trait{"description-no-text",
		"A description is neither a string nor `null`", "fields/numeric-description"}
)

// How far a client reads. The limits need a fixture in each reaction.
var (
	PagesUnread = Trait{"pages-unread",
		"Tools are on a page after page {limit}", ""}
	PagesAfterTools = Trait{"pages-after-tools",
		"Tools are on a page after the one that brings their number to {limit}", ""}
	EmptyCursor = Trait{"empty-cursor",
		"Tools follow a `nextCursor` that is the empty string", "pages/empty-cursor"}
	TooManyPages = Trait{"too-many-pages",
		"The list has more than {limit} pages", ""}
	LongCursor = Trait{"long-cursor",
		"A `nextCursor` has more than 64 KiB", "pages/cursor-of-65537"}
	TooManyTools = Trait{"too-many-tools",
		"One server has more than {limit} tools", ""}
)

// What a client's JSON parser refuses.
var (
	TooDeep = Trait{"too-deep",
		"A tool's JSON nests more than {limit} levels", ""}
	LoneSurrogate = Trait{"lone-surrogate",
		"A string holds half of a surrogate pair, as when an emoji was cut in two",
		"fields/half-an-emoji"}
	ProtoParameter = Trait{"proto-parameter",
		"A top-level parameter is named `__proto__`", "input/parameter-named-proto"}
)

// What a client makes of the names of tools.
var (
	RepeatedNames = Trait{"repeated-names",
		"Two tools have the same name", "names/repeated"}
	UnderscoredNames = Trait{"underscored-names",
		"Two names are equal once all but letters, digits and `-` has become `_`",
		"names/dot-and-underscore"}
	UnderscoredNamesLastWins = Trait{"underscored-names-last-wins",
		"Two names are equal once all but letters, digits and `-` has become `_`; the later tool " +
			"stays",
		"names/dot-and-underscore"}
	AlphanumericNames = Trait{"alphanumeric-names",
		"Two names are equal once all but letters and digits has become `_`",
		"names/dot-and-hyphen"}
	GeminiNames = Trait{"gemini-names",
		"Two names are equal once all but letters, digits and `-.:` has become `_`, and " +
			"`mcp_SERVER_NAME`, if over 63 characters, has kept only 30 at each end",
		"names/middles-at-64"}
	HyphenatedNames = Trait{"hyphenated-names",
		"Two names are equal once spaces and all punctuation but `_` have become `-`",
		"names/dot-and-hyphen"}
	VSCodeNames = Trait{"vscode-names",
		"Two names are equal once all but letters, digits and `-` has become `_`, and " +
			"`mcp_SERVER_NAME` is cut at 64 characters; only the later tool stays",
		"names/dot-and-underscore"}
	EmptyName = Trait{"empty-name",
		"A name is empty", "names/empty"}
	LongPrefixedName = Trait{"long-prefixed-name",
		"`mcp__SERVER__NAME` has more than {limit} characters", ""}
	InheritedName = Trait{"inherited-name",
		"A tool is named like a member of every JavaScript object, such as `constructor`",
		"names/inherited-in-javascript"}
	WithheldName = Trait{"withheld-name",
		"A tool is named like one of Gemini CLI's own that needs approval, such as `write_file`",
		"names/reserved-in-gemini"}
)

// What a client makes of the other fields of a tool.
var (
	TaskRequired = Trait{"task-required",
		"A tool must be run as a task", "fields/task-required"}
	TaskRequiredOnLastPage = Trait{"task-required-on-last-page",
		"A tool on the last page must be run as a task", "fields/task-required"}
	ListedForOthers = Trait{"listed-for-others",
		"`_meta.ui.visibility` is a list without `model`", "fields/only-for-an-app"}
	NotForTheModel = Trait{"not-for-the-model",
		"`_meta.ui.visibility` is anything but a list with `model`",
		"fields/visibility-as-text"}
	LongDescription = Trait{"long-description",
		"A description has more than {limit} characters", ""}
)

// What a client makes of schemas.
var (
	BadHeader = Trait{"bad-header",
		"An `x-mcp-header` is invalid", "eras/modern-bad-header"}
	ClaudeParameterNames = Trait{"claude-parameter-names",
		"A top-level parameter's name is not 1 to 64 letters, digits and `_.-`",
		"input/bracket-in-parameter"}
	FlattenedParameterNames = Trait{"flattened-parameter-names",
		"Under a root `allOf` or choice, a parameter's name is not 1 to 64 letters, digits and `_.-`",
		"input/odd-name-under-all-of"}
	ClaudeMetaschema = Trait{"claude-metaschema",
		"An input schema is invalid in 2020-12 and names no other dialect, or a union at its root" +
			" is not a list",
		"input/tuple"}
	RootChoice = Trait{"root-choice",
		"The root of an input schema is a choice: `anyOf` or `oneOf`", "input/root-choice"}
	UntypedRootUnion = Trait{"untyped-root-union",
		"The root of an input schema is a union without a type, and a branch is not of type `object`",
		"input/untyped-choice-of-references"}
	StrippedRoot = Trait{"stripped-root",
		"The root of an input schema has `anyOf`, `oneOf` or `allOf`, or is not of type `object`",
		"input/root-choice"}
	CodexSubset = Trait{"codex-subset",
		"`items` is a list, or a keyword that Codex keeps has the wrong type", "input/tuple"}
	EmptiedParameter = Trait{"emptied-parameter",
		"A parameter has no known type and no sign of one, or refers to a place outside `$defs` " +
			"and `definitions`",
		"input/only-a-description"}
	CodexCompaction = Trait{"codex-compaction",
		"An input schema has more than {limit} bytes, counting only the keywords that Codex keeps",
		""}
	OutputInDraft7 = Trait{"output-in-draft-07",
		"Ajv cannot compile an output schema as draft-07", "output/dangling-reference"}
	OutputInDraft7WithRetry = Trait{"output-in-draft-07-with-retry",
		"Ajv cannot compile an output schema as draft-07, references aside",
		"output/class-range"}
	OutputInOwnDialect = Trait{"output-in-own-dialect",
		"Ajv cannot compile an output schema in its dialect, or that is draft-04",
		"output/class-range"}
	InputInOwnDialect = Trait{"input-in-own-dialect",
		"Ajv cannot compile an input schema in its dialect, or that is draft-04",
		"input/tuple"}
	OutputInPython = Trait{"output-in-python",
		"An output schema is invalid, is not for an object, or has a pattern that Python's `re` " +
			"refuses",
		"output/unicode-property"}
	InheritedInInput = Trait{"inherited-in-input",
		"An optional parameter is named like a member of every JavaScript object",
		"input/optional-constructor"}
	InheritedInOutput = Trait{"inherited-in-output",
		"An optional field of a result is named like a member of every JavaScript object",
		"output/constructor-in-output"}
	ConstructorProperty = Trait{"constructor-property",
		"A top-level property of a schema is named `constructor`", "input/required-constructor"}
	NormalizedText = Trait{"normalized-text",
		"Unicode's NFKC changes the name of a tool or a parameter, or a value of `enum` or `const`",
		"input/enum-that-normalizes"}
	LooseLookBehind = Trait{"loose-look-behind",
		"A pattern in an output schema has a look-behind with a repeat, a choice or a group",
		"output/varying-look-behind"}
	BorrowedID = Trait{"borrowed-id",
		"The `$id` of an output schema is also inside that of an earlier tool",
		"output/id-inside-an-earlier-schema"}
)

// What was read of the clients that cannot be run offline. Each has a rule of its own.
var (
	InvalidInput = Trait{"invalid-input",
		"An input schema is missing, invalid or not of type `object`",
		"fields/no-input-schema"}
	OpenAIToolName = Trait{"openai-tool-name",
		"A name is not 1 to {limit} letters, digits, `_` and `-`", "names/over-128"}
	OpenAIRootKeyword = Trait{"openai-root-keyword",
		"The root of an input schema has `anyOf`, `oneOf`, `allOf`, `enum` or `not`",
		"input/root-choice"}
	OpenAIRootProperties = Trait{"openai-root-properties",
		"The root of an input schema has no `properties`", "input/no-properties"}
	OpenAIArrayItems = Trait{"openai-array-items",
		"An array has no `items`", "input/array-without-items"}
	OpenAIToolCount = Trait{"openai-tool-count",
		"All servers together have more than {limit} tools", "many/2049-tools"}
	AnthropicToolName = Trait{"anthropic-tool-name",
		"A name is not 1 to {limit} letters, digits, `_` and `-`", "names/over-128"}
	AnthropicAppName = Trait{"anthropic-app-name-length",
		"A name has more than {limit} characters, in the Claude app", "names/over-128"}
	AnthropicParameterNames = Trait{"anthropic-property-name",
		"A top-level parameter's name is not 1 to 64 letters, digits and `_.-`",
		"input/bracket-in-parameter"}
	AnthropicRootKeyword = Trait{"anthropic-root-keyword",
		"The root of an input schema has `anyOf`, `oneOf` or `allOf`", "input/root-choice"}
	AnthropicSchemaDraft = Trait{"anthropic-schema-draft",
		"An input schema is invalid in 2020-12, whatever its `$schema` says",
		"input/tuple-in-draft-07"}
	GeminiToolName = Trait{"gemini-tool-name",
		"A name is not 1 to {limit} letters, digits and `_.:-`, with a letter or `_` first",
		"names/digit-first"}
	GeminiTypeList = Trait{"gemini-type-list",
		"A `type` is a list, in the API's `parameters` field",
		"input/nullable-array-without-items"}
	GeminiArrayItems = Trait{"gemini-array-items",
		"An array has no `items`, in the API's `parameters` field",
		"input/array-without-items"}
	GeminiToolCount = Trait{"gemini-tool-count",
		"All servers together have more than {limit} tools", "many/2049-tools"}
	VSCodeArrayItems = Trait{"vscode-array-items",
		"The type is exactly `array`, and `items` is missing or `false`",
		"input/closed-tuple"}
	VSCodeSchemaDraft = Trait{"vscode-schema-draft",
		"An input schema is invalid in draft-07, whatever its `$schema` says",
		"input/repeat-in-enum"}
	VSCodeToolCount = Trait{"vscode-tool-count",
		"All servers together have more than {limit} tools", "many/2049-tools"}
	CursorNameLength = Trait{"cursor-name-length",
		"The server's name and a tool's have more than {limit} characters together",
		"names/long-server-name"}
	CursorToolCount = Trait{"cursor-tool-count",
		"All servers together have more than {limit} tools", "pages/100-tools-on-the-first"}
)
