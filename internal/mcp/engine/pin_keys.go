package engine

import (
	"fmt"
	"slices"
	"strings"
)

// pinKeys names the targets as a report does. It tells apart those that a report
// calls the same by their keys in a configuration, and then by the order of their
// hidden parts, so that the order in which they are given does not matter.
func pinKeys(targets []Target) []string {
	uses := map[string]int{}
	for _, target := range targets {
		uses[target.shown.String()]++
	}
	keys, hidden, order := make([]string, len(targets)), make([]string, len(targets)), make([]int, len(targets))
	for i, target := range targets {
		keys[i], order[i] = target.shown.String(), i
		if !target.name.IsZero() && (target.address == nil || uses[keys[i]] > 1) {
			keys[i] += " (" + target.name.String() + ")"
		}
		if target.address != nil {
			hidden[i] = target.address.RequestURI()
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(hidden[a], hidden[b]) })
	clear(uses)
	for _, i := range order {
		key := keys[i]
		uses[key]++
		if uses[key] > 1 {
			keys[i] = fmt.Sprintf("%s #%d", key, uses[key])
		}
	}
	return keys
}

// formerKeys returns the present key of each entry that stands under a name which shows a
// short key in its path.
func (p *pinning) formerKeys(targets []Target) map[string]string {
	former := slices.Clone(targets)
	for i, target := range former {
		if target.address != nil {
			former[i].shown = target.origin.FormerDisplay(target.address)
		}
	}
	// Masking can renumber other targets too, but only an unmasked name proves that the pin is older.
	newNames, isOlder := map[string]string{}, false
	for i, key := range pinKeys(former) {
		if p.file.Size(key) > 0 && key != p.keys[i] {
			newNames[key] = p.keys[i]
			isOlder = isOlder || former[i].shown != targets[i].shown
		}
	}
	if !isOlder {
		clear(newNames)
	}
	return newNames
}

// loneKey returns the name of the file's only entry and the index of the run's only checked
// target, if that entry is no target's. So one pin serves staging and production.
func (p *pinning) loneKey(targets []Target) (name string, index int) {
	index, names := slices.IndexFunc(targets, Target.isChecked), p.file.Names()
	if index < 0 || slices.ContainsFunc(targets[index+1:], Target.isChecked) || len(names) != 1 {
		return "", 0
	}
	strays := p.findStrays()
	for i, target := range targets {
		if names[0] == p.keys[i] || strays.holds(target) {
			return "", 0
		}
	}
	return names[0], index
}

// strays holds the names of the entries that are no target's key, and the parts of those names
// by which a skipped target may be known.
type strays map[string]bool

// anyURL is among the strays if one of them has a URL.
const anyURL = "://"

func (p *pinning) findStrays() strays {
	isTaken, found := map[string]bool{}, strays{}
	for _, key := range p.keys {
		isTaken[key] = true
	}
	for _, name := range p.file.Names() {
		if isTaken[name] {
			continue
		}
		unnumbered, _, _ := strings.Cut(name, ") #")
		_, configured, _ := strings.Cut(name, " (")
		found[name], found[unnumbered+")"], found[" ("+configured] = true, true, true
		found[anyURL] = found[anyURL] || strings.Contains(name, anyURL)
	}
	return found
}

// holds reports whether a stray has the name that a skipped target had when it was checked.
func (s strays) holds(target Target) bool {
	shown := target.shownIfChecked()
	if target.isChecked() || shown.IsZero() {
		return false
	}
	isRemote := target.entry.Command == ""
	return s[fmt.Sprintf("%s (%s)", shown, target.name)] || (isRemote && s[shown.String()])
}

// mayHold is for a skipped target whose program or URL is unknown. It is taken for any
// stray of its kind.
func (s strays) mayHold(target Target) bool {
	isRemote := strings.HasPrefix(target.shown.String(), "config:")
	isOfItsKind := s[" ("+target.name.String()+")"] || (isRemote && s[anyURL])
	return isOfItsKind && target.shownIfChecked().IsZero()
}
