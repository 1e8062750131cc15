package adapter

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// distinctPrompt is the length from which a prompt is not expected to turn up in
// an argument by chance, as "run" does in a plan that starts with that word.
const distinctPrompt = 16

// flagWithValue matches what may come before a prompt in the same argument.
var flagWithValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^--?[A-Za-z0-9][\w.-]*=$`)
})

// delivery checks the plan's claim about how the prompt reaches the agent.
func (v *planValidator) delivery() {
	prompt, argv := v.Request.Prompt, v.plan.Argv()
	claim, inArgs := "promptOnStdin", !v.plan.PromptOnStdin
	if v.Session {
		claim, inArgs = "initialInputConsumed", v.plan.InitialInputConsumed
	}
	if prompt == "" {
		if v.Session && inArgs {
			v.fail(CodeInputMismatch, claim, "is true, but no prompt was given")
		}
		return
	}
	copies, last := 0, 0
	for i := 1; i < len(argv); i++ {
		if n := strings.Count(argv[i], prompt); n > 0 {
			copies, last = copies+n, i
		}
	}
	distinct := len(prompt) >= distinctPrompt
	switch {
	case !inArgs:
		if copies > 0 && distinct {
			v.fail(CodeInputMismatch, v.field(last),
				"holds the prompt, but %s is %t, so the host would send it a second time", claim, !v.Session)
		}
	case copies == 0:
		v.fail(CodeInputMismatch, "args", "%s", v.whyAbsent())
	case copies == 1:
		v.placement(argv[last], last)
	case distinct:
		v.fail(CodeInputMismatch, "args", "the prompt is there %d times, and must be there once", copies)
	}
}

// placement judges the one argument that holds the prompt.
func (v *planValidator) placement(arg string, index int) {
	before, after, _ := strings.Cut(arg, v.Request.Prompt)
	startsValue := func(s string) bool { return s == "" || flagWithValue().MatchString(s) }
	opening, quoted := strings.CutSuffix(before, after)
	switch {
	case before == "" && after == "":
		earlier := v.plan.Args[:max(0, index-1-len(v.plan.Prefix))]
		if strings.HasPrefix(arg, "-") && !slices.Contains(earlier, "--") {
			v.warn(RulePromptReadAsFlag, CodeInputMismatch, v.field(index),
				"is a prompt that begins with a dash, with no -- before it, so most CLIs read it as a flag")
		}
	case after == "" && startsValue(before):
	case quoted && after != "" && strings.Trim(after, "'\"`\\") == "" && startsValue(opening):
		v.fail(CodeInputMismatch, v.field(index), "wraps the prompt in quotes; no shell is involved, so the agent would receive them")
	default:
		v.warn(RulePromptInsideText, CodeInputMismatch, v.field(index),
			"holds the prompt inside other text, so the agent receives more than the prompt")
	}
}

// whyAbsent tells a split prompt from an altered and from a dropped one.
func (v *planValidator) whyAbsent() string {
	words := strings.Fields(v.Request.Prompt)
	squeezed := strings.Join(words, "")
	holds := func(s string) bool { return strings.Contains(strings.Join(strings.Fields(s), ""), squeezed) }
	resembles := func(arg string) bool {
		shared := 0
		sample := words[:min(len(words), 8)]
		for _, word := range sample {
			if strings.Contains(strings.ToLower(arg), strings.ToLower(word)) {
				shared++
			}
		}
		return shared > len(sample)/2
	}
	switch {
	case holds(strings.Join(v.plan.Args, "")) && !slices.ContainsFunc(v.plan.Args, holds):
		return "the prompt is split over several arguments, and must be one"
	case slices.ContainsFunc(v.plan.Args, resembles):
		return "the prompt is altered, and must arrive byte for byte"
	case v.Session:
		return "the prompt is missing, although initialInputConsumed is true"
	}
	return "the prompt is missing; pass it as one argument, or set promptOnStdin (in a manifest, use stdinArgs)"
}
