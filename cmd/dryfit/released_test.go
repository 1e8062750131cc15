package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dryfit/dryfit/internal/testenv"
)

// Each line of surface.txt is a released command with its flags, or "rule" and an id.
func TestReleasedCommandsFlagsAndRulesExist(t *testing.T) {
	t.Parallel()
	dryfit := func(args ...string) string {
		out, err := exec.Command("dryfit", args...).Output() // TestMain puts this build first on PATH
		if err != nil {
			t.Errorf("dryfit %q: %v", args, err)
		}
		return string(out)
	}
	surface, err := os.ReadFile("testdata/released/surface.txt")
	if err != nil {
		t.Fatal(err)
	}
	rules := dryfit("rules", "--format", "json")
	for line := range strings.Lines(string(surface)) {
		words := strings.Fields(line)
		if words[0] == "rule" {
			if !strings.Contains(rules, `"id": "`+words[1]+`"`) {
				t.Errorf("the rule %s is gone", words[1])
			}
			continue
		}
		firstFlag := slices.IndexFunc(words, func(word string) bool { return word[0] == '-' })
		command := strings.Join(words[:firstFlag], " ")
		help := dryfit(slices.Concat(words[1:firstFlag], []string{"--help"})...)
		// An unknown command gets the help of its parent.
		if !strings.Contains(help, "Usage:\n  "+command) {
			t.Errorf("%s is gone", command)
		}
		for _, flag := range words[firstFlag:] {
			if !regexp.MustCompile(`(?m)^ +(-\w, )?` + flag + `[ ,]`).MatchString(help) {
				t.Errorf("%s has lost %s", command, flag)
			}
		}
	}
}

func TestReleasedFilesOpen(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Files:               []string{"testdata/released/63a717d.txtar", "testdata/released/3702d92.txtar"},
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"holds": stdoutHolds},
		Setup: func(env *testscript.Env) error {
			for name, value := range testenv.HomeVariables(filepath.Join(env.WorkDir, ".home")) {
				env.Setenv(name, value)
			}
			// The user configuration names its adapter by an absolute path.
			path := filepath.Join(env.WorkDir, "config.json")
			config, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			return os.WriteFile(path, []byte(strings.ReplaceAll(string(config), "$WORK", env.WorkDir)), 0o600)
		},
	})
}

// stdoutHolds is the script command `holds FILE`: stdout has all of the file's JSON, and may have more keys.
func stdoutHolds(ts *testscript.TestScript, _ bool, args []string) {
	var got, want any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &got))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &want))
	if !holdsJSON(got, want) {
		ts.Fatalf("stdout lacks part of %s", args[0])
	}
}

func holdsJSON(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			member, found := object[key]
			if !found || !holdsJSON(member, value) {
				return false
			}
		}
		return object != nil
	case []any:
		list, isList := got.([]any)
		return isList && slices.EqualFunc(list, want, holdsJSON)
	}
	return got == want
}
