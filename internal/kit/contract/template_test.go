package contract

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestAnyPromptPassesByteForByte(t *testing.T) {
	self, _ := os.Executable()
	hazard := rapid.SampledFrom([]string{"{prompt}", "{root}", "{agent}", "{lang}", "{", "}", "$&", "$$", "-", "--", "\n", `"`, "'", "\xff"})
	text := rapid.Map(rapid.SliceOfN(rapid.OneOf(hazard, rapid.String()), 1, 8), func(parts []string) string { return strings.Join(parts, "") })
	testenv.Property(t, func(t *rapid.T) {
		request := adapter.LaunchRequest{
			Prompt: text.Filter(func(s string) bool { return s != "" }).Draw(t, "prompt"),
			Root:   text.Draw(t, "root"), Agent: text.Draw(t, "agent"), Language: text.Draw(t, "language"),
		}
		e := templateAdapter{cli: cli{command: self, oneShot: template{"{root}", "{agent}:{lang}", "--p={prompt}", "{prompt}"}}}
		plan, err := e.ResolveLaunch(t.Context(), request)
		want := []string{request.Root, request.Agent + ":" + request.Language, "--p=" + request.Prompt, request.Prompt}
		if err != nil || !slices.Equal(plan.Args, want) {
			t.Fatalf("got %q, %v; want %q", plan.Args, err, want)
		}
	})
}

func TestWhatGoesWithThePrompt(t *testing.T) {
	for _, c := range [][3]string{
		// the template; without a prompt; with the configured argument X
		{"chat {prompt}", "chat", "chat X {prompt}"},
		{"chat -- {prompt}", "chat", "chat X -- {prompt}"},
		{"--yes -- {prompt}", "--yes", "--yes X -- {prompt}"},
		{"-i {prompt} --fast", "--fast", "X -i {prompt} --fast"},
		{"--fast --first={prompt}", "--fast", "--fast X --first={prompt}"},
		{"--model=small {prompt}", "--model=small", "--model=small X {prompt}"},
		{"-- {prompt} file", "-- file", "X -- {prompt} file"},
		{"-- -file {prompt}", "-- -file", "X -- -file {prompt}"},
		{"exec -", "exec -", "exec X -"},
		{"chat", "chat", "chat X"},
	} {
		parsed := template(strings.Fields(c[0]))
		without, with := strings.Join(parsed.withoutPrompt(), " "), strings.Join(parsed.with([]string{"X"}), " ")
		if without != c[1] || with != c[2] {
			t.Errorf("%q: got %q and %q", c, without, with)
		}
	}
}
