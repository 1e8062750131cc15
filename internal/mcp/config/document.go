package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// The limits on a file. TOML and YAML are read into trees, so theirs is lower.
const (
	maxJSON    = 64 << 20
	maxTree    = 1 << 20
	maxEntries = 100_000
)

// document is a file in any of the three syntaxes, as JSON.
type document struct {
	root jsondoc.Value
	// lineOf returns the line of the file on which a member or an item starts.
	lineOf func(jsondoc.Value) int
	// commented says that the file is JSON with a comment or a trailing comma.
	commented bool
	// hasOddBytes says that a part of the file did not decode.
	hasOddBytes bool
}

func readDocument(path string) (document, error) {
	parse, limit := parseJSON, int64(maxJSON)
	switch strings.ToLower(filepath.Ext(path)) {
	case ".toml":
		parse, limit = parseTOML, maxTree
	case ".yaml", ".yml":
		parse, limit = parseYAML, maxTree
	}
	text, err := sys.ReadFile(path, limit)
	if err != nil {
		return document{}, err
	}
	if bytes.ContainsRune(text, '\r') {
		text = sys.WithLineFeeds(text)
	}
	doc, err := parse(text)
	switch {
	case err != nil && !sys.IsText(text):
		return document{}, fmt.Errorf("cannot read %s: %w", path, sys.ErrEncoding)
	case err != nil:
		return document{}, fmt.Errorf("cannot read %s: %w%s", path, err, pasteHint(text))
	}
	return doc, nil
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
func parseJSON(text []byte) (document, error) {
	hasOddBytes := !utf8.Valid(text)
	if hasOddBytes {
		text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	}
	root, err := sys.ParseJSON(text)
	if err != nil {
		return document{}, err
	}
	lineAt := sys.LineFinder(text)
	lineOf := func(value jsondoc.Value) int { return lineAt(value.Offset()) }
	return document{root: root, lineOf: lineOf, commented: !json.Valid(text), hasOddBytes: hasOddBytes}, nil
}
