package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/dryfit/dryfit/internal/sys"
)

// show spells a path for a report: from the working folder if it lies there, and with ~ for
// the home folder. Beside a named file, every path is from that file's project.
func (s *survey) show(path string) string {
	type top struct{ folder, shown string }
	project := top{s.Dir, ""}
	tops := []top{{s.home, "~/"}, {s.realHome, "~/"}, project, {s.Root, "/"}}
	holdsHome := within(s.Dir, s.home) || within(s.Dir, s.realHome)
	if s.named != "" || !holdsHome {
		tops = append([]top{project}, tops...)
	}
	for _, top := range tops {
		if rest, err := filepath.Rel(top.folder, path); err == nil && top.folder != "" && filepath.IsLocal(rest) {
			return strings.TrimSuffix(top.shown+filepath.ToSlash(rest), "/.")
		}
	}
	return filepath.ToSlash(path)
}

// exists reports whether there may be anything at a path, even a link that leads in a circle.
func exists(path string) bool {
	_, err := os.Stat(path)
	return !isAbsent(err)
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

func realPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		return target
	}
	return path
}

// under returns a path that may be relative to a folder.
func under(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// within reports whether a path is a folder or lies below it.
func within(folder, path string) bool {
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}

// pathKey spells a folder from a file so that equal folders compare equal.
func (s *survey) pathKey(path string) string {
	if path == "" {
		return ""
	}
	if s.OS == "windows" {
		return strings.ToLower(filepath.Clean(strings.ReplaceAll(path, `\`, "/")))
	}
	return filepath.Clean(path)
}

func (s *survey) samePath(a, b string) bool { return s.pathKey(a) == s.pathKey(b) }

// isOnNetwork reports whether Windows would open a connection to look at a path from a file.
func (s *survey) isOnNetwork(path string) bool {
	return s.OS == "windows" && strings.HasPrefix(strings.ReplaceAll(path, `\`, "/"), "//")
}

var errNotRegular = errors.New("it is not a regular file")

// readRegular reads a file that no user named, and so must not be a pipe that never ends.
func readRegular(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	return sys.ReadFile(path, limit)
}
