package contract

import (
	"fmt"
	"regexp"

	"github.com/dryfit/dryfit/internal/sys"
)

const (
	maxPatterns = 64
	maxPattern  = 1 << 10
)

// readDialogs returns the patterns in a manifest's session, and reports a bad one to it.
func readDialogs(session Object) []string {
	patterns := session.Strings("dialogs")
	if _, err := CompileDialogs(patterns); err != nil {
		session.Fail("dialogs", "%v", err)
	}
	return patterns
}

// LoadDialogs returns the patterns in the file of a manifest that has a session.
func LoadDialogs(path string) ([]string, error) {
	document, err := sys.ReadJSON(path, maxManifest)
	if err != nil {
		return nil, err
	}
	manifest := ReadObject(document, "manifest")
	patterns := readDialogs(manifest.Object("session"))
	return patterns, manifest.Err()
}

// CompileDialogs returns the patterns by which an adapter knows its CLI's dialogs,
// ready for use. They are matched against the screen's rows, each without its borders
// and outer spaces, and ^ and $ match at each row. An error follows the patterns' name.
func CompileDialogs(patterns []string) ([]*regexp.Regexp, error) {
	if len(patterns) > maxPatterns {
		return nil, fmt.Errorf("has more patterns than the limit of %d", maxPatterns)
	}
	compiled := make([]*regexp.Regexp, len(patterns))
	for i, pattern := range patterns {
		if len(pattern) > maxPattern {
			return nil, fmt.Errorf("has a pattern at index %d that is longer than the limit of %s", i, sys.FormatSize(maxPattern))
		}
		var err error
		compiled[i], err = regexp.Compile("(?m)" + pattern)
		if err != nil {
			return nil, fmt.Errorf("has a pattern at index %d that is no regular expression in RE2 syntax: %w", i, err)
		}
		if compiled[i].MatchString("") {
			return nil, fmt.Errorf("has a pattern at index %d that matches an empty screen, so no prompt could be delivered", i)
		}
	}
	return compiled, nil
}
