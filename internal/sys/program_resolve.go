package sys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// ErrNotFound is the cause of an error for a command that does not exist.
var ErrNotFound = errors.New("was not found")

// Program is a command that can be started directly.
type Program struct {
	// Path is absolute. It keeps symbolic links, because version managers and
	// multi-call binaries act on the name by which they are started.
	Path string
	// Prefix is the script that Path runs, for a command that is a Windows shim.
	Prefix []string
	// Real is the file that the command stands for, without links.
	Real string
}

// ResolveProgram finds a command on PATH or, if it holds a separator, as a path from
// dir, which may be empty for the current folder. A leading ~/ is the home folder.
func ResolveProgram(command, dir string) (Program, error) {
	path, err := LookUpProgram(command, dir)
	if err != nil {
		return Program{}, err
	}
	if runtime.GOOS == "windows" && isBatch(path) {
		return resolveShim(path, exec.LookPath)
	}
	return Program{Path: path, Real: realPath(path)}, nil
}

// LookUpProgram returns the absolute path of a command as [ResolveProgram] finds it, but leaves a Windows shim as it is.
func LookUpProgram(command, dir string) (string, error) {
	path := command
	if rest, ok := strings.CutPrefix(filepath.ToSlash(command), "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			path = filepath.Join(home, rest)
		}
	}
	bare := filepath.Base(path) == path
	if !bare && !filepath.IsAbs(path) && dir != "" {
		path = filepath.Join(dir, path)
	}
	found, err := exec.LookPath(path)
	switch {
	case err == nil:
		return filepath.Abs(found)
	case errors.Is(err, exec.ErrDot):
		return "", fmt.Errorf("%s is only in a relative folder of PATH; give its full path", command)
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not an executable file", command)
	case strings.Contains(command, " "):
		return "", fmt.Errorf("%q %w; a command is one program, and its arguments go in args", command, ErrNotFound)
	case bare:
		return "", fmt.Errorf("%s %w on PATH; install it, or give its full path as the command", command, ErrNotFound)
	}
	return "", fmt.Errorf("%s %w", command, ErrNotFound)
}

// NeedsShell reports whether Windows would hand the command to cmd.exe, which
// interprets arguments and drops all that follows a line break.
func NeedsShell(command string) bool {
	if runtime.GOOS != "windows" {
		return false
	}
	found, _ := exec.LookPath(command)
	return isBatch(command) || isBatch(found)
}

// SamePath reports whether a and b are equal, or are absolute paths that lead to
// the same place.
func SamePath(a, b string) bool {
	if a == b {
		return true
	}
	return filepath.IsAbs(a) && filepath.IsAbs(b) && realPath(a) == realPath(b)
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
