package results

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// shape is one answer to tools/call, as a fixture file gives it.
type shape struct {
	Name string
	// OutputSchema is that of the tool. One of Result and Error is the answer.
	OutputSchema, Result, Error json.RawMessage
	// Alone gives the shape a server to itself, since some client drops it and waits.
	Alone bool
	// Modern means that it is written for 2026-07-28. Any other is served in both eras.
	Modern bool
	// Clients, if set, are the only ones that get it, and only before 2026-07-28. Long results are slow.
	Clients []string

	// marks are the words and the binary data by which each part is known when it arrives.
	marks []string
}

var (
	markWord = regexp.MustCompile(`mark-[a-z0-9]+`)
	// A placeholder such as {{lines 30000}} stands for what would be too long to write out.
	placeholder = regexp.MustCompile(`\{\{([a-z]+) ?(\d*)\}\}`)
)

// readShapes returns the shapes whose FILE/NAME matches, in the order of the files.
func readShapes(dir string, only *regexp.Regexp) ([]shape, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.json"))
	if err != nil {
		return nil, err
	}
	var shapes, modern []shape
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		document, err := jsondoc.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for name, written := range document.Members() {
			s := shape{Name: strings.TrimSuffix(filepath.Base(file), ".json") + "/" + name}
			if err := s.fill(written.Raw(), len(shapes)+len(modern)); err != nil {
				return nil, fmt.Errorf("%s: %w", s.Name, err)
			}
			if !s.Modern {
				shapes = append(shapes, s)
			}
			if s.Clients == nil {
				modern = append(modern, s.inModern())
			}
		}
	}
	return slices.DeleteFunc(append(shapes, modern...), func(s shape) bool { return !only.MatchString(s.Name) }), nil
}

// fill reads a shape. Its number makes its binary data differ from that of all others.
func (s *shape) fill(written string, number int) error {
	expanded := placeholder.ReplaceAllStringFunc(written, func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		size, _ := strconv.Atoi(parts[2]) // most placeholders have no size
		if data := binary(parts[1], number, size); data != nil {
			encoded := base64.StdEncoding.EncodeToString(data)
			s.marks = append(s.marks, strings.TrimRight(encoded, "="))
			if parts[1] == "unpadded" {
				return s.marks[len(s.marks)-1]
			}
			return encoded
		}
		return filler(parts[1], size)
	})
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(expanded)); err != nil {
		return err
	}
	decoder := json.NewDecoder(&compact)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(s); err != nil {
		return err
	}
	s.marks = append(s.marks, markWord.FindAllString(string(s.Result)+string(s.Error), -1)...)
	return nil
}

// filler returns the inside of a JSON string.
func filler(kind string, size int) string {
	// Each line starts with a mark of 10 characters, so that a cut anywhere loses one.
	repeat := func(count int, rest string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "mark-%05d%s", i, rest)
		}
		return text.String()
	}
	switch kind {
	case "lines": // size characters, in lines of 100
		return repeat(size/100, strings.Repeat(" ebb flow", 9)+` at dusk\n`)
	case "wide": // size characters, of which 89 in 100 take three bytes
		return repeat(size/100, strings.Repeat("潮", 89)+`\n`)
	case "unbroken": // size characters on one line
		return repeat(size/20, " ebb flow ")
	case "rows": // size lines of 11 characters
		return repeat(size, `\n`)
	case "base": // size characters without a mark
		return strings.Repeat("AAAA", size/4)
	case "blanks": // size empty lines
		return strings.Repeat(`\n`, size)
	case "nested": // more members, one of which nests size levels
		return `","nested":` + strings.Repeat("[", size) + "0" + strings.Repeat("]", size) + `,"end":"`
	}
	return "{{unknown placeholder}}"
}

// binary returns the data that a placeholder stands for, or nil.
func binary(kind string, number, side int) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, 16, 16))
	for i := range 16 * 16 {
		picture.Set(i/16, i%16, color.RGBA{R: uint8(number), G: uint8(number >> 8), B: uint8(i), A: 255})
	}
	var data bytes.Buffer
	switch kind {
	case "png":
		_ = png.Encode(&data, picture) // a buffer takes every write
	case "jpeg":
		_ = jpeg.Encode(&data, picture, nil)
	case "noise": // a PNG of about 3 bytes for each of side * side pixels
		picture = image.NewRGBA(image.Rect(0, 0, side, side))
		_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
		for alpha := 3; alpha < len(picture.Pix); alpha += 4 {
			picture.Pix[alpha] = 255
		}
		_ = png.Encode(&data, picture)
	case "gif":
		_ = gif.Encode(&data, picture, nil)
	case "svg":
		fmt.Fprintf(&data, `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="%d"/>`, number+1)
	case "pdf":
		fmt.Fprintf(&data, "%%PDF-1.4\n%% tide table %d\n%%%%EOF\n", number)
	case "wav":
		fmt.Fprintf(&data, "RIFF,\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00@\x1f\x00\x00@\x1f\x00\x00"+
			"\x01\x00\b\x00data\b\x00\x00\x00%08d", number)
	case "unpadded":
		fmt.Fprintf(&data, "\x00\xff gauge %08d", number)
	case "bytes":
		fmt.Fprintf(&data, "\x00\xff\xfe\x01 tide gauge %08d", number)
	}
	return data.Bytes()
}

// isError reports whether the server means the answer as an error.
func (s shape) isError() bool {
	result, _ := jsondoc.Parse(s.Result)
	return s.Error != nil || result.Get("isError").IsTrue()
}

// inModern returns the shape as a server of 2026-07-28 sends it.
func (s shape) inModern() shape {
	if rest, isObject := bytes.CutPrefix(s.Result, []byte("{")); isObject && !s.Modern {
		separator := ","
		if len(rest) == 1 {
			separator = ""
		}
		s.Result = fmt.Appendf(nil, `{"resultType":"complete"%s%s`, separator, rest)
	}
	s.Name, s.Modern = s.Name+modernSuffix, true
	return s
}

const modernSuffix = "@2026"

// isFor reports whether a client is given the shape.
func (s shape) isFor(client *clients.Record) bool {
	isAsked := s.Clients == nil || slices.Contains(s.Clients, client.Name)
	return client.Result != nil && isAsked && (!s.Modern || client.SpeaksModern(false))
}
