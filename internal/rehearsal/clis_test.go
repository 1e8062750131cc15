package rehearsal_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/rehearsal/recipe"
	"github.com/dryfit/dryfit/internal/testenv"
)

// Each real CLI must reach the stand-in with its recipe, and understand the reply.
func TestRealCLIsFollowTheirRecipes(t *testing.T) {
	for id, words := range map[string][]string{
		"claude-code": {"claude", "-p"},
		"codex-cli":   {"codex", "exec", "-"},
		"copilot-cli": {"copilot"},
		"gemini-cli":  {"gemini"},
		"opencode":    {"opencode", "run"},
		"qwen-code":   {"qwen"},
	} {
		t.Run(id, func(t *testing.T) {
			program := testenv.CLI(t, words[0])
			offline, _ := recipe.Builtin(id)
			stage, err := rehearsal.New(offline)
			if err != nil {
				t.Fatal(err)
			}
			defer stage.Close()
			cmd := stage.Command([]string{program}, words[1:]...)
			cmd.Stdin = strings.NewReader("Name a quince.")
			result, err := stage.Run(t.Context(), cmd, rehearsal.Options{})
			requests := stage.Model.Requests()
			t.Logf("%d requests; refused hosts: %v; problem: %v", len(requests), stage.Model.Refused(), stage.Model.Problem())
			if err != nil || result.End != rehearsal.Exited || result.ExitCode != 0 || !strings.Contains(result.Output, rehearsal.ModelReply) {
				t.Fatalf("got %+v and %v, want the stand-in's reply and exit code 0", result, err)
			}
			if !bytes.Contains(requests[0].Body, []byte("Name a quince.")) {
				t.Error("the first request lacks the prompt")
			}
		})
	}
}
