package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// answer acknowledges a prompt, and finishes the task in it, if there is one.
func answer(prompt string) string {
	lines := strings.Split(strings.TrimSpace(prompt), "\n")
	reply := fmt.Sprintf("got %d bytes: %.60q", len(prompt), lines[0])
	for _, line := range slices.Backward(lines) {
		// It is split here and not by a shell, so that a prompt can run nothing else.
		argv := words(line)
		if len(argv) < 4 || !strings.HasPrefix(filepath.Base(argv[0]), "dryfit") || argv[1] != "task" || argv[2] != "done" {
			continue
		}
		output, err := exec.Command(argv[0], append(argv[1:], "--commit", "abc1234")...).CombinedOutput()
		if err != nil {
			return fmt.Sprintf("%s\ntask done failed: %v\n%s", reply, err, output)
		}
		return reply + "\ntask done"
	}
	return reply
}

var (
	wordPart = regexp.MustCompile(`'[^']*'|"[^"]*"|\\.|[^\s'"\\]+`)
	word     = regexp.MustCompile(`(?:` + wordPart.String() + `)+`)
)

// words splits a command line that uses quotes and backslashes, and nothing more.
func words(line string) []string {
	argv := word.FindAllString(line, -1)
	for i := range argv {
		argv[i] = wordPart.ReplaceAllStringFunc(argv[i], func(part string) string {
			switch part[0] {
			case '\'', '"':
				return part[1 : len(part)-1]
			case '\\':
				return part[1:]
			}
			return part
		})
	}
	return argv
}
