// Package jsondoc reads untrusted JSON without building a tree of it, so that
// memory follows the size of a document and not its shape. Keys are
// case-sensitive, and the last of two equal keys wins, as in JavaScript.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// MaxDepth is the limit on nested arrays and objects in a document.
const MaxDepth = 512

// Errors of [Parse]. Like a [SyntaxError], they quote nothing from the input.
var (
	ErrEmpty   = errors.New("it is empty")
	ErrNotUTF8 = errors.New("it is not UTF-8")
	ErrTooDeep = fmt.Errorf("it nests deeper than the limit of %d levels", MaxDepth)
)

// SyntaxError says where a document stops being JSON.
type SyntaxError struct {
	Line, Column int
	// Truncated means that the document ends before its value does.
	Truncated bool
}

func (e *SyntaxError) Error() string {
	if e.Truncated {
		return fmt.Sprintf("the JSON ends early, at line %d", e.Line)
	}
	return fmt.Sprintf("the JSON is invalid at line %d, column %d", e.Line, e.Column)
}

// Parse checks that data is exactly one JSON value, after an optional byte
// order mark, and returns it.
func Parse(data []byte) (Value, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return Value{}, ErrEmpty
	case !utf8.Valid(data):
		return Value{}, ErrNotUTF8
	case depth(data) > MaxDepth:
		return Value{}, ErrTooDeep
	case !json.Valid(data):
		return Value{}, locate(data)
	}
	return Value{gjson.Parse(string(bytes.TrimRight(data, " \t\r\n")))}, nil
}

// depth returns the deepest nesting of brackets outside strings.
func depth[T string | []byte](data T) int {
	level, deepest, quoted := 0, 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			level++
			deepest = max(deepest, level)
		case c == '}' || c == ']':
			level--
		}
	}
	return deepest
}

func locate(data []byte) *SyntaxError {
	offset, truncated := len(data), false
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(struct{}))); ok {
		offset = min(max(int(syntax.Offset)-1, 0), len(data))
		truncated = syntax.Error() == "unexpected end of JSON input"
	}
	before := data[:offset]
	return &SyntaxError{
		Line:      1 + bytes.Count(before, []byte("\n")),
		Column:    1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]),
		Truncated: truncated,
	}
}
