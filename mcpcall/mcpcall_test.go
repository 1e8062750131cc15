package mcpcall_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dryfit/dryfit/internal/mcp/call"
	"github.com/dryfit/dryfit/internal/testenv"
	"github.com/dryfit/dryfit/mcpcall"
)

// failures counts what would fail a user's test.
type failures struct {
	*testing.T
	count int
}

func (f *failures) Errorf(string, ...any) { f.count++ }

func TestATestFailsUnlessTheCallsPass(t *testing.T) {
	path := filepath.Join(t.TempDir(), "calls.json")
	text := `{"version": 1, "calls": [{"tool": "gauge", "args": {"port": "Brest"}}, {"tool": "gauge", "expectError": true}]}`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	calls, err := mcpcall.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if report := mcpcall.Test(t, tides(), mcpcall.Options{}, calls...); len(report.Calls) != 2 {
		t.Errorf("%+v", report)
	}
	for _, opts := range []mcpcall.Options{{Clients: []string{"codex"}}, {Revision: "soon"}} {
		user := &failures{T: t}
		if mcpcall.Test(user, tides(), opts, calls...); user.count != 1 {
			t.Errorf("%+v failed the test %d times", opts, user.count)
		}
	}
}

func TestACallHasTheJSONOfTheCommand(t *testing.T) {
	if got, want := testenv.JSONKeys[mcpcall.Result](), testenv.JSONKeys[call.Result](); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
