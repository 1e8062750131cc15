package task

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestPrecedence(t *testing.T) {
	user := kit.Agent{Command: "mine", Args: []string{"u"}}
	for _, test := range []struct {
		project projectAgent
		user    kit.Agent
		want    Agent
	}{
		{projectAgent{}, kit.Agent{}, Agent{CommandSource: AdapterDefault}},
		{projectAgent{}, user, Agent{Command: "mine", CommandSource: User, args: []string{"u"}}},
		{projectAgent{Command: "ours"}, user, Agent{Command: "ours", CommandSource: Project, args: []string{"u"}}},
		{projectAgent{Args: []string{}}, user, Agent{Command: "mine", CommandSource: User}},
	} {
		got := effective("", test.project, test.user)
		if got.Command != test.want.Command || got.CommandSource != test.want.CommandSource || !slices.Equal(got.args, test.want.args) {
			t.Errorf("%+v over %+v gives %+v", test.project, test.user, got)
		}
	}
}

func TestUserConfigurationIsPutBackIfTheProjectCannotBeWritten(t *testing.T) {
	testenv.IsolateHome(t)
	b, err := store.Open(testenv.TempDir(t))
	if err != nil {
		t.Fatal(err)
	}
	configure := func(arg string) error {
		request := SetupRequest{Agent: "dev", Adapter: "generic-cli", Scope: User, Command: new(testenv.Program(t, "git")), Args: []string{arg}}
		_, _, err := Configure(t.Context(), b, request)
		return err
	}
	if err := configure("first"); err != nil {
		t.Fatal(err)
	}
	// Even root cannot replace a folder that holds something with a file.
	if err := os.MkdirAll(filepath.Join(b.Root(), store.Folder, "write.tmp", "obstacle"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := configure("second"); !result.HasCode(err, result.StateUnavailable) {
		t.Errorf("got %v", err)
	}
	if user, err := kit.ReadConfig(); err != nil || !slices.Equal(user.Agents["dev"].Args, []string{"first"}) {
		t.Errorf("got %+v, %v", user, err)
	}
}
