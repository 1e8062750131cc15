package pin

import (
	"cmp"

	"github.com/dryfit/dryfit/check"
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
	// place returns the JSON Pointer into the entry, and its short form. Like texts,
	// it is called only for the changes that are kept.
	place func() (pointer, path string)
	// brief replaces the short form of the place and the message, if it is set.
	brief check.Text
	// texts returns the descriptions before and after. It may be nil.
	texts func() (before, after string)
}

func (k *kind) at(pointer string, message check.Text) change { return k.atPath(pointer, "", message) }

func (k *kind) atPath(pointer, path string, message check.Text) change {
	return change{kind: k, message: message, place: func() (string, string) { return pointer, path }}
}

// changedEntry is a tool, a prompt or the instructions, with its changes, riskiest first.
type changedEntry struct {
	// list is nil for the instructions.
	list    *listKind
	name    string
	changes []change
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
	var collector result.Collector
	var kept []result.Change
	for _, e := range entries {
		if e.list == nil {
			collector.Leave()
		} else {
			collector.Enter(func() (label, name check.Text) { return e.label(), check.Name(e.name) })
		}
		for _, ch := range e.changes {
			collector.At(ch.kind.rule, func() string {
				pointer, path := ch.place()
				kept = append(kept, ch.worded(e.label(), path, opts))
				if e.list == nil {
					return e.name
				}
				return pointer
			}, ch.message)
		}
	}
	return withFindings(kept, collector.Findings())
}

func (ch change) worded(label check.Text, path string, opts Options) result.Change {
	worded := result.Change{Label: label, Risk: ch.kind.risk, Kind: check.Line(ch.kind.name)}
	worded.Rule, worded.Message = ch.kind.rule.ID, ch.message
	worded.Brief = cmp.Or(ch.brief, briefOf(check.Line(path), ch.message))
	if opts.ShowWords && ch.texts != nil {
		before, after := ch.texts()
		worded.Words = wordsOf(before, after, opts.Secrets)
	}
	return worded
}

// withFindings gives each kept change its finding. The other findings count the
// changes past the cap, and take after the last change of their rule.
func withFindings(kept []result.Change, findings []check.Finding) []result.Change {
	changes := make([]result.Change, len(findings))
	last := map[string]result.Change{}
	for i, finding := range findings {
		if len(kept) > 0 && kept[0].Rule == finding.Rule && kept[0].Message == finding.Message {
			changes[i], kept = kept[0], kept[1:]
			last[finding.Rule] = changes[i]
		} else {
			model := last[finding.Rule]
			changes[i] = result.Change{Label: finding.Subject, Risk: model.Risk, Kind: model.Kind}
			changes[i].Brief = check.Textf("%s: %s", model.Kind, finding.Message)
		}
		changes[i].Finding = finding
	}
	return changes
}
