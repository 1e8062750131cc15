package kit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/dryfit/dryfit/internal/result"
)

// Kind is the form in which an adapter is written.
type Kind string

// The kinds of adapter that the command loads.
const (
	Builtin    Kind = "built-in"
	Manifest   Kind = "manifest"
	JavaScript Kind = "javascript"
	Executable Kind = "executable"
)

// Kind returns the kind of the entry, or "" if its extension is of none.
func (e Entry) Kind() Kind {
	if e.Exec {
		return Executable
	}
	switch strings.ToLower(filepath.Ext(e.Path)) {
	case ".json":
		return Manifest
	case ".mjs", ".js", ".cjs":
		return JavaScript
	}
	return ""
}

func untrusted(format string, args ...any) error {
	return result.Errorf(result.UntrustedPath, format, args...)
}

// Locate returns the entry for a path that the user typed, if that is a regular
// local file of a known kind. Links are followed: see [Entry.trust] for those.
func Locate(path string, exec bool) (Entry, error) {
	// A scheme has two letters or more, and a drive has one.
	if regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+://|^(?i:file|data|node|npm):`).MatchString(path) {
		return Entry{}, untrusted("an adapter is a local file, and dryfit loads no URL or package name; give the file's path")
	}
	if path == "" || !utf8.ValidString(path) {
		return Entry{}, untrusted("the adapter's path is empty or is not UTF-8")
	}
	absolute, err := absolutePath(path)
	if err != nil {
		return Entry{}, untrusted("cannot read %s: %w", path, err)
	}
	entry := Entry{absolute, exec}
	info, err := os.Stat(path)
	switch cause, _ := errors.AsType[*fs.PathError](err); {
	case errors.Is(err, fs.ErrNotExist):
		return Entry{}, result.Errorf(result.AdapterNotFound, "%s does not exist", path)
	case cause != nil:
		return Entry{}, untrusted("cannot read %s: %w", path, cause.Err)
	case info.IsDir():
		return Entry{}, untrusted("%s is a folder, and dryfit scans none; give the adapter's file", path)
	case !info.Mode().IsRegular():
		return Entry{}, untrusted("%s is not a regular file", path)
	case entry.Kind() == "":
		return Entry{}, untrusted(
			"%s does not end in .json, .mjs, .js or .cjs; for a program that speaks the adapter protocol, add --exec", path)
	}
	// Cleaning "link/.." changes which file a path means.
	if cleaned, err := os.Stat(absolute); err != nil || !os.SameFile(info, cleaned) {
		return Entry{}, untrusted("%s goes through a link and then up; use the real path: %s", path, realPath(path))
	}
	return entry, nil
}

// absolutePath starts a relative path from the real current folder, so that a
// link through which the shell got there is no part of it.
func absolutePath(path string) (string, error) {
	if filepath.IsAbs(path) || filepath.VolumeName(path) != "" || (path != "" && os.IsPathSeparator(path[0])) {
		return filepath.Abs(path)
	}
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return filepath.Join(dir, path), err
}

// trust applies the rules for a registered path. Through a link, somebody who
// cannot write the file could still change what the path means.
func (e Entry) trust() error {
	if !filepath.IsAbs(e.Path) {
		return untrusted("%s is not an absolute path; remove it and register the file again", e.Path)
	}
	if _, err := Locate(e.Path, e.Exec); err != nil {
		return err
	}
	if strings.HasPrefix(filepath.VolumeName(e.Path), `\\`) {
		return untrusted("%s is a network or device path, and an adapter is a local file", e.Path)
	}
	for part := filepath.Clean(e.Path); part != filepath.Dir(part); part = filepath.Dir(part) {
		// Go reports a junction as irregular.
		if info, err := os.Lstat(part); err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			return untrusted("%s is a symbolic link or junction, which an adapter's path may not hold; "+
				"use the real path: %s", part, realPath(e.Path))
		}
	}
	switch links, err := hardLinks(e.Path); {
	case err != nil:
		return untrusted("cannot examine %s: %w", e.Path, err)
	case links > 1:
		return untrusted("%s is a hard link: the file has %d names, and an adapter may have only one; "+
			"register a copy", e.Path, links)
	}
	return nil
}
