package clients

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
)

// records holds every client, in the order of reports.
var records []*Record

// add makes a client known. Its file calls it, so no list of clients has to be kept.
//
//nolint:unparam // A declaration in such a file can only call a function that has a result.
func add(r Record) *Record {
	place, _ := slices.BinarySearchFunc(records, &r, inReportOrder)
	records = slices.Insert(records, place, &r)
	return &r
}

func inReportOrder(a, b *Record) int {
	evidence := []string{Measured, Read, ""}
	return cmp.Or(
		cmp.Compare(slices.Index(evidence, a.Evidence), slices.Index(evidence, b.Evidence)),
		cmp.Compare(cmp.Or(a.Rank, math.MaxInt), cmp.Or(b.Rank, math.MaxInt)),
		cmp.Compare(a.Name, b.Name),
	)
}

// All returns every record, in the order of reports. The caller must not change one.
func All() []*Record { return slices.Clone(records) }

// Judged returns the clients that a report speaks of: the measured, and then the read.
func Judged() []*Record {
	return slices.DeleteFunc(All(), func(r *Record) bool { return r.Evidence == "" })
}

// Names returns the name of each client.
func Names(clients []*Record) []string {
	names := make([]string, len(clients))
	for i, r := range clients {
		names[i] = r.Name
	}
	return names
}

// Find returns the client with a name or a short name, or nil.
func Find(name string) *Record {
	for _, r := range records {
		if name == r.Name || (name == r.Short && name != "") {
			return r
		}
	}
	return nil
}

// Select returns the [Judged] clients that a user has named, each once and in the order
// of reports. The name "all" stands for every measured client.
func Select(names []string) ([]*Record, error) {
	chosen := map[*Record]bool{}
	for _, name := range names {
		r := Find(name)
		if name != "all" && (r == nil || r.Evidence == "") {
			choices := strings.Join(Names(Judged()), ", ")
			return nil, fmt.Errorf("there is no client %q; choose from %s, or all", check.Name(name), choices)
		}
		chosen[r] = true
	}
	wantsAll := slices.Contains(names, "all")
	return slices.DeleteFunc(Judged(), func(r *Record) bool {
		return !chosen[r] && (!wantsAll || r.Evidence != Measured)
	}), nil
}
