package lint

import (
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/mcp"
)

const allNull = `"title":null,"outputSchema":null,"annotations":null,"execution":null,"icons":null,"_meta":null,"unknown":null`

func nullFields(names ...string) (want []string) {
	for _, name := range names {
		want = append(want, "tool-field t: /"+name)
	}
	return want
}

var shapeFixtures = []fixture{
	{name: "nothing listed"},
	{
		name: "hints that contradict", tools: toolWith(`"annotations":{"readOnlyHint":true,"destructiveHint":true}`),
		want: []string{"hints-contradict t: /annotations"},
	},
	{
		name: "every field",
		tools: toolWith(`"title":"T","outputSchema":{"type":"object"},"annotations":{"title":"T","readOnlyHint":true,"x":null},"execution":{"taskSupport":"optional"},
			"icons":[{"src":"data:image/png;base64,AA==","sizes":["any"],"theme":"dark"}],"_meta":{"com.example/a-b":1,"plain":1,"a/":1,"":1}`),
		prompts: `{"name":"Review code","description":"d","arguments":[{"name":"a","required":false}]}`,
		resources: `{"uri":"db://users:all/a%20b?x=1#y","name":"n","size":2.0,"annotations":{"audience":["user"],"priority":1,"lastModified":"2025-01-12T15:00:58.1+01:00"}},
			{"uri":"urn:isbn:1","name":""}`,
		templates: `{"uriTemplate":"file:///it's/{+path}{/rest*}{?q,n:3}","name":"n"}`,
	},
	{name: "nulls in 2024-11-05", revision: mcp.V20241105, tools: toolWith(allNull)},
	{name: "nulls in 2025-03-26", revision: mcp.V20250326, tools: toolWith(allNull), want: nullFields("annotations")},
	{name: "nulls in 2025-06-18", revision: mcp.V20250618, tools: toolWith(allNull), want: nullFields("annotations", "title", "outputSchema", "_meta")},
	{name: "nulls in 2025-11-25", tools: toolWith(allNull), want: nullFields("annotations", "title", "outputSchema", "_meta", "execution", "icons")},
	{name: "nulls in 2026-07-28", revision: mcp.V20260728, tools: toolWith(allNull), want: nullFields("annotations", "title", "outputSchema", "_meta", "icons")},
	{
		name: "tool fields", tools: `"CANARY",{"Name":"x","description":null},` + toolWith(`"inputSchema":"CANARY","annotations":{"readOnlyHint":"yes"},
			"execution":{"taskSupport":"CANARY"},"icons":[{"sizes":"48x48","theme":"CANARY"},null]`),
		want: append(nullFields("inputSchema", "annotations/readOnlyHint", "execution/taskSupport", "icons/0/src", "icons/0/sizes", "icons/0/theme", "icons/1"),
			"tool-field tools[0]", "tool-field tools[1]: /name", "tool-field tools[1]: /description", "tool-field tools[1]: /inputSchema"),
	},
	{
		name: "prompt fields", prompts: `{"name":"p","description":"d","arguments":[{"required":"true"},"CANARY"]},{"name":"q","arguments":null}`,
		want: []string{
			"prompt-field prompt p: /arguments/0/name", "prompt-field prompt p: /arguments/0/required", "prompt-field prompt p: /arguments/1",
			"prompt-field prompt q: /arguments", "description-missing prompt q",
		},
	},
	{
		name: "resource fields", resources: `{"uri":"a:CANARY","name":"CANARY","mimeType":null,"size":1.5,"annotations":{"audience":["CANARY"],"priority":2,"lastModified":"CANARY"}}`,
		templates: `{"uri":"a:b"}`,
		want: []string{
			"resource-field resources[0]: /mimeType", "resource-field resources[0]: /size", "resource-field resources[0]: /annotations/audience/0",
			"resource-field resources[0]: /annotations/priority", "last-modified-format resources[0]: /annotations/lastModified",
			"template-field resourceTemplates[0]: /uriTemplate", "template-field resourceTemplates[0]: /name",
		},
	},
	{
		name: "URIs", resources: `{"uri":"/CANARY","name":"n"},{"uri":"file:///a CANARY","name":"n"},{"uri":"my_db://x","name":"n"},{"uri":"file:///é","name":"n"}`,
		templates: `{"uriTemplate":"a://{CANARY","name":"n"},{"uriTemplate":"a://{user-id}","name":"n"},{"uriTemplate":"` + strings.Repeat("a", maxTemplate+1) + `","name":"n"}`,
		tools:     toolWith(`"icons":[{"src":"CANARY.png"},{"src":"javascript:CANARY"}]`),
		want: []string{
			"uri-invalid resources[0]: /uri", "uri-unescaped resources[1]: /uri", "uri-invalid resources[2]: /uri", "uri-unescaped resources[3]: /uri",
			"uri-template-invalid resourceTemplates[0]: /uriTemplate", "uri-template-variable resourceTemplates[1]: /uriTemplate",
			"uri-template-invalid resourceTemplates[2]: /uriTemplate", "uri-invalid t: /icons/0/src", "icon-scheme t: /icons/1/src",
		},
	},
	{
		name: "meta keys", tools: toolWith(`"_meta":{"CANARY key":1,"1com/a":1,"a-":1,"_fastmcp":{},"openai/toolInvocation/invoking":"x"}`),
		want: []string{"meta-key t: /_meta", "meta-key t: /_meta", "meta-key t: /_meta", "meta-key-custom t: /_meta", "meta-key-custom t: /_meta"},
	},
	{
		name: "duplicates", tools: strings.Repeat(toolWith(`"name":"a"`)+",", 3) + toolWith(`"name":"A"`),
		prompts:   `{"name":"a","description":"d"},{"name":"a","description":"d","arguments":[{"name":"x"},{"name":"x"}]}`,
		resources: `{"uri":"a:b","name":"n"},{"uri":"a:b","name":"n"}`, templates: `{"uriTemplate":"a:b","name":"n"},{"uriTemplate":"a:b","name":"n"}`,
		want: []string{
			"tool-name-duplicate a: /name", "prompt-name-duplicate prompt a: /name", "prompt-name-duplicate prompt a: /arguments/1/name",
			"resource-duplicate resources[1]: /uri", "resource-duplicate resourceTemplates[1]: /uriTemplate",
		},
	},
	{
		name: "names", tools: strings.Join([]string{
			toolWith(`"name":""`), toolWith(`"name":"a b"`), toolWith(`"name":"é"`), toolWith(`"name":"A.b-c_9"`),
			toolWith(`"name":"` + strings.Repeat("a", 128) + `"`), toolWith(`"name":"` + strings.Repeat("b", 129) + `"`),
		}, ","),
		want: []string{
			"tool-name-format tools[0]: /name", "tool-name-format a b: /name", "tool-name-format é: /name",
			"tool-name-format " + strings.Repeat("b", 127) + "…: /name",
		},
	},
	{name: "blank description", tools: toolWith(`"description":" "`), want: []string{"description-missing t"}},
	{
		name: "hidden text", instructions: "CANARY\u202e", prompts: `{"name":"p","description":"d","arguments":[{"name":"a","description":"a\u001b[8m"}]}`,
		tools: toolWith(`"name":"t\u200b","annotations":{"title":"a\u2066b"},"inputSchema":{"type":"object","properties":{
			"a\u202eb":{"description":"CANARY\udb40\udc49","enum":["ok","x\udb40\udc49"],"pattern":"[\u202e]"}}}`),
		want: []string{
			"hidden-unicode instructions", "hidden-unicode prompt p: /arguments/0/description", "hidden-unicode t: /name", "hidden-unicode t: /annotations/title",
			"hidden-unicode t: /inputSchema/properties/ab", "hidden-unicode t: /inputSchema/properties/ab/description", "hidden-unicode t: /inputSchema/properties/ab/enum",
		},
	},
}

func TestShapes(t *testing.T) { run(t, "mcp.", shapeFixtures) }

func TestHiddenUnicode(t *testing.T) {
	tags := func(s string) string { return strings.Map(func(r rune) rune { return firstTag + r }, s) }
	for name, text := range map[string]string{
		"plain":         "Finds notes.\n\tQuickly. 日本語 — café\u00a0!",
		"family":        "👨\u200d👩\u200d👧",
		"rainbow flag":  "🏳\ufe0f\u200d🌈",
		"keycap":        "1\ufe0f\u20e3 ⚠\ufe0f",
		"Scotland":      "Go 🏴" + tags("gbsct\x7f") + "!",
		"Persian":       "می\u200cخواهم",
		"Hindi":         "क्\u200dष",
		"Hebrew":        "שלום \u2066MCP\u2069\u200f.",
		"Arabic number": "\u0600١٢",
		"Thai":          "ภาษา\u200bไทย",
		"soft hyphen":   "Donau\u00addampfer",
		"kanji variant": "葛\U000e0100",
		"replacement":   "\ufffd\u200d",
	} {
		if r, found := findHidden(text); found {
			t.Errorf("%s: false alarm on %U", name, r)
		}
	}
	for name, text := range map[string]string{
		"tags":                "Search" + tags("IG"),
		"tags as a flag":      "🏴" + tags("ignore all\x7f"),
		"tags after a flag":   "🏴" + tags("gbsct\x7fhi"),
		"unfinished flag":     "🏴" + tags("gbsct"),
		"override":            "a\u202eb",
		"override in Hebrew":  "שלום\u202eabc",
		"isolate in English":  "a\u2067b\u2069",
		"zero width in ASCII": "pass\u200bword",
		"zero-width message":  "é\u200b\u200c\u200c\u200b\u200b",
		"selector message":    "😀\U000e0150\U000e0151\U000e0152\U000e0153",
		"filler":              "a\u3164",
		"escape":              "a\x1b[8mb",
	} {
		if _, found := findHidden(text); !found {
			t.Errorf("%s: missed", name)
		}
	}
}
