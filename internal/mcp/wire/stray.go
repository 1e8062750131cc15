package wire

import (
	"bytes"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const byteOrderMark = "\ufeff"

// messageIn returns the message on a line of stdout. It reports other text, and
// rescues the response awaitedID from it where it can, so that the check goes on.
func (t *StdioConn) messageIn(line []byte, awaitedID int64) jsondoc.Value {
	t.lines++
	if t.startup == 0 { // what comes before the first response reaches every client
		defer func(step string) { t.step = step }(t.step)
		t.step = StepStart
	}
	line, hasMark := bytes.CutPrefix(line, []byte(byteOrderMark))
	if hasMark {
		finding := ruleStdout.At(check.Textf("stdout"), "a line starts with a byte order mark, so clients cannot parse its message")
		finding.Fix = "Write UTF-8 without the mark. In .NET, use new UTF8Encoding(false); in Python, utf-8 and not utf-8-sig."
		t.observe("line.bom", finding)
	}
	text := bytes.TrimSpace(line)
	if len(text) == 0 {
		t.note("line.blank")
		return jsondoc.Value{}
	}
	if message, ok := parseMessage(text); ok {
		return message
	}

	if t.strays == nil {
		t.firstStray = strayFinding(t.lines, text)
	}
	t.observe("line.stray", t.firstStray)
	if len(t.strays) < maxExcerptLines {
		t.strays = append(t.strays, excerpt(string(text)))
	}
	switch {
	case string(text) == "{" && line[0] == '{':
		t.spread = line
	case t.spread != nil && line[0] == '}':
		text, t.spread = append(t.spread, text...), nil
	case t.spread != nil && len(t.spread) < safehttp.MaxBody:
		t.spread = append(t.spread, line...)
	}
	// Text that lacks its own line end runs into the next message.
	if start := bytes.IndexByte(text, '{'); start >= 0 {
		if message, ok := parseMessage(text[start:]); ok && isOurs(message, awaitedID) {
			// If this was a log of the response, the real one follows and is skipped.
			t.abandoned = append(t.abandoned, awaitedID)
			t.observe("line.broken", t.firstStray)
			return message
		}
	}
	return jsondoc.Value{}
}

// strayFinding names what a line that is no message holds, where its form shows that.
func strayFinding(number int, text []byte) check.Finding {
	what, fix := check.Textf("text that is not an MCP message"), ruleStdout.Fix
	starts := func(prefix string) bool {
		return len(text) >= len(prefix) && bytes.EqualFold(text[:len(prefix)], []byte(prefix))
	}
	switch {
	case starts("Content-Length:"):
		what = check.Textf("a Content-Length header, which MCP's stdio transport does not use")
		fix = "Drop the Content-Length framing of the Language Server Protocol: write each message as one line of JSON, and read them so."
	case bytes.HasPrefix(text, []byte{0xff, 0xfe}), bytes.HasPrefix(text, []byte{0xfe, 0xff}):
		what = check.Textf("the byte order mark of UTF-16")
		fix = "Write UTF-8 without a byte order mark."
	case isScriptBanner(number, text), starts("yarn run v"):
		what = check.Textf("the banner that npm, pnpm or Yarn prints before a script")
		fix = "Add --silent, as in npm run --silent start, or start the server with node itself. --verbose shows the text."
	}
	finding := ruleStdout.At(check.Textf("stdout"), "line %d holds %s", number, what)
	finding.Fix = fix
	return finding
}

// isScriptBanner recognises "> name@1.0.0 start". For a package without a version
// it is "> start", which is told from other text by the blank line before it.
func isScriptBanner(number int, text []byte) bool {
	words := bytes.Fields(text[:min(len(text), maxExcerpt)])
	if len(words) < 2 || string(words[0]) != ">" {
		return false
	}
	return bytes.Contains(words[1], []byte("@")) || (number == 2 && len(words) == 2)
}

func parseMessage(text []byte) (jsondoc.Value, bool) {
	message, err := jsondoc.Parse(text)
	return message, err == nil && looksLikeMessage(message)
}

// isOurs tells the awaited response from a message that a log line quotes.
func isOurs(message jsondoc.Value, id int64) bool {
	got, ok := message.Get("id").Int()
	return ok && got == id && !message.Get("method").Exists()
}
