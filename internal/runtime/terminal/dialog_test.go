package terminal

import (
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/kit/contract"
)

func viewOf(output string) View {
	s := NewOnPipe(80, 24)
	s.Feed([]byte(output))
	return s.View()
}

var questions = []string{
	"Do you trust the files in this folder? (y/n) ",
	"Overwrite it? [Y/n]\n",
	"Apply the edit? (Y)es/(N)o/(A)ll [Yes]: ",
	"Continue (yes/no/always)? ",
	"Proceed? y/N",
	"Run it? [y/N]\nesc to cancel",
	"╭────╮\n│ Run rm notes.txt?\n│\n│ ● 1. Allow once\n│   2. Always allow\n│   3. No (esc)\n╰────╯",
	"Run it?\n  1. Yes\n❯ 2. No\n",
	"Update available\n> 1) Now\n  2) Later",
	"Trust this folder\n\n ❯ No, exit\n   Yes, I do",
	"Which account?\n❯ Work\n  Home\n",
	"Which account?\n  Work\n❯ Home",
	"Pick a theme\n◉ Dark\n◯ Light",
	"Pick a theme\n( ) Dark\n(*) Light",
	"◆ Install it\n│ ● Yes / ○ No\n└",
	"Enter your API key: ",
	"Password:",
	"1. GitHub\n2. GitLab\nEnter your choice [1-2]: ",
	"Paste your API key:\n> ",
	"Apply this change? (y/n)\n> ",
	"Allow the edit?  ❯ Allow   Deny",
	"Select a login method:\n❯ Browser\n  API key",
	"? Provider (Use arrow keys)\n❯ First\n  Second",
	"Enter your API key > ",
	"╭────╮\n│ Enter API key\n│ > \n│ Enter to submit, Esc to cancel\n╰────╯",
	"Press Enter to log in with your browser",
	"A new version is out.\nPress Enter to continue",
}

func TestCommonForms(t *testing.T) {
	for _, question := range questions {
		if !Shown(viewOf("agent 1.0\n> an earlier prompt\n\n"+question), nil) {
			t.Errorf("%q is no dialog", question)
		}
	}
}

func TestAQuestionThatHasScrolledUpIsNoDialog(t *testing.T) {
	for _, question := range questions {
		for _, since := range []string{
			"\nDone.\n> ", "\nready> ", "\n╭───╮\n│ > Type here │\n╰───╯\n  ? for shortcuts",
			"\nIt ran.\nIt passed.\nThree files\nhave changed\nin all.\n",
		} {
			if Shown(viewOf(question+since), nil) {
				t.Errorf("%q is a dialog", question+since)
			}
		}
	}
}

func TestRepliesAndPromptsAreNoDialogs(t *testing.T) {
	for _, output := range []string{
		"",
		"What changed? Two things:\n  1. A new flag\n  2. A test\n",
		"● 1. A new flag\n  2. A test\n\n> ",
		"● Yes, that works.\n  No other file changed.\n\n❯ ",
		"Shall I go on?\n\n› Ask me anything\n\n  ? for shortcuts",
		"Shall I go on?\n> \n  model: small",
		"Shall I go on?\n> Type here\n  model: small\x1b[2;3H",
		"The flag prints (y/n) and waits.\n> ",
		"> \nEnter to send · Shift+Enter for a new line",
		"Here is the code:\n> ",
		"Run it? (y/n) y\n> ",
		"I added a question: Continue? [y/N]\n> ",
		"Type your message\n> ",
		"You: ",
	} {
		if Shown(viewOf(output), nil) {
			t.Errorf("%q is a dialog", output)
		}
	}
}

func TestAnAdaptersOwnPattern(t *testing.T) {
	own, err := contract.CompileDialogs([]string{`^Licence check\nhit F2$`})
	must(t, err)
	const box = "│ Licence check │\n│ hit F2        │\n"
	if Shown(viewOf(box), nil) || !Shown(viewOf(box), own) || Shown(viewOf(box+"> "), own) {
		t.Error("the pattern must count, and only while no input line follows it")
	}
}

func TestATypedTextIsNoDialog(t *testing.T) {
	for _, text := range []string{"1. Yes\n2. No", "Make it ask:\nDelete the file? (y/n)"} {
		typed := Type(text, viewOf("> "))
		shown := "> " + strings.ReplaceAll(text, "\n", "\n  ")
		if typed.Dialog(viewOf(shown), nil) {
			t.Errorf("%q is a dialog", shown)
		}
		if !typed.Dialog(viewOf(shown+"\nRun rm?\n❯ 1. Allow\n  2. Deny"), nil) {
			t.Errorf("a dialog below %q is missed", shown)
		}
	}
}

func TestEcho(t *testing.T) {
	const earlier = "> Fix the build\nFixed.\n"
	typed := Type("Fix the build", viewOf(earlier+"| busy\n> "))
	for output, want := range map[string]bool{
		"/ busy\n> ":                     false,
		"Sign the agreement first":       false,
		"| busy\n> Fix the build":        true,
		"| busy\n> [Pasted text #2]":     true,
		"| busy\n│ Fix the\n│ build▋  │": true,
	} {
		if _, got := typed.Echo(viewOf(earlier + output)); got != want {
			t.Errorf("%q: echoed is %v", output, got)
		}
	}
}

func TestABoxNeedsNoPromptMark(t *testing.T) {
	typed := Type("Fix it", viewOf("────\n\n────"))
	for output, want := range map[string]bool{
		"────\nFix it\n\n────\x1b[3;1H": true,
		"Fix it\n────\n\n────\x1b[3;1H": false,
	} {
		if echo, echoed := typed.Echo(viewOf(output)); !echoed || echo.InBox() != want {
			t.Errorf("%q: echoed is %v, and in the box %v", output, echoed, echo.InBox())
		}
	}
}

func TestWaiting(t *testing.T) {
	for _, test := range []struct {
		pasted, later string
		want          bool
	}{
		{"> Fix it", "> Fix it", true},
		{"> Fix it", "> Fix it\n  ", true},
		{"> Fix it", "> Fix it\n", false},
		{"> Fix it", "> Fix it\nOn it.", false},
		{"> Fix it", "> Fix it\x1b7\nStill starting\x1b8", true},
		{"> Fix it\n────\n3s", "> Fix it\n\n────\n4s", true},
		{"> Fix it\n────", "> Fix it\n────\n> \n────", false},
		{"> Fix it\n────", "> \n────", false},
	} {
		echo, echoed := Type("Fix it", viewOf("> ")).Echo(viewOf(test.pasted))
		if got := echo.Waiting(viewOf(test.later)); !echoed || got != test.want {
			t.Errorf("%q and then %q: echoed is %v, and waiting %v", test.pasted, test.later, echoed, got)
		}
	}
}
