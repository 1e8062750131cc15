package config

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// usualLists are where some client keeps servers. One that this client does not
// read is likely to have been copied from another's instructions.
var usualLists = []string{"mcpServers", "servers", "mcp_servers", "context_servers", "mcp/servers", "mcp.servers"}

// reader finds the entries of one file, for one client.
type reader struct {
	document
	client *client
	path   string
	start  bool
	// environ holds the client's variables by their canonical names.
	environ map[string]string
	// project is the folder of the Claude Code project being read, if any.
	project string
	// off gives the cause for which the file turns a key off outside its entry, if it does.
	off     func(key string) check.Text
	entries []Entry
}

func readEntries(doc document, path string, opts Options) ([]Entry, error) {
	r := reader{document: doc, path: path, start: opts.Start, environ: map[string]string{}}
	for _, pair := range opts.Environ {
		name, value, _ := strings.Cut(pair, "=")
		if name != "" { // Windows keeps each drive's folder under "=C:"
			r.environ[canonical(name)] = value
		}
	}
	r.client = cmp.Or(clientNamed(path), clientOfContent(doc.root))
	if err := r.readFile(); err != nil {
		return nil, err
	}
	switch {
	case len(r.entries) > 0:
	case r.client == &registry:
		return nil, errors.New(`it lists no server under "remotes"; dryfit installs none of its "packages", so give the command after --`)
	default:
		return nil, fmt.Errorf("it lists no server under %q", r.ownList())
	}
	slices.SortStableFunc(r.entries, func(a, b Entry) int { return a.Line - b.Line })
	return r.entries, nil
}

// clientOfContent guesses the client from what a file holds, for a name that points to none.
func clientOfContent(root jsondoc.Value) *client {
	switch {
	case root.Get("mcpServers").Kind() == jsondoc.Array && holdsEntry(root.Get("mcpServers")):
		return &continueDev
	case slices.ContainsFunc(anyClient.lists, func(list string) bool { return len(find(root, list)) > 0 }):
		return &anyClient
	case root.Get("context_servers").Exists():
		return &zed
	case holdsEntry(root.Get("mcp")):
		return &opencode
	case holdsEntry(root.Get("extensions")):
		return &goose
	case root.Get("remotes").Exists() || root.Get("packages").Kind() == jsondoc.Array:
		return &registry
	}
	return &anyClient
}

// ownList names the member in which the client looks for servers in this file.
func (r *reader) ownList() string {
	if r.client == &vsCode && filepath.Base(r.path) != "mcp.json" {
		return "mcp.servers"
	}
	return r.client.lists[0]
}

func (r *reader) readFile() error {
	r.off = switchesOf(r.root)
	for _, list := range r.client.lists {
		if err := r.readLists(r.root, list); err != nil {
			return err
		}
	}
	for _, list := range usualLists {
		if err := r.readMisplaced(list); err != nil {
			return err
		}
	}
	if r.client != &claudeCode && r.client != &anyClient {
		return nil
	}
	if len(r.entries) == 0 && holdsEntry(r.root) {
		return r.readFlat()
	}
	for folder, project := range r.root.Get("projects").Members() {
		r.project, r.off = strings.Clone(folder), switchesOf(project)
		if err := r.readLists(project, "mcpServers"); err != nil {
			return err
		}
	}
	return nil
}

// readLists reads a list that the client knows. If its key is repeated, only the last counts.
func (r *reader) readLists(scope jsondoc.Value, path string) error {
	lists := find(scope, path)
	for i, list := range lists {
		var faults []check.Finding
		isArray := list.Kind() == jsondoc.Array
		isArrayOfServers := isArray && (r.client.asArray || holdsEntry(list))
		switch {
		case list.Kind() == jsondoc.Null:
		case list.Kind() != jsondoc.Object && !isArrayOfServers:
			return fmt.Errorf("%q is %s, not a list of servers", path, list.Kind())
		case i < len(lists)-1:
			last := r.lineOf(lists[len(lists)-1])
			faults = append(faults, ruleRepeatedKey.At(nowhere, "%q is repeated at line %d, so the servers in this one are lost", path, last))
		case isArray != r.client.asArray:
			faults = append(faults, ruleUnread.At(nowhere, "%s does not read %q when it is %s", r.client.name, path, list.Kind()))
		}
		if err := r.readList(list, faults...); err != nil {
			return err
		}
	}
	return nil
}

// readMisplaced reads a list that only other clients know.
func (r *reader) readMisplaced(path string) error {
	top, _, _ := strings.Cut(path, "/")
	if slices.Contains(r.client.lists, path) || slices.Contains(r.client.lists, top) {
		return nil
	}
	var faults []check.Finding
	if r.client != &anyClient {
		shown := strings.ReplaceAll(path, "/", ".")
		faults = append(faults, ruleUnread.At(nowhere, "%s reads servers under %q, and skips those under %q", r.client.name, r.ownList(), shown))
	}
	for _, list := range find(r.root, path) {
		if !holdsEntry(list) {
			continue
		}
		if err := r.readList(list, faults...); err != nil {
			return err
		}
	}
	return nil
}

// readFlat reads a plugin's file, whose servers are at the top level. A plugin
// need not have a manifest, so the lack of one proves nothing.
func (r *reader) readFlat() error {
	_, err := os.Stat(filepath.Join(filepath.Dir(r.path), ".claude-plugin"))
	if err != nil && r.client == &claudeCode {
		return r.readList(r.root, ruleNoEffect.At(nowhere, `Claude Code reads a server outside "mcpServers" only if this folder is a plugin`))
	}
	return r.readList(r.root)
}

// readList adds the entries of an object or an array, each with the faults of the list.
func (r *reader) readList(list jsondoc.Value, faults ...check.Finding) error {
	position := map[string]int{}
	for key, value := range r.keyed(list) {
		if len(r.entries) == maxEntries {
			return fmt.Errorf("it has more than the limit of %d servers", maxEntries)
		}
		if value.Kind() == jsondoc.String && isRemark(key) {
			continue
		}
		if r.hasOddBytes && !sys.IsDecoded(key+value.Raw()) {
			return fmt.Errorf("the entry at line %d: %w", r.lineOf(value), sys.ErrEncoding)
		}
		entry := r.entry(key, value)
		entry.Findings = slices.Concat(faults, entry.Findings)
		i, repeated := position[key]
		if !repeated || list.Kind() == jsondoc.Array {
			position[key] = len(r.entries)
			r.entries = append(r.entries, entry)
			continue
		}
		entry.add(ruleRepeatedKey.At(nowhere, "its key is repeated, so the entry at line %d is lost", r.entries[i].Line))
		r.entries[i] = entry
	}
	return nil
}

// isRemark reports whether a key is one that people use for a comment in JSON.
func isRemark(key string) bool {
	return key == "$schema" || strings.HasPrefix(key, "//") || strings.HasPrefix(strings.TrimLeft(key, "_$"), "comment")
}

// keyed yields the members of an object, or the items of an array under their names.
func (r *reader) keyed(list jsondoc.Value) iter.Seq2[string, jsondoc.Value] {
	if list.Kind() != jsondoc.Array {
		return list.Members()
	}
	return func(yield func(string, jsondoc.Value) bool) {
		for i, item := range list.Items() {
			key := cmp.Or(item.Get("name").Str(), item.Get("uses").Str(), fmt.Sprintf("%s[%d]", r.ownList(), i))
			if !yield(key, item) {
				return
			}
		}
	}
}

// find returns every value at a path of keys, since a key can be repeated.
func find(scope jsondoc.Value, path string) (found []jsondoc.Value) {
	key, rest, nested := strings.Cut(path, "/")
	for name, value := range scope.Members() {
		switch {
		case name != key:
		case nested:
			found = append(found, find(value, rest)...)
		default:
			found = append(found, value)
		}
	}
	return found
}

// holdsEntry reports whether a member or an item of list looks like a server.
func holdsEntry(list jsondoc.Value) bool {
	for _, value := range list.Members() {
		if isEntry(value) {
			return true
		}
	}
	for _, value := range list.Items() {
		if isEntry(value) {
			return true
		}
	}
	return false
}

func isEntry(value jsondoc.Value) bool {
	for name := range value.Members() {
		if slices.Contains(urlFields, name) || slices.Contains([]string{"command", "cmd", "uses", "bundled"}, name) {
			return true
		}
	}
	return false
}

// stringsOf returns the strings in arrays.
func stringsOf(arrays ...jsondoc.Value) (all []string) {
	for _, array := range arrays {
		for _, item := range array.Items() {
			if item.Kind() == jsondoc.String {
				all = append(all, strings.Clone(item.Str()))
			}
		}
	}
	return all
}
