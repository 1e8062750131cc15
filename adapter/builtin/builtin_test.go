package builtin_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/adapter/builtin"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestEveryBuiltinConforms(t *testing.T) {
	var ids []string
	for _, descriptor := range builtin.All() {
		ids = append(ids, descriptor.ID())
		t.Run(descriptor.ID(), func(t *testing.T) {
			if report := adaptertest.Test(t, descriptor, adaptertest.Options{AllowReserved: true, Strict: true}); report.Summary.Skipped > 0 {
				t.Error("a check was skipped")
			}
		})
	}
	if !slices.Equal(ids, adapter.ReservedIDs()) {
		t.Errorf("the built-ins are %q, and the reserved ids %q", ids, adapter.ReservedIDs())
	}
}

func BenchmarkCheckBuiltin(b *testing.B) {
	codex, _ := builtin.Lookup("codex-cli")
	for b.Loop() {
		if _, err := adaptertest.Assert(b.Context(), codex, adaptertest.Options{AllowReserved: true}); err != nil {
			b.Fatal(err)
		}
	}
}

func create(t *testing.T, id, command string, args ...string) *contract.Instance {
	t.Helper()
	descriptor, _ := builtin.Lookup(id)
	instance, err := contract.NewInstance(t.Context(), descriptor, adapter.Config{Command: command, Args: args}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return instance
}

// TestPlans shows every argument form, with and without configured arguments.
func TestPlans(t *testing.T) {
	self, _ := os.Executable()
	long := strings.Repeat("long ", 40_000)
	var got strings.Builder
	show := func(id string, args ...string) {
		fmt.Fprintf(&got, "%s %q\n", id, args)
		for _, c := range []struct {
			label, prompt string
			session       bool
		}{{"one-shot", "- P", false}, {"one-shot, long", long, false}, {"session", "- P", true}, {"session, long", long, true}, {"session, none", "", true}} {
			plan, warnings, err := create(t, id, self, args...).Prepare(t.Context(), adapter.LaunchRequest{Root: "ROOT", Prompt: c.prompt, Agent: "dev"}, c.session)
			if err != nil {
				cause, _, _ := strings.Cut(err.Error(), "argument:") // the rest depends on the system
				fmt.Fprintf(&got, "  %-15s %s\n", c.label, strings.TrimSpace(cause))
				continue
			}
			fmt.Fprintf(&got, "  %-15s %q stdin=%t consumed=%t warnings=%d\n", c.label, plan.Args, plan.PromptOnStdin, plan.InitialInputConsumed, len(warnings))
		}
	}
	for _, id := range adapter.ReservedIDs() {
		show(id)
	}
	show("codex-cli", "--model", "{agent}", "--search")
	show("claude-code", "--verbose")
	show("gemini-cli", "{prompt}")
	show("generic-cli", "--as={agent}", "--message", "{prompt}", "--fast")
	show("generic-cli", "--interactive")
	show("generic-cli", "{role}", "{prompt}")
	testenv.Golden(t, "testdata/plans.txt", got.String())
}

func TestDetection(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins are shell scripts")
	}
	dir := testenv.TempDir(t)
	for name, body := range map[string]string{
		"real": "echo 'Real CLI v1.2.3-beta.1 (build 4.5)'", "quiet": "echo 2.0 >&2", "broken": "exit 3", "stuck": "exec sleep 60",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("real", filepath.Join(dir, "codex")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, c := range []struct{ id, command, version, code string }{
		{"codex-cli", "", "1.2.3-beta.1", ""},
		{"codex-cli", "./quiet", "2.0", ""},
		{"codex-cli", "broken", "", "VERSION_CHECK_FAILED"},
		{"generic-cli", "broken", "", ""},
		{"generic-cli", "stuck", "", ""},
		{"generic-cli", "", "", "COMMAND_NOT_FOUND"},
		{"generic-cli", "/no/such/program", "", "COMMAND_NOT_FOUND"},
		{"generic-cli", dir, "", "COMMAND_NOT_EXECUTABLE"},
	} {
		found, err := create(t, c.id, c.command).Detect(t.Context(), adapter.DetectRequest{Root: dir, Version: true})
		if err != nil || found.Available != (c.code == "") || found.Code != c.code || found.Version != c.version {
			t.Errorf("%+v: got %+v, %v", c, found, err)
		}
		if c.command == "" && found.Available && (found.RuntimeCommand != filepath.Join(dir, "codex") || found.ResolvedCommand != filepath.Join(dir, "real")) {
			t.Errorf("the link is started as %s and resolved to %s", found.RuntimeCommand, found.ResolvedCommand)
		}
	}
}

func ExampleLoadManifest() {
	descriptor, err := builtin.LoadManifest("../../examples/manifest/example.json")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(descriptor.ID(), adaptertest.Run(context.Background(), descriptor, adaptertest.Options{}).Outcome)
	// Output: example-manifest compatible
}
