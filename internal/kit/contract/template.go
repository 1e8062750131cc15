package contract

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/adapter"
)

const promptPlaceholder = "{prompt}"

// mistypedPrompt matches {prompt} with a letter left out or two swapped, and the
// name that a session's prompt has in code.
var mistypedPrompt = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\{(rompt|pompt|prmpt|propt|promt|promp|` +
		`rpompt|pormpt|prmopt|propmt|promtp|initial[-_]?prompt)\}`)
})

// template is a list of arguments with placeholders. A nil one is absent.
type template []string

func holdsPrompt(arg string) bool { return strings.Contains(arg, promptPlaceholder) }

func (t template) hasPrompt() bool { return slices.ContainsFunc(t, holdsPrompt) }

// expand fills in the placeholders. What it fills in is not looked at again.
func (t template) expand(request adapter.LaunchRequest) []string {
	if request.Prompt == "" {
		t = t.withoutPrompt()
	}
	replacer := strings.NewReplacer(promptPlaceholder, request.Prompt, "{root}", request.Root,
		"{agent}", request.Agent, "{lang}", request.Language)
	args := make([]string, len(t))
	for i, arg := range t {
		args[i] = replacer.Replace(arg)
	}
	return args
}

// withoutPrompt drops each argument that holds the prompt, with its introducer.
func (t template) withoutPrompt() template {
	for t.hasPrompt() {
		at := slices.IndexFunc(t, holdsPrompt)
		t = slices.Concat(t[:t.promptStart(at)], t[at+1:])
	}
	return t
}

// promptStart returns the index of the flag or "--" that is there only for the
// prompt at index at, or else at.
func (t template) promptStart(at int) int {
	if at == 0 {
		return at
	}
	previous := t[at-1]
	switch {
	case slices.Contains(t[:at-1], "--"): // previous is an operand
	case previous == "--":
		if at == len(t)-1 {
			return at - 1
		}
	case isFlag(previous) && !strings.Contains(previous, "=") && !isFlag(t[at]):
		return at - 1
	}
	return at
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// with puts extra where flags are still read: before the prompt and its flag, a
// "--" or a final "-", whichever comes first, or else at the end.
func (t template) with(extra []string) template {
	at := len(t)
	if i := slices.IndexFunc(t, holdsPrompt); i >= 0 {
		at = t.promptStart(i)
	} else if at > 0 && t[at-1] == "-" {
		at = t.promptStart(at - 1)
	}
	if i := slices.Index(t[:at], "--"); i >= 0 {
		at = i
	}
	return slices.Concat(t[:at], extra, t[at:])
}

// check refuses a NUL, and a likely slip for a placeholder. Other text in braces
// is literal, since an argument may be JSON.
func (t template) check() error {
	slips := []struct{ typed, meant string }{
		{"{prompt}", "{prompt}"}, {"{root}", "{root}"}, {"{agent}", "{agent}"}, {"{lang}", "{lang}"},
		{"{ prompt }", "{prompt}"}, {"{role}", "{agent}"}, {"{language}", "{lang}"},
	}
	for _, arg := range t {
		if strings.Contains(arg, "\x00") {
			return errors.New("holds a NUL character, which no process can receive")
		}
		for _, slip := range slips {
			if strings.Contains(strings.ToLower(strings.ReplaceAll(arg, slip.meant, " ")), slip.typed) {
				return fmt.Errorf("has a misspelt placeholder in %q; write %s", arg, slip.meant)
			}
		}
		if mistypedPrompt().MatchString(arg) {
			return fmt.Errorf("has a misspelt placeholder in %q; write %s", arg, promptPlaceholder)
		}
	}
	return nil
}
