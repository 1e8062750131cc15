package userfile

import (
	"errors"

	"github.com/tidwall/jsonc"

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
// If the lines of text end in line feeds alone, the offsets of values are those in text.
func ParseJSON(text []byte) (jsondoc.Value, error) {
	value, err := jsondoc.Parse(text)
	// Brackets in a comment can look like deep nesting.
	_, isSyntax := errors.AsType[*jsondoc.SyntaxError](err)
	if !isSyntax && !errors.Is(err, jsondoc.ErrTooDeep) {
		return value, err
	}
	// The comments are blanked in one copy. A tree would take many times the file's size.
	return jsondoc.Parse(jsonc.ToJSONInPlace(WithLineFeeds(text)))
}
