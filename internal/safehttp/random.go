package safehttp

import (
	"regexp"
	"strings"
	"sync"
)

// followers holds, for each letter from a to z, those that often follow it in English.
var followers = [26]string{
	"bcdgiklmnprstuvwy", "aeiloruy", "acehiklortu", "adegiorsu", "abcdefglmnpqrstvwxy", "aefilortu", "aeghilnorsu",
	"aeiortu", "abcdefgklmnoprstvz", "aeosu", "eisu", "adeilostuy", "abeimopsu", "acdefgiknostuvy", "abcdfgijklmnoprstuvw",
	"aehiloprstu", "u", "acdegikmnorstuvy", "acehikopstuy", "aehiorstuy", "abcdegilmnprst", "aei", "aehios", "pt", "mnps", "ae",
}

var (
	// abbreviations are common in names, and would look random.
	abbreviations = lazily(`(?i)mcp|https?|sql|aws|json|html|rpc|sdk|pdf|xml|llm`)
	// pieces matches a number, a word in small letters with or without a capital, or a run of capitals.
	pieces = lazily(`[0-9]+|[A-Z]?[a-z]+|[A-Z]+`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// isRandom reports whether a run of 12 or more letters and digits does not read as
// words. It counts what words seldom have: odd pairs of letters, very short words
// and numbers in the middle.
func isRandom(run string) bool {
	const shortestKey, mostOddities = 12, 2
	if len(run) < shortestKey {
		return false
	}
	oddities := 0
	run = abbreviations().ReplaceAllString(run, " ")
	for _, at := range pieces().FindAllStringIndex(run, -1) {
		piece := strings.ToLower(run[at[0]:at[1]])
		isLast := at[1] == len(run)
		switch {
		case piece[0] > '9':
			oddities += odditiesOf(piece)
		case !isLast:
			oddities++
		}
	}
	return oddities > mostOddities
}

func odditiesOf(word string) int {
	const shortWords = " ai as at by db id in is my of on to ui up v "
	count := 0
	if len(word) <= 2 {
		if strings.Contains(shortWords, " "+word+" ") {
			return 0
		}
		count++
	}
	for i := 1; i < len(word); i++ {
		if strings.IndexByte(followers[word[i-1]-'a'], word[i]) < 0 {
			count++
		}
	}
	return count
}
