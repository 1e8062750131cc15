// Package testenv gives tests the programs, binaries and isolated homes that
// they need.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Missing skips a test for want of a program, and says so. In CI, which must
// install everything, it fails the test.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("%s is missing, and CI may not skip this test", what)
	}
	skippedForAProgram.Store(true)
	tb.Skipf("skipped: %s is missing (.ci/install provides it)", what)
}

// Program returns the path of a program on PATH, or calls [Missing].
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name)
	}
	return path
}

// Node returns the path of one major version of Node.js, which the variable
// DRYFIT_TEST_NODE<major> names, or calls [Missing].
func Node(tb testing.TB, major string) string {
	tb.Helper()
	variable := "DRYFIT_TEST_NODE" + major
	if os.Getenv(variable) == "" {
		Missing(tb, "Node.js "+major+" ("+variable+")")
	}
	return Program(tb, os.Getenv(variable))
}

// Root returns the root folder of the repository.
func Root(tb testing.TB) string {
	tb.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	tb.Fatal("the test does not run inside the repository")
	return ""
}

// Tests change their folder and their home, but the go command needs the real ones.
var (
	startDir, _ = os.Getwd()
	startEnv    = os.Environ()
)

// Go returns a go command that runs in dir with the environment that the test
// process started with. Like a release, it builds without cgo.
func Go(tb testing.TB, dir string, args ...string) *exec.Cmd {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), Program(tb, "go"), args...)
	cmd.Dir, cmd.Env = dir, slices.Concat(startEnv, []string{"CGO_ENABLED=0"})
	return cmd
}

// Build builds the main package at a path such as "./cmd/dryfit" and returns
// the binary. A test of one of dryfit's own programs is skipped under the race
// detector, which does not watch that binary.
func Build(tb testing.TB, pkg string) string {
	tb.Helper()
	if strings.HasPrefix(pkg, "./cmd/") && detectsRaces() {
		skippedForAProgram.Store(true)
		tb.Skip("skipped: it tests a binary without the race detector, so run it without -race")
	}
	binary := filepath.Join(TempDir(tb), filepath.Base(pkg))
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if out, err := Go(tb, Root(tb), "build", "-o", binary, pkg).CombinedOutput(); err != nil {
		tb.Fatalf("go build %s: %v\n%s", pkg, err, out)
	}
	return binary
}

func detectsRaces() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// TempDir is tb.TempDir without links in its path, which macOS has.
func TempDir(tb testing.TB) string {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	return dir
}

// HomeVariables returns the variables that put the home folder and the user
// configuration inside home, on every system.
func HomeVariables(home string) map[string]string {
	return map[string]string{
		"HOME": home, "USERPROFILE": home,
		"XDG_CONFIG_HOME": filepath.Join(home, ".config"), "AppData": filepath.Join(home, "AppData"),
	}
}

// IsolateHome gives the test an empty home folder, and returns it.
func IsolateHome(tb testing.TB) string {
	tb.Helper()
	home := TempDir(tb)
	for name, value := range HomeVariables(home) {
		tb.Setenv(name, value)
	}
	return home
}

var update = flag.Bool("update", false, "rewrite golden files")

// Golden compares got with the file at path, which `go test -update` rewrites.
func Golden(tb testing.TB, path, got string) {
	tb.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		tb.Errorf("%s is out of date; go test -update rewrites it (-file +now):\n%s", path, diff)
	}
}
