package rehearsal

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

var unions = []string{"anyOf", "oneOf"}

// change says what the model is not told of a tool, or returns "". Clients repair
// schemas in many harmless ways, so only these count: a cut description, a choice at
// the root that is gone, and a parameter that is gone or has lost its description,
// its type or its values. Bounds, patterns and formats are not compared.
func change(tool jsondoc.Value, offer Offer) string {
	if !strings.Contains(offer.Description, strings.TrimSpace(tool.Get("description").Str())) {
		return "its description is cut"
	}
	listed, offered := tool.Get("inputSchema"), parse(offer.Schema)
	if hasChoice(listed) && !hasChoice(offered) {
		return "the choice at the root of its schema is flattened"
	}
	kept := map[topic][]string{}
	for _, said := range statementsOf(offered) {
		kept[said.topic] = append(kept[said.topic], said.text)
	}
	for _, said := range statementsOf(listed) {
		// A client may add to a description, such as the bounds that it takes out of the schema.
		if !slices.ContainsFunc(kept[said.topic], func(text string) bool { return strings.Contains(text, said.text) }) {
			return "the parameter " + strconv.Quote(said.parameter) + " " + said.loss
		}
	}
	return ""
}

func hasChoice(schema jsondoc.Value) bool {
	return slices.ContainsFunc(unions, func(keyword string) bool { return schema.Get(keyword).Len() > 1 })
}

// statement is one thing that a schema says of a parameter, at any depth.
type statement struct {
	topic
	// text is empty, but for a description.
	text string
}

type topic struct {
	parameter string
	// loss says what it means if the statement is gone.
	loss string
}

// reader collects the statements of one schema.
type reader struct {
	root       jsondoc.Value
	statements []statement
	// followed holds each reference with the parameter that it was followed for.
	followed map[[2]string]bool
}

func statementsOf(schema jsondoc.Value) []statement {
	r := reader{root: schema, followed: map[[2]string]bool{}}
	r.read(schema, "")
	return r.statements
}

func (r *reader) add(parameter, loss, text string) {
	if parameter != "" {
		r.statements = append(r.statements, statement{topic{parameter, loss}, text})
	}
}

func (r *reader) read(schema jsondoc.Value, parameter string) {
	for keyword, value := range schema.Members() {
		switch keyword {
		case "properties":
			for name, property := range value.Members() {
				r.add(name, "is gone", "")
				r.read(property, name)
			}
		case "description":
			if text := strings.TrimSpace(value.Str()); text != "" {
				r.add(parameter, "has lost its description", text)
			}
		case "type":
			r.add(parameter, "has lost its type", "")
		case "const", "enum":
			if keyword == "const" || value.Len() > 0 {
				r.add(parameter, "has lost its values", "")
			}
		case "items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf":
			r.read(value, parameter)
			for _, item := range value.Items() {
				r.read(item, parameter)
			}
		case "$ref":
			if step := [2]string{value.Str(), parameter}; !r.followed[step] {
				r.followed[step] = true
				r.read(ResolveReference(r.root, value.Str()), parameter)
			}
		}
	}
}

// ResolveReference returns what a reference such as "#/$defs/A" points to, or a missing value.
func ResolveReference(root jsondoc.Value, reference string) jsondoc.Value {
	address, err := url.Parse(reference)
	if err != nil || !strings.HasPrefix(reference, "#/") {
		return jsondoc.Value{}
	}
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	for token := range strings.SplitSeq(address.Fragment[1:], "/") {
		root = root.Get(unescape.Replace(token))
	}
	return root
}
