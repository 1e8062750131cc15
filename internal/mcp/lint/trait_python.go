package lint

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/internal/schema"
)

// The Python SDK hands each result to the jsonschema package, which first holds the
// output schema to its metaschema, and compiles every pattern with the re module.
func outputInPython(s *search, t *tool) {
	if t.output == nil {
		return
	}
	root := t.output.Root
	if name, isOne := root.Type.(string); isOne && name != "object" {
		const problem = "is not object, and the client takes no other structured result"
		s.found(inSchema(outputSchema, root, "type"), says(problem))
	}
	dialect := root.Dialect
	if dialect == schema.Unknown || dialect == schema.Unnamed {
		dialect = schema.Draft2020
	}
	checkInPython(s, root, dialect)
}

func checkInPython(s *search, n *schema.Node, dialect schema.Dialect) {
	for _, f := range n.Faults(dialect) {
		s.found(inSchema(outputSchema, n, f.Keyword), invalidIn(dialect, f))
	}
	if pattern, ok := n.Keywords["pattern"].(string); ok && !isPythonPattern(pattern) {
		const problem = "is not a regular expression in Python"
		s.found(inSchema(outputSchema, n, "pattern"), says(problem))
	}
	if n.Keyword == "patternProperties" && dialect != schema.Draft4 && !isPythonPattern(n.Key) {
		s.found(inSchema(outputSchema, n, ""), says("its key is not a regular expression in Python"))
	}
	for _, child := range n.Children {
		if child.Keyword != "$defs" || dialect >= schema.Draft2019 {
			checkInPython(s, child, dialect)
		}
	}
}

// isPythonPattern approximates re.compile. It refuses what only JavaScript has, writes
// what only Python has in JavaScript's way, and leaves the shared grammar to ecmaregexp.
// It does not know that a look-behind must have a fixed width: see [lookBehindInPython].
func isPythonPattern(pattern string) bool {
	var shared strings.Builder
	classStart := -1 // where the members of the open class begin
	groups := 0
	for i := 0; i < len(pattern); i++ {
		c, rest := pattern[i], pattern[i+1:]
		inClass := classStart >= 0
		switch {
		case c == '\\' && rest != "":
			if !isPythonEscape(rest) || (inClass && boundsRange(pattern[classStart:i], rest)) {
				return false
			}
			if !inClass && groupNamedBy(rest) > groups {
				return false
			}
			shared.WriteString(pattern[i : i+2])
			i++
			continue
		case c == '[' && !inClass:
			classStart = len(pattern) - len(strings.TrimPrefix(rest, "^"))
		case c == ']' && i == classStart:
			shared.WriteByte('\\') // a member in Python, and the end in JavaScript
		case c == ']':
			classStart = -1
		case inClass:
		case c == '(' && strings.HasPrefix(rest, "?"):
			opening, length := sharedGroup(rest)
			if opening == "" {
				return false
			}
			if strings.HasPrefix(rest, "?P<") {
				groups++
			}
			shared.WriteString(opening)
			i += length
			continue
		case c == '(':
			groups++
		case c == '+' && i > 0 && strings.IndexByte("*+?}", pattern[i-1]) >= 0:
			continue // possessive
		}
		shared.WriteByte(c)
	}
	return schema.IsPattern(shared.String())
}

// groupNumber matches what follows the backslash of a reference. Three digits are a character.
var groupNumber = regexp.MustCompile(`^([1-9]\d?)(\D|$)`)

// groupNamedBy returns the number of the group that an escape refers to, or 0.
func groupNamedBy(escape string) (number int) {
	if match := groupNumber.FindStringSubmatch(escape); match != nil {
		number, _ = strconv.Atoi(match[1])
	}
	return number
}

func isPythonEscape(rest string) bool {
	if strings.HasPrefix(rest, "u{") {
		return false
	}
	return !isLetter(rune(rest[0])) || strings.IndexByte("aAbBdDfnNrsStuUvwWxZ", rest[0]) >= 0
}

// boundsRange reports whether an escape for many characters, such as \w, is an end of a range.
func boundsRange(before, escape string) bool {
	if strings.IndexByte("dDsSwW", escape[0]) < 0 {
		return false
	}
	opens := strings.HasPrefix(escape[1:], "-") && !strings.HasPrefix(escape[1:], "-]")
	low, hasHyphen := strings.CutSuffix(before, "-")
	followsRange := len(low) >= 3 && low[len(low)-2] == '-'
	closes := hasHyphen && low != "" && !strings.HasSuffix(low, `\`) && !followsRange
	return opens || closes
}

// sharedGroup returns JavaScript's opening for a group that starts with "(?", and how
// much of the text after the bracket it stands for. The opening is empty if Python has no such group.
func sharedGroup(rest string) (opening string, length int) {
	switch {
	case strings.HasPrefix(rest, "?<=") || strings.HasPrefix(rest, "?<!"):
		return "(", len("?<=")
	case strings.HasPrefix(rest, "?<"):
		return "", 0
	}
	return "(", len("?")
}
