// Package result is the model that every checker fills: a run, its targets and
// their findings. The [Policy] is applied here and nowhere else. Every format,
// and each checker's public report, is a projection of a [Run].
package result

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dryfit/dryfit/check"
)

// Run is one run of a check command.
type Run struct {
	// Policy must be complete before the first target is added.
	Policy Policy
	// Files are the paths of the pin and the policy file, or are empty. SARIF points
	// to the first of them for a target that no other file names.
	Files []string
	// WantsToolFacts asks for [Server.ToolFacts], which only the HTML report shows.
	WantsToolFacts bool
	// IsCall marks a run of `dryfit call`, whose Check is mcp.
	IsCall bool

	// Check is the name of the command: board, adapter or mcp.
	Check   string
	Version string
	// Rules is the catalogue that the findings refer to.
	Rules []check.Rule
	// CheckedAt is rounded to the nearest hour.
	CheckedAt time.Time

	Targets []*Target
	// Outcome is the worst of the targets'.
	Outcome check.Outcome
	// Interrupted means that the run was stopped, so Outcome is no verdict.
	Interrupted bool
	// Reports holds the public reports that were made of the run, for its JSON.
	Reports []any

	// kept counts the findings that the run's collectors have kept.
	kept atomic.Int64
	// matching guards matched, since the collectors of several targets ask at once.
	matching sync.Mutex
	// matched holds the indexes of the waivers that have met a finding.
	matched map[int]bool
	// index holds the waivers by their rules, from the first finding on.
	index     map[string]*waiverIndex
	indexOnce sync.Once
	// baseline holds the waivers that [Policy.Record] has made, each with its target.
	baseline []Waiver
}

// Begin is called by the checker that fills the run, before it adds a target.
func (r *Run) Begin(checkName string, rules []check.Rule) {
	r.Check, r.Version, r.Rules = checkName, Version(), rules
	r.CheckedAt = check.RoundTime(time.Now())
}

// Command returns the words that follow "dryfit" in the command that made the run.
func (r *Run) Command() string {
	if r.IsCall {
		return "call"
	}
	return "check " + r.Check
}

// Target is one board, adapter or server. Apart from Source, Plans, Rows and the words
// of its Drift, it holds only what is safe to publish.
type Target struct {
	Name check.Text
	// Key is a server's key in a client's configuration.
	Key check.Text
	// Project names the project that the key is under, if any.
	Project check.Text
	// Reader is the client whose configuration has the key, if that is known, and File is
	// the end of that file's path.
	Reader string
	File   check.Text
	// Source is where a file names the target, if one does.
	Source Source
	// ToolLines holds the line in Source's file of each tool of a saved list.
	ToolLines map[check.Text]int
	// Facts are a few short phrases, such as "3 tools".
	Facts []check.Text
	// Server is what a handshake and a tool list showed.
	Server    Server
	ElapsedMs int64
	// Ledger says what each MCP client loses. [Target.Clients] is its view.
	Ledger Ledger
	// Caveat is a sentence on what this kind of check leaves out.
	Caveat check.Text
	// named holds the clients that the user named. [Run.Add] sets it.
	named []string

	// Steps are for checks that have a fixed list of them.
	Steps []Step
	// Findings are those that belong to no step.
	Findings []check.Finding
	// Binding holds findings that no waiver lifts. [Run.Add] moves them to Findings.
	Binding []check.Finding
	// Drift is how the target differs from its pin. [Run.Add] copies its changes to Findings.
	Drift Drift

	// Skipped means that no attempt was made to check the target.
	Skipped bool
	// Unchecked names a part that a pass would vouch for and that was not checked,
	// such as "the tool list". Such a target is never compatible.
	Unchecked check.Text
	// Outcome is set by [Run.Add].
	Outcome check.Outcome

	// Secrets, if set, are hidden by [Run.Add] in every text that a server had a say in.
	Secrets Secrets

	// Plans and Rows are lines for the console alone. Plans are an adapter's arguments.
	Plans, Rows []Row
}

// Source is a place in one of the user's files.
type Source struct {
	// Path is as the user gave it, so it may name private folders.
	Path string
	// Line is counted from 1.
	Line int
}

// Server holds the facts about an MCP server. One that was not learnt is zero.
type Server struct {
	Transport string
	Revision  string
	Name      check.Text
	// ToolNames is nil if no tool list was read.
	ToolNames []check.Text
	// ToolFacts goes with ToolNames, index by index, if the run wants it.
	ToolFacts []ToolFacts
}

// ToolFacts is a tool's size and what its hints say.
type ToolFacts struct {
	Tokens int
	// Hints holds those of the four hints, such as readOnlyHint, that the tool sets.
	Hints map[string]bool
}

// Step is one named part of a check.
type Step struct {
	Name string
	// Status is set by [Run.Add], unless the checker has set it to skipped.
	Status check.Status
	// Detail is a short phrase for the step's line, such as why it was skipped.
	Detail     check.Text
	HTTPStatus int
	ElapsedMs  int64
	Findings   []check.Finding
	// Call is set if the step is the call of a tool.
	Call *Call
}

// Call is what the model of each client gets of one call.
type Call struct {
	Tool    check.Text
	Effects []check.Harm
}

// Row is a labelled line of the text format.
type Row struct {
	Label string
	Value check.Text
}

// Title is the target's name, with its key and its project if it has them.
func (t *Target) Title() check.Text {
	if t.Key.IsZero() {
		return t.Name
	}
	if !t.Project.IsZero() {
		return check.Textf("%s (%s, in %s)", t.Name, t.Key, t.Project)
	}
	return check.Textf("%s (%s)", t.Name, t.Key)
}

// Origin names the client and the file that a configured target comes from, if it does.
func (t *Target) Origin() check.Text {
	if t.File.IsZero() {
		return check.Text{}
	}
	return check.Join([]check.Text{check.Name(t.Reader), check.Textf("%s:%d", t.File, t.Source.Line)}, " ")
}

// Clone returns a copy that another [Run] can add.
func (t *Target) Clone() *Target {
	own := *t
	own.Findings, own.Steps = slices.Clone(t.Findings), slices.Clone(t.Steps)
	for i := range own.Steps {
		own.Steps[i].Findings = slices.Clone(own.Steps[i].Findings)
	}
	own.Ledger.Accounts = slices.Clone(t.Ledger.Accounts)
	return &own
}

// AllFindings returns the target's own findings, and then those of its steps.
func (t *Target) AllFindings() []check.Finding {
	all := slices.Clip(t.Findings)
	for _, step := range t.Steps {
		all = append(all, step.Findings...)
	}
	return all
}

// Count words a number of things, for a noun whose plural ends in "s".
func Count(n int, noun string) check.Text {
	if n == 1 {
		return check.Textf("1 %s", noun)
	}
	return check.Textf("%d %ss", n, noun)
}

// Elapsed words a rounded time, unless it rounds to nothing.
func Elapsed(milliseconds int64) check.Text {
	if milliseconds == 0 {
		return check.Text{}
	}
	return check.Textf("%.1f s", float64(milliseconds)/1000)
}
