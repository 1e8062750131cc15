package sys

import (
	"github.com/tidwall/jsonc"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// ReadJSON reads a file of JSON that may hold comments and trailing commas.
func ReadJSON(path string, limit int64) (jsondoc.Value, error) {
	text, err := ReadFile(path, limit)
	if err != nil {
		return jsondoc.Value{}, err
	}
	value, err := ParseJSON(text)
	if err != nil {
		return jsondoc.Value{}, pathError("read", path, err)
	}
	return value, nil
}

// ParseJSON parses JSON that may hold comments and trailing commas. All but the
// comments must be text. An error gives the line and column and quotes nothing,
// since such files hold secrets.
// If the lines of text end in line feeds alone, the offsets of values are those in text.
func ParseJSON(text []byte) (jsondoc.Value, error) {
	if value, err := jsondoc.Parse(text); err == nil {
		return value, nil
	}
	// The comments are blanked in one copy. A tree would take many times the file's size.
	plain := jsonc.ToJSONInPlace(WithLineFeeds(text))
	if !IsText(plain) {
		return jsondoc.Value{}, ErrEncoding
	}
	return jsondoc.Parse(plain)
}
