package config

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
)

// locateProject finds the repository around the working folder.
func (s *survey) locateProject() {
	for _, folder := range s.parents() {
		if exists(filepath.Join(folder, ".git")) {
			s.repository, s.origin = folder, folder
			break
		}
	}
	// In a second work tree, .git is a file that points into the first.
	var link []byte
	if s.repository != "" {
		link, _ = readRegular(filepath.Join(s.repository, ".git"), maxEnvFile)
	}
	target := filepath.ToSlash(strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")))
	if origin, _, isWorkTree := strings.Cut(target, "/.git/worktrees/"); isWorkTree && !s.isOnNetwork(target) {
		// A folder from an archive could claim any origin, so that must point back.
		back, _ := readRegular(filepath.Join(under(s.repository, target), "gitdir"), maxEnvFile)
		backPath := under(under(s.repository, target), strings.TrimSpace(string(back)))
		if s.samePath(filepath.Dir(backPath), s.repository) {
			s.origin = under(s.repository, origin)
		}
	}
	s.project = s.Dir
	if s.config.ProjectIsRepository {
		s.project = cmp.Or(s.origin, s.Dir)
	}
	if s.config.Start.Desktop {
		s.workspace = cmp.Or(s.repository, s.Dir)
	}
}

// parents returns the working folder and those above it, nearest first.
func (s *survey) parents() []string {
	folders := []string{s.Dir}
	for last := s.Dir; s.named == "" && last != s.Root && last != filepath.Dir(last); {
		last = filepath.Dir(last)
		folders = append(folders, last)
	}
	return folders
}

// findFiles collects the client's files, the weakest first.
func (s *survey) findFiles() {
	for i := range s.config.Places {
		place := &s.config.Places[i]
		if place.Scope == clients.Project {
			s.findInProject(place)
		} else {
			s.findInFolder(place)
		}
	}
	s.dropRepeats()
	s.hideFiles()
}

func (s *survey) findInFolder(place *clients.Place) {
	if text := s.variable(place.TextVariable); text != "" && s.named == "" {
		s.documents[place.TextVariable] = parseDocument("", []byte(text))
		s.addFile(&File{Path: place.TextVariable, Shown: "$" + place.TextVariable, place: place, base: s.Dir})
	}
	mover := ""
	if path := s.variable(place.PathVariable); path != "" && s.named == "" {
		mover, path = place.PathVariable, under(s.Dir, path)
		s.look(place, filepath.Dir(path), []string{filepath.Base(path)}, nil)
	}
	for _, candidate := range place.In {
		folder, variable := s.resolve(candidate)
		switch {
		case folder == "":
			continue
		case mover != "":
			s.look(place, folder, place.Names, new(ruleMoved.At(nowhere, "%s is set, so %s does not read this file", mover, s.client.Title)))
		default:
			s.lookInForce(place, folder)
		}
		if variable == "" || strings.HasPrefix(candidate, "windows:") {
			return
		}
		mover = cmp.Or(mover, variable)
	}
}

// lookInForce looks in the folder that the client uses for a place.
func (s *survey) lookInForce(place *clients.Place, folder string) {
	if place.Installed != "" {
		s.lookInPlugins(place, folder)
		return
	}
	if place.Scope == clients.User && !place.Unread && folder != s.home {
		s.inUse = s.inUse || exists(folder)
	}
	s.noteTried(place, folder)
	s.look(place, folder, place.Names, nil)
}

func (s *survey) lookInPlugins(place *clients.Place, folder string) {
	for id, installs := range s.document(filepath.Join(folder, place.Installed)).root.Get("plugins").Members() {
		for _, install := range installs.Items() {
			project := install.Get("projectPath").Str()
			if project != "" && !s.samePath(project, s.project) && !s.samePath(project, s.Dir) {
				continue
			}
			for _, file := range s.look(place, under(folder, install.Get("installPath").Str()), place.Names, nil) {
				file.plugin = id
			}
			break
		}
	}
}

// resolve returns a candidate for a folder if it applies here, and the variable that it starts with.
func (s *survey) resolve(candidate string) (folder, variable string) {
	for _, system := range []string{"darwin", "windows"} {
		if rest, isForOne := strings.CutPrefix(candidate, system+":"); isForOne && system != s.OS {
			return "", ""
		} else if isForOne {
			candidate = rest
		}
	}
	first, rest, _ := strings.Cut(candidate, "/")
	switch {
	case first == "~" && s.named != "":
		return filepath.Join(s.Dir, rest), ""
	case s.named != "":
	case first == "~" && s.home != "":
		return filepath.Join(s.home, rest), ""
	case strings.HasPrefix(first, "$") && s.variable(first[1:]) != "":
		return filepath.Join(under(s.Dir, s.variable(first[1:])), rest), first[1:]
	case first != "~" && !strings.HasPrefix(first, "$"):
		return filepath.Join(s.Root, candidate), ""
	}
	return "", ""
}

func (s *survey) findInProject(place *clients.Place) {
	s.noteTried(place, s.Dir)
	folders := s.parents()
	if !place.FarthestWins {
		slices.Reverse(folders)
	}
	for _, folder := range folders {
		isInRepository := s.repository != "" && within(s.repository, folder)
		var cause *check.Finding
		switch off := s.variable(place.OffVariable); {
		case off == "1" || off == "true":
			cause = new(ruleMoved.At(nowhere, "%s is set, so %s does not read this file", place.OffVariable, s.client.Title))
		case s.reaches(place.Reach, folder):
		case place.Unread:
			continue
		case isInRepository:
			finding := ruleUnread.At(nowhere, "%s does not read this file from a folder below it", s.client.Title)
			cause = new(withFix(finding, "Start "+s.client.Title+" in "+s.show(folder)+", or move the entry to your own settings."))
		default:
			finding := ruleMoved.At(nowhere, "it lies above this project, where %s does not look", s.client.Title)
			cause = new(withFix(finding, "To use the server here, copy its entry to this project's file or to your own."))
		}
		s.look(place, folder, place.Names, cause)
	}
}

func (s *survey) reaches(reach clients.Reach, folder string) bool {
	switch {
	case folder == s.Dir, reach == clients.AllParents:
		return true
	case s.repository == "":
		return reach == clients.RepositoryOrAll
	case reach == clients.HereAndRoot:
		return folder == s.repository
	}
	return reach != clients.Here && within(s.repository, folder)
}

// look adds the files of a place that exist in a folder. If ignored is set, it says why
// the client does not read them.
func (s *survey) look(place *clients.Place, folder string, names []string, ignored *check.Finding) (found []*File) {
	for _, name := range names {
		matches := []string{name}
		if strings.Contains(name, "*") {
			matches, _ = fs.Glob(os.DirFS(folder), name) // the only error is a bad pattern
		}
		for _, match := range matches {
			file := &File{Path: filepath.Join(folder, match), place: place, name: name, base: folder, cause: ignored}
			if _, err := os.Lstat(file.Path); isAbsent(err) { // a link that leads nowhere is worth a finding
				continue
			}
			if place.Scope == clients.Extension && place.Installed == "" {
				file.base = filepath.Dir(file.Path)
			}
			file.Shown = s.show(file.Path)
			s.addFile(file)
			found = append(found, file)
		}
	}
	return found
}

func (s *survey) noteTried(place *clients.Place, folder string) {
	if place.Usual != "" {
		s.tried = append(s.tried, s.show(filepath.Join(folder, place.Usual)))
	}
}

// dropRepeats keeps one role for a file that several places lead to, as in the home folder:
// one in which it is read, and then the user's before the project's.
func (s *survey) dropRepeats() {
	rank := func(f *File) int {
		return slices.Index([]bool{f.isRead() && f.place.Scope != clients.Project, f.isRead(), !f.place.Unread, true}, true)
	}
	best := map[string]*File{}
	for _, f := range s.files {
		if other := best[f.real]; other == nil || rank(f) < rank(other) {
			best[f.real] = f
		}
	}
	s.files = slices.DeleteFunc(s.files, func(f *File) bool {
		first := best[f.real]
		isOtherPart := rank(f) == rank(first) && !slices.Equal(f.place.Lists, first.place.Lists)
		if f != first && isOtherPart {
			f.whole = first
		}
		return f != first && !isOtherPart
	})
}

// hideFiles sets aside each file that the client reads only for want of another.
func (s *survey) hideFiles() {
	for _, hider := range s.files {
		if hider.place.Hides == "" || !hider.isRead() {
			continue
		}
		for _, f := range s.files {
			isSameFolder := hider.place.Scope != clients.Project || f.base == hider.base
			switch {
			case f == hider || !f.isRead():
			case hider.place.Hides == "*":
				f.barred = new(ruleOff.At(nowhere, "%s allows no server but its own", hider.Shown))
			case f.name == hider.place.Hides && isSameFolder:
				finding := ruleMoved.At(nowhere, "%s reads %s in place of this file", s.client.Title, hider.Shown)
				f.cause = new(withFix(finding, "To use the server, move its entry there."))
			}
		}
	}
}
