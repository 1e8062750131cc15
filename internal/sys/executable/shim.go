package executable

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/sys/userfile"
)

const maxShim = 64 << 10

func isBatch(path string) bool {
	// Windows ignores dots and spaces at the end of a name.
	extension := strings.ToLower(filepath.Ext(strings.TrimRight(path, ". ")))
	return extension == ".cmd" || extension == ".bat"
}

// resolveShim returns the program behind a batch file that a package manager
// wrote. It refuses any other batch file.
func resolveShim(shim string) (Program, error) {
	refusal := fmt.Errorf("%s is a batch file, and a prompt may not pass through cmd.exe; give the program behind it as the command", shim)
	text, err := userfile.ReadText(shim, maxShim)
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
		if node, err := exec.LookPath(name); err == nil {
			return Program{Path: node, Prefix: []string{target}, Real: realPath(target)}, nil
		}
	}
	return Program{}, fmt.Errorf("%s needs node.exe, which %w on PATH", shim, ErrNotFound)
}

// shimTarget returns the file, relative to the shim, to which a shim of npm, pnpm
// or Yarn passes all its arguments, and whether Node.js runs it.
func shimTarget(text string) (relative string, script bool) {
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
