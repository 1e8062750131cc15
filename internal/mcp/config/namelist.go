package config

import (
	"cmp"
	"strings"

	"github.com/tidwall/match"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// maxPatterns bounds the patterns of a list, since each is tried on each entry.
const maxPatterns = 1000

// nameList is an allow list or a deny list. Its strings say where each item is.
type nameList struct {
	// where is the last setting that added to it, and is empty if there is none.
	where           string
	names, commands map[string]string
	// lowered holds names that match in any letter case.
	lowered     map[string]string
	globs, urls []pattern
}

type pattern struct{ text, where string }

// read adds the items of a setting.
func (l *nameList) read(action clients.Action, value jsondoc.Value, where string) {
	if value.Kind() != jsondoc.Array && action != clients.Enables {
		return
	}
	if l.where == "" {
		l.names, l.commands, l.lowered = map[string]string{}, map[string]string{}, map[string]string{}
	}
	l.where = where
	for name, state := range value.Members() {
		if enabled := state.Get("enabled"); enabled.Kind() == jsondoc.Bool && !enabled.IsTrue() {
			l.lowered[name] = where
		}
	}
	takesGlobs := action == clients.DeniesGlobs || action == clients.AdmitsGlobs
	takesObjects := action == clients.DeniesMatches || action == clients.AdmitsMatches
	for _, item := range value.Items() {
		hasRoom := len(l.globs)+len(l.urls) < maxPatterns
		switch {
		case takesGlobs && strings.ContainsAny(item.Str(), "*?") && hasRoom:
			l.globs = append(l.globs, pattern{item.Str(), where})
		case !takesObjects:
			l.names[item.Str()] = where
		case item.Get("serverName").Exists():
			l.names[item.Get("serverName").Str()] = where
		case item.Get("serverCommand").Exists():
			l.commands[strings.Join(stringsOf(item.Get("serverCommand")), "\x00")] = where
		case item.Get("serverUrl").Exists() && hasRoom:
			l.urls = append(l.urls, pattern{item.Get("serverUrl").Str(), where})
		}
	}
}

// find returns where the list has an entry, or "".
func (l *nameList) find(e *Entry) string { return cmp.Or(l.findName(e.Key), l.findAddress(e)) }

// admits reports whether an allow list has an entry. Once the list gives commands or URLs,
// a name is not enough for an entry of that kind.
func (l *nameList) admits(e *Entry) bool {
	if (e.URL != "" && len(l.urls) > 0) || (e.Command != "" && len(l.commands) > 0) {
		return l.findAddress(e) != "" || e.Unresolved
	}
	return l.findName(e.Key) != ""
}

func (l *nameList) findName(key string) string {
	return cmp.Or(l.names[key], l.lowered[strings.ToLower(strings.TrimSpace(key))], firstMatch(l.globs, key))
}

func (l *nameList) findAddress(e *Entry) string {
	if e.URL != "" || len(l.commands) == 0 {
		return firstMatch(l.urls, e.URL)
	}
	return l.commands[strings.Join(append([]string{e.Command}, e.Args...), "\x00")]
}

func firstMatch(patterns []pattern, text string) string {
	for _, p := range patterns {
		if text != "" && matches(p.text, text) {
			return p.where
		}
	}
	return ""
}

// matches applies a pattern in which * stands for any text, and ? for one character.
func matches(pattern, text string) bool {
	const maxSteps = 100 // for each character, so that no pattern takes long
	matched, _ := match.MatchLimit(text, pattern, maxSteps)
	return matched
}
