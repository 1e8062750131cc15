package store

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

const gitLimit = 30 * time.Second

func findRoot(given string) (string, error) {
	root, err := filepath.Abs(given)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if info, statErr := os.Stat(root); err != nil || statErr != nil || !info.IsDir() {
		return "", result.Errorf(result.InvalidInput, "the root %q is not a folder; give --root an existing one", given)
	}
	if given != "" {
		return root, nil
	}
	if repository := enclosingRepository(root); repository != "" {
		return repository, nil
	}
	return "", result.Errorf(result.InvalidInput, "%s is not in a Git repository; run the command in one, or give --root DIR", root)
}

// enclosingRepository returns the nearest folder at or above dir that has a
// .git, which is a file in a linked work tree or a submodule, or "".
func enclosingRepository(dir string) string {
	for {
		git := filepath.Join(dir, ".git")
		if info, err := os.Stat(git); err == nil {
			if _, err := os.Lstat(filepath.Join(git, "HEAD")); err == nil || !info.IsDir() {
				return dir
			}
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// checkUntracked refuses state that Git knows, since a cloned repository must
// not choose the command that dryfit runs. If Git cannot tell, it refuses too.
func (b *Bus) checkUntracked() error {
	if enclosingRepository(b.root) == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitLimit)
	defer cancel()
	// Where file names ignore case, .Agent-Bus is the same folder.
	cmd := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "ls-files", "--", ":(icase)"+Folder)
	cmd.Dir, cmd.WaitDelay = b.root, time.Second
	// In a hook, GIT_DIR and its like point at some other repository or index.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG")
	})
	tracked, err := cmd.Output()
	const unknown = "dryfit cannot tell whether Git tracks it, since "
	switch exit, exited := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return refuse(b.dir, unknown+"git gave no answer within the limit of "+gitLimit.String(), "check that `git ls-files` works there")
	case exited:
		complaint, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		return refuse(b.dir, unknown+"git failed ("+check.Line(string(complaint)).String()+")", "check that `git ls-files` works there")
	case err != nil:
		return refuse(b.dir, unknown+"git could not be run", "install Git and put it on PATH")
	case len(tracked) > 0:
		return refuse(b.dir, "Git tracks it, and a repository must not choose the commands that dryfit runs",
			"remove it with `git rm -r "+Folder+"`, then run `dryfit setup configure`")
	}
	return nil
}
