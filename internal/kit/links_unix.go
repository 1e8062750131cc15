//go:build unix

package kit

import (
	"path/filepath"
	"syscall"
)

func hardLinks(path string) (int, error) {
	var stat syscall.Stat_t
	err := syscall.Stat(path, &stat)
	return int(stat.Nlink), err
}

// realPath returns path without links, or as it is if that cannot be done.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
