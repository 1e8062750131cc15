package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const redacted = "[redacted]"

// secretForm is one common way in which a secret is written.
type secretForm struct {
	// clues are lower-case strings, one of which every match holds. They spare
	// most text the pattern, and most runs its compilation.
	clues       []string
	pattern     func() *regexp.Regexp
	replacement string
}

func form(clues, pattern, replacement string) secretForm {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return secretForm{strings.Fields(clues), compile, replacement}
}

// apply hides the form in s. Clues are sought in lower, the text as it was first given.
func (f secretForm) apply(s, lower string) string {
	if !slices.ContainsFunc(f.clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
		return s
	}
	return f.pattern().ReplaceAllString(s, f.replacement)
}

// secretValue is a quoted value, closed or not, or a bare one.
const secretValue = `(?:\\+"(?:[^"\\\n]|\\+[^"\\\n])*(?:\\+")?|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|\[redacted\]|[^\s&]+)`

var secretForms = []secretForm{
	form("private", `(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\z)`, redacted),
	form("@", `(://)[^\s/?#]*@`, "${1}"+redacted+"@"),
	form("?", `(?i)((?:https?|wss?)://[^\s?#]*\?)[^\s"']+`, "${1}"+redacted),
	// A fragment is a plain anchor unless it holds parameters, a long run of characters or scattered digits.
	form("#", `(?i)((?:https?|wss?)://[^\s?#]*#)[^\s"']*?(?:[=?&]|[a-z0-9]{20}|\d[a-z]+\d+[a-z]+\d|[0-9a-f]{12})[^\s"']*`, "${1}"+redacted),
	form("authorization cookie", `(?i)((?:authorization|cookie)\\*["']?[ \t]*[:=][ \t]*)[^\r\n]+`, "${1}"+redacted),
	form("bearer", `(?i)(\bbearer[ \t]+)[\w.~+/=-]{6,}`, "${1}"+redacted),
	form("basic", `(\bBasic[ \t]+)[A-Za-z0-9+/]*[A-Z0-9+/][A-Za-z0-9+/]{7,}=*`, "${1}"+redacted),
	form("eyj", `eyJ[\w-]{4,}\.[\w-]{4,}(?:\.[\w-]*)?`, redacted),
	form("sk- k_live k_test ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox akia asia aiza npm_ hf_ xai- gsk_ ya29.",
		// An sk- key has a digit, a capital or a long word, unlike sk-learn-predict, and xoxo- needs a digit.
		`\b(?:sk-(?:[\w-]{5,}[0-9A-Z]|[\w-]*[0-9A-Z][\w-]{5}|[\w-]*[a-z]{14})[\w-]*|`+
			`[srp]k_(?:live|test)_\w{8,}|gh[pousr]_[A-Za-z0-9]{8,}|github_pat_\w{16,}|glpat-[\w-]{12,}|`+
			`xox[a-np-z]-[\w-]{8,}|xoxo-\d[\w-]{7,}|A[KS]IA[A-Z0-9]{12,}|AIza[\w-]{16,}|`+
			`(?:npm_|hf_|xai-|gsk_)[A-Za-z0-9]{24,}|ya29\.[\w.-]{16,})`, redacted),
}

// flagForm is applied after assignments, or it would take the sign in "--token = x" for the value.
var flagForm = form("--", `(?i)(--[\w-]*(?:`+strings.Join(secretWords, "|")+`|key)(?:[ \t]+|["'],[ \t]*))`+secretValue, "${1}"+redacted)

// Redact replaces secrets in their common forms with "[redacted]": bearer and
// basic values, credential headers, vendor keys, JWTs, private keys, the
// password and query of a URL, and the value of a key, JSON member or flag that
// is named like a secret. It keeps everything else, line breaks included.
//
// It cannot recognise a secret that stands alone and has no known shape.
func Redact(s string) string {
	lower := strings.ToLower(s)
	for _, f := range secretForms {
		s = f.apply(s, lower)
	}
	return flagForm.apply(redactAssignments(s), lower)
}
