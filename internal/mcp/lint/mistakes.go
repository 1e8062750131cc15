package lint

import (
	"regexp"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/schema"
)

// mistakes holds the causes that have a fix of their own. The first that fits a problem
// gives its fix. A test builds every example on the real libraries and SDKs.
var mistakes = []mistake{
	{
		rules: []*check.Rule{
			&ruleCodexSchema, &ruleSchemaDraft, &ruleOpenAIArrayItems, &ruleGeminiArrayItems,
			&ruleVSCodeArrayItems, &schemaInvalid, &ruleInputCompiles, &ruleOutputCompiles,
		},
		fits: isAtTuple,
		fix: `No form of tuple suits every client. Give "items" one schema for all elements, ` +
			`with minItems and maxItems, or use an object with named fields.`,
		examples: []example{
			inZod(`z.tuple([z.number(), z.number()])`, `z.array(z.number()).length(2)`,
				&ruleCodexSchema, &ruleSchemaDraft, &ruleVSCodeArrayItems),
			inPydantic(`tuple[float, float]`,
				`Annotated[list[float], Field(min_length=2, max_length=2)]`,
				&ruleOpenAIArrayItems, &ruleGeminiArrayItems, &ruleVSCodeArrayItems),
		},
	},
	{
		rules: []*check.Rule{&ruleOutputCompiles},
		fits:  inPattern(regexp.MustCompile(`\\[pP]\{`).MatchString),
		fix: `A client in Python cannot read \p{…}. ` +
			`Leave the pattern out of the schema, and test it in the server.`,
		examples: []example{
			inZod(`z.string().regex(/^\p{L}+$/u)`,
				`z.string().refine((text) => /^\p{L}+$/u.test(text))`, &ruleOutputCompiles),
			inPydantic(`Annotated[str, Field(pattern=r"^\p{L}+$")]`,
				`Annotated[str, Field(pattern=r"^\p{L}+$"), WithJsonSchema({"type": "string"})]`,
				&ruleOutputCompiles),
		},
	},
	{
		rules: patternRules,
		fits:  inPattern(regexp.MustCompile(`\[[^]]*\\[dswDSW]-[^]]`).MatchString),
		fix:   `Put the hyphen last between the brackets.`,
		examples: []example{
			inZod(`z.string().regex(/^[\w-.]+$/)`, `z.string().regex(/^[\w.-]+$/)`,
				&ruleInputCompiles, &ruleOutputCompiles),
		},
	},
	{
		rules: patternRules,
		fits:  inPattern(hasNeedlessEscape),
		fix: `Escape only characters that have a meaning, and match brackets and braces. ` +
			`new RegExp(pattern, "u") in JavaScript must take the pattern.`,
		examples: []example{
			inZod(`z.string().startsWith("id-")`, `z.string().regex(/^id-/)`,
				&ruleInputCompiles, &ruleOutputCompiles),
			inPydantic(`Annotated[str, Field(pattern=r"^[a-z\_]+$")]`,
				`Annotated[str, Field(pattern=r"^[a-z_]+$")]`,
				&ruleInputCompiles, &ruleOutputCompiles),
		},
	},
	{
		rules: patternRules,
		fits:  inPattern(regexp.MustCompile(`\(\?(<[^=!]|[a-zA-Z])`).MatchString),
		fix: `JavaScript and Python differ on named groups and on flags such as (?i). ` +
			`Write the pattern without them.`,
		examples: []example{
			inZod(`z.string().regex(/^(?<year>\d{4})$/)`, `z.string().regex(/^(\d{4})$/)`,
				&ruleOutputCompiles),
			inPydantic(`Annotated[str, Field(pattern=r"(?i)^[a-z]+$")]`,
				`Annotated[str, Field(pattern=r"^[A-Za-z]+$")]`, &schemaPattern),
		},
	},
	{
		rules: patternRules,
		fits:  inPattern(func(string) bool { return true }),
		fix: `Write a pattern that both new RegExp(pattern, "u") in JavaScript and re.compile ` +
			`in Python take, or leave it out of the schema and test it in code.`,
	},
	{
		rules: []*check.Rule{
			&ruleChanged, &ruleOpenAIRootKeyword, &ruleAnthropicRootKeyword, &ruleOpenAIRootProperties,
		},
		fits: isAtRootUnion,
		fix:  fixRootUnion,
		examples: []example{
			inZod(`inputSchema: z.union([z.object({ id: z.string() }), z.object({ url: z.string() })])`,
				`inputSchema: z.object({ id: z.string().optional(), url: z.string().optional() })`,
				&ruleChanged, &ruleOpenAIRootKeyword, &ruleAnthropicRootKeyword,
				&ruleOpenAIRootProperties),
		},
	},
	{
		rules: []*check.Rule{&ruleChanged},
		fits:  func(_ *tool, found *problem) bool { return found.place.node == nil },
		fix:   "Shorten the descriptions of the parameters, or split the tool.",
	},
	{
		rules: []*check.Rule{&ruleChanged},
		fits:  atKeyword(""),
		fix:   "Give the parameter a type.",
		examples: []example{
			inZod(`z.unknown().describe("The value")`, `z.string().describe("The value")`,
				&ruleChanged),
			inPydantic(`Annotated[Any, Field(description="The value")]`,
				`Annotated[str, Field(description="The value")]`, &ruleChanged),
		},
	},
	{
		rules: []*check.Rule{&schemaInvalid},
		fits:  isAtRequiredFlag,
		fix:   `Remove "required" from the field. The object lists the names that it requires.`,
		examples: []example{
			inZod(`z.string().meta({ required: true })`, `z.string()`, &schemaInvalid),
			inPydantic(`Annotated[str, Field(required=True)]`, `str`, &schemaInvalid),
		},
	},
	{
		rules: []*check.Rule{
			&schemaInvalid, &ruleVSCodeSchemaDraft, &ruleInputCompiles, &ruleOutputCompiles,
		},
		fits: atKeyword("enum"),
		fix:  "List at least one value in the enum, and each value once.",
		examples: []example{
			inZod(`z.enum(["open", "done", "open"])`, `z.enum(["open", "done"])`, &schemaInvalid),
			inPydantic(`Enum("State", {"OPEN": "open", "NEW": "open", "DONE": "done"})`,
				`Literal["open", "done"]`, &ruleVSCodeSchemaDraft),
		},
	},
	{
		rules: []*check.Rule{&ruleInputCompiles, &ruleOutputCompiles},
		fits:  atKeyword("nullable"),
		fix:   `Remove "nullable", which is OpenAPI's keyword. JSON Schema has the type "null".`,
		examples: []example{
			inPydantic(`Annotated[str | None, Field(json_schema_extra={"nullable": True})]`,
				`str | None`, &ruleInputCompiles, &ruleOutputCompiles),
		},
	},
	{
		rules: []*check.Rule{&schemaRoot},
		fits: func(t *tool, found *problem) bool {
			isOfOutput := strings.HasPrefix(found.place.pointer, outputSchema)
			return isOfOutput && t.output != nil && t.output.Root.Has("$ref")
		},
		fix: "A model that refers to itself cannot be the whole result. Put it in a field or a list.",
		examples: []example{
			inPydantic(`def tree(depth: int) -> Node:`, `def tree(depth: int) -> list[Node]:`,
				&schemaRoot),
		},
	},
	usual(fixItems,
		inZod(`z.array(z.any())`, `z.array(z.string())`,
			&ruleOpenAIArrayItems, &ruleGeminiArrayItems, &ruleVSCodeArrayItems)),
	usual(ruleGeminiTypeList.Fix,
		inZod(`z.string().nullable()`, `z.string().optional()`, &ruleGeminiTypeList)),
	usual(ruleOpenAIRootProperties.Fix,
		inZod(`inputSchema: z.record(z.string(), z.string())`,
			`inputSchema: z.object({ values: z.record(z.string(), z.string()) })`,
			&ruleOpenAIRootProperties)),
	usual(rulePropertyName.Fix,
		inZod(`inputSchema: z.object({ "filter[id]": z.string() })`,
			`inputSchema: z.object({ filter_id: z.string() })`, &rulePropertyName),
		inPydantic(`Annotated[str, Field(alias="filter[id]")]`,
			`Annotated[str, Field(alias="filter_id")]`, &rulePropertyName)),
	usual(parametersMissing.Fix,
		inZod(`inputSchema: z.object({ query: z.string() }).refine((input) => input.query !== "")`,
			`inputSchema: z.object({ query: z.string().refine((query) => query !== "") })`,
			&parametersMissing)),
	usual(headerInvalid.Fix,
		inZod(`z.string().meta({ "x-mcp-header": "Tenant Id" })`,
			`z.string().meta({ "x-mcp-header": "Tenant-Id" })`, &headerInvalid),
		inPydantic(`Annotated[str, Field(json_schema_extra={"x-mcp-header": "Tenant Id"})]`,
			`Annotated[str, Field(json_schema_extra={"x-mcp-header": "Tenant-Id"})]`,
			&headerInvalid)),
	usual(headerType.Fix,
		inZod(`z.string().nullable().meta({ "x-mcp-header": "Tenant" })`,
			`z.string().optional().meta({ "x-mcp-header": "Tenant" })`, &headerType),
		inPydantic(`Annotated[str | None, Field(json_schema_extra={"x-mcp-header": "Tenant"})]`,
			`Annotated[str, Field(json_schema_extra={"x-mcp-header": "Tenant"})]`, &headerType)),
}

var patternRules = []*check.Rule{&schemaPattern, &ruleInputCompiles, &ruleOutputCompiles}

func atKeyword(keyword string) sign {
	return func(_ *tool, found *problem) bool { return found.place.keyword == keyword }
}

func inPattern(test func(pattern string) bool) sign {
	return func(_ *tool, found *problem) bool {
		if found.place.keyword != "pattern" {
			return false
		}
		pattern, isString := found.place.node.Keywords["pattern"].(string)
		return isString && test(pattern)
	}
}

// hasNeedlessEscape finds what JavaScript forgives only without its u flag.
func hasNeedlessEscape(pattern string) bool {
	return schema.IsPattern(pattern) && !schema.IsUnicodePattern(pattern)
}

func isAtTuple(_ *tool, found *problem) bool {
	n, keyword := found.place.node, found.place.keyword
	if n == nil || (keyword != "" && keyword != "items") {
		return false
	}
	_, isList := n.Keywords["items"].([]any)
	return isList || n.Has("prefixItems")
}

func isAtRootUnion(t *tool, found *problem) bool {
	if found.rule == &ruleOpenAIRootProperties {
		return isFlattened(t.input.Root)
	}
	return strings.HasSuffix(found.place.keyword, "Of")
}

func isAtRequiredFlag(_ *tool, found *problem) bool {
	if found.place.keyword != "required" {
		return false
	}
	_, isFlag := found.place.node.Keywords["required"].(bool)
	return isFlag
}
