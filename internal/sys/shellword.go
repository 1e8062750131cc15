package sys

import (
	"runtime"
	"strings"
)

// ShellWord makes one word of text for the system's shell, for a command line
// that a person or an agent is told to run.
func ShellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"
	if runtime.GOOS == "windows" {
		text = strings.ReplaceAll(text, `\`, "/") // which every shell there takes, Git Bash included
	}
	switch {
	case strings.Trim(text, plain) == "":
		return text
	case runtime.GOOS == "windows":
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
