package schema

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

var (
	validPatterns = []string{
		``, `^(?!\.)(?!.*\.\.)[\w'+\-.]*@[a-z]+\.[a-z]{2,}$`, `^(\p{Extended_Pictographic}|\p{L})+$`, `[\w-.]+`, `[^]`, `[]`, `a{`, `a{,3}`, `a{2}?`,
		`(?<year>\d{4})\k<year>`, `\k`, `(?<=a)b`, `(?=a)*`, `\_\@\#`, `[😀-😎]`, `[\u{1F600}-\u{1F64F}]`, `\u{61}+`, `[\ud83d\ude00-\ud83d\ude4f]`,
		`[\0-\x1f]`, `[ -\[\]-~]`, `[+--]`, `a{99999999999}`, `]}`,
	}
	invalidPatterns = []string{
		`(`, `)`, `[a`, `[a-`, `a\`, `*a`, `^*`, `a++`, `a{2}{3}`, `{2}`, `a{2,1}`, `[z-a]`, `[\x20-\t]`, `(?i)a`, `(?P<n>a)`, `(?>a)`, `(?#c)`,
		`(?<=a)*`, `(?<1>a)`, `(?<a>b)\k<c>`, `\b+`, `(|*)`,
	}
)

func TestValid(t *testing.T) {
	for _, pattern := range append([]string{`(?i:a)`, `(?s-i:a)`}, validPatterns...) {
		if !IsPattern(pattern) {
			t.Errorf("%s was refused", pattern)
		}
	}
	for _, pattern := range invalidPatterns {
		if IsPattern(pattern) {
			t.Errorf("%s was accepted", pattern)
		}
	}
}

func TestValidAgreesWithJavaScript(t *testing.T) {
	node := testenv.Node(t, "22")
	pieces := strings.Fields(`a z 0 9 _ é ( ) (?: (?= (?<! (? [ ] [^ - ^ $ | * + ? { } , {2} {1,3} {3,1} \ \d \b \k \c \x41 \x \u0041 \u \1 \47 \n \k<n> < > .` +
		` \- \_ \/ \0 \B \cA \w \p{L} \p{Han} \p{sc=Han} \p{Letter} \p{Alnum} \P{Emoji} \p \u{41} \u{110000}`)
	random := rand.New(rand.NewPCG(1, 2))
	patterns := append(append([]string{}, validPatterns...), invalidPatterns...)
	for range 10_000 {
		parts := []string{[]string{"", "", "[", "(?<n>a)"}[random.IntN(4)]}
		for range random.IntN(7) {
			parts = append(parts, pieces[random.IntN(len(pieces))])
		}
		pattern := strings.Join(parts, "")
		patterns = append(patterns, pattern, pattern+"]")
	}
	input, _ := json.Marshal(patterns)
	cmd := exec.CommandContext(t.Context(), node, "-e", `
		const compiles = (pattern, flags) => { try { return !!new RegExp(pattern, flags) } catch { return false } }
		console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map(p => [compiles(p, ""), compiles(p, "u")])))`)
	cmd.Stdin = bytes.NewReader(input)
	output, err := cmd.Output()
	var want [][2]bool
	if err != nil || json.Unmarshal(output, &want) != nil || len(want) != len(patterns) {
		t.Fatalf("node failed: %v", err)
	}
	for i, pattern := range patterns {
		plain, unicode := want[i][0], want[i][1]
		if IsPattern(pattern) != (plain || unicode) || IsUnicodePattern(pattern) != unicode {
			t.Errorf("%s: JavaScript says %t, and with the u flag %t", pattern, plain, unicode)
		}
	}
}

func FuzzValid(f *testing.F) {
	for _, pattern := range append(validPatterns, invalidPatterns...) {
		f.Add(pattern)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		if IsPattern(pattern) && !IsPattern("(?:"+pattern+")+") {
			t.Errorf("%q is valid, but not in a group", pattern)
		}
	})
}
