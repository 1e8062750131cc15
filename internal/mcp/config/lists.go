package config

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// usualLists are where some client keeps servers. One that this client does not
// read is likely to have been copied from another's instructions.
var usualLists = []string{
	"mcpServers", "servers", "mcp_servers", "context_servers", "mcp", "mcp/servers", "mcp.servers", "mcp/mcpServers",
	"mcpservers", "mcp-servers", "mcpServer", "mcp_server", "MCPServers",
}

// lister finds the entries of one file.
type lister struct {
	*survey
	file    *File
	form    *clients.Form
	entries []*Entry
	// size and values count the entries' bytes and values.
	size, values int
	// err says why dryfit stopped reading.
	err error
}

// entriesOf returns a file's entries in its order. Those that the client never gets to are lost.
func (s *survey) entriesOf(file *File) []*Entry {
	l := lister{survey: s, file: file, form: cmp.Or(file.place.Form, &s.config.Form)}
	for i, path := range file.place.Lists {
		if path != "" {
			l.readLists(path, i > 0)
		}
	}
	if file.whole == nil && !file.place.Single {
		l.readMisplaced()
	}
	if l.err != nil {
		file.giveUp(l.err)
		return nil
	}
	s.checkReferences(file)
	file.hasEntries = len(l.entries) > 0
	for _, e := range l.entries {
		if cause := cmp.Or(file.cause, file.barred); cause != nil {
			e.isOffFile = true
			e.lose(*cause)
		}
	}
	slices.SortStableFunc(l.entries, func(a, b *Entry) int { return a.Line - b.Line })
	return l.entries
}

// readLists reads a list that the client knows. If its key is repeated, only the last counts.
func (l *lister) readLists(path string, isAlone bool) {
	found := find(l.file.doc.root, path)
	if len(found) > maxEntries {
		l.err = fmt.Errorf("it has more than the limit of %d lists of servers", maxEntries)
		return
	}
	for i, list := range found {
		var cause *check.Finding
		isArray := list.Kind() == jsondoc.Array
		switch {
		case l.file.place.Single:
			l.add(cmp.Or(l.file.doc.root.Get("name").Str(), "server"), list.Value, "", nil)
			continue
		case l.form.Spoils && !isAlone && list.Kind() != jsondoc.Object && l.file.counts():
			finding := ruleRefused.At(nowhere, "%q is %s, and %s needs the servers by their names", path, list.Kind(), l.client.Title)
			l.file.State, l.file.cause = Refused, &finding
		case isArray && !l.form.AsArray && (!holdsEntry(list.Value) || !l.isForServers(path)):
			continue
		case i+1 < len(found) && found[i+1].folder == list.folder:
			line := l.file.doc.lineOf(found[i+1].Value)
			cause = new(ruleRepeatedKey.At(nowhere, "%q is repeated at line %d, so the servers in this one are lost", dotted(path), line))
		case isArray != l.form.AsArray:
			cause = new(ruleUnread.At(nowhere, "%s does not read %q when it is %s", l.client.Title, dotted(path), list.Kind()))
		}
		first := len(l.entries)
		l.readList(list, path, cause)
		for _, e := range l.entries[first:] {
			e.isAlone = isAlone
		}
	}
}

// readMisplaced reads the lists that only other clients know, and servers that are in no list.
func (l *lister) readMisplaced() {
	root, own, title := l.file.doc.root, l.file.place.Lists, l.client.Title
	causeOf := func(where check.Text) *check.Finding {
		switch {
		case l.file.place.Unread:
			return new(withFix(ruleUnread.At(nowhere, "%s does not read this file", title), l.moveAdvice()))
		case len(own) == 0:
			return new(withFix(ruleUnread.At(nowhere, "%s takes no server from this file", title), l.moveAdvice()))
		case l.client == clients.AnyClient:
			return nil
		}
		finding := ruleUnread.At(nowhere, "%s reads servers under %q, and skips those %s", title, dotted(own[0]), where)
		return new(withFix(finding, fmt.Sprintf("Put the entry under %q.", dotted(own[0]))))
	}
	isSwitch := func(path string) bool {
		return slices.ContainsFunc(l.file.place.Switches, func(s clients.Switch) bool { return s.Path == path || s.Path == "" })
	}
	// One pass over the keys spares a large file a pass for each list.
	keys := map[string]bool{}
	for key := range root.Members() {
		if lower := strings.ToLower(key); len(keys) < maxEntries && (strings.Contains(lower, "mcp") || strings.Contains(lower, "server")) {
			keys[key] = true
		}
	}
	for _, path := range usualLists {
		top, _, _ := strings.Cut(path, "/")
		if !keys[top] || slices.Contains(own, path) || slices.Contains(own, top) || isSwitch(path) || l.isOtherTOML(path) {
			continue
		}
		for _, list := range find(root, path) {
			if holdsEntry(list.Value) && (list.Kind() == jsondoc.Object || l.isForServers(path)) {
				l.readList(list, path, causeOf(check.Textf("under %q", dotted(path))))
			}
		}
	}
	if len(l.entries) > 0 || !l.isFlat() {
		return
	}
	if slices.Contains(own, "") {
		l.readList(located{Value: root}, "", nil)
		return
	}
	l.readList(located{Value: root}, "", causeOf(check.Textf("at the top level")))
}

// isForServers reports whether the name of the file, or of a list in it, says that it is for MCP.
func (l *lister) isForServers(list string) bool {
	return strings.Contains(strings.ToLower(filepath.Base(l.file.Path)+" "+list), "mcp")
}

// isOtherTOML reports whether a list may be another program's, in a file that is taken for
// Codex's only by its extension.
func (l *lister) isOtherTOML(list string) bool {
	return l.file.name == "" && filepath.Ext(l.file.Path) == ".toml" && !l.isForServers(list)
}

// isFlat reports whether the file has its servers at the top level. Other settings have a
// command too, and many files have objects with a URL, so only MCP's own fields prove it.
func (l *lister) isFlat() bool {
	root, isNamedSo := l.file.doc.root, l.isForServers("")
	takesBareURLs := isNamedSo && strings.HasPrefix(filepath.Ext(l.file.Path), ".json")
	hasProof, hasOthers := slices.Contains(l.file.place.Lists, ""), false
	for key, value := range root.Members() {
		isProof := isEntry(value) && (hasTransport(value) || value.Get("command").Exists())
		isServer := isProof || (takesBareURLs && isEntry(value))
		hasProof, hasOthers = hasProof || isProof, hasOthers || (!isServer && !isRemark(key))
	}
	if l.client == clients.AnyClient {
		return !hasOthers && holdsEntry(root)
	}
	return isNamedSo && (hasProof || !hasOthers) && holdsEntry(root)
}

// hasTransport reports whether an entry's type is one of MCP's.
func hasTransport(entry jsondoc.Value) bool {
	return lists("stdio http sse streamable-http", entry.Get("type").Str())
}

// readList adds the entries of an object or an array. If cause is set, the client skips them.
func (l *lister) readList(list located, path string, cause *check.Finding) {
	position := map[string]int{}
	for key, value := range keyed(list.Value, path) {
		isSetting := (path == "mcp" && !isEntry(value) && (key == "servers" || key == "timeout" || cause != nil)) ||
			(value.Kind() == jsondoc.String && isRemark(key) && !l.form.Spoils)
		if isSetting {
			continue
		}
		e := l.add(key, value, list.folder, cause)
		if l.err != nil {
			return
		}
		i, isRepeated := position[key]
		if !isRepeated || list.Kind() == jsondoc.Array {
			position[key] = len(l.entries) - 1
			continue
		}
		e.add(ruleRepeatedKey.At(nowhere, "its key is repeated, so the entry at line %d is lost", l.entries[i].Line))
		l.entries[i], l.entries = e, l.entries[:len(l.entries)-1]
	}
}

func (l *lister) add(key string, value jsondoc.Value, project string, cause *check.Finding) *Entry {
	e := &Entry{
		Key: strings.Clone(key), Project: strings.Clone(project), File: l.file, Line: l.file.doc.lineOf(value),
		Client: l.client, State: Loads, Alternative: l.client == clients.Registry,
		Elsewhere: project != "" && !l.samePath(project, l.project),
		draft:     draft{value: value, form: l.form},
	}
	l.size += len(key) + len(value.Raw())
	l.values += strings.Count(value.Raw(), ",")
	switch {
	case len(l.entries) == maxEntries:
		l.err = fmt.Errorf("it has more than the limit of %d servers", maxEntries)
	case len(value.Raw()) > maxEntry:
		l.err = fmt.Errorf("the entry at line %d is larger than the limit of %s", e.Line, sys.FormatSize(maxEntry))
	case l.values > maxValues:
		l.err = fmt.Errorf("its entries together have more than the limit of %d values", maxValues)
	case l.size > maxServers:
		l.err = fmt.Errorf("its entries together are larger than the limit of %s", sys.FormatSize(maxServers))
	case l.file.doc.hasOddBytes && !sys.IsDecoded(key+value.Raw()):
		l.err = fmt.Errorf("the entry at line %d: %w", e.Line, sys.ErrEncoding)
	case cause != nil:
		// It was written for another client, so this one's form says nothing about it.
		e.form, e.isOffFile = &clients.AnyClient.Config.Form, true
		e.lose(*cause)
	}
	l.entries = append(l.entries, e)
	return e
}

// isRemark reports whether a key is one that people use for a comment in JSON.
func isRemark(key string) bool {
	return key == "$schema" || strings.HasPrefix(key, "//") || strings.HasPrefix(strings.TrimLeft(key, "_$"), "comment")
}

func dotted(path string) string {
	return strings.ReplaceAll(strings.TrimPrefix(path, "projects/*/"), "/", ".")
}

// keyed yields the members of an object, or the items of an array under their names.
func keyed(list jsondoc.Value, path string) iter.Seq2[string, jsondoc.Value] {
	if list.Kind() != jsondoc.Array {
		return list.Members()
	}
	return func(yield func(string, jsondoc.Value) bool) {
		for i, item := range list.Items() {
			if !yield(cmp.Or(item.Get("name").Str(), item.Get("uses").Str(), fmt.Sprintf("%s[%d]", dotted(path), i)), item) {
				return
			}
		}
	}
}

// located is a value, and the key that a * in its path stood for.
type located struct {
	jsondoc.Value
	folder string
}

// find returns every value at a path of keys, since a key can be repeated.
func find(scope jsondoc.Value, path string) (found []located) {
	if path == "" {
		return []located{{Value: scope}}
	}
	key, rest, _ := strings.Cut(path, "/")
	for name, value := range scope.Members() {
		if name != key && key != "*" {
			continue
		}
		for _, inner := range find(value, rest) {
			if key == "*" {
				inner.folder = name
			}
			found = append(found, inner)
		}
		if len(found) > maxEntries {
			break // the callers refuse so many
		}
	}
	return found
}

// holdsEntry reports whether a member or an item of list looks like a server.
func holdsEntry(list jsondoc.Value) bool {
	for _, value := range keyed(list, "") {
		if isEntry(value) {
			return true
		}
	}
	return false
}

func isEntry(value jsondoc.Value) bool {
	for name, member := range value.Members() {
		role := knownFields[name].role
		if (role == roleURL && member.Kind() == jsondoc.String) || role == roleCommand || name == "uses" || name == "bundled" {
			return true
		}
	}
	return false
}

// stringsOf returns the strings in an array.
func stringsOf(array jsondoc.Value) (all []string) {
	for _, item := range array.Items() {
		if item.Kind() == jsondoc.String {
			all = append(all, strings.Clone(item.Str()))
		}
	}
	return all
}
