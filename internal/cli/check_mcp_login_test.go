package cli

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestLoginFlags(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	origin := "http://" + server.Listener.Addr().String()
	login := sample.NewLogin(origin, origin)
	login.AtServer[sample.OAuthPath], login.Credential = login.Metadata, "Bearer "+testenv.Secret
	login.Board.AddTools(sample.Tool("as_"+testenv.Secret, testenv.Secret, sample.Object{testenv.Secret: sample.Object{"type": "string"}}))
	server.Config.Handler = login
	server.Start()
	defer server.Close()
	t.Setenv("NOTES_AUTH", login.Credential)

	run := func(want int, says string, flags ...string) {
		t.Helper()
		var output strings.Builder
		code := Run(t.Context(), append([]string{"check", "mcp", origin + "/mcp"}, flags...), strings.NewReader(""), &output, &output)
		if code != want || !strings.Contains(output.String(), says) || strings.Contains(output.String(), testenv.Secret) {
			t.Errorf("%v exits with %d, want %d and %q:\n%s", flags, code, want, says, &output)
		}
	}
	badge := filepath.Join(t.TempDir(), "badge.svg")
	run(exitReviewNeeded, "login sound, tools not checked", "--badge", badge)
	run(exitOK, "No badge", "--login-only", "--same-origin", "--badge", badge)
	if _, err := os.Stat(badge); err == nil {
		t.Error("there is a badge for tools that were never read")
	}
	run(exitError, "--header-env: the variable", "--header-env", "Authorization="+testenv.Secret)
	for _, format := range render.Formats() {
		run(exitOK, "", "--header-env", "Authorization=NOTES_AUTH", "--verbose", "--format", format)
	}
}
