package config

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// switches holds the settings that turn servers on and off, for one project or for all.
// Each string says where the setting is.
type switches struct {
	denied, allowed nameList
	// required are the lists of which a server must be on each.
	required           []nameList
	approved, rejected map[string]string
	// filtered holds the servers of which a setting hides tools.
	filtered    map[string]string
	approvesAll jsondoc.Value
	// hashes and identities are by a server's name, and plugins and extensions by their own.
	hashes, identities, plugins, extensions map[string]jsondoc.Value
	identitiesAt                            string
}

// boundSwitches leaves each file unread whose switches pass the limit.
func (s *survey) boundSwitches() {
	const maxSwitches = 2 << 20
	for _, file := range s.files {
		size := 0
		for _, setting := range file.place.Switches {
			for _, found := range find(file.doc.root, setting.Path) {
				size += len(found.Raw())
			}
		}
		if size > maxSwitches {
			file.giveUp(fmt.Errorf("its switches are larger than the limit of %s", sys.FormatSize(maxSwitches)))
		}
	}
}

// readSwitches collects the switches of the files in force, the weakest first.
func (s *survey) readSwitches() {
	for _, file := range s.files {
		if !file.counts() {
			continue
		}
		for _, setting := range file.place.Switches {
			if setting.Does == clients.Trusts || setting.Does == clients.AsksTrust {
				continue
			}
			for _, found := range find(file.doc.root, setting.Path) {
				isOurs := found.folder == "" || s.named != "" || s.samePath(found.folder, s.project)
				if isOurs && (found.folder == "" || !isEmpty(found.Value)) {
					s.readSwitch(file, setting, found)
				}
			}
		}
	}
}

func (s *survey) switchesOf(folder string) *switches {
	key := s.pathKey(folder)
	if s.switches[key] == nil {
		s.switches[key] = &switches{approved: map[string]string{}, rejected: map[string]string{}, filtered: map[string]string{}}
	}
	return s.switches[key]
}

func (s *survey) readSwitch(file *File, setting clients.Switch, found located) {
	all, where := s.switchesOf(found.folder), placeOf(file, file.doc.lineOf(found.Value))
	if name := dotted(setting.Path); name != "" && name != "*" {
		where = fmt.Sprintf("%q in %s", name, where)
	}
	fromProject := file.place.Scope == clients.Project
	// A cloned repository cannot approve its own servers.
	mayApprove := !fromProject || s.trustOf(file.base) == trusted
	switch setting.Does {
	case clients.Denies, clients.DeniesGlobs, clients.DeniesMatches, clients.Enables:
		all.denied.read(setting.Does, found.Value, where)
	case clients.AdmitsGlobs, clients.AdmitsMatches:
		all.allowed.read(setting.Does, found.Value, where)
	case clients.Admits:
		if found.Len() > 0 {
			all.required = append(all.required, nameList{})
			all.required[len(all.required)-1].read(setting.Does, found.Value, where)
		}
	case clients.Rejects:
		mark(all.rejected, found.Value, where)
	case clients.Approves:
		if mayApprove {
			mark(all.approved, found.Value, where)
		}
	case clients.ApprovesAll:
		if mayApprove {
			all.approvesAll = found.Value
		}
	case clients.HidesTools:
		for _, rule := range stringsOf(found.Value) {
			if rest, isForServer := strings.CutPrefix(rule, "mcp__"); isForServer {
				key, _, _ := strings.Cut(rest, "__")
				all.filtered[key] = where
			}
		}
		for rule, value := range found.Members() {
			if strings.HasSuffix(rule, "*") && (value.Raw() == "false" || value.Str() == "deny") {
				all.filtered[strings.TrimRight(rule, "_*")] = where
			}
		}
	case clients.AdmitsIdentities:
		all.identities, all.identitiesAt = index(all.identities, found.Value), where
	case clients.ApprovesHashes:
		all.hashes = index(all.hashes, found.Value)
	case clients.EnablesPlugins:
		all.plugins = index(all.plugins, found.Value)
		s.unvettedPlugins = s.unvettedPlugins || !mayApprove
	case clients.EnablesExtensions:
		all.extensions = index(all.extensions, found.Value)
	case clients.SetsVariables, clients.GivesVariables:
		for name, value := range found.Members() {
			s.setVariable(name, wordOf(value), setting.Does == clients.SetsVariables, fromProject)
		}
	}
}

func mark(set map[string]string, names jsondoc.Value, where string) {
	for _, name := range stringsOf(names) {
		set[name] = where
	}
}

// index adds the members of an object to a map, which may be nil.
func index(members map[string]jsondoc.Value, object jsondoc.Value) map[string]jsondoc.Value {
	if members == nil {
		members = map[string]jsondoc.Value{}
	}
	maps.Insert(members, object.Members())
	return members
}

// applySwitches applies all that turns an entry off or holds it back. It reports false for a
// project's entry that is not approved.
func (r *reader) applySwitches() (isApproved bool) {
	e := r.e
	if cause := cmp.Or(e.File.cause, e.File.barred); cause != nil && cause.Level == check.Note {
		e.setAside(*cause)
		return true
	}
	if e.Elsewhere && r.named == "" {
		// The home folder bears its user's name.
		project := filepath.Base(r.show(filepath.FromSlash(e.Project)))
		finding := ruleMoved.At(nowhere, "it belongs to another project, %s", project)
		e.setAside(withFix(finding, "To use the server here, add it in this folder, or for all your projects."))
		return true
	}
	general, own := r.switchesOf(""), r.switchesOf(cmp.Or(e.Project, r.project))
	if cause := cmp.Or(r.offByEntry(), r.offBy(general), r.offBy(own)); cause != nil && !e.spoils && e.File.cause == nil {
		e.setAside(*cause)
		return true
	}
	if where := general.filtered[e.Key]; where != "" && r.named == "" {
		e.add(ruleFilter.At(nowhere, "%s hides some or all of its tools", where))
	}
	isApproved, isVetted := true, false
	if e.File.place.Scope == clients.Project && r.config.Approval != "" && !e.isOffFile {
		isApproved, isVetted = r.awaitApproval(general, own)
	}
	r.awaitTrust()
	for _, layer := range r.layers {
		isProjects := layer.File.place.Scope == clients.Project && r.trustOf(layer.File.base) != trusted
		e.Unvetted = e.Unvetted || (isProjects && !isVetted)
	}
	e.Unvetted = e.Unvetted || (r.unvettedVariables && e.Command != "") || (r.unvettedPlugins && e.File.plugin != "")
	return isApproved
}

// isSwitchedOff reports whether the entry's own fields turn it off. "enabled" has the last word.
func (r *reader) isSwitchedOff() bool {
	name := r.name(roleSwitch)
	if r.fields.has("enabled") && lists(r.e.form.Fields, "enabled") {
		name = "enabled"
	}
	return r.fields[name].Kind() == jsondoc.Bool && r.fields[name].IsTrue() == (name == "disabled")
}

func (r *reader) offByEntry() *check.Finding {
	if !r.isSwitchedOff() {
		return nil
	}
	return new(withFix(ruleOff.At(nowhere, "it is disabled in the configuration"), "To use the server, turn it on in its entry."))
}

// offBy returns the setting that turns the entry off, or nil.
func (r *reader) offBy(all *switches) *check.Finding {
	e := r.e
	if where := all.denied.find(e); where != "" {
		return new(ruleOff.At(nowhere, "it is turned off by %s", where))
	}
	for _, list := range append([]nameList{all.allowed}, all.required...) {
		if list.where != "" && !list.admits(e) {
			return new(withFix(ruleOff.At(nowhere, "it is not allowed by %s", list.where), "To use the server, add it to that list."))
		}
	}
	identity := all.identities[e.Key].Get("identity")
	command, address := identity.Get("command"), identity.Get("url")
	isOther := (command.Kind() == jsondoc.String && command.Str() != e.Command) || (address.Kind() == jsondoc.String && address.Str() != e.URL)
	switch {
	case all.identities != nil && (!identity.Exists() || isOther):
		return new(withFix(ruleOff.At(nowhere, "it is not allowed by %s", all.identitiesAt), "Ask your administrator to allow the server."))
	case e.File.plugin != "" && all == r.switches[""] && !all.plugins[e.File.plugin].IsTrue():
		return new(withFix(ruleOff.At(nowhere, "its plugin, %s, is not enabled", e.File.plugin), "To use the server, enable the plugin."))
	case e.File.place.Scope == clients.Extension && r.isExtensionOff(all):
		return new(withFix(ruleOff.At(nowhere, "its extension is disabled in this folder"), "To use the server, enable the extension."))
	}
	return nil
}

// isExtensionOff applies the last of an extension's rules that covers the working folder.
func (r *reader) isExtensionOff(all *switches) (isOff bool) {
	if all.extensions == nil {
		return false
	}
	here := "/" + strings.Trim(filepath.ToSlash(r.Dir), "/") + "/"
	for _, rule := range stringsOf(all.extensions[r.e.File.extension].Get("overrides")) {
		if pattern, disables := strings.CutPrefix(rule, "!"); matches(pattern, here) {
			isOff = disables
		}
	}
	return isOff
}

// awaitApproval holds back a project's entry. isVetted says that the user approved this very entry.
func (r *reader) awaitApproval(general, own *switches) (isApproved, isVetted bool) {
	e, title := r.e, r.client.Title
	record := own.hashes[e.Key]
	isCurrent := record.Exists() && record.Get("hash").Str() == r.hash()
	approvesAll := general.approvesAll.IsTrue() || (!general.approvesAll.Exists() && own.approvesAll.IsTrue())
	switch where := cmp.Or(general.rejected[e.Key], own.rejected[e.Key]); {
	case where != "":
		e.setAside(ruleOff.At(nowhere, "it is turned off by %s", where))
	case isCurrent && record.Get("status").Str() == "rejected":
		e.setAside(withFix(ruleOff.At(nowhere, "you rejected it when %s asked", title), "To use the server, approve it in "+title+"."))
	case isCurrent && record.Get("status").Str() == "approved":
		return true, true
	case r.named != "", approvesAll, cmp.Or(general.approved[e.Key], own.approved[e.Key]) != "":
		return true, false
	case record.Exists():
		r.ask(withFix(ruleApproval.At(nowhere, "it has changed since you were asked, so it waits for your approval"), r.config.Approval))
	default:
		r.ask(withFix(ruleApproval.At(nowhere, "it comes with the project, and waits for your approval"), r.config.Approval))
	}
	return false, false
}
