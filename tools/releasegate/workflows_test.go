package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

// The workflows keep their logic in scripts, so that it can be tested without GitHub.

func script(t *testing.T, dir string, env []string, name string, args ...string) (output string, exitCode int) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("these scripts are tested on Unix")
	}
	cmd := exec.Command(testenv.Program(t, "bash"), append([]string{filepath.Join(testenv.Root(t), name)}, args...)...)
	cmd.Dir, cmd.Env = dir, append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}, env...)
	out, _ := cmd.Output()
	return string(out), cmd.ProcessState.ExitCode()
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

func TestWhenTheMatrixRuns(t *testing.T) {
	testenv.IsolateHome(t)
	repo := t.TempDir()
	git := func(args ...string) {
		args = append([]string{"-C", repo, "-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)
		if out, err := exec.Command(testenv.Program(t, "git"), args...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	git("init", "--quiet")
	for _, content := range []string{"1.0.0\n", "1.1.0\n", "1.1.0\n\n"} {
		write(t, filepath.Join(repo, "internal", "version", "VERSION"), content)
		git("add", ".")
		git("commit", "--quiet", "--message", "Change")
	}
	for env, want := range map[string]string{
		"BASE=HEAD~1":   "run=false\n",
		"BASE=HEAD~2":   "run=true\n",
		"BASE=00000000": "run=true\n",
		"BASE=HEAD GITHUB_EVENT_NAME=workflow_dispatch":        "run=true\n",
		"BASE=HEAD GITHUB_REF_TYPE=tag GITHUB_REF_NAME=v1.1.0": "run=true\n",
		"BASE=HEAD GITHUB_REF_TYPE=tag GITHUB_REF_NAME=v1.2.0": "",
	} {
		if got, code := script(t, repo, strings.Fields(env), ".ci/needs-acceptance"); got != want || (code == 0) != (want != "") {
			t.Errorf("%s gave %q and exit %d, want %q", env, got, code, want)
		}
	}
}

// runAction runs the action's script on a fake dryfit, a shell script whose output is its summary.
func runAction(t *testing.T, fake string, env ...string) (summary, output string, code int) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "dryfit"), "#!/bin/sh\nexec >\"${3#--output=markdown=}\"\n"+fake)
	env = append(env, "DRYFIT_CHECK=mcp", "RUNNER_TEMP=.", "GITHUB_STEP_SUMMARY=summary", "GITHUB_OUTPUT=output")
	_, code = script(t, dir, env, ".github/action.sh", "./dryfit")
	summaryText, _ := os.ReadFile(filepath.Join(dir, "summary"))
	outputText, _ := os.ReadFile(filepath.Join(dir, "output"))
	return string(summaryText), string(outputText), code
}

func TestTheActionPassesInputsAsText(t *testing.T) {
	summary, _, _ := runAction(t, `shift 7; printf '<%s>' "$@"`, "DRYFIT_FAIL_ON=incompatible", "DRYFIT_ARGS=a b; $(touch ran)\r\n\n*\n`touch ran`")
	if want := "<--fail-on=incompatible><a b; $(touch ran)><*><`touch ran`>"; summary != want {
		t.Errorf("got %q, want %q", summary, want)
	}
}

func TestTheActionTellsAReviewFromACrash(t *testing.T) {
	for _, c := range []struct {
		fake, outcome string
		code          int
	}{
		{"echo '## dryfit check mcp: ! Review needed'", "review-needed", 0},
		{"echo '## dryfit check mcp: ✗ Incompatible'; exit 3", "incompatible", 3},
		{"echo 'fatal error: out of memory' >&2; exit 2", "error", 2},
	} {
		_, output, code := runAction(t, c.fake, "DRYFIT_FAIL_ON=incompatible", "DRYFIT_ARGS=x")
		if !strings.HasPrefix(output, "outcome="+c.outcome+"\n") || code != c.code {
			t.Errorf("%s: got %q and exit %d", c.fake, output, code)
		}
	}
}

func TestTheActionGetsEveryFileFromOneRun(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "tools.json"), `[{"name": "a b", "inputSchema": {"type": "object"}}]`)
	printed, code := script(t, dir, []string{
		"DRYFIT_CHECK=mcp", "DRYFIT_FAIL_ON=", "DRYFIT_ARGS=--tools=tools.json", "RUNNER_TEMP=" + dir, "GITHUB_STEP_SUMMARY=summary", "GITHUB_OUTPUT=output",
	}, ".github/action.sh", testenv.Build(t, "./cmd/dryfit"))
	output, _ := os.ReadFile(filepath.Join(dir, "output"))
	files, isReview := strings.CutPrefix(string(output), "outcome=review-needed\n")
	if !isReview || code != 2 || strings.Count(files, "\n") != 5 || !strings.Contains(printed, "Review needed") {
		t.Fatalf("got exit %d, %q and the outputs %q", code, printed, output)
	}
	for line := range strings.Lines(files + "summary=" + filepath.Join(dir, "summary")) {
		_, path, _ := strings.Cut(strings.TrimSpace(line), "=")
		if content, _ := os.ReadFile(path); !strings.Contains(string(content), "mcp.tool-name-format") {
			t.Errorf("%s lacks the finding", path)
		}
	}
}

func TestSnapshotsCarryTheProductsVersion(t *testing.T) {
	config, _ := os.ReadFile(filepath.Join(testenv.Root(t), ".goreleaser.yaml"))
	version, _ := os.ReadFile(filepath.Join(testenv.Root(t), "internal", "version", "VERSION"))
	if want := `version_template: "` + strings.TrimSpace(string(version)) + `-snapshot.`; !strings.Contains(string(config), want) {
		t.Errorf(".goreleaser.yaml lacks %s", want)
	}
}
