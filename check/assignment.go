package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// secretWords end the name of a secret, wherever that name stands.
	secretWords = strings.Fields("token secret password passwd passphrase pwd credential credentials signature sessionid session_id session-id _key _auth _pass")
	// keyKinds make "key" such a word, as in apiKey or "access key".
	keyKinds = strings.Fields("api access private secret auth client license")
	// everydayWords count only in code, so that "unknown key: x" stays readable.
	everydayWords = strings.Fields("key auth pass sig")

	assignedValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^>?[ \t]*(` + secretValue + `)`) })
)

// redactAssignments hides the value in name=value and name: value, where the name
// is that of a secret. It works back from each sign, since a pattern that searched
// for the names would take most of the time of reading a session.
func redactAssignments(s string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(s); i++ {
		isSign := s[i] == '=' || s[i] == ':'
		if !isSign || !endsInSecretName(s[done:i], s[i] == '=') {
			continue
		}
		if match := assignedValue().FindStringSubmatchIndex(s[i+1:]); match != nil {
			out.WriteString(s[done:i+1+match[2]] + redacted)
			done = i + 1 + match[3]
			i = done - 1
		}
	}
	if done == 0 {
		return s
	}
	return out.String() + s[done:]
}

func endsInSecretName(before string, inCode bool) bool {
	const longestName = 16
	name := strings.TrimRight(before, " \t")
	if strings.HasSuffix(name, `"`) || strings.HasSuffix(name, "'") {
		name, inCode = strings.TrimRight(name[:len(name)-1], `\`), true
	}
	name = strings.ToLower(name[max(0, len(name)-longestName):])
	endsWithOneOf := func(s string, words []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(s, word) })
	}
	kind, isKey := strings.CutSuffix(name, "key")
	lastWord := name[len(strings.TrimRight(name, "abcdefghijklmnopqrstuvwxyz0123456789")):]
	isSecretKey := isKey && endsWithOneOf(strings.TrimRight(kind, " -"), keyKinds)
	isSecretInCode := inCode && slices.Contains(everydayWords, lastWord)
	return endsWithOneOf(name, secretWords) || isSecretKey || isSecretInCode
}
