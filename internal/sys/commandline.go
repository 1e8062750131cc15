package sys

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	shellWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:` + quotedText + `|[^\s;&|<>()"'])+`)
	})
	shellQuote = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(quotedText) })
)

const quotedText = `"(?:\\.|[^"\\])*"|'[^']*'`

// ShellWords splits a string that a shell may be given into its words, without their quotes.
// It expands nothing, and serves only to find the files and the secrets that a command names.
func ShellWords(line string) []string {
	words := shellWord().FindAllString(line, -1)
	for i, word := range words {
		words[i] = shellQuote().ReplaceAllStringFunc(word, func(quoted string) string {
			return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
		})
	}
	return words
}

// CommandFiles returns each path that a command in dir may name: its program, its arguments,
// their words, and the values of NAME=value among those. Most of them are no files.
func CommandFiles(program string, args []string, dir string) []string {
	found, _ := LookUpProgram(program, dir)
	paths := []string{found}
	for _, arg := range append([]string{program}, args...) {
		for _, word := range slices.Compact(append(ShellWords(arg), arg)) {
			for _, path := range slices.Compact([]string{word, word[strings.Index(word, "=")+1:]}) {
				if !filepath.IsAbs(path) {
					path = filepath.Join(dir, path)
				}
				paths = append(paths, path)
			}
		}
	}
	return paths
}
