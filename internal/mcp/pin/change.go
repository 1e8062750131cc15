package pin

import (
	"cmp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/result"
)

// kind is one kind of change: its rule, its risk, and the words that count it.
type kind struct {
	rule *check.Rule
	risk result.Risk
	name string
}

var (
	toolGone        = kind{&toolRemoved, result.RiskBreak, "tool removed"}
	promptGone      = kind{&promptRemoved, result.RiskBreak, "prompt removed"}
	templateGone    = kind{&templateRemoved, result.RiskBreak, "template removed"}
	eraGone         = kind{&eraRemoved, result.RiskBreak, "initialize removed"}
	parameterGone   = kind{&parameterRemoved, result.RiskBreak, "parameter removed"}
	nowRequired     = kind{&parameterRequired, result.RiskBreak, "parameter newly required"}
	typeLost        = kind{&parameterRetyped, result.RiskBreak, "parameter retyped"}
	valuesLost      = kind{&parameterNarrowed, result.RiskBreak, "parameter narrowed"}
	outputLost      = kind{&outputBroken, result.RiskBreak, "output broken"}
	taskNowRequired = kind{&taskRequired, result.RiskBreak, "task now required"}
	overLimit       = kind{&compareLimit, result.RiskBreak, "schema over a limit"}

	nowWrites          = kind{&annotationsChanged, result.RiskNowWrites, "now allows writing"}
	newWriter          = kind{&toolAdded, result.RiskNewWriter, "new tool, not read-only"}
	instructionsEdited = kind{&instructionsChanged, result.RiskText, "instructions changed"}
	outputDescribed    = kind{&schemaChanged, result.RiskText, "description changed"}
	descriptionEdited  = kind{&descriptionChanged, result.RiskText, "description changed"}

	newReader      = kind{&toolAdded, result.RiskMinor, "new read-only tool"}
	promptNew      = kind{&promptAdded, result.RiskMinor, "new prompt"}
	templateNew    = kind{&templateAdded, result.RiskMinor, "new template"}
	templateEdited = kind{&templateChanged, result.RiskMinor, "template changed"}
	parameterNew   = kind{&parameterAdded, result.RiskMinor, "new optional parameter"}
	titleEdited    = kind{&titleChanged, result.RiskMinor, "title changed"}
	hintChanged    = kind{&annotationsChanged, result.RiskMinor, "hints changed"}
	dialectChanged = kind{&schemaChanged, result.RiskMinor, "$schema changed"}
	unproved       = kind{&schemaChanged, result.RiskMinor, "input changed, no refused value found"}
	outputChanged  = kind{&schemaChanged, result.RiskMinor, "output schema added or changed"}
	otherChange    = kind{&schemaChanged, result.RiskMinor, "input changed without a break"}
)

// change is one difference within an entry.
type change struct {
	kind    *kind
	message check.Text
	// pointer is the JSON Pointer into the entry, and path its short form.
	pointer, path string
	// brief replaces the short form of the place and the message, if it is set.
	brief check.Text
	// texts returns the descriptions before and after. It may be nil.
	texts func() (before, after string)
}

func (k *kind) at(pointer string, message check.Text) change { return k.atPath(pointer, "", message) }

func (k *kind) atPath(pointer, path string, message check.Text) change {
	return change{kind: k, message: message, pointer: pointer, path: path}
}

// changedEntry is an entry, the instructions or an era, with its changes, riskiest first.
type changedEntry struct {
	// list is nil for what is no entry.
	list    *listKind
	name    string
	changes []change
	// sides holds what was compared, and under the revision if only its era changed so.
	sides []entry
	under mcp.Revision
}

func (e changedEntry) risk() result.Risk { return e.changes[0].kind.risk }

func (e changedEntry) label() check.Text {
	if e.list == nil {
		return check.Name(e.name)
	}
	return check.Textf("%s%s", e.list.prefix, e.name)
}

// collect words the changes, up to the collector's cap on each rule.
func collect(entries []changedEntry, opts Options) []result.Change {
	type identity struct {
		rule             string
		subject, message check.Text
	}
	collector := cmp.Or(opts.Collector, new(result.Collector))
	wordings := map[identity]func() result.Change{}
	for _, e := range entries {
		collector.Leave()
		if e.list != nil {
			collector.Enter(func() (label, name check.Text) { return e.label(), check.Name(e.name) })
		}
		for _, ch := range e.changes {
			ch.message, ch.brief = e.withRevision(ch.message), e.withRevision(ch.brief)
			collector.At(ch.kind.rule, func() string {
				subject := check.Join([]check.Text{e.label(), check.Line(ch.pointer)}, ": ")
				wordings[identity{ch.kind.rule.ID, subject, ch.message}] = func() result.Change {
					return ch.worded(e.label(), opts)
				}
				if e.list == nil {
					return e.name
				}
				return ch.pointer
			}, ch.message)
		}
	}

	var changes []result.Change
	last := map[string]result.Change{}
	for _, finding := range collector.Findings() {
		change := last[finding.Rule]
		if word := wordings[identity{finding.Rule, finding.Subject, finding.Message}]; word != nil {
			change = word()
			last[finding.Rule] = change
		} else { // it counts the changes past the cap, and takes after the last of its rule
			change.Label, change.Words = finding.Subject, nil
			change.Brief = check.Textf("%s: %s", change.Kind, finding.Message)
		}
		change.Finding = finding
		changes = append(changes, change)
	}
	return changes
}

func (e changedEntry) withRevision(text check.Text) check.Text {
	if e.under == "" || text.IsZero() {
		return text
	}
	return check.Textf("%s (under %s)", text, e.under)
}

func (ch change) worded(label check.Text, opts Options) result.Change {
	worded := result.Change{Label: label, Risk: ch.kind.risk, Kind: check.Line(ch.kind.name)}
	worded.Brief = cmp.Or(ch.brief, briefOf(check.Line(ch.path), ch.message))
	if opts.ShowWords && ch.texts != nil {
		before, after := ch.texts()
		worded.Words = wordsOf(before, after, opts.Secrets)
	}
	return worded
}
