package pin

import (
	"slices"
	"strings"
)

// findRenames returns the new name of each removed entry that matches one added
// entry, and no other. The two must have the same description, their own names
// aside, and the same parameters, or at least parameters of the same names.
func findRenames(list *listKind, before, after map[string][]entry) map[string]string {
	removed, added := onlyIn(before, after), onlyIn(after, before)
	newNames := map[string]string{}
	if len(removed) == 0 || len(added) == 0 {
		return newNames
	}
	for _, likenessOf := range []func(*listKind, entry) likeness{exactLikeness, roughLikeness} {
		oldNames, candidates := namesByLikeness(list, removed, likenessOf), namesByLikeness(list, added, likenessOf)
		for key, old := range oldNames {
			if len(old) == 1 && len(candidates[key]) == 1 && key != (likeness{}) {
				newNames[old[0]] = candidates[key][0]
				delete(removed, old[0])
				delete(added, candidates[key][0])
			}
		}
	}
	return newNames
}

// likeness is what two entries must share. The zero likeness matches nothing.
type likeness struct{ description, parameters string }

func exactLikeness(list *listKind, e entry) likeness {
	description := list.reader(e)("description").Str()
	if description == "" && len(parameterNames(list, e)) == 0 {
		return likeness{}
	}
	return likeness{withoutName(description, e.name), list.text(e, list.parameters)}
}

func roughLikeness(list *listKind, e entry) likeness {
	description := list.reader(e)("description").Str()
	if description == "" {
		return likeness{}
	}
	return likeness{withoutName(description, e.name), strings.Join(parameterNames(list, e), "\x00")}
}

// withoutName blanks a name where it stands as code would write it. A plain word,
// such as "find", stays, since it is then a part of what the description says.
func withoutName(description, name string) string {
	if !strings.ContainsAny(name, "_-.") && name == strings.ToLower(name) {
		return description
	}
	return strings.ReplaceAll(description, name, "\x00")
}

func parameterNames(list *listKind, e entry) []string {
	var names []string
	parameters := list.reader(e)(list.parameters)
	for name := range parameters.Get("properties").Members() {
		names = append(names, name)
	}
	for name := range argumentsByName(parameters) {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// onlyIn returns the entries whose name stands once in named, and not in others.
func onlyIn(named, others map[string][]entry) map[string]entry {
	only := map[string]entry{}
	for name, entries := range named {
		if len(entries) == 1 && others[name] == nil {
			only[name] = entries[0]
		}
	}
	return only
}

func namesByLikeness(list *listKind, entries map[string]entry, likenessOf func(*listKind, entry) likeness) map[likeness][]string {
	names := map[likeness][]string{}
	for name, e := range entries {
		key := likenessOf(list, e)
		names[key] = append(names[key], name)
	}
	return names
}
