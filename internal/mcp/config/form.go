package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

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
		finding := ruleUnread.At(nowhere, "%s refuses %q beside %q", title, name, cmp.Or(r.name(roleCommand), r.name(roleURL)))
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
