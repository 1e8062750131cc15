package store

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func created(tb testing.TB, root string) *Bus {
	tb.Helper()
	b, err := Open(root)
	must(tb, err)
	must(tb, b.Create())
	return b
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "git"), args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func repository(t *testing.T) string {
	testenv.IsolateHome(t)
	root := testenv.TempDir(t)
	git(t, root, "init", "--quiet")
	return root
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func link(t *testing.T, target, path string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	if err := os.Symlink(target, path); err != nil {
		t.Skipf("skipped: this user cannot make links: %v", err)
	}
}

func snapshot(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		files[path] = string(data)
		return err
	}))
	return files
}

func wantError(t *testing.T, err error, code result.Code, words string) {
	t.Helper()
	if failure, ok := errors.AsType[*result.Error](err); !ok || failure.Code != code || !strings.Contains(failure.Message, words) {
		t.Fatalf("got %v, want %s with %q", err, code, words)
	}
}

func TestRefusedStateIsLeftUntouched(t *testing.T) {
	tracked := func(t *testing.T, root, _ string) {
		created(t, root)
		git(t, root, "add", "--force", Folder)
	}
	for name, test := range map[string]struct {
		arrange func(t *testing.T, root, dir string)
		cause   string
	}{
		"another tool's": {func(t *testing.T, _, dir string) { write(t, dir+"/config.json", `{"version":1}`) }, "another tool"},
		"a file":         {func(t *testing.T, _, dir string) { write(t, dir, "") }, "is a file"},
		"a link":         {func(t *testing.T, _, dir string) { link(t, created(t, testenv.TempDir(t)).dir, dir) }, "is a link"},
		"a broken link":  {func(t *testing.T, _, dir string) { link(t, "nowhere", dir) }, "is a link"},
		"a linked folder": {func(t *testing.T, root, dir string) {
			created(t, root)
			link(t, testenv.TempDir(t), dir+"/tasks")
		}, "is a link"},
		"a linked journal": {func(t *testing.T, root, dir string) {
			created(t, root)
			link(t, root+"/victim", dir+"/"+journalFile)
		}, "is a link"},
		"newer": {func(t *testing.T, root, dir string) {
			created(t, root)
			write(t, dir+"/dryfit.json", `{"version":2}`)
		}, "newer dryfit"},
		"another user's": {func(t *testing.T, root, dir string) {
			created(t, root)
			if err := os.Chown(dir, os.Geteuid()+1, -1); err != nil {
				t.Skipf("skipped: only root can give a folder away: %v", err)
			}
		}, "another user"},
		"tracked": {tracked, "Git tracks it"},
		"tracked, seen from a hook": {func(t *testing.T, root, dir string) {
			tracked(t, root, dir)
			t.Setenv("GIT_INDEX_FILE", root+"/other-index")
			t.Setenv("GIT_LITERAL_PATHSPECS", "1")
		}, "Git tracks it"},
		"tracked in another case": {func(t *testing.T, root, _ string) {
			write(t, root+"/.Agent-Bus/"+lockFile, "")
			git(t, root, "add", ".")
		}, "Git tracks it"},
		"without git":  {func(t *testing.T, root, _ string) { t.Setenv("PATH", root) }, "install Git"},
		"broken index": {func(t *testing.T, root, _ string) { write(t, root+"/.git/index", "junk") }, "git failed"},
	} {
		t.Run(name, func(t *testing.T) {
			root := repository(t)
			test.arrange(t, root, filepath.Join(root, Folder))
			before := snapshot(t, root)
			_, err := Open(root)
			wantError(t, err, result.StateRefused, test.cause)
			if diff := cmp.Diff(before, snapshot(t, root)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestStateIgnoresItselfInGit(t *testing.T) {
	root := repository(t)
	must(t, created(t, root).Update(func(tx *Tx) error { return tx.Put("tasks/a", 1) }))
	if status := git(t, root, "status", "--porcelain"); status != "" {
		t.Errorf("git sees %s", status)
	}
}

func TestRoot(t *testing.T) {
	root := repository(t)
	write(t, root+"/deep/er/file", "")
	t.Chdir(root + "/deep/er")
	for given, want := range map[string]string{"": root, "..": filepath.Join(root, "deep")} {
		if b, err := Open(given); err != nil || b.Root() != want {
			t.Errorf("Open(%q) = %v, %v; want %s", given, b, err, want)
		}
	}
	_, err := Open("file")
	wantError(t, err, result.InvalidInput, "not a folder")
	t.Chdir(testenv.TempDir(t))
	_, err = Open("")
	wantError(t, err, result.InvalidInput, "--root")
}

func TestHalfMadeStateIsFinished(t *testing.T) {
	root := testenv.TempDir(t)
	write(t, filepath.Join(root, Folder, lockFile), "")
	write(t, filepath.Join(root, Folder, "write.tmp"), "half")
	if ignore, _ := os.ReadFile(created(t, root).path(".gitignore")); string(ignore) != "*\n" {
		t.Errorf(".gitignore holds %q", ignore)
	}
}

func TestOnlyCreateMakesTheFolder(t *testing.T) {
	b, err := Open(testenv.TempDir(t))
	must(t, err)
	must(t, b.View(func(*Tx) error { return nil }))
	wantError(t, b.Update(func(tx *Tx) error { return tx.Put("a", 1) }), result.StateUnavailable, "setup configure")
	if len(snapshot(t, b.Root())) != 1 || b.Claimed("a") {
		t.Error("something was made")
	}
}

func TestClaim(t *testing.T) {
	b := created(t, testenv.TempDir(t))
	claim, err := b.Claim(t.Context(), "work", time.Minute)
	must(t, err)
	_, err = b.Claim(t.Context(), "work", 20*time.Millisecond)
	wantError(t, err, result.StateUnavailable, "limit")
	held := b.Claimed("work")
	claim.Release()
	if !held || b.Claimed("work") {
		t.Errorf("held %v, and after the release %v", held, b.Claimed("work"))
	}
}
