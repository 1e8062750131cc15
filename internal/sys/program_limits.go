package sys

import (
	"fmt"
	"runtime"
	"strings"
	"unicode/utf16"
)

const (
	// maxArgument is Linux's limit on one argument, less its final NUL.
	maxArgument = 128<<10 - 1
	// maxArguments leaves room for the environment within macOS's 1 MiB.
	maxArguments = 768 << 10
	// maxWindowsLine is the limit on a command line, in UTF-16 units.
	maxWindowsLine = 32766
)

// CheckArgumentLength returns an error if the system would refuse to start argv for its
// length.
func CheckArgumentLength(argv []string) error { return checkLength(argv, runtime.GOOS == "windows") }

func checkLength(argv []string, windows bool) error {
	total := 0
	for _, arg := range argv {
		switch {
		case windows:
			// At worst each quote and backslash is escaped, inside quotes and after a space.
			total += len(utf16.Encode([]rune(arg))) + strings.Count(arg, `"`) + strings.Count(arg, `\`) + 3
		case len(arg) > maxArgument:
			return fmt.Errorf("an argument of %d bytes is over the limit of %d", len(arg), maxArgument)
		default:
			total += len(arg) + 1 + 8 // its NUL and its pointer
		}
	}
	switch {
	case windows && total > maxWindowsLine:
		return fmt.Errorf("a command line of %d characters is over the limit of %d", total, maxWindowsLine)
	case total > maxArguments:
		return fmt.Errorf("arguments of %d bytes in all are over the limit of %d", total, maxArguments)
	}
	return nil
}
