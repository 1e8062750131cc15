package config

import (
	"path/filepath"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// verdict is a user's word on a folder.
type verdict int

const (
	undecided verdict = iota
	trusted
	distrusted
)

// trust holds what a user's own files say of folders.
type trust struct {
	// isAsked means that the client holds anything back.
	isAsked bool
	folders map[string]verdict
}

// applyTrust reads the user's word on folders, and holds back the files that wait for it.
// No project has a say in that.
func (s *survey) applyTrust() {
	rules := s.config.Trust
	s.trust = trust{isAsked: rules.Gates != clients.Nothing && !rules.OptIn, folders: map[string]verdict{}}
	for _, file := range s.files {
		for _, setting := range file.place.Switches {
			isOnTrust := setting.Does == clients.Trusts || setting.Does == clients.AsksTrust
			if !isOnTrust || !file.counts() || file.place.Scope == clients.Project {
				continue
			}
			for _, found := range find(file.doc.root, setting.Path) {
				if setting.Does == clients.Trusts {
					s.recordTrust(file, found)
				} else if found.Kind() == jsondoc.Bool {
					s.trust.isAsked = found.IsTrue()
				}
			}
		}
	}
	for _, file := range s.files {
		if rules.Gates == clients.ProjectFiles && file.place.Scope == clients.Project && file.isRead() {
			file.waits = s.heldBack(file.base) != trusted
		}
	}
}

func (s *survey) recordTrust(file *File, found located) {
	const maxResolved = 1000 // following links is slow
	set := func(folder string, word verdict) {
		s.trust.folders[s.pathKey(folder)] = word
		if len(s.trust.folders) < maxResolved && filepath.IsAbs(folder) && s.OS != "windows" && !s.config.ProjectIsRepository {
			s.trust.folders[s.pathKey(realPath(folder))] = word
		}
	}
	switch word := found.Str(); {
	case found.IsTrue(), word == "trusted", word == "TRUST_FOLDER":
		set(found.folder, trusted)
	case word == "TRUST_PARENT":
		set(filepath.Dir(found.folder), trusted)
	case word == "untrusted", word == "DO_NOT_TRUST":
		set(found.folder, distrusted)
	case word != "" && file.place.Fatal && !s.config.ProjectIsRepository:
		line := file.doc.lineOf(found.Value)
		s.fail(file, line, check.Textf("does not know the level of trust in %s", placeOf(file, line)))
	}
	for _, folder := range stringsOf(found.Value) {
		set(folder, trusted)
	}
}

// trustOf returns the user's word on a folder of this project.
func (s *survey) trustOf(folder string) verdict {
	rules := s.config.Trust
	switch value := s.inherited[rules.Variable]; {
	case s.named != "", value == "true": // naming a file is trusting it
		return trusted
	case value == "false" && rules.Gates == clients.AllServers:
		return distrusted
	}
	candidates := []string{folder, s.repository, s.origin}
	switch {
	case rules.Inherited:
		candidates = s.parents()
	case s.config.ProjectIsRepository:
		candidates = []string{s.project}
	}
	for _, candidate := range candidates {
		if word := s.trust.folders[s.pathKey(candidate)]; word != undecided && candidate != "" {
			return word
		}
	}
	return undecided
}

// heldBack is trustOf as the client acts on it: one that does not ask trusts every folder.
func (s *survey) heldBack(folder string) verdict {
	if word := s.trustOf(folder); s.trust.isAsked || s.inherited[s.config.Trust.Variable] == "false" {
		return word
	}
	return trusted
}

// awaitTrust holds an entry back until its folder is trusted, if the client does so.
func (r *reader) awaitTrust() {
	e, title := r.e, r.client.Title
	word, what := r.heldBack(r.Dir), check.Textf("starts no server, not even your own,")
	switch {
	case e.File.waits:
		word, what = r.heldBack(e.File.base), check.Textf("does not read a project's file")
	case r.config.Trust.Gates != clients.AllServers:
		return
	}
	fix := "Start " + title + " in this folder, and trust the folder when it asks."
	switch word {
	case distrusted:
		finding := ruleOff.At(nowhere, "%s %s in a folder that is marked as not trusted", title, what)
		e.setAside(withFix(finding, "To use the server here, trust the folder in "+title+"."))
	case undecided:
		r.ask(withFix(ruleApproval.At(nowhere, "%s %s until you trust this folder", title, what), fix))
	}
}

// ask holds back an entry that would load.
func (r *reader) ask(cause check.Finding) {
	if r.e.State == Loads {
		r.e.State = Asks
		r.e.add(cause)
	}
}

// vet marks a user's own entry whose program or script is the file of whichever project is open.
func (r *reader) vet(path string) {
	e := r.e
	isRelative := !filepath.IsAbs(path) && !filepath.IsAbs(r.get(roleCwd).Str())
	followsProject := isRelative || strings.Contains(e.value.Raw(), "${workspace")
	isUsersOwn := e.Project == "" && e.File.place.Scope != clients.Project
	isInProject := within(r.workspace, under(e.Dir, path)) && !within(r.workspace, r.realHome)
	e.Unvetted = e.Unvetted || (followsProject && isUsersOwn && isInProject && r.trustOf(r.Dir) != trusted)
}
