package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

// runAction runs the action's script on a fake dryfit, a shell script whose output is its summary.
func runAction(t *testing.T, fake string, env ...string) (summary, output string, code int) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "dryfit"), `#!/bin/sh
		for arg; do case $arg in --output=markdown=*) exec >"${arg#*=*=}"; esac; done
		`+fake)
	env = append([]string{
		"DRYFIT_CHECK=mcp", "DRYFIT_FAIL_ON=", "DRYFIT_ARGS=",
		"RUNNER_TEMP=.", "GITHUB_STEP_SUMMARY=summary", "GITHUB_OUTPUT=output",
	}, env...)
	_, code = script(t, dir, env, ".github/action.sh", "./dryfit")
	summaryText, _ := os.ReadFile(filepath.Join(dir, "summary"))
	outputText, _ := os.ReadFile(filepath.Join(dir, "output"))
	return string(summaryText), string(outputText), code
}

func TestTheActionPassesInputsAsText(t *testing.T) {
	summary, _, _ := runAction(t, `shift 8; printf '<%s>' "$@"`, "DRYFIT_FAIL_ON=incompatible", "DRYFIT_ARGS=a b; $(touch ran)\r\n\n*\n`touch ran`")
	if want := "<a b; $(touch ran)><*><`touch ran`>"; summary != want {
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

func TestTheActionChoosesTheCommand(t *testing.T) {
	for inputs, want := range map[string]string{
		"DRYFIT_CHECK=board":                            "check board --output=",
		"DRYFIT_CHECK=call DRYFIT_FAIL_ON=incompatible": "call --fail-on=incompatible --output=",
	} {
		summary, _, _ := runAction(t, `echo "$@"`, strings.Fields(inputs)...)
		if !strings.HasPrefix(summary, want) {
			t.Errorf("%s ran %q", inputs, summary)
		}
	}
	for _, input := range []string{"DRYFIT_CHECK=", "DRYFIT_CHECK=session", "DRYFIT_FAIL_ON=never"} {
		summary, output, code := runAction(t, "echo ran", input)
		if summary != "" || output != "outcome=error\n" || code != 1 {
			t.Errorf("%s gave %q, %q and exit %d", input, summary, output, code)
		}
	}
}

func TestTheActionBuildsApartFromTheJobsGo(t *testing.T) {
	for _, folder := range []string{"path", "cache/go/1.24.1/arm64/bin", "nowhere"} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, folder, "go"), `#!/bin/sh
			echo "$GOOS,$GOROOT,$GOTOOLCHAIN,$GOFLAGS,$GOCACHE,$GOMODCACHE,$GOPROXY"`)
		printed, code := script(t, dir, []string{
			"PATH=" + filepath.Join(dir, "path"), "RUNNER_TOOL_CACHE=cache", "GITHUB_ACTION_PATH=.",
			"GOOS=js", "GOROOT=/job", "GOTOOLCHAIN=local", "GOFLAGS=-mod=vendor", "GOCACHE=/job",
			"GOPROXY=the-jobs",
		}, ".github/action-build.sh", "/own")
		want, wantCode := ",,auto,-modcacherw,/own/cache,/own/modules,the-jobs\n", 0
		if folder == "nowhere" {
			want, wantCode = "", 1
		}
		if printed != want || code != wantCode {
			t.Errorf("with Go in %s, got %q and exit %d", folder, printed, code)
		}
	}
}
