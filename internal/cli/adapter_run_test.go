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
	passes, fails := filepath.Join(dir, "a.test.mjs"), filepath.Join(dir, "b_spec.cjs")
	for path, source := range map[string]string{
		passes: "console.log('a', ...process.argv.slice(2));",
		fails:  "console.log('b'); process.exitCode = 5;",
	} {
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{script, "--json", "-h", "--", "--", "a b"}, 7, "--json|-h|--|a b\n"},
		{[]string{passes, fails}, 5, "b_spec.cjs exited with 5"},
		{[]string{fails, "-v", passes, "--", "x"}, 5, "b\na -v x\n"},
		{[]string{passes, "--", "b.test.mjs"}, 0, "a b.test.mjs\n"},
		{[]string{passes, "latest.mjs"}, 0, "a latest.mjs\ndryfit: latest.mjs is not named like a test"},
		{[]string{passes, "test/gone.mjs"}, exitError, "gone.mjs is not a file"},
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
