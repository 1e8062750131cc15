package kit

import (
	"regexp"
	"strings"
)

const (
	refusalWords = `(?i)\b(?:unknown|unrecogni[sz]ed|unexpected|invalid|illegal|no such|too many|missing required|not enough) ` +
		`(?:positional |extra )?(?:option|flag|shorthand|switch|arg|command|subcommand|choice)|flag provided but not defined`
	loginWords = `(?i)\b(?:log(?:ged)?[ -]?in|sign(?:ed)?[ -]?in|authenticat(?:e|ion)|(?:un|not )authenticated|unauthori[sz]ed)\b|` +
		`\b(?:o?auth|credentials?|no models?|no providers?)\b|(?:^|[^-])api[ _-]?key|(?:access|api|auth)[ _-]token`
	networkWords = `(?i)ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|getaddrinfo|name resolution|service not known|no such host|` +
		`fetch failed|connection (?:refused|error|failed)|(?:cannot|could not|failed to|unable to) (?:connect|reach|resolve)|` +
		`network (?:error|is unreachable)|reconnecting`

	helpLine = `(?im)^(?:usage:|--?\w.*  )`
	// helpPage is how many such lines make a page of help, in which a login is only one of the topics.
	helpPage = 3
	// printedSetting is a key that the CLI has, and so is no request for one.
	printedSetting = `(?:[\w-]+=|\w+[_-][\w-]+"?: ?)"?\[redacted\]`
)

// signs are what a CLI's output says about why it did not get as far as a model.
type signs struct{ refusal, login, network bool }

// readSigns takes redacted lines without their outer spaces.
func readSigns(lines []string) signs {
	text := regexp.MustCompile(printedSetting).ReplaceAllString(strings.Join(lines, "\n"), "")
	says := func(words string) bool { return regexp.MustCompile(words).MatchString(text) }
	login := says(loginWords)
	helpLines := len(regexp.MustCompile(helpLine).FindAllString(text, helpPage))
	showsHelp := helpLines == helpPage || (helpLines > 0 && !login)
	return signs{refusal: says(refusalWords) || showsHelp, login: login, network: says(networkWords)}
}
