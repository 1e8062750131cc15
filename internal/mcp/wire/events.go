package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dryfit/dryfit/internal/safehttp"
)

// eventReader reads an event stream by the WHATWG rules. It is ours because a
// client must honour the retry field, and must read a large event in linear time.
type eventReader struct {
	in *bufio.Reader
	// afterCR means that a line feed would only complete the last line's end.
	afterCR bool
	started bool
	// pendingID becomes lastID when its event is complete.
	pendingID, lastID string
	// retry is the reconnection time that the server asked for, if any.
	retry time.Duration
	// unfinished means that the stream ended inside an event with data.
	unfinished bool
	// odd holds the traits of the framing since the last event.
	odd []string
}

type event struct {
	// kind is "message" if the stream names none.
	kind string
	data []byte
	// odd holds the traits of the framing up to this event, without their way.
	odd []string
}

// LooksLikeEvents reports whether a body starts as an event stream does.
func LooksLikeEvents(body []byte) bool {
	body = bytes.TrimLeft(body, "\ufeff\r\n")
	for _, start := range []string{"data:", "event:", "id:", "retry:", ":"} {
		if bytes.HasPrefix(body, []byte(start)) {
			return true
		}
	}
	return false
}

// SavedMessages yields the data of each message event in a stream that was saved
// to a file, whose reader has bounded its size.
func SavedMessages(stream []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		// An editor or a shell may have dropped the blank line that ends the last event.
		const end = "\n\n"
		var events eventReader
		events.reset(io.MultiReader(bytes.NewReader(stream), strings.NewReader(end)))
		for {
			e, err := events.nextWithin(len(stream) + len(end))
			if err != nil || e.kind == "message" && !yield(e.data) { // the only error is io.EOF
				return
			}
		}
	}
}

// reset points the reader at a new connection of the same stream.
func (r *eventReader) reset(in io.Reader) {
	*r = eventReader{in: bufio.NewReader(in), pendingID: r.lastID, lastID: r.lastID, retry: r.retry}
}

// next returns the next event whose data is not blank, or io.EOF.
func (r *eventReader) next() (event, error) { return r.nextWithin(safehttp.MaxBody) }

func (r *eventReader) nextWithin(limit int) (event, error) {
	var current event
	hasFields := false
	for {
		line, err := r.line(limit - len(current.data))
		if err != nil {
			r.unfinished = len(bytes.TrimSpace(current.data)) > 0 || bytes.HasPrefix(line, []byte("data"))
			return event{}, err
		}
		if len(line) > 0 {
			r.field(&current, line)
			hasFields = hasFields || line[0] != ':'
			continue
		}
		r.lastID = r.pendingID
		if len(bytes.TrimSpace(current.data)) > 0 {
			if current.kind == "" {
				current.kind = "message"
			}
			current.data, current.odd, r.odd = current.data[:len(current.data)-1], r.odd, nil
			return current, nil
		}
		r.noteIf(hasFields, "empty")
		current, hasFields = event{}, false
	}
}

func (r *eventReader) noteIf(isOdd bool, trait string) {
	if isOdd && !slices.Contains(r.odd, trait) {
		r.odd = append(r.odd, trait)
	}
}

func (r *eventReader) field(current *event, line []byte) {
	name, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(name) {
	case "": // a comment
	case "event":
		r.noteIf(current.kind != "", "odd-field")
		current.kind = string(value)
	case "data":
		if current.data == nil {
			current.data = value // the line is ours, so a large one needs no copy
		} else {
			current.data = append(current.data, value...)
		}
		current.data = append(current.data, '\n')
	case "id":
		if bytes.IndexByte(value, 0) < 0 {
			r.pendingID = string(value)
		}
	case "retry":
		ms, err := strconv.ParseUint(string(value), 10, 31)
		r.noteIf(err != nil, "odd-field")
		if err == nil || errors.Is(err, strconv.ErrRange) {
			r.retry = time.Duration(ms) * time.Millisecond
		}
	default:
		r.noteIf(true, "odd-field")
	}
}

// line reads up to CR, LF or CRLF. It never looks past a CR, since the server may
// have sent nothing more.
func (r *eventReader) line(limit int) ([]byte, error) {
	var line bytes.Buffer // it grows by doubling, where append would copy a large line five times over
	for {
		if _, err := r.in.Peek(1); err != nil {
			return line.Bytes(), err
		}
		chunk, _ := r.in.Peek(r.in.Buffered())
		if r.afterCR {
			r.afterCR = false
			r.noteIf(chunk[0] != '\n', "cr")
			if chunk[0] == '\n' {
				_, _ = r.in.Discard(1)
				continue
			}
		}
		end := bytes.IndexAny(chunk, "\r\n")
		if end >= 0 {
			chunk, r.afterCR = chunk[:end+1], chunk[end] == '\r'
		}
		line.Write(chunk)
		_, _ = r.in.Discard(len(chunk))
		if line.Len() > limit {
			return nil, sizeFault()
		}
		if end < 0 {
			continue
		}
		text := line.Bytes()[:line.Len()-1]
		if !r.started {
			var hasMark bool
			text, hasMark = bytes.CutPrefix(text, []byte(byteOrderMark))
			r.started = true
			// A parser that keeps the mark loses the first field, which matters only for data.
			r.noteIf(hasMark, "bom")
			r.noteIf(hasMark && bytes.HasPrefix(text, []byte("data")), "bom-data")
		}
		return text, nil
	}
}

func sizeFault() *Fault {
	return fault(RuleLimit.At(nowhere, "the server sent more than the limit of 16 MiB without completing the response"))
}
