// Package diff compares two JSON Schemas by the values that they accept. It calls
// the earlier schema the pinned one.
package diff

import (
	"errors"
	"maps"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/schema/graph"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

// Kind says what a change does to a property or another part of a schema.
type Kind int

// The kinds of change. The first four can break a caller.
const (
	Removed Kind = iota
	Required
	Retyped
	Narrowed
	Added
	DescriptionChanged
	TitleChanged
	OtherChange
)

// Change is one difference between two schemas.
type Change struct {
	Kind Kind
	// Message names keywords and properties, and quotes nothing else.
	Message check.Text

	at   *place
	step step
}

// Pointer returns the way from the root to the change, without references and
// unions. It is built on demand, since most changes of a long list are only counted.
func (c Change) Pointer() string { return c.at.pointer() + c.step.String() }

// The errors of [Compare].
var (
	ErrTooLarge   = errors.New("a schema is over the limit on size or depth")
	ErrTooComplex = errors.New("the alternatives pass the limit on the work of one comparison")
)

// Compare returns the changes from pinned to now, nearest to the root first. It
// also returns the work that it took, which is about [MaxSteps] at most.
func Compare(pinned, now jsondoc.Value) (changes []Change, steps int, err error) {
	size := len(pinned.Raw()) + len(now.Raw())
	defer graph.Reserve(size)()
	before, errBefore := graph.Parse(pinned, graph.Unnamed)
	after, errAfter := graph.Parse(now, graph.Unnamed)
	if errBefore != nil || errAfter != nil {
		return nil, 0, ErrTooLarge
	}
	allowed := stepsFor(size)
	d := newDiffer(allowed)
	root := d.run(before.Root, after.Root)
	steps = allowed - d.steps + len(before.Nodes) + len(after.Nodes)
	if d.exhausted() {
		return nil, steps, ErrTooComplex
	}
	d.report(root, func(at *place, ch change) {
		changes = append(changes, Change{Kind: ch.kind, Message: ch.message, at: at, step: ch.step})
	})
	return changes, steps, nil
}

// UnionOfKeys returns the keys of two maps, sorted and each once.
func UnionOfKeys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
