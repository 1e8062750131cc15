package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// Options say what reading a file may draw on.
type Options struct {
	// Start prepares the stdio servers to be started, which reads Environ and each
	// envFile. Without it they are skipped.
	Start bool
	// Environ is the environment that the client is taken to have, as NAME=value
	// pairs. It is never used for a URL, since that could send a credential.
	Environ []string
}

var errNoConfiguration = errors.New(`it is no MCP client's configuration: it lists no server under "mcpServers" or another usual key`)

// kind is what a named file is taken for.
type kind struct {
	client *clients.Record
	place  *clients.Place
	// base is the folder at which the place's name starts.
	base string
	// hasNeighbours means that the file lies where the client keeps it, among its other files.
	hasNeighbours bool
}

// Read returns the entries of a file that a user named, in its order: at least one. It also
// applies the switches in the file's neighbours. A fault in one entry is a finding of that
// entry, and no error.
func Read(name string, opts Options) ([]*Entry, error) {
	doc := readDocument(name, sys.ReadFile)
	if doc.err != nil {
		if _, err := os.Stat(name); err != nil {
			_, err = sys.ReadFile(name, 0) // names the cause, and keeps it for errors.Is
			return nil, err
		}
		return nil, fmt.Errorf("cannot read %s: %s", name, strings.TrimPrefix(doc.err.Error(), errUnread.Error()+": "))
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	entries, err := readNamed(absolute, doc, opts)
	if err != nil {
		return nil, fmt.Errorf("cannot use the configuration %s: %w", name, err)
	}
	for _, e := range entries {
		e.bookLosses()
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int { return cmp.Or(a.Line-b.Line, a.value.Offset()-b.value.Offset()) })
	return entries, nil
}

func readNamed(path string, doc *document, opts Options) ([]*Entry, error) {
	if isOtherFormat(path, doc.root) {
		return nil, errNoConfiguration
	}
	k := kindOfName(path, doc)
	if k == nil {
		k = kindOfContent(path, doc.root)
	}
	s := newSurvey(k.client, Machine{OS: runtime.GOOS, Dir: k.base, Environ: opts.Environ})
	s.named, s.seesMachine, s.project, s.documents[path] = path, opts.Start, k.base, doc
	// The workspace of a user's own file is wherever the client is run.
	isUsersOwn := !k.hasNeighbours || k.base == s.home || within(filepath.Join(k.base, ".config"), path)
	if isUsersOwn && k.place.Scope != clients.Project && k.client != clients.AnyClient && k.place.Installed == "" {
		s.workspace, _ = filepath.Abs(".") // the empty result of an error means the same
	}
	if k.hasNeighbours {
		s.findFiles()
	} else {
		s.addFile(&File{Path: path, Shown: s.show(path), place: k.place, base: k.base})
	}
	s.decide()
	target := realPath(path)
	entries := slices.DeleteFunc(s.entries, func(e *Entry) bool { return e.File.real != target })
	for _, file := range s.files {
		if file.real == target && file.doc.err != nil {
			return nil, file.doc.err
		}
	}
	switch {
	case len(entries) > 0:
		entries[0].inputs = s.inputs
		return entries, nil
	case k.client == clients.Registry:
		return nil, errors.New(`it lists no server under "remotes"; dryfit installs none of its "packages", so give the command after --`)
	case len(k.place.Lists) == 0:
		return nil, errors.New("it lists no server")
	case len(find(doc.root, k.place.Lists[0])) == 0 && k.client == clients.AnyClient:
		return nil, errNoConfiguration
	}
	return nil, fmt.Errorf("it lists no server under %q", dotted(k.place.Lists[0]))
}

// isOtherFormat reports whether a file is of a known format that has servers of another sort.
func isOtherFormat(path string, root jsondoc.Value) bool {
	for key := range root.Members() {
		if lists("openapi asyncapi swagger", key) {
			return true
		}
	}
	return filepath.Base(path) == "package.json"
}

// kindOfName returns the kind that a file's name and folders point to most closely, or nil.
func kindOfName(file string, doc *document) (best *kind) {
	parts, longest := strings.Split(filepath.ToSlash(file), "/"), 0
	consider := func(k kind, tail string) {
		count := 1 + strings.Count(tail, "/")
		start := max(len(parts)-count, 1)
		k.base = filepath.Clean(strings.Join(parts[:start], "/") + "/")
		matched, _ := path.Match(tail, strings.Join(parts[start:], "/"))
		// A name such as mcp.json is any client's, unless its folder tells more.
		if matched && count > longest && (!k.place.Unread || count > 1) && fits(k, doc.root) {
			best, longest = &k, count
		}
	}
	for _, client := range clients.All() {
		if client.Config == nil {
			continue
		}
		for i, place := range client.Config.Places {
			for _, tail := range tailsOf(place) {
				consider(kind{client, &client.Config.Places[i], "", place.Installed == ""}, tail)
			}
		}
		for i, place := range client.Config.Named {
			for _, tail := range place.Names {
				consider(kind{client: client, place: &client.Config.Named[i]}, tail)
			}
		}
	}
	return best
}

// tailsOf returns the usual paths of a place, from the home folder, a project or a plugin.
func tailsOf(place clients.Place) (tails []string) {
	folder := ""
	switch {
	case place.Borrowed:
		return nil
	case place.Scope == clients.Project || place.Installed != "":
	case len(place.In) > 0 && strings.HasPrefix(place.In[len(place.In)-1], "~") && place.Scope == clients.User:
		folder = place.In[len(place.In)-1][1:]
	default:
		return nil
	}
	for _, name := range place.Names {
		tails = append(tails, strings.TrimPrefix(folder+"/"+name, "/"))
	}
	return tails
}

// fits reports whether a file is of a kind that its name alone does not prove.
func fits(k kind, root jsondoc.Value) bool {
	switch {
	case k.place.Installed != "":
		return exists(filepath.Join(k.base, ".claude-plugin")) || strings.Contains(root.Raw(), "${CLAUDE_PLUGIN_ROOT}")
	case k.place.Single:
		return len(find(root, k.place.Lists[0])) > 0
	}
	return true
}

// kindOfContent guesses the client from what a file holds, for a name that points to none.
func kindOfContent(file string, root jsondoc.Value) *kind {
	client, list := clients.AnyClient, ""
	isUsual := func(list string) bool { return len(find(root, list)) > 0 }
	hasRemotes := false
	for _, remote := range root.Get("remotes").Items() {
		hasRemotes = hasRemotes || hasTransport(remote)
	}
	switch {
	case root.Get("mcpServers").Kind() == jsondoc.Array && holdsEntry(root.Get("mcpServers")):
		client, list = clients.Find("continue"), "mcpServers"
	case slices.ContainsFunc(client.Config.Named[0].Lists, isUsual):
	case root.Get("context_servers").Exists():
		client, list = clients.Find("zed"), "context_servers"
	case holdsEntry(root.Get("mcp")):
		client, list = clients.Find("opencode"), "mcp"
	case root.Get("extensions").Kind() == jsondoc.Object && strings.Contains(root.Get("extensions").Raw(), `"enabled"`):
		client, list = clients.Find("goose"), "extensions"
	case root.Get("name").Exists() && (hasRemotes || (root.Get("packages").Kind() == jsondoc.Array && !root.Get("remotes").Exists())),
		filepath.Base(file) == "server.json" && (root.Get("remotes").Exists() || root.Get("packages").Exists()):
		client = clients.Registry
	}
	place := &clients.Place{Scope: clients.Project, Takes: clients.JSONC | clients.UTF16, Lists: []string{list}}
	if list == "" {
		place = &client.Config.Named[0]
	}
	return &kind{client: client, place: place, base: filepath.Dir(file)}
}

// bookLosses names the client in the findings for which it loses the server. An entry that is
// off on purpose is skipped, which says the same as its note.
func (e *Entry) bookLosses() {
	e.Findings = slices.DeleteFunc(e.Findings, func(f check.Finding) bool { return f.Message == e.Skip })
	for i, finding := range e.Findings {
		if e.State == NotLoaded && finding.Level != check.Note && e.Client.Evidence != "" {
			e.Findings[i].Clients = check.HarmsOf(check.Harm{Client: e.Client.Name, Effect: check.ServerLost})
		}
	}
}
