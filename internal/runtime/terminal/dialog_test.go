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

// none are the signs of a CLI of which nothing is declared.
var none Signs

func declare(t *testing.T, declared contract.Signs) Signs {
	signs, err := CompileSigns(declared)
	must(t, err)
	return signs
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
	"Run rm?\n[y] Approve   [n] Deny",
	"Press Enter to log in with your browser",
	"A new version is out.\nPress Enter to continue",
}

func TestCommonForms(t *testing.T) {
	for _, question := range questions {
		if !none.Asks(viewOf("agent 1.0\n> an earlier prompt\n\n" + question)) {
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
			if none.Asks(viewOf(question + since)) {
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
		if none.Asks(viewOf(output)) {
			t.Errorf("%q is a dialog", output)
		}
	}
}

func TestADeclaredDialogWinsAnywhereButInTheText(t *testing.T) {
	own := declare(t, contract.Signs{Dialogs: []string{`^Licence check\nhit F2$`}})
	const box = "│ Licence check │\n│ hit F2        │\n"
	if none.Asks(viewOf(box)) || !own.Asks(viewOf(box)) || !own.Asks(viewOf(box+"> ")) {
		t.Error("the pattern must count, above an input line too")
	}
	if own.Type("Print:\nLicence check\nhit F2", viewOf("> ")).Asks(viewOf("> Print:\n" + box)) {
		t.Error("the pattern counts in the typed text")
	}
}

func TestATypedTextIsNoDialog(t *testing.T) {
	for _, text := range []string{"1. Yes\n2. No", "Make it ask:\nDelete the file? (y/n)"} {
		typed := none.Type(text, viewOf("> "))
		shown := "> " + strings.ReplaceAll(text, "\n", "\n  ")
		if typed.Asks(viewOf(shown)) {
			t.Errorf("%q is a dialog", shown)
		}
		if !typed.Asks(viewOf(shown + "\nRun rm?\n❯ 1. Allow\n  2. Deny")) {
			t.Errorf("a dialog below %q is missed", shown)
		}
	}
}
