package sys

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

func writeProgram(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
	return path
}

// shims maps the lines that matter in a batch file to the file behind it.
var shims = map[string]string{
	"IF EXIST \"%dp0%\\node.exe\" (\r\n SET \"_prog=%dp0%\\node.exe\"\r\n)\r\n" +
		`endLocal & title %COMSPEC% & "%_prog%"  "%dp0%\pkg\cli.js" %*`: "pkg/cli.js",
	"@IF EXIST \"%~dp0\\node.exe\" (\r\n" + ` "%~dp0\node.exe"  "%~dp0\pkg\cli.js" %*`: "pkg/cli.js",
	"@ECHO off\r\n" + `"%dp0%\pkg\cli.exe"   %*`:                                       "pkg/cli.exe",
	`@"%~dp0pkg\cli.exe" %*`: "pkg/cli.exe",

	`SET "NPM_CLI_JS=%~dp0\node_modules\npm\bin\npm-cli.js"` + "\r\n" + `SET "NPX_CLI_JS=%~dp0\node_modules\npm\bin\npx-cli.js"` +
		"\r\n" + `"%NODE_EXE%" "%NPX_CLI_JS%" %*`: "node_modules/npm/bin/npx-cli.js",

	`@"%~dp0pkg\gone.exe" %*`:                                     "",
	`@"%~dp0pkg\other.cmd" %*`:                                    "",
	`@"%~dp0pkg\cli.exe" --own-flag %*`:                           "",
	`SET "_prog=python.exe" & "%_prog%"  "%dp0%\pkg\cli.js" %*`:   "",
	`"%dp0%\node.exe" --experimental-vm "%dp0%\pkg\cli.js" %*`:    "",
	`powershell -File "%~dp0pkg\cli.js" %* & rem anything at all`: "",
}

func TestShims(t *testing.T) {
	dir := testenv.TempDir(t)
	node := writeProgram(t, filepath.Join(dir, "node.exe"), "")
	for _, name := range []string{"cli.js", "cli.exe", "other.cmd", "../node_modules/npm/bin/npx-cli.js"} {
		writeProgram(t, filepath.Join(dir, "pkg", name), "")
	}
	for text, behind := range shims {
		program, err := resolveShim(writeProgram(t, filepath.Join(dir, "agent.cmd"), text), exec.LookPath)
		want := []string{filepath.Join(dir, behind)}
		if strings.HasSuffix(behind, ".js") {
			want = []string{node, want[0]}
		}
		if behind == "" && (err == nil || !strings.Contains(err.Error(), "cmd.exe")) ||
			behind != "" && !slices.Equal(append([]string{program.Path}, program.Prefix...), want) {
			t.Errorf("%q: got %+v, %v", text, program, err)
		}
	}
	if !isBatch("a.CMD") || !isBatch("a.bat. ") || isBatch("cmd") {
		t.Error("a batch file is not told by its extension")
	}
}

func FuzzShimTarget(f *testing.F) {
	for text := range shims {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if target, script := shimTarget(text); !script && isBatch(target) || strings.ContainsAny(target, "%\"\n") {
			t.Errorf("%q would need cmd.exe", target)
		}
	})
}

func TestResolveNamesTheCause(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no execute bit")
	}
	home := testenv.IsolateHome(t)
	agent := writeProgram(t, filepath.Join(home, "bin", "agent"), "")
	if err := os.Chmod(writeProgram(t, filepath.Join(home, "text"), ""), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Chdir(home)
	t.Setenv("PATH", "bin")
	for command, says := range map[string]string{
		"~/bin/agent": "", "bin/agent": "",
		"agent": "relative folder", "other": "not found on PATH", "agent --fast": "go in args", "./text": "not an executable", "/no/such": "not found",
	} {
		program, err := ResolveProgram(command, home)
		if says == "" && program.Path != agent || says != "" && (err == nil || !strings.Contains(err.Error(), says)) {
			t.Errorf("%s: got %+v, %v; want %q", command, program, err, says)
		}
	}
}

func TestLengthLimits(t *testing.T) {
	text := strings.Repeat
	for _, c := range []struct {
		argv          []string
		windows, fits bool
	}{
		{[]string{text("a", 128<<10-1)}, false, true},
		{[]string{text("a", 128<<10)}, false, false},
		{slices.Repeat([]string{text("a", 100<<10)}, 8), false, false},
		{[]string{text("修", 32000)}, true, true},
		{[]string{text("🚀", 17000)}, true, false},
		{[]string{text(`"`, 17000)}, true, false},
	} {
		if err := checkLength(c.argv, c.windows); (err == nil) != c.fits {
			t.Errorf("%.10q, windows %t: got %v", c.argv, c.windows, err)
		}
	}
}
