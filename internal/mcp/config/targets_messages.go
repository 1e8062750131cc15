package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/sys"
)

// skipHeaders drops the blocks of HTTP headers that `curl -i` puts first.
func skipHeaders(text []byte) ([]byte, error) {
	status := 0
	for bytes.HasPrefix(text, []byte("HTTP/")) {
		var headers []byte
		var version string
		headers, text, _ = bytes.Cut(text, []byte("\n\n"))
		if _, err := fmt.Fscanf(bytes.NewReader(headers), "%s %d", &version, &status); err != nil {
			return nil, errors.New("it starts with a damaged HTTP status line")
		}
	}
	if status >= 300 {
		return nil, fmt.Errorf("it holds a reply with HTTP status %d, not a tool list", status)
	}
	return text, nil
}

// visitor takes a message, and the offset in the file's body that its own offsets count from.
type visitor func(message jsondoc.Value, start int) error

// eachMessage visits the one JSON value in text, or each in a stream of them.
func eachMessage(text []byte, visit visitor) error {
	start := bytes.TrimSpace(text)
	if wire.LooksLikeEvents(start) {
		return eachEvent(text, visit)
	}
	if bytes.HasPrefix(start, []byte("<")) {
		return errors.New("it is a web page, not JSON; the server may have asked for a login")
	}
	whole, err := sys.ParseJSON(text)
	if err == nil {
		return visit(whole, 0)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	for count := 0; ; count++ {
		var raw json.RawMessage
		switch failure := decoder.Decode(&raw); {
		case failure != nil && count == 0:
			return err
		case errors.Is(failure, io.EOF):
			return nil
		case failure != nil:
			rest := bytes.TrimLeft(text[decoder.InputOffset():], " \t\n")
			return fmt.Errorf("what starts at line %d is not JSON", sys.LineFinder(text)(len(text)-len(rest)))
		}
		if err := visitText(raw, count+1, int(decoder.InputOffset())-len(raw), visit); err != nil {
			return err
		}
	}
}

func eachEvent(text []byte, visit visitor) error {
	count, start := 0, 0
	for data := range wire.SavedMessages(bytes.TrimSpace(text)) {
		count++
		data = bytes.TrimSpace(data)
		firstLine, _, _ := bytes.Cut(data, []byte("\n"))
		start += max(bytes.Index(text[start:], firstLine), 0)
		if err := visitText(data, count, start, visit); err != nil {
			return err
		}
	}
	return nil
}

func visitText(text []byte, position, start int, visit visitor) error {
	message, err := jsondoc.Parse(text)
	if err != nil {
		return fmt.Errorf("message %d: %w", position, err)
	}
	return visit(message, start)
}
