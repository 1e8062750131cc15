package sys

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const maxShim = 64 << 10

// The causes of an error for a Windows batch file.
var (
	ErrBatchFile = errors.New("is a batch file")
	ErrNoNode    = errors.New("needs node.exe")
)

func isBatch(path string) bool {
	// Windows ignores dots and spaces at the end of a name.
	extension := strings.ToLower(filepath.Ext(strings.TrimRight(path, ". ")))
	return extension == ".cmd" || extension == ".bat"
}

// resolveShim returns the program behind a batch file that a package manager
// wrote. It refuses any other batch file. find looks for Node.js.
func resolveShim(shim string, find func(string) (string, error)) (Program, error) {
	refusal := fmt.Errorf("%s %w, and a prompt may not pass through cmd.exe; give the program behind it as the command", shim, ErrBatchFile)
	text, err := ReadText(shim, maxShim)
	if err != nil {
		return Program{}, refusal
	}
	relative, script := shimTarget(string(text))
	target := filepath.Join(filepath.Dir(shim), filepath.FromSlash(relative))
	if info, err := os.Stat(target); relative == "" || err != nil || info.IsDir() {
		return Program{}, refusal
	}
	if !script {
		return Program{Path: target, Real: realPath(target)}, nil
	}
	for _, name := range []string{filepath.Join(filepath.Dir(shim), "node.exe"), "node.exe"} {
		if node, err := find(name); err == nil {
			return Program{Path: node, Prefix: []string{target}, Real: realPath(target)}, nil
		}
	}
	return Program{}, fmt.Errorf("%s %w, which %w on PATH", shim, ErrNoNode, ErrNotFound)
}

// shimTarget returns the file, relative to the shim, to which a shim of npm, pnpm
// or Yarn passes all its arguments, and whether Node.js runs it.
func shimTarget(text string) (relative string, script bool) {
	// The npm.cmd and npx.cmd that come with Node.js keep their script in a variable.
	bundled := regexp.MustCompile(`(?i)SET "NP[MX]_CLI_JS=%~dp0\\(node_modules\\npm\\bin\\np[mx]-cli\.js)"`).FindAllStringSubmatch(text, -1)
	if bundled != nil {
		last := bundled[len(bundled)-1] // an older npx.cmd names npm's script first
		return strings.ReplaceAll(last[1], `\`, "/"), true
	}
	call := regexp.MustCompile(`(?im)(^[ \t@]*|(?:"%_prog%"|node(?:\.exe)?"?)[ \t]+)"(?:%dp0%|%~dp0)\\?([^"%\r\n]+)"[ \t]+%\*`)
	match := call.FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	relative = strings.ReplaceAll(match[2], `\`, "/")
	script = strings.Trim(match[1], " \t@") != ""
	switch {
	case script && strings.Contains(strings.ToLower(text), "node.exe"):
		return relative, true
	case !script && slices.Contains([]string{".exe", ".com"}, strings.ToLower(filepath.Ext(relative))):
		return relative, false
	}
	return "", false
}
