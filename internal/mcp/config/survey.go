package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// survey works out one client's set-up.
type survey struct {
	Machine
	client *clients.Record
	config *clients.Config
	// named is the path of the file that a user named. Only its neighbours are then read.
	named string
	// seesMachine says that this machine's variables and programs are the client's.
	seesMachine bool

	// inherited holds the variables of Environ, and environ those and what the client's files add.
	inherited, environ map[string]string
	// added names those that every server gets from the files, and withheld those that none inherits.
	added, withheld []string
	// These say that a project which is not trusted has added some, or has enabled plugins.
	unvettedVariables, unvettedPlugins bool
	// repository is the root of the repository, if there is one, and origin that of its
	// main work tree. project is the folder under which the client keeps settings.
	repository, origin, project string
	// realHome is home without its links.
	home, realHome string
	// workspace is where the client starts a server whose entry does not say.
	workspace string

	documents     map[string]*document
	files         []*File
	tried, inputs []string
	inUse         bool
	trust         trust
	// switches holds those of each project by its folder, and the general ones under "".
	switches map[string]*switches
	entries  []*Entry

	// failure is why the client loads no server at all, if so.
	failure *check.Finding
	// filledIn counts the bytes that variables have added, and bytesRead those of the files.
	filledIn, bytesRead int
	programs            map[string][]string
}

// draft is what a survey knows of an entry beside what it reports.
type draft struct {
	value jsondoc.Value
	form  *clients.Form
	// isAlone means that a fault in the entry cannot spoil its file, and spoils that one has.
	isAlone, spoils bool
	// isOffFile means that the client never gets as far as the entry.
	isOffFile bool
	inForce   bool
}

func newSurvey(client *clients.Record, machine Machine) *survey {
	s := &survey{
		Machine: machine, client: client, config: client.Config, workspace: machine.Dir,
		inherited: map[string]string{}, environ: map[string]string{}, documents: map[string]*document{},
		switches: map[string]*switches{}, programs: map[string][]string{},
	}
	for _, pair := range machine.Environ {
		name, value, _ := strings.Cut(pair, "=")
		if name != "" { // Windows keeps each drive's folder under "=C:"
			s.inherited[s.canonical(name)], s.environ[s.canonical(name)] = value, value
		}
	}
	s.home, s.realHome = machine.Home(), realPath(machine.Home())
	return s
}

// decide gives each entry of the files its state.
func (s *survey) decide() {
	s.boundSwitches()
	s.applyTrust()
	s.readSwitches()
	s.readDotenv()
	type identity struct{ key, owner string }
	var order []identity
	rivals := map[identity][]*Entry{}
	for _, file := range s.files {
		entries := s.entriesOf(file)
		if file.isFatal() {
			s.fail(file, 0, check.Textf("refuses %s", file.Shown))
		}
		for _, e := range entries {
			id := identity{e.Key, file.plugin}
			if e.Elsewhere {
				id.owner = e.Project
			}
			if rivals[id] == nil {
				order = append(order, id)
			}
			rivals[id] = append(rivals[id], e)
		}
	}
	for _, id := range order {
		slices.Reverse(rivals[id])
		s.entries = append(s.entries, s.choose(rivals[id])...)
	}
	slices.SortStableFunc(s.entries, func(a, b *Entry) int { return trueFirst(!a.Elsewhere, !b.Elsewhere) })
	for _, e := range s.entries {
		s.finish(e)
	}
}

// choose settles the entries of one key, which come with the strongest first. It returns
// them with the one in force first.
func (s *survey) choose(rivals []*Entry) []*Entry {
	var winner *Entry
	for i, e := range rivals {
		switch {
		case e.isOffFile:
			s.judge(e, nil)
		case winner == nil:
			winner = s.judge(e, s.beneath(rivals[i+1:]))
		default:
			// What was merged into the winner need not be whole by itself.
			e.isAlone = e.isAlone || s.merges(e)
			s.judge(e, nil)
		}
	}
	if winner == nil {
		return rivals
	}
	winner.inForce = true
	overridden := slices.Index(rivals, winner)
	for _, e := range rivals[overridden+1:] {
		if e.isOffFile || e.spoils {
			continue
		}
		if s.merges(e) {
			e.setAside(ruleShadowed.At(nowhere, "it is merged with the entry in %s, which stands for both", winner.place()))
			continue
		}
		e.setAside(ruleShadowed.At(nowhere, "the entry in %s replaces it", winner.place()))
	}
	slices.SortStableFunc(rivals, func(a, b *Entry) int { return trueFirst(a.inForce, b.inForce) })
	return rivals
}

// beneath returns the entries among the weaker ones that the client merges into a stronger.
func (s *survey) beneath(weaker []*Entry) (layers []*Entry) {
	if s.config.Merges == nil {
		return nil
	}
	for _, e := range weaker {
		if !e.isOffFile && s.merges(e) {
			layers = append(layers, e)
		}
	}
	return layers
}

func (s *survey) merges(e *Entry) bool { return slices.Contains(s.config.Merges, e.File.place.Scope) }

// judge settles one entry, with the layers beneath it. It returns the entry if that keeps
// weaker ones from loading.
func (s *survey) judge(e *Entry, beneath []*Entry) *Entry {
	r := s.newReader(e, beneath)
	isSound := r.read()
	isApproved := r.applySwitches()
	if e.File.waits || (s.config.SkipsUnusable && (!isSound || !isApproved)) {
		return nil
	}
	return e
}

// fail records that the client does not start, or starts with no server.
func (s *survey) fail(file *File, line int, reason check.Text) {
	if s.failure == nil && !file.waits {
		finding := ruleAllLost.At(nowhere, "%s %s, and so loads no server at all", s.client.Title, reason)
		s.failure = new(withFix(finding, "Correct "+placeOf(file, line)+" first."))
	}
}

// finish adds what costs an entry that is sound in itself.
func (s *survey) finish(e *Entry) {
	switch {
	case e.State == NotLoaded:
	case e.File.spoiled != nil:
		e.lose(*e.File.spoiled)
	case s.failure != nil:
		e.lose(*s.failure)
	}
	e.noteSecrets()
	if e.URL == "" && e.Command == "" {
		e.Unresolved = true
		e.skip(check.Textf("its entry cannot be used"))
	}
}

// excuseReplaced lowers the faults of an entry to notes if another of its key loads.
func (s *survey) excuseReplaced() {
	loading := map[string]bool{}
	for _, e := range s.entries {
		if e.inForce && e.State == Loads {
			loading[e.Key] = true
			continue
		}
		if loading[e.Key] && !e.inForce {
			for i := range e.Findings {
				e.Findings[i].Level = check.Note
			}
		}
	}
}

func (e *Entry) place() string { return placeOf(e.File, e.Line) }

// trueFirst orders what has a property before what lacks it.
func trueFirst(a, b bool) int {
	rank := map[bool]int{false: 1}
	return cmp.Compare(rank[a], rank[b])
}

// canonical spells a variable's name so that equal names compare equal.
func (m Machine) canonical(name string) string {
	if m.OS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

// Home returns the user's home folder, or "" if the environment names none.
func (m Machine) Home() string {
	prefix := "HOME="
	if m.OS == "windows" {
		prefix = "USERPROFILE="
	}
	for _, pair := range slices.Backward(m.Environ) {
		if strings.HasPrefix(m.canonical(pair), prefix) {
			return pair[len(prefix):]
		}
	}
	return ""
}
