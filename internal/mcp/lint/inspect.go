package lint

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/schema"
)

// Tool is an entry of the tool list, as [Options.Inspect] gets it.
type Tool struct {
	Index int
	// Entry can be of any JSON kind.
	Entry jsondoc.Value
	// Input and Output are nil unless they are objects within the limits. They must
	// not be kept, because large schemas take turns at memory.
	Input, Output *schema.Schema
	// InputFaults are what the input schema's own dialect refuses.
	InputFaults []schema.Fault
	// Problems become the tool's findings once the inspection is over.
	Problems []Problem
}

// Problem is a finding that has not been worded yet.
type Problem struct {
	Rule    *check.Rule
	Pointer func() string
	Message func() check.Text
	Harms   check.Harms
	// repeats counts further problems of the rule, which will only be counted.
	repeats int
}

// Add records a problem. Of those past the cap on findings, only one is kept.
func (t *Tool) Add(problem Problem) {
	count := 0
	for i := range t.Problems {
		known := &t.Problems[i]
		if known.Rule.ID != problem.Rule.ID {
			continue
		}
		count++
		if count > result.MaxPerEntry {
			known.repeats++
			known.Harms = known.Harms.With(problem.Harms)
			return
		}
	}
	t.Problems = append(t.Problems, problem)
}

// Label returns the name by which findings know the tool: its own, or else its place.
func Label(index int, entry jsondoc.Value) check.Text {
	label, _ := toolList.label(index, entry)
	return label
}
