package board

import (
	"regexp"
	"strings"
	"sync"
	"time"
)

type dateForm int

const (
	dateInvalid dateForm = iota
	dateNearMiss
	dateRFC3339
)

const (
	maxDateLength = 80

	clockPattern = `(?:[01]\d|2[0-3]):[0-5]\d`
	// 60 is a leap second.
	secondsPattern = `:(?:[0-5]\d|60)(?:\.\d+)?`
)

var (
	rfc3339 = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^T` + clockPattern + secondsPattern + `(?:Z|[+-]` + clockPattern + `)$`)
	})
	// nearRFC3339 allows any mix of what databases and languages print: a space
	// for the T, no seconds, no zone, a zone such as +0100 or +01, or no time.
	nearRFC3339 = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:[T ]` + clockPattern + `(?:` + secondsPattern + `)?` +
			`(?: ?(?:Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?))?(?: ?(?:UTC|GMT))?)?$`)
	})
)

// classifyDate says how well a date can be read. It parses in UTC, since
// time.Parse would consult the TZ variable.
func classifyDate(date string) dateForm {
	if len(date) > maxDateLength {
		return dateInvalid
	}
	trimmed := strings.TrimSpace(date)
	if day := len(time.DateOnly); len(trimmed) >= day && parses(time.DateOnly, trimmed[:day]) {
		switch clock := trimmed[day:]; {
		case trimmed == date && rfc3339().MatchString(clock):
			return dateRFC3339
		case nearRFC3339().MatchString(clock):
			return dateNearMiss
		}
		return dateInvalid
	}
	for _, clock := range []string{"15:04:05 MST", "15:04:05 -0700", "15:04:05 UT", "15:04:05 Z", "15:04 MST", "15:04 -0700"} {
		if parses("Mon, 2 Jan 2006 "+clock, trimmed) || parses("2 Jan 2006 "+clock, trimmed) {
			return dateNearMiss
		}
	}
	return dateInvalid
}

func parses(layout, value string) bool {
	_, err := time.ParseInLocation(layout, value, time.UTC)
	return err == nil
}
