package result

import (
	"strings"

	"github.com/dryfit/dryfit/check"
)

// waiverIndex finds the few waivers that can match a finding, however many there are. It is a
// tree whose branches are the plain pieces of their globs, each of which a match must contain.
type waiverIndex struct {
	// waivers holds the indexes of those whose last piece leads here.
	waivers  []int
	branches map[piece]*waiverIndex
	// shapes holds the field and the length of each branch's piece.
	shapes map[[2]int]bool
}

// piece is a part of a waiver's subject, place or target, by that order.
type piece struct {
	field int
	text  string
}

// indexWaivers returns an index for each rule.
func indexWaivers(waivers []Waiver) map[string]*waiverIndex {
	isSpecial := func(r rune) bool { return strings.ContainsRune(`*?\`, r) }
	byRule := map[string]*waiverIndex{}
	for i, waiver := range waivers {
		if byRule[waiver.Rule] == nil {
			byRule[waiver.Rule] = new(waiverIndex)
		}
		node := byRule[waiver.Rule]
		for field, glob := range []Glob{waiver.Subject, waiver.Place, waiver.Target} {
			for text := range strings.FieldsFuncSeq(string(glob), isSpecial) {
				node = node.branch(piece{field, text})
			}
		}
		node.waivers = append(node.waivers, i)
	}
	return byRule
}

func (x *waiverIndex) branch(p piece) *waiverIndex {
	if x.branches == nil {
		x.branches, x.shapes = map[piece]*waiverIndex{}, map[[2]int]bool{}
	}
	if x.branches[p] == nil {
		x.branches[p] = new(waiverIndex)
		x.shapes[[2]int{p.field, len(p.text)}] = true
	}
	return x.branches[p]
}

// candidates returns the indexes of the waivers that may match a finding. It is safe for concurrent use.
func (r *Run) candidates(target *Target, finding check.Finding) (found []int) {
	r.indexOnce.Do(func() { r.index = indexWaivers(r.Policy.Waivers) })
	root := r.index[finding.Rule]
	if root == nil {
		return nil
	}
	names := target.Title().String() + target.Key.String() // a long title is cut
	fields := [...]string{subjectOf(finding).String(), placeOf(finding).String(), names}
	isQueued := map[*waiverIndex]bool{}
	for queue := []*waiverIndex{root}; len(queue) > 0; queue = queue[1:] {
		found = append(found, queue[0].waivers...)
		for shape := range queue[0].shapes {
			field, length := shape[0], shape[1]
			for text := fields[field]; len(text) >= length; text = text[1:] {
				next := queue[0].branches[piece{field, text[:length]}]
				if next != nil && !isQueued[next] {
					isQueued[next], queue = true, append(queue, next)
				}
			}
		}
	}
	return found
}
