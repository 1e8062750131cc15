package result

import "iter"

// LongReport stands in [Run.Reports] for a report that ends in a long list, so that
// its JSON can be written without the whole list in memory.
type LongReport struct {
	// Head is the report with that list empty. The list must be its last member.
	Head any
	// Items makes the elements of the list.
	Items iter.Seq[any]
}
