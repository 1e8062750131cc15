package suite

import (
	"fmt"
	"strings"
)

// trial is one prompt that an adapter is tried on.
type trial struct {
	// label completes "for a prompt with ...". The fixture's own prompt has none.
	label, prompt string
	// tag is a part of the prompt that no other has, and that survives escaping.
	tag string
}

// longPrompt is as long as fits, with room to spare, in a Windows command line.
const longPrompt = 28 << 10

// oversizedPrompt is just too long for an argument, on any system.
func oversizedPrompt() string { return strings.Repeat("x", 128<<10+1) }

// trialPrompts returns the prompts for one launch kind. Each holds one hazard, so that
// a failure names its cause. The two kinds share only the first.
func trialPrompts(session bool) []trial {
	trials := []trial{{prompt: DefaultPrompt, tag: DefaultPrompt}}
	for i, hazard := range []struct{ label, format string }{
		{"quotes", "Say \"hi\" and 'bye' to %s, in `C:\\dir\\` please"},
		{"dollar patterns", "Keep $& and $$ and $1 and $` and $' and $HOME and %%PATH%% in %s as they are"},
		{"placeholders", "Explain {prompt}, {root}, {agent} and {lang} to %s without filling them in"},
		{"line breaks", "  First line of %s\n\nthird  line\r\n\tindented last line\n"},
		{"non-ASCII text", "Traduis «café» et cafe\u0301, 修复 %s, привет 🚀"},
		{"a leading dash", "- fix the first item of %s --now"},
		{"28 KiB of text", "Read all of %s: " + strings.Repeat("many words go here ", longPrompt/19) + "the end"},
	} {
		tag := fmt.Sprintf("oneshot%dprobe", i)
		if session {
			tag = fmt.Sprintf("session%dprobe", i)
		}
		trials = append(trials, trial{hazard.label, fmt.Sprintf(hazard.format, tag), tag})
	}
	if session {
		trials = append(trials, trial{label: "no text"})
	}
	return trials
}
