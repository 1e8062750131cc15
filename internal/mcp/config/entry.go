package config

import (
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// reader fills one Entry.
type reader struct {
	*survey
	e *Entry
	// fields are the entry's own over those of the layers beneath it.
	fields fields
	// own holds the names that this client knows, in the order of its form.
	own    []string
	layers []*Entry
	// source is the layer that holds the command or the URL.
	source *Entry
}

func (s *survey) newReader(e *Entry, beneath []*Entry) *reader {
	r := &reader{survey: s, e: e, fields: fields{}, own: strings.Fields(e.form.Fields), source: e}
	r.layers = append([]*Entry{e}, beneath...)
	for _, layer := range slices.Backward(r.layers) {
		members := r.membersOf(layer)
		if isEntry(layer.value) && len(members) > 1 {
			r.source = layer
		}
		r.fields.layOver(members)
	}
	return r
}

// membersOf returns what one layer adds to the entry.
func (r *reader) membersOf(layer *Entry) fields {
	members := fields{}
	for name, value := range layer.value.Members() {
		if members[name].Exists() {
			layer.add(ruleRepeatedKey.At(nowhere, "its %q is repeated, so the first is lost", name))
		}
		members[name] = value
		seen := map[string]bool{}
		for inner := range value.Members() {
			if seen[inner] {
				layer.add(ruleRepeatedKey.At(nowhere, "%s is repeated in its %q, so the first value is lost", inner, name))
			}
			seen[inner] = true
		}
	}
	nested := members[layer.form.Nested]
	if layer.File.place.Single {
		system := strings.Replace(r.OS, "windows", "win32", 1)
		nested = members["platform_overrides"].Get(system)
	}
	for name, value := range nested.Members() {
		if name == "path" {
			name = "command"
		}
		members[name] = value
	}
	if !layer.form.BareSwitch || layer.isOffFile {
		return members
	}
	// This client checks each layer alone, and takes a bad one with "enabled" for that switch.
	alone := reader{survey: r.survey, e: layer, fields: members, own: r.own}
	fault := alone.findFault()
	switch {
	case fault == nil:
		return members
	case members["enabled"].Kind() != jsondoc.Bool:
		alone.refuse(*fault)
		return members
	case len(members) > 1:
		layer.add(*fault)
	}
	return fields{"enabled": members["enabled"]}
}

// name returns the client's field for a role, if the entry has it.
func (r *reader) name(wanted role) string {
	for _, name := range r.own {
		if knownFields[name].role == wanted && r.fields.has(name) {
			return name
		}
	}
	return ""
}

func (r *reader) get(wanted role) jsondoc.Value {
	if name := r.name(wanted); name != "" {
		return r.fields[name]
	}
	return jsondoc.Value{}
}

// read works out how the client reaches the server, and reports whether the entry is well formed.
func (r *reader) read() bool {
	e, kind := r.e, r.fields["type"].Str()
	isBare := r.name(roleCommand) == "" && r.name(roleURL) == ""
	switch {
	case slices.Contains(e.form.Others, kind):
		e.skip(check.Textf("its type, %s, is not an MCP transport that dryfit speaks", kind))
		return true
	case isBare && slices.ContainsFunc(strings.Fields(e.form.Elsewhere), r.fields.has):
		e.skip(check.Textf("the client gets it from an extension or a hub, so the file does not say how to start it"))
		return true
	case isBare && r.isOnlyASwitch():
		return true
	}
	if e.form.BareSwitch && r.source != e && e.State == Loads {
		// The entry beneath serves in place of one that counts only as a switch.
		for i := range e.Findings {
			e.Findings[i].Level = check.Note
		}
	}
	fault := r.findFault()
	if fault != nil {
		r.refuse(*fault)
		if fault.Rule == ruleInvalid.ID {
			return false
		}
	}
	r.noteIgnoredFields()
	r.readFilters()
	if r.isRemote() {
		r.readRemote(kind)
	} else {
		r.readCommand()
	}
	isRequired := r.fields["required"].IsTrue() && slices.Contains(r.own, "required") && !r.isSwitchedOff()
	if isRequired && e.State == NotLoaded && !e.isAlone {
		r.fail(e.File, e.Line, check.Textf("requires the server %s", e.Key))
	}
	return fault == nil
}

// isOnlyASwitch settles an entry with neither a command nor a URL, if the client allows one.
func (r *reader) isOnlyASwitch() bool {
	e := r.e
	isPartial := r.named != "" && slices.Contains(r.config.Merges, clients.User) && r.Dir != r.home
	switch {
	case e.form.BareSwitch && len(e.Findings) > 0 && r.fields.has("enabled"):
		e.State = NotLoaded
	case isPartial && !isEntry(e.value) && e.value.HasMembers():
		e.skip(check.Textf("it only changes a server that another file defines"))
	case e.form.BareSwitch && r.fields["enabled"].Kind() == jsondoc.Bool:
		finding := ruleInvalid.At(nowhere, "it only turns on a server, and no file defines one of this name")
		e.lose(withFix(finding, `Add "type" with a "command" or a "url", or remove the entry.`))
	default:
		return false
	}
	return true
}

// refuse loses an entry over a fault in its form, and with some clients the whole file.
func (r *reader) refuse(fault check.Finding) {
	e := r.e
	e.lose(fault)
	if !e.form.Spoils || e.isAlone || e.isOffFile || e.File.waits {
		return
	}
	e.spoils, e.File.State = true, Refused
	reason := check.Textf("refuses %s over the entry %s", e.File.Shown, e.Key)
	switch {
	case e.File.place.Fatal:
		r.fail(e.File, e.Line, reason)
	case e.File.spoiled == nil:
		finding := ruleAllLost.At(nowhere, "%s %s, and so loads none of its servers", r.client.Title, reason)
		e.File.spoiled = new(withFix(finding, "Correct "+e.place()+" first."))
	}
}

// isRemote reports whether the client takes the entry for a URL, or would if it were well formed.
func (r *reader) isRemote() bool {
	kind := r.fields["type"].Str()
	hasURL := slices.ContainsFunc(urlFields, r.fields.has)
	switch {
	case !r.fields.has("command") && !r.fields.has("cmd"):
		return hasURL
	case r.name(roleURL) == "":
		return false
	case r.e.form.Strict:
		_, isRemoteType := r.e.form.Remote[kind]
		return isRemoteType && kind != ""
	}
	return kind != "stdio" || r.e.form != &clients.AnyClient.Config.Form
}

func (r *reader) readFilters() {
	e, include := r.e, r.get(roleInclude)
	e.exclude = stringsOf(r.get(roleExclude))
	// Goose writes an empty list for all tools.
	if include.Kind() == jsondoc.Array && !include.Lists("*") && (include.Len() > 0 || r.name(roleInclude) != "available_tools") {
		e.include = append([]string{}, stringsOf(include)...)
	}
	slices.Sort(e.include)
	slices.Sort(e.exclude)
	switch {
	case e.include != nil && len(e.include) == 0:
		e.add(ruleFilter.At(nowhere, "%q is empty, so none of the server's tools is offered", r.name(roleInclude)))
	case r.named != "":
	case e.include != nil:
		e.add(ruleFilter.At(nowhere, "%q hides every tool but the %d that it lists", r.name(roleInclude), len(e.include)))
	case len(e.exclude) > 0:
		e.add(ruleFilter.At(nowhere, "%q hides the tools that it lists", r.name(roleExclude)))
	}
}

func isEmpty(value jsondoc.Value) bool {
	return value.Kind() != jsondoc.Bool && !value.HasMembers() && value.Str() == "" && value.Len() == 0
}
