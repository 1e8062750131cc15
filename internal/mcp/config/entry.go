package config

import (
	"cmp"
	"fmt"
	"maps"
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

// findFault returns what keeps the client from taking the entry, or nil.
func (r *reader) findFault() *check.Finding {
	e, title, isRemote := r.e, r.client.Title, r.isRemote()
	foreign := slices.IndexFunc(addressFields, r.fields.has)
	switch {
	case e.value.Kind() != jsondoc.Object:
		return new(ruleInvalid.At(nowhere, "it is %s, not an object", e.value.Kind()))
	case foreign < 0:
		return new(withFix(ruleInvalid.At(nowhere, "it has neither a URL nor a command"), "Add one of them, or remove the entry."))
	case isRemote && e.form.Remote == nil:
		finding := ruleUnread.At(nowhere, `%s skips an entry without a "command"`, title)
		return new(withFix(finding, "Add a remote server under Settings, Connectors."))
	case r.name(roleCommand) == "" && r.name(roleURL) == "":
		name := addressFields[foreign]
		finding := ruleUnread.At(nowhere, "%s does not know %q, and skips the entry", title, name)
		return new(withFix(finding, fmt.Sprintf("Call the field %q.", r.ownName(knownFields[name].role))))
	}
	for _, name := range r.own {
		if fault := r.faultOfField(name, isRemote); fault != nil {
			return fault
		}
	}
	return r.faultOfType(isRemote)
}

// ownName returns what the client calls a role, or "" if it has no such field.
func (r *reader) ownName(wanted role) string {
	if i := slices.IndexFunc(r.own, func(name string) bool { return knownFields[name].role == wanted }); i >= 0 {
		return r.own[i]
	}
	return ""
}

func (r *reader) faultOfField(name string, isRemote bool) *check.Finding {
	form, title, value, known := r.e.form, r.client.Title, r.fields[name], knownFields[name]
	isForOther := (isRemote && known.role.isForCommand()) || (!isRemote && known.role.isForURL())
	isEssential := known.role == roleURL || (roleCommand <= known.role && known.role <= roleEnvFile)
	want := known.kind
	if known.role == roleCommand && (form.CommandIsList || (form == &clients.AnyClient.Config.Form && value.Len() > 0)) {
		want = jsondoc.Array
	}
	switch {
	case !value.Exists(), !form.Strict && !r.fields.has(name):
		return nil
	case want == "":
		finding := ruleUnread.At(nowhere, "%s refuses %q", title, name)
		return new(withFix(finding, fmt.Sprintf("Put the token in a variable, and name that in %q.", r.ownName(roleToken))))
	case isForOther && form.Exclusive:
		finding := ruleUnread.At(nowhere, "%s refuses %q beside %q", title, name, r.name(map[bool]role{true: roleURL, false: roleCommand}[isRemote]))
		return new(withFix(finding, "Keep only the fields for a command, or only those for a URL."))
	case isForOther:
		return nil
	case value.Kind() != want && (form.Strict || isEssential):
		return new(r.wrongKind(name, value.Kind(), want))
	case known.role == roleForwarded: // its items may be objects
		return nil
	}
	for _, item := range keyed(value, "") {
		kind := item.Kind()
		isScalar := kind == jsondoc.Number || kind == jsondoc.Bool
		switch {
		case kind == jsondoc.String:
		case form.Strict || (isScalar && lists(form.StringsOnly, name)):
			finding := ruleUnread.At(nowhere, "%s refuses an entry whose %q holds %s", title, name, kind)
			return new(withFix(finding, "Write each value there as a string, in quotes."))
		case isEssential && !isScalar && kind != jsondoc.Null:
			return new(ruleInvalid.At(nowhere, "%q holds %s, not a string", name, kind))
		}
	}
	return nil
}

func (r *reader) wrongKind(name string, got, want jsondoc.Kind) check.Finding {
	finding := ruleInvalid.At(nowhere, "%q is %s, and %s needs %s", name, got, r.client.Title, want)
	switch role := knownFields[name].role; {
	case got == jsondoc.Null:
		return withFix(finding, "Remove the field.")
	case role == roleCommand && want == jsondoc.Array:
		return withFix(finding, `Write the program and its arguments as one list: "command": ["program", "argument"].`)
	case role == roleCommand:
		return withFix(finding, `Write only the program there, and list its arguments in "args".`)
	case role == roleArgs:
		return withFix(finding, `Write each argument as an item of a list: ["one", "two"].`)
	}
	return withFix(finding, fmt.Sprintf("Write %q as %s.", name, want))
}

func (r *reader) faultOfType(isRemote bool) *check.Finding {
	form, title, kind := r.e.form, r.client.Title, r.fields["type"]
	types, holds := form.Local, "a command"
	if isRemote {
		types, holds = slices.Sorted(maps.Keys(form.Remote)), "a URL"
	}
	isText := !kind.Exists() || kind.Kind() == jsondoc.String
	if slices.Contains(types, "*") || (isText && slices.Contains(types, kind.Str())) {
		return nil
	}
	best := cmp.Or(types...)
	if streamable := slices.IndexFunc(types, func(t string) bool { return t != "" && form.Remote[t] != clients.SSE }); streamable >= 0 {
		best = types[streamable]
	}
	finding := ruleUnread.At(nowhere, `%s does not take this "type" for an entry with %s`, title, holds)
	if !kind.Exists() {
		finding = ruleUnread.At(nowhere, `%s skips an entry that has %s and no "type"`, title, holds)
	}
	return new(withFix(finding, fmt.Sprintf(`Set "type": %q.`, best)))
}

// noteIgnoredFields notes the fields that other clients apply, and this one does not.
func (r *reader) noteIgnoredFields() {
	for _, name := range slices.Sorted(maps.Keys(r.fields)) {
		known, value := knownFields[name], r.fields[name]
		isIdle := isEmpty(value) || (name == "enabled" && value.IsTrue()) || (name == "disabled" && !value.IsTrue()) || value.Lists("*")
		if known.role == roleOther || value.Kind() != known.kind || isIdle || slices.Contains(r.own, name) {
			continue
		}
		fix := "Remove it."
		switch own := r.ownName(known.role); {
		case known.role == roleCommand, known.role == roleURL:
			continue // the entry has a fault for that
		case known.role == roleSwitch && own != "":
			fix = fmt.Sprintf("To turn the server off, set %q to %t.", own, own == "disabled")
		case known.role == roleSwitch:
			fix = "To turn the server off, do so in the client, or remove the entry."
		case known.role == roleArgs:
			fix = `Put the arguments in the list under "command".`
		case own != "":
			fix = fmt.Sprintf("Call the field %q.", own)
		}
		r.e.add(withFix(ruleNoEffect.At(nowhere, "%s ignores %q", r.client.Title, name), fix))
	}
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
