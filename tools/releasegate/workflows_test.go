package main

import (
	"cmp"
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
	// DRYFIT_TEST_BASH names another bash to try, such as a build of 3.2.
	bash := testenv.Program(t, cmp.Or(os.Getenv("DRYFIT_TEST_BASH"), "bash"))
	cmd := exec.Command(bash, append([]string{filepath.Join(testenv.Root(t), name)}, args...)...)
	cmd.Dir, cmd.Env = dir, append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}, env...)
	out, _ := cmd.Output()
	return string(out), cmd.ProcessState.ExitCode()
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := writeFile(path, []byte(content), 0o755); err != nil {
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
		write(t, filepath.Join(repo, "internal", "result", "VERSION"), content)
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
