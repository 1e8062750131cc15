package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

func TestAdapterRun(t *testing.T) {
	testenv.Program(t, "node")
	dir := t.TempDir()
	script := filepath.Join(dir, "script.mjs")
	if err := os.WriteFile(script, []byte("console.log(process.argv.slice(2).join('|')); process.exitCode = 7;"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{script, "--json", "-h", "--", "a b"}, 7, "--json|-h|--|a b\n"},
		{nil, exitError, "FILE is missing"},
		{[]string{dir}, exitError, "is not a file"},
		{[]string{script + ".gone"}, exitError, "is not a file"},
	} {
		var stdout, stderr strings.Builder
		code := Run(t.Context(), append([]string{"adapter", "run"}, c.args...), strings.NewReader(""), &stdout, &stderr)
		if output := stdout.String() + stderr.String(); code != c.code || !strings.Contains(output, c.says) {
			t.Errorf("%q gave %d and %q, want %d and %q", c.args, code, output, c.code, c.says)
		}
	}
}
