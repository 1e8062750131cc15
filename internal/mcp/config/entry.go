package config

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// The names that clients give to the same thing.
var (
	urlFields    = []string{"url", "serverUrl", "httpUrl", "uri"}
	headerFields = []string{"headers", "http_headers", "env_http_headers", "bearer_token_env_var", "headersHelper", "requestOptions", "apiKey"}
	// otherTransports are types and schemes that some client speaks, and dryfit does not.
	otherTransports = strings.Fields("ws wss websocket sdk unix pipe")
	builtInTypes    = strings.Fields("builtin platform frontend inline_python")
)

// entryReader fills one Entry.
type entryReader struct {
	*reader
	Entry
	// fields holds the entry's members. As in the clients, the last of a name wins.
	fields map[string]jsondoc.Value
}

func (r *reader) entry(key string, value jsondoc.Value) Entry {
	e := entryReader{reader: r, fields: map[string]jsondoc.Value{}, Entry: Entry{
		Key: strings.Clone(key), Project: r.project, Line: r.lineOf(value), Client: r.client.name,
		Alternative: r.client == &registry, Skip: r.off(key),
	}}
	if value.Kind() == jsondoc.Object {
		e.read(value)
	} else {
		e.reject(ruleInvalid.At(nowhere, "it is %s, not an object", value.Kind()))
	}
	e.Unresolved = e.Unresolved || (e.URL == "" && e.Command == "")
	return e.Entry
}

func (e *entryReader) read(object jsondoc.Value) {
	for name, value := range object.Members() {
		if _, repeated := e.fields[name]; repeated {
			e.add(ruleRepeatedKey.At(nowhere, "its %q is repeated, so the first is lost", name))
		}
		e.fields[name] = value
	}
	if e.isSet("disabled", true) || e.isSet("enabled", false) {
		e.skip(check.Textf("it is disabled in the configuration"))
	}
	kind := e.text("type")
	e.skipForeign(kind)
	isOff := !e.Skip.IsZero()

	urlField := e.firstOf(slices.Concat(e.client.urlFields, urlFields)...)
	hasCommand := e.firstOf("command", "cmd") != ""
	isLocal := kind == "stdio" || kind == "local" || (kind == "" && e.client.needsType)
	switch {
	case hasCommand && (urlField == "" || isLocal):
		e.readCommand()
	case urlField != "":
		e.readURL(urlField, kind)
	default:
		e.reject(ruleInvalid.At(nowhere, `it has neither a "url" nor a "command"`))
	}
	e.judgeType(kind)
	e.judgeAllOrNothing()
	if urlField != "" && e.Command == "" {
		e.judgeURL(urlField)
	}
	e.readToolFilters()
	if isOff {
		e.Findings = nil // the client does not use the entry, so only a secret in it matters
	}
	e.noteComments()
	e.noteSecrets(object)
}

// skipForeign skips the kinds of entry that the file alone gives no way to reach.
func (e *entryReader) skipForeign(kind string) {
	isBare := e.firstOf("command", "cmd") == "" && e.firstOf(urlFields...) == ""
	switch {
	case slices.Contains(otherTransports, strings.ToLower(kind)):
		e.skip(check.Textf("its type, %s, is not an MCP transport that dryfit speaks", strings.ToLower(kind)))
	case !isBare:
	case slices.Contains(builtInTypes, kind):
		e.skip(check.Textf("it is built into the client"))
	case e.client == &zed && e.firstOf("settings", "source", "enabled") != "", e.firstOf("uses") != "":
		e.skip(check.Textf("the client gets it from an extension or a hub, so the file does not say how to start it"))
	case e.client == &opencode && e.firstOf("enabled") != "":
		e.skip(check.Textf("it only turns on a server that another file defines"))
	}
}

func (e *entryReader) judgeType(kind string) {
	c := e.client
	isRemoteType := strings.Contains(strings.ToLower(kind), "http") || kind == "sse" || kind == "remote"
	isLocalType := kind == "stdio" || kind == "local"
	switch {
	case kind == "" && c.needsType && e.URL != "":
		e.add(ruleUnread.At(nowhere, `%s skips an entry that has a "url" and no "type"; add "type": %q`, c.name, c.types[1]))
	case kind == "" && c == &opencode && e.Command != "":
		e.add(ruleUnread.At(nowhere, `%s skips an entry that has no "type"; add "type": "local"`, c.name))
	case kind != "" && c.types != nil && !slices.Contains(c.types, kind):
		e.add(ruleUnread.At(nowhere, `%s skips an entry of this "type"; it knows %s`, c.name, strings.Join(c.types, ", ")))
	case c.types == nil:
	case isRemoteType && e.Command != "":
		e.add(ruleUnread.At(nowhere, `%s skips an entry whose "type" needs a URL, and that has a command`, c.name))
	case isLocalType && e.URL != "":
		e.add(ruleUnread.At(nowhere, `%s skips an entry whose "type" needs a command, and that has a URL`, c.name))
	}
}

// judgeAllOrNothing says when a fault in the entry's form costs the other entries too.
func (e *entryReader) judgeAllOrNothing() {
	if e.client == &codex && e.firstOf("command") != "" && e.firstOf("url") != "" {
		e.add(ruleUnread.At(nowhere, `Codex refuses an entry that has both a "command" and a "url"`))
	}
	isMalformed := func(f check.Finding) bool { return f.Rule == ruleInvalid.ID || f.Rule == ruleUnread.ID }
	if e.client.allOrNothing && slices.ContainsFunc(e.Findings, isMalformed) {
		e.add(ruleUnread.At(nowhere, "%s refuses the whole file over such an entry, so every server in it is lost", e.client.name))
	}
}

func (e *entryReader) readURL(field, kind string) {
	c := e.client
	switch {
	case c.urlFields == nil:
		e.add(ruleUnread.At(nowhere, `%s skips an entry without a "command"; add a remote server under Settings, Connectors`, c.name))
	case !slices.Contains(c.urlFields, field):
		e.add(ruleUnread.At(nowhere, "%s does not know %q, and skips the entry; call it %q", c.name, field, c.urlFields[0]))
	case field == "httpUrl":
		e.Only = c.only[field]
	default:
		e.Only = cmp.Or(c.only[kind], c.only["*"])
	}
	e.HasHeaders = slices.ContainsFunc(headerFields, func(name string) bool { return !isEmpty(e.fields[name]) })
	e.URL = e.expandURL(strings.TrimSpace(e.text(field)))
}

func (e *entryReader) judgeURL(field string) {
	c := e.client
	if e.Unresolved {
		return
	}
	address, err := url.Parse(e.URL)
	scheme, _, hasScheme := strings.Cut(e.URL, "://")
	switch {
	case e.URL == "":
		e.reject(ruleInvalid.At(nowhere, "its %q is empty", field))
	case !hasScheme && c != &anyClient:
		e.add(ruleUnread.At(nowhere, "%s cannot use a URL that does not start with https:// or http://", c.name))
	case !hasScheme:
	case slices.Contains(otherTransports, strings.ToLower(scheme)):
		e.skip(check.Textf("its URL is for a transport that dryfit does not speak"))
	case err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https"):
		e.reject(ruleInvalid.At(nowhere, "its %q is not a valid http or https URL", field))
	}
}

func (e *entryReader) readToolFilters() {
	f := e.fields
	e.Include = stringsOf(f["includeTools"], f["enabled_tools"], f["tools"], f["available_tools"])
	e.Exclude = stringsOf(f["excludeTools"], f["disabled_tools"])
	if slices.Contains(e.Include, "*") {
		e.Include = nil
	}
}

func (e *entryReader) noteComments() {
	if !e.commented || !e.client.plainJSON {
		return
	}
	finding := ruleComments.At(nowhere, "%s reads none of a file that has a comment or a trailing comma", e.client.name)
	if e.client.id != "" {
		finding.Clients = check.HarmsOf(check.Harm{Client: e.client.id, Effect: check.ServerLost})
	}
	e.add(finding)
}

// firstOf returns the first of the names that the entry has a value for.
func (e *entryReader) firstOf(names ...string) string {
	for _, name := range names {
		if kind := e.fields[name].Kind(); kind != jsondoc.Missing && kind != jsondoc.Null {
			return name
		}
	}
	return ""
}

// get returns a member if it is of the wanted kind. A null is absent.
func (e *entryReader) get(name string, want jsondoc.Kind) jsondoc.Value {
	value := e.fields[name]
	switch value.Kind() {
	case want:
		return value
	case jsondoc.Missing, jsondoc.Null:
	default:
		e.reject(ruleInvalid.At(nowhere, "%q is %s, not %s", name, value.Kind(), want))
	}
	return jsondoc.Value{}
}

func (e *entryReader) text(name string) string {
	return strings.Clone(e.get(name, jsondoc.String).Str())
}

// isSet reports whether a flag is there and has this value.
func (e *entryReader) isSet(name string, want bool) bool {
	value := e.get(name, jsondoc.Bool)
	return value.Exists() && value.IsTrue() == want
}

func isEmpty(value jsondoc.Value) bool {
	return !value.HasMembers() && value.Str() == "" && value.Len() == 0
}
