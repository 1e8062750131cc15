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

// JSON writes a value indented, with a line feed at its end. Of a [result.LongReport]
// it writes the bytes that the whole report would give, one item at a time.
func JSON(w io.Writer, value any) error {
	out := bufio.NewWriterSize(w, 64<<10) // it keeps its first error for Flush
	if err := writeJSON(out, value, ""); err != nil {
		return err
	}
	_ = out.WriteByte('\n')
	return out.Flush()
}

// writeJSON starts each line but the first with margin.
func writeJSON(out *bufio.Writer, value any, margin string) error {
	if long, isLong := value.(result.LongReport); isLong {
		return writeLongJSON(out, long, margin)
	}
	text, err := encodeJSON(value, margin)
	_, _ = out.Write(text)
	return err
}

func writeLongJSON(out *bufio.Writer, report result.LongReport, margin string) error {
	head, err := encodeJSON(report.Head, margin)
	if err != nil {
		return err
	}
	end := "]\n" + margin + "}"
	start, endsInList := bytes.CutSuffix(head, []byte(end))
	if !endsInList {
		return errors.New("internal error: a long report does not end in a list")
	}
	_, _ = out.Write(start)

	listMargin, itemMargin := margin+jsonIndent, margin+jsonIndent+jsonIndent
	beforeItem, beforeEnd := "\n", ""
	for item := range report.Items {
		_, _ = out.WriteString(beforeItem + itemMargin)
		if err := writeJSON(out, item, itemMargin); err != nil {
			return err
		}
		beforeItem, beforeEnd = ",\n", "\n"+listMargin
	}
	_, _ = out.WriteString(beforeEnd + end)
	return nil
}

func encodeJSON(value any, margin string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, jsonIndent)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return inertJSON(bytes.TrimSuffix(text.Bytes(), []byte("\n"))), nil
}
