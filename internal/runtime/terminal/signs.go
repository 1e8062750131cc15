package terminal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/kit/contract"
)

var (
	// prompt is all that stands before the cursor on an empty input line: at most two words,
	// such as "agent>" or "(venv) $", or a shell's user, host or folder.
	prompt = pattern(`^(?:[^\s?？]+ )?[^\s?？]*(?:[>❯›»$#]|(?:^|\D)%)$|` +
		`^(?:\S+ )?\S*\w@\w[^?？]*[$#%>]$|^[^?？]*[~/)\]][^?？]*[$#]$`)
	// drawnCursor is an empty input line in which the program draws a block for its cursor.
	drawnCursor = pattern(`^[ │┃]*[>❯›»●] [█▉▊▋▌]`)
	// field is a prompt that names the answer which it wants.
	field = pattern(`(?i)^(?:\w+ )?(?:choice|choose|select(?:ion)?|option|confirm|answer|password|passphrase|key|token)\W*$`)
	// doubt is a row that may be a question or its buttons. It is too wide to tell a dialog
	// by, and serves only to withhold a key.
	doubt = pattern(`(?i)[?？](?: *[(\[].*[)\]])?:?$|` +
		`\b(?:yes|allow|approve|accept|confirm)\b[^.]{1,60}\b(?:no|deny|reject|decline|cancel|skip)\b|` +
		`\b(?:no|deny|reject|decline|cancel)\b[^.]{1,20}\b(?:yes|allow|approve|accept)\b`)
	// caption is an instruction, a label or the end of a menu, which the text at the cursor would answer.
	caption = pattern(`(?i)[:：]$|^\? \w|^\[?\d[)\]] |(?:^|\. )(?:please )?(?:name|enter|type|choose|select|pick) `)
	// invitation is a caption that asks for a prompt, or tells of commands.
	invitation = pattern(`(?i)^(?:you|user|me|input|prompt|message|task):$| [/@!]|` +
		`\b(?:a|your) (?:message|prompt|question|request|task)\b|\b(?:help|exit|quit|to send|to submit)\b`)
	progress = pattern(`(?i)\b(?:initiali[sz]ing|loading|starting|connecting)\b.*(?:\.\.\.|…)|\bwaiting for start`)
)

// Signs reads a screen by the common forms, and by what is declared of the CLI that draws it.
type Signs struct {
	dialogs, ready []*regexp.Regexp
	// NoEcho means that the CLI draws nothing of its input.
	NoEcho bool
}

// CompileSigns returns the declared signs ready for use.
func CompileSigns(declared contract.Signs) (signs Signs, err error) {
	signs.NoEcho = declared.NoEcho()
	signs.dialogs, signs.ready, err = declared.Compile()
	return signs, err
}

// Asks reports whether the screen shows a question of a known form. That it shows none
// proves nothing.
func (s Signs) Asks(view View) bool { return Typed{signs: s}.Asks(view) }

// DeclaresReady reports whether the CLI has patterns for its input line.
func (s Signs) DeclaresReady() bool { return len(s.ready) > 0 }

// Ready reports whether one of those patterns matches a row.
func (s Signs) Ready(view View) bool {
	matches := func(r textRow) bool {
		return r.text != "" && slices.ContainsFunc(s.ready, func(ready *regexp.Regexp) bool {
			// A row keeps no trailing space, which a pattern for "> " expects.
			return ready.MatchString(r.text) || ready.MatchString(r.text+" ")
		})
	}
	rows := rowsOf(view)
	// The match may be an earlier input line, above a question that has the cursor.
	r := rows[view.CursorRow]
	asks := r.hasCursor && (strings.HasSuffix(r.text, ":") || doubt().MatchString(r.text))
	return matches(r) || (!asks && slices.ContainsFunc(rows, matches))
}

// AtPrompt reports whether the cursor is visible and rests after a prompt mark.
func (v View) AtPrompt() bool {
	rows, lead := rowsOf(v), strings.TrimFunc(v.BeforeCursor, isMargin)
	if v.CursorHidden {
		return lastInput(rows) >= 0 && drawnCursor().MatchString(v.Rows[lastInput(rows)])
	}
	if !prompt().MatchString(lead) || field().MatchString(lead) || answer().MatchString(lead) {
		return false
	}
	// The same marks point at the selected one of some choices.
	r := rows[v.CursorRow]
	others, _, _ := otherChoices(rows, v.CursorRow)
	isChoice := r.mark != 0 && r.hasWords() && (len(others) > 0 || answer().MatchString(r.label))
	return !isChoice
}

// UnderQuestion reports whether the last text above a visible cursor's row may ask something.
func (v View) UnderQuestion() bool {
	return !v.CursorHidden && doubt().MatchString(lastText(rowsOf(v)[:v.CursorRow]))
}

// AtField reports whether a visible cursor waits for the answer to the words before it, or to
// those in the row above. Such a field echoes a text just as an input box does.
func (v View) AtField() bool {
	if v.CursorHidden {
		return false
	}
	isCaption := func(text string) bool { return caption().MatchString(text) && !invitation().MatchString(text) }
	lead := strings.TrimFunc(v.BeforeCursor, isMargin)
	above := parseRow(v.Rows[max(0, v.CursorRow-1)])
	return doubt().MatchString(lead) || isCaption(lead) || (v.CursorRow > 0 && !above.isInput() && isCaption(above.text))
}

// HasInputLine reports whether any row looks like the line on which an agent takes a prompt.
func (v View) HasInputLine() bool { return slices.ContainsFunc(rowsOf(v), textRow.isInput) }

// SaysLoading reports whether the screen ends in words such as "Initializing...".
func (v View) SaysLoading() bool { return progress().MatchString(lastText(rowsOf(v))) }

// Words returns the screen's letters, which a clock or a spinner leaves as they are.
func (v View) Words() string { return letters(v.Rows...) }
