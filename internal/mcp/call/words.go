package call

import (
	"iter"
	"slices"
	"strconv"
	"unicode"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// words is the vocabulary of a part, by which another part is seen to be repeated in it.
// It holds hashes, since the words themselves could take ten times the memory of the result.
type words struct {
	hashes   []uint32
	isSorted bool
}

func wordsOf(text string) *words {
	w := &words{}
	w.addText(text)
	return w
}

func (w *words) addText(text string) { w.addAll(textWords(text)) }

func (w *words) addAll(hashes iter.Seq[uint32]) {
	w.hashes, w.isSorted = slices.AppendSeq(w.hashes, hashes), false
}

func (w *words) hasAll(hashes iter.Seq[uint32]) bool {
	if !w.isSorted {
		slices.Sort(w.hashes)
		w.hashes, w.isSorted = slices.Compact(w.hashes), true
	}
	for hash := range hashes {
		if _, isThere := slices.BinarySearch(w.hashes, hash); !isThere {
			return false
		}
	}
	return true
}

// textWords reads a text that is JSON as its value, so that its spelling makes no difference.
func textWords(text string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		if value := asJSON(text); value.Exists() {
			yieldValue(value, true, yield)
		} else {
			yieldWords(text, yield)
		}
	}
}

func valueWords(value jsondoc.Value, withKeys bool) iter.Seq[uint32] {
	return func(yield func(uint32) bool) { yieldValue(value, withKeys, yield) }
}

func yieldValue(value jsondoc.Value, withKeys bool, yield func(uint32) bool) bool {
	for key, member := range value.Members() {
		if (withKeys && !yieldWords(key, yield)) || !yieldValue(member, withKeys, yield) {
			return false
		}
	}
	for _, item := range value.Items() {
		if !yieldValue(item, withKeys, yield) {
			return false
		}
	}
	switch value.Kind() {
	case jsondoc.Number:
		return yieldWords(strconv.FormatFloat(value.Float(), 'f', -1, 64), yield)
	case jsondoc.Bool:
		return yieldWords(value.Raw(), yield)
	case jsondoc.String:
		// A string may be JSON itself, as when an SDK wraps a tool's text in {"result": ...}.
		if inner := asJSON(value.Str()); inner.Exists() && inner.Kind() != jsondoc.String {
			return yieldValue(inner, withKeys, yield)
		}
	}
	return yieldWords(value.Str(), yield)
}

// yieldWords hashes each run of letters and digits, in lower case. In the scripts of East
// Asia, which have no spaces, each character is a word.
func yieldWords(text string, yield func(uint32) bool) bool {
	const offsetBasis, prime = 2166136261, 16777619 // of the FNV-1a hash
	const firstEastAsian = 0x2e80
	hash := uint32(offsetBasis)
	for _, r := range text {
		isInWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if isInWord {
			hash = (hash ^ uint32(unicode.ToLower(r))) * prime
		}
		if hash != offsetBasis && (!isInWord || r >= firstEastAsian) {
			if !yield(hash) {
				return false
			}
			hash = offsetBasis
		}
	}
	return hash == offsetBasis || yield(hash)
}
