package render

import (
	"encoding/json"
	"io"
)

// JSON writes a value indented, with a line feed at its end.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(inertJSONWriter{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// inertJSONWriter takes whole JSON values, as a [json.Encoder] writes them.
type inertJSONWriter struct{ out io.Writer }

func (w inertJSONWriter) Write(value []byte) (int, error) {
	if _, err := w.out.Write(inertJSON(value)); err != nil {
		return 0, err
	}
	return len(value), nil
}
