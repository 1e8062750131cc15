package render

import (
	"encoding/json"
	"io"
)

// JSON writes a value indented, with a line feed at its end.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
