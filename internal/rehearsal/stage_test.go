package rehearsal_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestAStageFollowsItsRecipe(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", testenv.Secret)
	t.Setenv("XDG_CONFIG_HOME", testenv.Secret)
	stage, err := rehearsal.New(clients.Recipe{
		Env:   map[string]string{"OPENAI_BASE_URL": "{modelUrl}/own"},
		Files: map[string]string{".acme/url": "{modelUrl} {other}"},
		Args:  []string{"--config={home}/.acme/url"},
	})
	if err != nil {
		t.Fatal(err)
	}
	url, cmd := stage.Model.URL(), stage.Command([]string{"/bin/node", "acme.js"}, "run")
	want := []string{"/bin/node", "acme.js", "--config=" + filepath.ToSlash(stage.Home) + "/.acme/url", "run"}
	if !slices.Equal(cmd.Args, want) {
		t.Errorf("the arguments are %q, want %q", cmd.Args, want)
	}
	for _, want := range []string{"HOME=" + stage.Home, "OPENAI_BASE_URL=" + url + "/own", "ANTHROPIC_BASE_URL=" + url, "HTTPS_PROXY=" + url} {
		if !slices.Contains(cmd.Env, want) {
			t.Errorf("the environment lacks %s", want)
		}
	}
	if strings.Contains(strings.Join(cmd.Env, " "), testenv.Secret) {
		t.Errorf("the user's variables are passed on: %q", cmd.Env)
	}
	if text, _ := os.ReadFile(filepath.Join(stage.Home, ".acme", "url")); string(text) != url+" {other}" {
		t.Errorf("the file holds %q", text)
	}
	closeErr := stage.Close()
	if _, err := os.Stat(filepath.Dir(stage.Home)); err == nil || closeErr != nil {
		t.Errorf("the stage is still there: %v", closeErr)
	}
}

func TestAFileCannotLeaveTheHome(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	for _, name := range []string{"../../outside", filepath.Join(temp, "outside")} {
		_, err := rehearsal.New(clients.Recipe{Files: map[string]string{name: "text"}})
		if left, _ := os.ReadDir(temp); err == nil || len(left) > 0 {
			t.Errorf("%s: got %v, and %v is left", name, err, left)
		}
	}
}
