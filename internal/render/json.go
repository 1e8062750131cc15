package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/dryfit/dryfit/internal/result"
)

const jsonIndent = "  "

// JSON writes a value indented, with a line feed at its end.
func JSON(w io.Writer, value any) error {
	if long, isLong := value.(result.LongReport); isLong {
		return writeLongJSON(w, long)
	}
	return newEncoder(w, "").Encode(value)
}

// newEncoder returns an encoder that starts each line but the first with margin.
func newEncoder(w io.Writer, margin string) *json.Encoder {
	encoder := json.NewEncoder(inertJSONWriter{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, jsonIndent)
	return encoder
}

// writeLongJSON writes the bytes that the whole report would give, one item at a time.
func writeLongJSON(w io.Writer, report result.LongReport) error {
	const end, margin = "]\n}\n", jsonIndent + jsonIndent
	var part bytes.Buffer
	if err := JSON(&part, report.Head); err != nil {
		return err
	}
	start, endsInList := bytes.CutSuffix(part.Bytes(), []byte(end))
	if !endsInList {
		return errors.New("internal error: a long report does not end in a list")
	}
	out := bufio.NewWriterSize(w, 64<<10) // it keeps its first error for Flush
	_, _ = out.Write(start)

	encoder, beforeItem, beforeEnd := newEncoder(&part, margin), "\n", ""
	for item := range report.Items {
		part.Reset()
		if err := encoder.Encode(item); err != nil {
			return err
		}
		_, _ = out.WriteString(beforeItem + margin)
		_, _ = out.Write(bytes.TrimSuffix(part.Bytes(), []byte("\n")))
		beforeItem, beforeEnd = ",\n", "\n"+jsonIndent
	}
	_, _ = out.WriteString(beforeEnd + end)
	return out.Flush()
}

// inertJSONWriter takes whole JSON values, as a [json.Encoder] writes them.
type inertJSONWriter struct{ out io.Writer }

func (w inertJSONWriter) Write(value []byte) (int, error) {
	if _, err := w.out.Write(inertJSON(value)); err != nil {
		return 0, err
	}
	return len(value), nil
}
