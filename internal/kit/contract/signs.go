package contract

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/sys"
)

const (
	maxPatterns = 64
	maxPattern  = 1 << 10
)

// Signs are what is declared of a CLI's screens. Each pattern is a regular expression for
// rows without their borders and outer spaces, and ^ and $ match at each row.
type Signs struct {
	// Dialogs match the CLI's questions, and Ready its input line.
	Dialogs []string `json:"dialogs,omitempty"`
	Ready   []string `json:"ready,omitempty"`
	// Echo is false if the CLI draws nothing of its input, and nil if that is not declared.
	Echo *bool `json:"echo,omitempty"`
}

// NoEcho reports whether the CLI is declared to draw nothing of its input.
func (s Signs) NoEcho() bool { return s.Echo != nil && !*s.Echo }

// With adds other's dialogs, and takes what else it declares in place of s's own.
func (s Signs) With(other Signs) Signs {
	for _, dialog := range other.Dialogs {
		if !slices.Contains(s.Dialogs, dialog) {
			s.Dialogs = append(slices.Clip(s.Dialogs), dialog)
		}
	}
	if len(other.Ready) > 0 {
		s.Ready = other.Ready
	}
	s.Echo = cmp.Or(other.Echo, s.Echo)
	return s
}

// SignError is a fault in one key of some [Signs].
type SignError struct{ Key, Problem string }

func (e *SignError) Error() string { return "session." + e.Key + " " + e.Problem }

// Compile returns the patterns ready for use. Its error is a [*SignError].
func (s Signs) Compile() (dialogs, ready []*regexp.Regexp, err error) {
	dialogs, dialogsErr := compilePatterns("dialogs", s.Dialogs)
	ready, readyErr := compilePatterns("ready", s.Ready)
	if s.NoEcho() && len(s.Ready) == 0 {
		err = &SignError{"echo", "needs a ready pattern too, or nothing would show that the CLI takes input"}
	}
	return dialogs, ready, cmp.Or(dialogsErr, readyErr, err)
}

func compilePatterns(key string, patterns []string) (compiled []*regexp.Regexp, err error) {
	if len(patterns) > maxPatterns {
		return nil, &SignError{key, fmt.Sprintf("has more patterns than the limit of %d", maxPatterns)}
	}
	for i, pattern := range patterns {
		expression, err := regexp.Compile("(?m)" + pattern)
		var problem string
		switch {
		case len(pattern) > maxPattern:
			problem = "is longer than the limit of " + sys.FormatSize(maxPattern)
		case err != nil:
			problem = "is no regular expression in RE2 syntax: " + strings.Replace(err.Error(), "(?m)", "", 1)
		case expression.MatchString(""):
			problem = "matches an empty screen, and so tells nothing"
		default:
			compiled = append(compiled, expression)
			continue
		}
		return nil, &SignError{key, fmt.Sprintf("has a pattern at index %d that %s", i, problem)}
	}
	return compiled, nil
}

// ReadSigns returns the signs in a session object, without checking their patterns.
func ReadSigns(session Object) Signs {
	signs := Signs{Dialogs: session.Strings("dialogs"), Ready: session.Strings("ready")}
	if session.Has("echo") {
		signs.Echo = new(session.Bool("echo"))
	}
	return signs
}

// LoadSigns returns the signs in the file of a manifest that has a session.
func LoadSigns(path string) (Signs, error) {
	document, err := sys.ReadJSON(path, maxManifest)
	if err != nil {
		return Signs{}, err
	}
	manifest := ReadObject(document, "manifest")
	signs := ReadSigns(manifest.Object("session"))
	return signs, manifest.Err()
}
