package terminal

import (
	"testing"

	"github.com/dryfit/dryfit/internal/kit/contract"
)

const hideCursor = "\x1b[?25l"

func TestInputLines(t *testing.T) {
	for output, want := range map[string]bool{
		"> ":                           true,
		"Done.\nagent> ":               true,
		"│ ❯ ":                         true,
		">>> ":                         true,
		"bash-5.2$ ":                   true,
		"me@host:~/my own folder$ ":    true,
		"(venv) me@host src % ":        true,
		"(venv) ~/src (main) $ ":       true,
		"> Type here\x1b[9D":           true,
		hideCursor + "│ ● ▋Ask me │\n": true,
		"":                             false,
		hideCursor + "> ":              false,
		"> \nWorking":                  false,
		"> half a text":                false,
		"Branch: ":                     false,
		"Delete? > ":                   false,
		"Branch to delete > ":          false,
		"Choice> ":                     false,
		"Approve > ":                   false,
		"Fetching 50%":                 false,
		"❯ はい\n  いいえ\x1b[1;3H":         false,
		"❯ Allow   Deny\x1b[1;3H":      false,
		"Remove the notes?\n> ":        false,
		"Run it? [Y/n]\n\n> ":          false,
		"rm x\n  Approve  Reject\n> ":  false,
	} {
		if view := viewOf(output); (view.AtPrompt() && !view.UnderQuestion()) != want {
			t.Errorf("%q: an input line is %v", output, !want)
		}
	}
}

func TestAFieldIsNoInputBox(t *testing.T) {
	for output, want := range map[string]bool{
		"Branch to delete: ":                      true,
		"? Project name › ":                       true,
		"Which branch shall go? ":                 true,
		"Befehl ausführen? [J/n] ":                true,
		"Name this workspace\n> ":                 true,
		"│ Branch to delete: │\n│ > ":             true,
		"This removes all. Type YES to go on\n> ": true,
		"1) Keep\n2) Overwrite\n> ":               true,

		"> ":                                false,
		"You: ":                             false,
		"Type your message:\n> ":            false,
		"Type /model to switch\n> ":         false,
		"Type \"help\" for more.\n>>> ":     false,
		"> Fix these:\n> ":                  false,
		"Pick one, and I will do it.\n\n› ": false,
		"> What shall we build?\x1b[1;3H":   false,
		hideCursor + "> \n────\nContext left:": false,
	} {
		if viewOf(output).AtField() != want {
			t.Errorf("%q: a field is %v", output, !want)
		}
	}
}

func TestDeclaredInputLines(t *testing.T) {
	signs := declare(t, contract.Signs{Ready: []string{`^You: `}})
	for output, want := range map[string]bool{
		"You: ":                true,
		"│ You: \n  status":    true,
		"> ":                   false,
		"You: hi\nBranch: ":    false,
		"You: hi\nDelete it? ": false,
	} {
		if signs.Ready(viewOf(output)) != want {
			t.Errorf("%q: ready is %v", output, !want)
		}
	}
}

func TestOnlyAnEchoAloneEarnsEnter(t *testing.T) {
	const (
		text    = "Fix the build"
		earlier = "> " + text + "\nFixed.\n"
		// aside draws rows below the cursor, and puts that back.
		aside, back = "\x1b7\n", "\x1b8"
	)
	for _, test := range []struct {
		text, before, after string
		want                bool
	}{
		{text, earlier + "| busy\n> ", earlier + "| busy\n> " + text, true},
		{text, earlier + "> ", "Fixed.\n> " + text, true},
		{text, "> Fix the bu\nild\nFixed.\n> ", "Fixed.\n> Fix the bu\nild", true},
		{text, "> ", "> [Pasted text #2]", true},
		{text, "> ", "≡ paste_1.txt\n> ", true},
		{text, "│ \n", "│ Fix the\n│ build▋  │", true},
		{text, "> " + aside + "? for help" + back, "> " + text + aside + "tab to queue" + back, true},
		{text, "> ", "> " + text + aside + "Enter to send" + back, true},
		{"/help", "> ", "> /help" + aside + "/help  Show the manual" + back, true},
		{"Shall we go?", "> ", "> Shall we go?", true},
		{"2", "> ", "> 2", true},
		{"T", hideCursor + "│ ● Ask\n", hideCursor + "A late banner\n│ ● T\n", true},
		{"2", hideCursor + "│ ● Ask\n", hideCursor + "│ ● 2\n", true},

		{text, earlier + "| busy\n> ", earlier + "/ busy\n> ", false},
		{text, "Said " + text + " (thinking)\nOK", "Said " + text + " (musing)\nOK", false},
		{text, "[Pasted 3 lines] 1s\nOK", "[Pasted 3 lines] 2s\nOK", false},
		{text, "Token ", "Token ********", false},
		{text, "> ", "> " + text + "\n> ", false},
		{text, "> ", "> " + text + "\n  はい  いいえ\n", false},
		{text, "> ", "> " + text + aside + "  はい  いいえ" + back, false},
		{text, "> ", "> " + text + "\nName eingeben: ", false},
		{text, "> ", "> " + text + aside + "  Send   Discard" + back, false},
		{text, "> ", hideCursor + "> " + text, false},
		{text, "> ", "  Approve   Reject\n> " + text, false},
		{text, "> ", "Send " + text + " to the server? ", false},
		{text, hideCursor + "> ", hideCursor + "Senden: " + text + "\n  Ja   Nein", false},
		{"12", "0:11\n> ", "0:12\n> ", false},
		{"n", hideCursor + "Yep  Nope", hideCursor + "Yep  Nope\nPressed n", false},
		{"2", "> 1\n  2\n", "  1\n> 2\n", false},
	} {
		if echo, _ := none.Type(test.text, viewOf(test.before)).Echo(viewOf(test.after)); echo.Alone != test.want {
			t.Errorf("%q and then %q: Enter is %v", test.before, test.after, echo.Alone)
		}
	}
}

func TestWaiting(t *testing.T) {
	for _, test := range []struct {
		pasted, later string
		want          bool
	}{
		{"> Fix the tests", "> Fix the tests", true},
		{"> Fix the tests", "> Fix the tests\n  ", true},
		{"> Fix the tests", "> Fix the tests\n", false},
		{"> Fix the tests", "> Fix the tests\nOn it.", false},
		{"> Fix the tests", "> Fix the tests\x1b7\nStill starting\x1b8", true},
		{"> Fix the tests\n────\n3s", "> Fix the tests\n\n────\n4s", true},
		{"> Fix the tests\n────", "> Fix the tests\n────\n> \n────", false},
		{"> Fix the tests\n────", "> \n────", false},
	} {
		echo, echoed := none.Type("Fix the tests", viewOf("> ")).Echo(viewOf(test.pasted))
		if got := echo.Waiting(viewOf(test.later)); !echoed || got != test.want {
			t.Errorf("%q and then %q: echoed is %v, and waiting %v", test.pasted, test.later, echoed, got)
		}
	}
}
