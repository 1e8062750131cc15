package schema

import (
	"errors"
	"maps"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// ChangeKind says what a change does to a property or another part of a schema.
type ChangeKind int

// The kinds of change.
const (
	Removed ChangeKind = iota
	// Required is a parameter that is newly required, or an output field that no longer is.
	Required
	Retyped
	Narrowed
	// Unproved could refuse a value that was valid, but no such value was found.
	Unproved
	Added
	DescriptionChanged
	TitleChanged
	DialectChanged
	OtherChange
)

// Breaks reports whether a change of this kind breaks a caller.
func (k ChangeKind) Breaks() bool { return k <= Narrowed }

// Change is one difference between two schemas.
type Change struct {
	Kind ChangeKind
	// Message names keywords and properties, and quotes nothing else.
	Message check.Text

	at       *place
	step     step
	isOutput bool
}

// Pointer returns the way from the root to the change, without references and
// unions.
func (c Change) Pointer() string { return c.at.pointer() + c.step.String() }

// Path is the same way in short, such as edits[].oldText. It is empty at the root.
func (c Change) Path() string { return (&place{parent: c.at, child: child{step: c.step}}).path() }

// Descriptions returns what the pinned and the present schema say of the place.
func (c Change) Descriptions() (pinned, now string) {
	pinned, now = descriptionAt(c.at.pair.pinned), descriptionAt(c.at.pair.now)
	if c.isOutput {
		return now, pinned
	}
	return pinned, now
}

// The errors of a [Comparer].
var (
	ErrTooLarge   = errors.New("a schema is over the limit on size or depth")
	ErrTooComplex = errors.New("the alternatives pass the limit on the work of one comparison")
	ErrSpent      = errors.New("earlier schemas reached the limit on the work of one comparison")
)

// Comparer compares the schemas of one server, within one limit on the work for
// them all. It compares by the values that a schema accepts, and calls the earlier
// schema the pinned one. The zero Comparer is ready to use.
//
// A comparison has four passes:
//
//  1. Pair the subschemas that apply to the same place, and compare their keywords
//     (diff_fill.go, diff_match.go). Each pair is made once, so recursion costs nothing extra.
//  2. Mark the pairs that look narrower, or whose keywords cannot be compared one by
//     one (diff_doubt.go), and spread that mark towards the root.
//  3. At each marked pair, search for a value that was valid and no longer is (diff_search.go).
//  4. Walk from the root and report the changes (diff_report.go).
type Comparer struct {
	compared, searched int
}

// Input returns the changes to the schema of what callers send, nearest to the root first.
func (c *Comparer) Input(pinned, now jsondoc.Value) ([]Change, error) {
	return c.compare(pinned, now, false)
}

// Output returns the changes to the schema of what callers get back. Only a field
// that is removed, retyped or no longer required is a break there.
func (c *Comparer) Output(pinned, now jsondoc.Value) ([]Change, error) {
	// A caller accepts what was pinned, so the new schema must fit into the old one.
	return c.compare(now, pinned, true)
}

func (c *Comparer) compare(pinned, now jsondoc.Value, isOutput bool) ([]Change, error) {
	if c.compared > maxStepsInAll {
		return nil, ErrSpent
	}
	size := len(pinned.Raw()) + len(now.Raw())
	before, errBefore := Parse(pinned, Unnamed)
	after, errAfter := Parse(now, Unnamed)
	if errBefore != nil || errAfter != nil {
		return nil, ErrTooLarge
	}

	d := newDiffer(isOutput)
	var root *pair
	c.compared += len(before.Nodes) + len(after.Nodes)
	c.compared += d.within(stepsFor(size), func() { root = d.pairAll(before.Root, after.Root) })
	if d.exhausted() {
		return nil, ErrTooComplex
	}

	// The search has a limit of its own, since without it the keywords still give a verdict.
	var changes []Change
	c.searched += d.within(min(baseSearchSteps+stepsFor(size), maxStepsInAll-c.searched), func() {
		d.markSuspects()
		changes = d.report(root)
	})
	if len(changes) == 0 && withoutDefaults(before) != withoutDefaults(after) {
		rewritten := check.Textf("was rewritten")
		changes = append(changes, Change{Kind: OtherChange, Message: rewritten, at: &place{child: child{pair: root}}})
	}
	return changes, nil
}

// UnionOfKeys returns the keys of two maps, sorted and each once.
func UnionOfKeys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
