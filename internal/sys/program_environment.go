package sys

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// WithoutVariables returns an environment of NAME=value entries less the named variables.
func WithoutVariables(env, names []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return sets(entry, name) })
	})
}

// sets reports whether an entry is that of a variable. Windows ignores the case of names.
func sets(entry, name string) bool {
	key, _, _ := strings.Cut(entry, "=")
	if runtime.GOOS == "windows" {
		return strings.EqualFold(key, name)
	}
	return key == name
}

// ResolveProgramIn is [ResolveProgram] for a program that will run in dir with the environment
// env, whose PATH is searched and not ours. An error matches [ErrNotFound],
// [ErrBatchFile], [ErrNoNode] or [fs.ErrPermission].
func ResolveProgramIn(command, dir string, env []string) (Program, error) {
	find := func(name string) (string, error) { return lookUpIn(name, dir, env) }
	path, err := find(command)
	if err != nil {
		return Program{}, err
	}
	if runtime.GOOS == "windows" && isBatch(path) {
		return resolveShim(path, find)
	}
	return Program{Path: path, Real: realPath(path)}, nil
}

func lookUpIn(command, dir string, env []string) (string, error) {
	candidates := []string{command}
	if filepath.Base(command) == command {
		candidates = nil
		for _, folder := range filepath.SplitList(searchPath(env)) {
			if filepath.Clean(folder) != "." { // the working folder may hold anyone's files
				candidates = append(candidates, filepath.Join(folder, command))
			}
		}
	}
	cause := ErrNotFound
	for _, candidate := range candidates {
		if !filepath.IsAbs(candidate) {
			candidate = filepath.Join(dir, candidate)
		}
		absolute, err := filepath.Abs(candidate)
		if err != nil {
			return "", err
		}
		found, err := exec.LookPath(absolute) // this adds the extension on Windows
		if err == nil {
			return found, nil
		}
		if info, err := os.Stat(absolute); err == nil && (info.Mode().IsRegular() || len(candidates) == 1) {
			cause = fs.ErrPermission
		}
	}
	return "", fmt.Errorf("%s: %w", command, cause)
}

// searchPath returns the PATH of an environment, or what is searched without one.
func searchPath(env []string) string {
	for _, entry := range slices.Backward(env) {
		if sets(entry, "PATH") {
			_, value, _ := strings.Cut(entry, "=")
			return value
		}
	}
	if runtime.GOOS == "windows" {
		return os.Getenv("PATH")
	}
	return "/usr/bin:/bin"
}
