package result

import "iter"

// LongReport stands in [Run.Reports] for a report that ends in a long list, so that
// its JSON can be written without the whole list in memory.
type LongReport struct {
	// Head is the report with that list empty. The list must be its last member.
	Head any
	// Items makes the elements of the list. Each may be a LongReport too.
	Items iter.Seq[any]
}

// Long returns the report whose list holds the projection of each source.
func Long[T any](head any, sources []T, project func(T) any) LongReport {
	items := func(yield func(any) bool) {
		for _, source := range sources {
			if !yield(project(source)) {
				return
			}
		}
	}
	return LongReport{Head: head, Items: items}
}
