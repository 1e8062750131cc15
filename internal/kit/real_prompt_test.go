package kit

import (
	"encoding/json"
	"html"
	"strconv"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/sys"
)

func requestWith(texts ...string) rehearsal.ModelRequest {
	body, _ := json.Marshal(map[string]any{"messages": []any{map[string]any{"content": texts}}})
	return rehearsal.ModelRequest{API: rehearsal.OpenAIChat, Body: body}
}

func TestEachKindOfChangeIsNamed(t *testing.T) {
	const p = shortPrompt
	replacing := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(p) }
	for name, c := range map[string]struct{ sent, change string }{
		"as it is":           {p, ""},
		"outer space":        {"\n " + p + "\n", ""},
		"in its own text":    {"<date>today</date>\n" + p + "\n<end>", ""},
		"cited in its text":  {`The user said "` + p + `" just now.`, ""},
		"in quotes":          {`"` + p + `"`, "quoted"},
		"quotes below date":  {"today\n'" + p + "'\n", "quoted"},
		"as a literal":       {strconv.Quote(p), "quoted and escaped"},
		"for a shell":        {"'" + replacing("'", `'"'"'`) + "'", "quoted and escaped"},
		"backslashes":        {replacing(`"`, `\"`), "escaped"},
		"line feeds spelt":   {replacing("\n", `\n`), "escaped"},
		"entities":           {html.EscapeString(p), "escaped"},
		"first line":         {strings.Split(p, "\n")[0], "cut"},
		"first bytes":        {p[:8], "cut"},
		"last line":          {promptEnd, "cut"},
		"no dash":            {p[2:], "cut"},
		"no last character":  {p[:len(p)-1], "cut"},
		"no middle":          {p[:30] + "…" + p[len(p)-30:], "cut"},
		"one line":           {replacing("\n", " "), "with other white space"},
		"carriage returns":   {replacing("\n", "\r\n"), "with other white space"},
		"a variable is read": {replacing("$HOME", "/home/x"), "altered, without $HOME"},
		"only ASCII":         {replacing("é", "?", "修复", "??"), "altered, without café, 修复"},
		"capitals":           {strings.ToUpper(p), "altered"},
		"twice":              {p + "\n" + p, "doubled"},
	} {
		got := findArrival(p, []rehearsal.ModelRequest{requestWith("Be helpful.", c.sent)})
		if got.change != c.change || got.intact != (c.change == "") {
			t.Errorf("%s: got %+v, want the change %q", name, got, c.change)
		}
	}
}

func TestOneIntactRequestIsEnough(t *testing.T) {
	title, twice := requestWith("Give this a title: "+shortPrompt[:40]), requestWith(shortPrompt, shortPrompt)
	if got := findArrival(shortPrompt, []rehearsal.ModelRequest{title, requestWith(shortPrompt), twice}); !got.intact {
		t.Errorf("got %+v, want intact", got)
	}
	if got := findArrival(shortPrompt, []rehearsal.ModelRequest{title, twice}); got.change != "doubled" {
		t.Errorf("got %+v, want the closest copy, which is doubled", got)
	}
	if got := findArrival(shortPrompt, []rehearsal.ModelRequest{requestWith("Hello.")}); !got.isAbsent() {
		t.Errorf("got %+v, want no trace", got)
	}
}

func TestThePromptsHaveTheirHazards(t *testing.T) {
	for _, prompt := range []string{shortPrompt, longPrompt()} {
		if !strings.HasPrefix(prompt, "-") || strings.Contains(prompt, "@") || prompt != strings.TrimSpace(prompt) {
			t.Errorf("%.40q must start with a dash, and have no @ and no outer space", prompt)
		}
	}
	if sys.CheckArgumentLength([]string{longPrompt()}) == nil {
		t.Error("the long prompt fits in an argument")
	}
}

func TestOnlyTheConversationsOwnRequestIsJudged(t *testing.T) {
	request := func(tools []string, texts ...string) rehearsal.ModelRequest {
		body, _ := json.Marshal(map[string]any{"tools": tools, "messages": texts})
		return rehearsal.ModelRequest{Body: body}
	}
	title, own := []string{}, []string{"bash"}
	for want, requests := range map[string][]rehearsal.ModelRequest{
		"":        {request(title, shortPrompt[:30]), request(own, shortPrompt), request(own, "Summarize.")},
		"cut":     {request(title, shortPrompt), request(own, shortPrompt[:30])},
		"doubled": {request(own, shortPrompt), request(own, shortPrompt, shortPrompt)},
	} {
		if got := findArrival(shortPrompt, requests); got.change != want || got.intact != (want == "") {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}
