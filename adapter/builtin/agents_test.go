package builtin_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/internal/sys/executable"
	"github.com/dryfit/dryfit/internal/testenv"
)

// TestRealParsers gives each real CLI our plans for a prompt that starts with a
// dash, with no network, environment or home. docs/adapter-kit.md says how to opt in.
func TestRealParsers(t *testing.T) {
	bin := os.Getenv("DRYFIT_TEST_AGENTS")
	if bin == "" {
		t.Skip("set DRYFIT_TEST_AGENTS to the folder that holds the agent CLIs")
	}
	const prompt = "- fix it"
	for _, c := range []struct {
		id, command string
		// accepted is what the CLI says once it is past its parser, for want of an
		// account or a terminal, and refused what it says to the naive form.
		accepted, refused string
		naive             []string
	}{
		{"codex-cli", "codex", `Not logged in|stdin is not a terminal`, `unexpected argument`, []string{"exec", prompt}},
		{"claude-code", "claude", `Not logged in|Input must be provided`, `unknown option`, []string{"-p", prompt}},
		{"gemini-cli", "gemini", `set an Auth method|cannot be used when input is piped`, `Not enough arguments`, []string{"-p", prompt}},
		{"copilot-cli", "copilot", `No authentication information`, `Invalid command format`, []string{"-p", prompt}},
		{"opencode", "opencode", `> build|\x1b\[\?(1049|2026)h`, `Positionals:`, []string{"run", prompt}},
		{"qwen-code", "qwen", `No auth type is selected|cannot be used when input is piped`, `Unknown arguments`, []string{"-p", prompt}},
	} {
		t.Run(c.id, func(t *testing.T) {
			fixture, err := adaptertest.NewFixture()
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = fixture.Cleanup() })
			command := filepath.Join(bin, c.command)
			t.Log("version", regexp.MustCompile(`\d+(\.\d+)+`).FindString(offline(t, fixture.Root, "", `\d+\.\d+\.\d+`, command, "--version")))
			offline(t, fixture.Root, "", c.refused, append([]string{command}, c.naive...)...)
			for _, launch := range []struct {
				prompt  string
				session bool
			}{{prompt, false}, {prompt + strings.Repeat(" and more", 20_000), false}, {prompt, true}} {
				plan, _, err := create(t, c.id, command).Prepare(t.Context(), adapter.LaunchRequest{Root: fixture.Root, Prompt: launch.prompt}, launch.session)
				if err != nil {
					t.Fatal(err)
				}
				if !plan.PromptOnStdin {
					launch.prompt = ""
				}
				if output := offline(t, fixture.Root, launch.prompt, c.accepted, plan.Argv()...); regexp.MustCompile(c.refused).MatchString(output) {
					t.Errorf("%q was refused: %q", plan.Args, output)
				}
			}
		})
	}
}

// offline runs a program until its output matches want, and returns that output.
func offline(t *testing.T, root, stdin, want string, argv ...string) string {
	t.Helper()
	home := t.TempDir()
	log, err := os.OpenFile(filepath.Join(home, "output"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	isolation := []string{"-n"}
	if os.Getuid() != 0 {
		isolation = append(isolation, "--map-current-user")
	}
	cmd := exec.Command(testenv.Program(t, "unshare"), append(isolation, argv...)...)
	cmd.Env = []string{"HOME=" + home, "PATH=" + filepath.Dir(testenv.Node(t, "22")) + ":/usr/bin:/bin"}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = root, strings.NewReader(stdin), log, log
	tree, err := executable.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Kill()
	for deadline, last := time.After(2*time.Minute), false; ; {
		output, _ := os.ReadFile(log.Name())
		if regexp.MustCompile(want).Match(output) {
			return string(output)
		}
		if last {
			t.Fatalf("%.80q printed %.2000q, want %s", argv, output, want)
		}
		select {
		case <-tree.Exited():
			last = true
		case <-deadline:
			last = true
		case <-time.After(100 * time.Millisecond):
		}
	}
}
