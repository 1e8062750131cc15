package mock

import (
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// reply is the plain reply with every bend that applies. Its Bend holds their sum.
type reply struct {
	Bend
	message object
	request request
}

func (s *server) replyTo(r request, status int, message object) reply {
	out := reply{Bend: Bend{Status: status, Headers: map[string]string{}}, message: message, request: r}
	for _, b := range s.bends() {
		if b.appliesTo(r) {
			out.add(b)
		}
	}
	return out
}

func (b Bend) appliesTo(r request) bool {
	isPost := r.rpc.Exists()
	hasArrived := b.Redirect != "" && r.path != ""
	isAtStep := slices.Contains(b.At, r.step) || (isPost && slices.Contains(b.At, "all"))
	return isAtStep && !hasArrived && (b.If == nil || r.hasOneOf(b.If)) && !r.hasOneOf(b.Unless)
}

func (r request) hasOneOf(signs map[string]string) bool {
	for name, wanted := range signs {
		got := r.header.Get(name)
		switch name {
		case "offer":
			got = r.rpc.Get("params.protocolVersion").Str
		case "id":
			got = r.rpc.Get("id").Raw
		}
		if got == wanted || (wanted == "*" && got != "") {
			return true
		}
	}
	return false
}

func (out *reply) add(b Bend) {
	if b.Error != 0 {
		out.message, out.Status = failure(out.request, b.Error), http.StatusOK
	}
	if out.message == nil && slices.Contains(b.At, "all") && b.Redirect == "" && b.Status == 0 {
		return // a fault in how responses are written leaves the 202 of a notification alone
	}
	for _, pointer := range slices.Sorted(maps.Keys(b.Set)) {
		value := b.Set[pointer]
		if text, isText := value.(string); isText {
			value = strings.ReplaceAll(text, "{id}", out.request.rpc.Get("id").String())
		}
		set(out.message, pointer, value)
	}
	for _, pointer := range b.Drop {
		parent, key := parentOf(out.message, pointer)
		delete(parent, key)
	}
	maps.Copy(out.Headers, b.Headers)
	out.Status, out.Type = cmp.Or(b.Status, out.Status), cmp.Or(b.Type, out.Type)
	out.Text, out.Body = cmp.Or(b.Text, out.Text), cmp.Or(b.Body, out.Body)
	out.Encoding, out.Redirect = cmp.Or(b.Encoding, out.Encoding), cmp.Or(b.Redirect, out.Redirect)
	out.Ask, out.Needs = cmp.Or(b.Ask, out.Ask), cmp.Or(b.Needs, out.Needs)
	out.OnGet, out.Resume = out.OnGet || b.OnGet, out.Resume || b.Resume
	out.Hang, out.Hold, out.Reset = out.Hang || b.Hang, out.Hold || b.Hold, out.Reset || b.Reset
	out.Before += b.Before
	out.Delay += b.Delay
}

// set puts a copy of a value at a pointer, and makes the objects that lead there.
func set(message object, pointer string, value any) {
	var copied any
	text, _ := json.Marshal(value) // it came from YAML or from this package
	_ = json.Unmarshal(text, &copied)
	parent, key := parentOf(message, pointer)
	parent[key] = copied
}

// parentOf returns the object that holds a pointer's last key. The key 0 enters an array.
func parentOf(message object, pointer string) (object, string) {
	keys := strings.Split(pointer, "/")[1:]
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(key, "~1", "/")
	}
	if message == nil {
		message = object{}
	}
	for i, key := range keys[:len(keys)-1] {
		if key == "0" {
			continue
		}
		if message[key] == nil && keys[i+1] == "0" {
			message[key] = []any{object{"src": "https://words.example/icon.png"}} // only icons are absent
		}
		switch inner := message[key].(type) {
		case []any:
			message = inner[0].(object)
		case object:
			message = inner
		default:
			message[key] = object{}
			message = message[key].(object)
		}
	}
	return message, keys[len(keys)-1]
}

// text returns the message as it is written, or "" if there is none.
func (out reply) text() string {
	text := ""
	if out.message != nil {
		encoded, _ := json.Marshal(out.message) // it holds only what JSON can
		text = string(encoded)
	}
	if out.Text != nil {
		return out.fill(*out.Text, text)
	}
	return text
}

// body returns the message as one way carries it.
func (out reply) body(way string) string {
	if out.Body != nil {
		return out.fill(*out.Body, out.text())
	}
	return frame(way, out.Before) + frame(way, out.text())
}

func (out reply) fill(form, message string) string {
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(message), "", " ") // it stays empty if there is no JSON
	return strings.NewReplacer(
		"{message}", message, "{indented}", indented.String(), "{id}", cmp.Or(out.request.rpc.Get("id").Raw, "null"),
		"{result}", resultText(message), "{data lines}", "data: "+strings.ReplaceAll(indented.String(), "\n", "\ndata: "),
	).Replace(form)
}

func resultText(message string) string {
	var parts struct{ Result json.RawMessage }
	_ = json.Unmarshal([]byte(message), &parts) // it stays empty if there is no result
	return string(parts.Result)
}

func frame(way, text string) string {
	switch {
	case text == "" || way == JSON:
		return text
	case way == Line:
		return text + "\n"
	}
	return "event: message\ndata: " + text + "\n\n"
}

// encode returns a body in an encoding, and the header's value. Brotli and zstd store it
// uncompressed, which needs no encoder.
func encode(encoding string, body []byte) ([]byte, string) {
	var packed bytes.Buffer
	var writer io.WriteCloser
	size := len(body)
	switch encoding {
	case "gzip", "x-gzip":
		writer = gzip.NewWriter(&packed)
	case "deflate":
		writer = zlib.NewWriter(&packed)
	case "raw deflate":
		writer, _ = flate.NewWriter(&packed, flate.DefaultCompression) // the level is valid
		encoding = "deflate"
	case "br":
		const uncompressed, lastAndEmpty = 1 << 20, 3
		return slices.Concat(threeBytes((size-1)<<4|uncompressed), body, []byte{lastAndEmpty}), encoding
	case "zstd":
		const frameHead, lastRawBlock = "\x28\xb5\x2f\xfd\x00\x38", 1
		return slices.Concat([]byte(frameHead), threeBytes(size<<3|lastRawBlock), body), encoding
	default:
		return body, strings.TrimPrefix(encoding, "only labelled ")
	}
	_, _ = writer.Write(body) // a buffer takes all
	_ = writer.Close()
	return packed.Bytes(), encoding
}

func threeBytes(n int) []byte { return []byte{byte(n), byte(n >> 8), byte(n >> 16)} }

func (s *server) numbered(form string) string {
	return strings.NewReplacer("{n}", strconv.FormatInt(s.counter.Add(1), 10), "{url}", s.url).Replace(form)
}
