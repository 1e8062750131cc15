package userfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

// ReadJSON reads a file of JSON that may hold comments and trailing commas.
func ReadJSON(path string, limit int64) (jsondoc.Value, error) {
	text, err := ReadText(path, limit)
	if err != nil {
		return jsondoc.Value{}, err
	}
	value, err := ParseJSON(text)
	if err != nil {
		return jsondoc.Value{}, pathError("read", path, err)
	}
	return value, nil
}

// ParseJSON parses JSON that may hold comments and trailing commas. An error
// gives the line and column and quotes nothing, since such files hold secrets.
func ParseJSON(text []byte) (jsondoc.Value, error) {
	value, err := jsondoc.Parse(text)
	if _, ok := errors.AsType[*jsondoc.SyntaxError](err); !ok {
		return value, err
	}
	// A line comment needs its line feed, at the end of the file too.
	text = append(WithLineFeeds(text), '\n')
	if commentedDepth(text) > jsondoc.MaxDepth {
		return jsondoc.Value{}, jsondoc.ErrTooDeep
	}
	standard, err := hujson.Standardize(text)
	if err != nil {
		return jsondoc.Value{}, syntaxError(err)
	}
	return jsondoc.Parse(standard)
}

// commentedDepth returns the deepest nesting outside strings and comments.
// hujson recurses without a limit, and a quote in a comment can hide brackets
// from jsondoc's count.
func commentedDepth(text []byte) int {
	stringOrComment := regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/`)
	level, deepest := 0, 0
	for _, c := range stringOrComment.ReplaceAll(text, nil) {
		switch c {
		case '{', '[':
			level++
			deepest = max(deepest, level)
		case '}', ']':
			level--
		}
	}
	return deepest
}

// syntaxError keeps the place from a hujson error, whose text quotes the input.
func syntaxError(err error) error {
	syntax := &jsondoc.SyntaxError{Truncated: strings.HasSuffix(err.Error(), "unexpected EOF")}
	if _, err := fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &syntax.Line, &syntax.Column); err != nil {
		return errors.New("the JSON is invalid")
	}
	return syntax
}
