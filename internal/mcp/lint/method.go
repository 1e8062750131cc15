package lint

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/schema"
)

var (
	methodParameters = []string{"method", "http_method", "httpmethod", "request_method", "requestmethod"}
	// The verbs are HTTP's, and the first words of operations such as list_comments.
	readVerbs  = []string{"get", "head", "options", "list", "read", "search"}
	writeVerbs = []string{
		"post", "put", "patch", "delete", "create", "update", "write", "add", "remove", "set",
	}
)

// mixesMethods looks for a method parameter that offers both a read and a write.
func mixesMethods(tool jsondoc.Value) (string, check.Text) {
	input := tool.Get("inputSchema")
	if !strings.Contains(strings.ToLower(input.Raw()), `method"`) {
		return "", check.Text{} // this spares most tools the parsing
	}
	parsed, err := schema.Parse(input, schema.Unnamed)
	if err != nil {
		return "", check.Text{} // that is a failure already
	}
	for _, parameter := range parsed.Root.Under("properties") {
		if !slices.Contains(methodParameters, strings.ToLower(parameter.Key)) {
			continue
		}
		offered := verbsOf(parameter)
		offers := func(verb string) bool { return slices.Contains(offered, verb) }
		if slices.ContainsFunc(readVerbs, offers) && slices.ContainsFunc(writeVerbs, offers) {
			return "/inputSchema" + parameter.Pointer(), check.Textf("offers both reads and writes")
		}
	}
	return "", check.Text{}
}

// verbsOf returns the first word of each value that a parameter lists. If it lists
// none, they are the words in capitals in its description, as in "GET or POST".
func verbsOf(parameter *schema.Node) []string {
	var verbs []string
	seen := map[*schema.Node]bool{}
	for queue := []*schema.Node{parameter}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if seen[n] {
			continue
		}
		seen[n] = true
		constant := schema.Strings([]any{n.Keywords["const"]})
		for _, value := range append(schema.Strings(n.Keywords["enum"]), constant...) {
			verbs = append(verbs, firstWord(value))
		}
		next := slices.Concat(n.Targets, n.Under("anyOf"), n.Under("oneOf"), n.Under("allOf"))
		queue = append(queue, next...)
	}
	if len(verbs) > 0 {
		return verbs
	}
	description, _ := parameter.Keywords["description"].(string)
	for word := range strings.FieldsFuncSeq(description, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word == strings.ToUpper(word) {
			verbs = append(verbs, strings.ToLower(word))
		}
	}
	return verbs
}

// firstWord returns "get" for GET, get_file and getFile.
func firstWord(value string) string {
	if value == strings.ToUpper(value) {
		value = strings.ToLower(value)
	}
	for i, r := range value {
		if i > 0 && !unicode.IsLower(r) {
			return strings.ToLower(value[:i])
		}
	}
	return strings.ToLower(value)
}
