package terminal

import (
	"slices"
	"strings"
	"unicode"
)

// A full-screen program scrolls by drawing its lines again in other rows, so only a
// comparison of two frames shows which lines have left the top.

const (
	// maxAligned bounds the lines of each frame that are compared with each other.
	maxAligned = 256
	// headerRows is how many rows at the top may stay while the rest scrolls.
	headerRows = 3
	// pageRows is how many rows must change at once to count as a new page.
	pageRows = 10
)

// pair is the index of one line in two frames.
type pair struct{ before, after int }

// align pairs the lines that two frames share, in order.
func align(before, after []line, repainted bool) []pair {
	var pairs []pair
	same := 0
	// After a repaint, an equal line in the same row may be another one that scrolled there.
	if !repainted || len(before) > maxAligned {
		for same < min(len(before), len(after)) && before[same].text == after[same].text {
			pairs = append(pairs, pair{same, same})
			same++
		}
	}
	// A line that was being written has gone on, so a later one that reads the same is new.
	if same == len(before)-1 && same < len(after) && !repainted && before[same].goesOnAs(after[same]) {
		return pairs
	}
	before = before[same:min(len(before), same+maxAligned)]
	after = after[same:min(len(after), same+maxAligned)]
	for _, p := range bestPairs(before, after) {
		pairs = append(pairs, pair{same + p.before, same + p.after})
	}
	return pairs
}

// bestPairs finds the common subsequence with the most weight. A line weighs less
// the more often it occurs, or replies that look alike would be taken for each other.
func bestPairs(before, after []line) []pair {
	occurrences := map[string]int{}
	for _, l := range slices.Concat(before, after) {
		occurrences[l.text]++
	}
	// best[i*stride+j] is the most weight that before[i:] and after[j:] can share.
	stride := len(after) + 1
	best := make([]float32, (len(before)+1)*stride)
	for i, l := range slices.Backward(before) {
		count := float32(occurrences[l.text])
		weight := 1 / (count * count)
		for j := range slices.Backward(after) {
			at := i*stride + j
			best[at] = max(best[at+stride], best[at+1])
			if l.text == after[j].text {
				best[at] = max(best[at], best[at+stride+1]+weight)
			}
		}
	}
	var pairs []pair
	for i, j := 0, 0; i < len(before) && j < len(after); {
		at := i*stride + j
		switch {
		case before[i].text == after[j].text && best[at] > best[at+stride+1]:
			pairs = append(pairs, pair{i, j})
			i++
			j++
		case best[at+stride] >= best[at+1]:
			i++
		default:
			j++
		}
	}
	return pairs
}

// followRepaint moves the lines that a repaint has pushed off the top into the
// history, and takes back those that it has brought down again.
func (r *record) followRepaint(next []line, pairs []pair) {
	// The anchor is the first line with words that is still shown below the header.
	header := 0
	anchor, anchored := pair{len(r.frame), len(next)}, false
	for _, p := range pairs {
		if !hasWords(r.frame[p.before].text) {
			continue
		}
		inPlace := p.before == p.after && (p.before < headerRows || r.wiped)
		if !inPlace {
			anchor, anchored = p, true
			break
		}
		header = p.before + 1
	}
	left, arrived := r.frame[header:anchor.before], next[header:anchor.after]
	scrolled := 0
	if anchored {
		scrolled = len(left) - len(arrived)
	}
	if scrolled < 0 {
		r.takeBack(arrived[:-scrolled])
		return
	}
	newPage := r.wiped || len(left)-scrolled >= pageRows
	for i, l := range left {
		redrawn := func(other line) bool { return resembles(l.text, other.text) }
		if i < scrolled {
			r.keepWhole(l)
		} else if newPage && hasWords(l.text) && !slices.ContainsFunc(arrived, redrawn) {
			r.keepWhole(l)
		}
	}
}

// takeBack removes from the end of the history those lines that are shown again.
func (r *record) takeBack(shown []line) {
	for i := len(shown) - 1; i >= 0 && len(r.history) > 0; i-- {
		last := r.history[len(r.history)-1]
		if last.text != shown[i].text {
			return
		}
		shown[i].end = last.end
		r.history = r.history[:len(r.history)-1]
		r.historyBytes -= len(last.text)
	}
}

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// resembles reports whether a line is a later state of another: it has grown, or
// most of its characters are in the same place.
func resembles(before, after string) bool {
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	same := 0
	for i := range min(len(before), len(after)) {
		if before[i] == after[i] {
			same++
		}
	}
	return 3*same >= 2*len(before)
}
