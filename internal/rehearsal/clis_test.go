package rehearsal_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/testenv"
)

// Each real CLI must reach the stand-in with its recipe, and understand the reply.
func TestRealCLIsFollowTheirRecipes(t *testing.T) {
	for _, id := range rehearsal.CLINames() {
		t.Run(id, func(t *testing.T) {
			record := clients.Find(id)
			program := testenv.CLI(t, record.Package.Program)
			stage, err := rehearsal.New(record.CLI.Offline)
			if err != nil {
				t.Fatal(err)
			}
			defer stage.Close()
			cmd := stage.Command([]string{program}, record.CLI.Replay.Args...)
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
