package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/jsonc"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// The limits on a file. TOML and YAML are read into trees, so theirs is lower.
const (
	maxJSON    = 32 << 20
	maxTree    = 1 << 20
	maxEnvFile = 1 << 20
	// maxTogether bounds all files of one client.
	maxTogether = 40 << 20
	// maxServers bounds the text of a file's entries together, and maxEntry that of one.
	maxServers = 8 << 20
	maxEntry   = 256 << 10
	maxEntries = 30_000
	// maxValues bounds the fields, arguments and variables of those entries.
	maxValues = 300_000
)

// errUnread marks a file of which dryfit cannot say whether a client takes it.
var errUnread = errors.New("dryfit cannot read it")

// document is a file in any of the three syntaxes, as JSON.
type document struct {
	root jsondoc.Value
	// err says why there is no root. It names no path.
	err error
	// lineOf returns the line of the file on which a member or an item starts.
	lineOf func(jsondoc.Value) int
	// comment and comma are the lines of the first comment and trailing comma in JSON, or 0.
	comment, comma int
	// hasMark says that the file starts with UTF-8's byte order mark, and isWide with UTF-16's.
	hasMark, isWide, isEmpty bool
	// hasOddBytes says that a part of the file did not decode.
	hasOddBytes bool
}

func readDocument(path string, read func(string, int64) ([]byte, error)) *document {
	extension, limit := strings.ToLower(filepath.Ext(path)), int64(maxJSON)
	if extension == ".toml" || extension == ".yaml" || extension == ".yml" {
		limit = maxTree
	}
	text, err := read(path, limit)
	if err != nil {
		cause := strings.TrimPrefix(err.Error(), "cannot read "+path+": ")
		return &document{err: fmt.Errorf("%w: %s", errUnread, cause)}
	}
	doc := parseDocument(extension, text)
	start := firstBytes(path)
	doc.hasMark = start == "\ufeff"
	doc.isWide = strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff")
	return doc
}

// firstBytes returns the bytes in which a file has its byte order mark, which reading removes.
func firstBytes(path string) string {
	start := make([]byte, len("\ufeff"))
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if file, err := os.Open(path); err == nil {
		_, _ = io.ReadFull(file, start) // a shorter file has no mark
		file.Close()
	}
	return string(start)
}

func parseDocument(extension string, text []byte) *document {
	parse := parseJSON
	switch extension {
	case ".toml":
		parse = parseTOML
	case ".yaml", ".yml":
		parse = parseYAML
	}
	if bytes.ContainsRune(text, '\r') {
		text = sys.WithLineFeeds(text)
	}
	doc, err := parse(text)
	switch {
	case err != nil && !sys.IsText(text):
		doc.err = sys.ErrEncoding
	case errors.Is(err, jsondoc.ErrTooDeep), errors.Is(err, errAliases):
		doc.err = fmt.Errorf("%w: %w", errUnread, err)
	case err != nil:
		doc.err = fmt.Errorf("%w%s", err, pasteHint(text))
	}
	doc.isEmpty = errors.Is(err, jsondoc.ErrEmpty)
	return &doc
}

// pasteHint names what copying from a web page or a chat may have left in a file that does not parse.
func pasteHint(text []byte) string {
	for _, mark := range []struct{ text, name string }{{"```", "a Markdown fence"}, {"\u00a0", "a no-break space"}, {"“", "a curly quote"}} {
		if i := bytes.Index(text, []byte(mark.text)); i >= 0 {
			return fmt.Sprintf("; line %d has %s", sys.LineFinder(text)(i), mark.name)
		}
	}
	return ""
}

// parseJSON reads an odd byte as the clients do, as a replacement character. That
// does no harm in a comment or in another setting, so only the entries are checked for it.
func parseJSON(text []byte) (doc document, err error) {
	if doc.hasOddBytes = !utf8.Valid(text); doc.hasOddBytes {
		text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	}
	lineAt := sys.LineFinder(text)
	doc.lineOf = func(value jsondoc.Value) int { return lineAt(value.Offset()) }
	if doc.root, err = jsondoc.Parse(text); err == nil {
		return doc, nil
	}
	plain := jsonc.ToJSON(text)
	doc.comment, doc.comma = findBlanked(text, plain, lineAt)
	doc.root, err = jsondoc.Parse(plain)
	return doc, err
}

// findBlanked returns the lines of the first comment and trailing comma, which plain has as spaces.
func findBlanked(text, plain []byte, lineAt func(int) int) (comment, comma int) {
	for i := 0; i < min(len(plain), len(text)) && (comment == 0 || comma == 0); i++ {
		if plain[i] == text[i] {
			continue
		}
		if text[i] == ',' {
			comma = cmp.Or(comma, lineAt(i))
			continue
		}
		comment = cmp.Or(comment, lineAt(i))
		end := []byte("\n")
		if bytes.HasPrefix(text[i:], []byte("/*")) {
			end, i = []byte("*/"), i+len("/*")
		}
		inside, _, _ := bytes.Cut(text[i:], end)
		i += len(inside) + len(end) - 1
	}
	return comment, comma
}

// refusal returns why a client that takes some departures from plain JSON refuses the file, or nil.
func (d *document) refusal(client string, takes clients.Syntax) *check.Finding {
	switch {
	case d.isWide && takes&clients.UTF16 == 0:
		return new(withFix(ruleRefused.At(nowhere, "%s reads none of a file in UTF-16", client), "Save the file as UTF-8."))
	case d.hasMark && takes&clients.ByteOrderMark == 0:
		finding := ruleRefused.At(nowhere, "%s reads none of a file that starts with a byte order mark", client)
		return new(withFix(finding, "Save the file as UTF-8 without the mark (BOM)."))
	case d.comment != 0 && takes&clients.Comments == 0:
		finding := ruleComments.At(nowhere, "%s reads none of a file that has a comment, as at line %d", client, d.comment)
		return new(withFix(finding, "Remove the comments."))
	case d.comma != 0 && takes&clients.TrailingCommas == 0:
		finding := ruleComments.At(nowhere, "%s reads none of a file that has a trailing comma, as at line %d", client, d.comma)
		return new(withFix(finding, "Remove each comma that comes last in its braces or brackets."))
	}
	return nil
}
