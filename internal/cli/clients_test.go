package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/testenv"
)

func printedClients(t *testing.T, args ...string) (output string, code int) {
	var out strings.Builder
	code = Run(t.Context(), append([]string{"clients"}, args...), nil, &out, &out)
	return out.String(), code
}

func TestTheClientsPageIsInStep(t *testing.T) {
	const marker = "<!-- The rest is generated: go test ./internal/cli -run ClientsPage -update -->\n\n"
	path := filepath.Join(testenv.Root(t), "docs", "mcp-clients.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(page), marker)
	tables, _ := printedClients(t, "--format", "markdown")
	testenv.Golden(t, path, prose+marker+tables)
}

func TestEveryFormatHasEveryReactionOfAClient(t *testing.T) {
	for _, record := range clients.All() {
		for _, format := range []string{"text", "json", "markdown"} {
			output, code := printedClients(t, record.Name, "--format", format)
			if code != exitOK || !strings.Contains(output, record.Version) {
				t.Errorf("%s as %s: exit code %d with %s", record.Name, format, code, output)
			}
			for _, part := range record.Parts() {
				for _, reaction := range part.Reactions {
					if !strings.Contains(output, reaction.FixtureName()) {
						t.Errorf("%s as %s lacks %s", record.Name, format, reaction.Trait.ID)
					}
				}
			}
		}
	}
}

func TestClientsTakesAShortNameAndNoOther(t *testing.T) {
	output, _ := printedClients(t, "Codex", "--format", "json")
	var profiles []render.Profile
	if err := json.Unmarshal([]byte(output), &profiles); err != nil || len(profiles) != 1 || profiles[0].Name != "codex-cli" {
		t.Errorf("got %s", output)
	}
	if output, code := printedClients(t, "kodex"); code != exitError || !strings.Contains(output, "codex-cli") {
		t.Errorf("exit code %d with %s", code, output)
	}
}
