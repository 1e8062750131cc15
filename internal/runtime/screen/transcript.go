package screen

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
)

const (
	// MaxRead is the most bytes of a program's text that one read covers.
	MaxRead = 64 << 10
	// redactionContext is kept before that and never shown, so that a secret is
	// still recognised when its name or its beginning has scrolled out of reach.
	redactionContext = 16 << 10
	// maxHeldBack bounds the unfinished word that may turn out to be a secret.
	maxHeldBack = 2 << 10
)

// Transcript is the end of a program's text, redacted. Places in it count the
// bytes of the text before redaction, so they never shift.
type Transcript struct {
	Start  int64   `json:"start"`
	Pieces []Piece `json:"pieces"`
}

// Piece is the text up to End, from where the piece before it ended.
type Piece struct {
	End  int64  `json:"end"`
	Text string `json:"text"`
	// Masked text stands for a secret, and cannot be entered in the middle.
	Masked bool `json:"masked,omitempty"`
}

// Snapshot is a copy of the kept text, which can be redacted without the Screen.
type Snapshot struct {
	start int64
	text  string
}

// Snapshot copies the kept text.
func (s *Screen) Snapshot() Snapshot {
	text := s.text.since(s.text.end() - int64(s.text.keep))
	return Snapshot{s.text.end() - int64(len(text)), string(text)}
}

// End returns the length of all the text so far.
func (s Snapshot) End() int64 { return s.start + int64(len(s.text)) }

// Redact returns the text from a place on. It redacts whole lines, whatever pieces
// the program wrote them in and wherever that place is. While more may follow, it
// holds back a last word that could be a secret's beginning.
func (s Snapshot) Redact(from int64, moreMayFollow bool) Transcript {
	text, place := s.text, s.start
	t := Transcript{Start: max(from, s.End()-MaxRead)}
	if moreMayFollow {
		text = text[:len(text)-unfinishedSecret(text)]
	}
	for text != "" {
		unit := nextUnit(text)
		if place+int64(len(unit)) > t.Start {
			t.add(s, place, unit)
		}
		text, place = text[len(unit):], place+int64(len(unit))
	}
	t.Pieces = slices.AppendSeq(t.Pieces[:0], t.piecesFrom(t.Start))
	return t
}

// nextUnit returns the first line, or all the lines of a private key that begins in it.
func nextUnit(text string) string {
	length, inKey := 0, false
	for line := range strings.Lines(text) {
		length += len(line)
		if strings.Contains(line, "PRIVATE KEY-----") {
			inKey = strings.LastIndex(line, "-----BEGIN ") > strings.LastIndex(line, "-----END ")
		}
		if !inKey {
			break
		}
	}
	return text[:length]
}

// add appends a unit: what redaction left alone at either end, and the rest masked.
func (t *Transcript) add(s Snapshot, place int64, unit string) {
	safe := check.Redact(unit)
	end := place + int64(len(unit))
	if safe == unit {
		t.addPlain(s, place, end)
		return
	}
	shortest, head, tail := min(len(unit), len(safe))-1, 0, 0
	for head < shortest && unit[head] == safe[head] {
		head++
	}
	for head > 0 && !utf8.RuneStart(safe[head]) {
		head--
	}
	for head+tail < shortest && unit[len(unit)-1-tail] == safe[len(safe)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(safe[len(safe)-tail]) {
		tail--
	}
	t.addPlain(s, place, place+int64(head))
	t.Pieces = append(t.Pieces, Piece{End: end - int64(tail), Text: safe[head : len(safe)-tail], Masked: true})
	t.addPlain(s, end-int64(tail), end)
}

// addPlain appends a stretch of s as it is, in one piece with any such stretch before it.
func (t *Transcript) addPlain(s Snapshot, from, end int64) {
	if last := len(t.Pieces) - 1; last >= 0 && !t.Pieces[last].Masked {
		from, t.Pieces = from-int64(len(t.Pieces[last].Text)), t.Pieces[:last]
	}
	t.Pieces = append(t.Pieces, Piece{End: end, Text: s.text[from-s.start : end-s.start]})
}

// unfinishedSecret returns the length of the last word if it is not redacted now
// but would be if it went on, and otherwise 0.
func unfinishedSecret(text string) int {
	word := text[strings.LastIndexAny(text, " \n")+1:]
	if len(word) > maxHeldBack {
		return 0
	}
	continued := word + strings.Repeat("A", 24) + ".AAAA"
	if _, address, _ := strings.Cut(word, "://"); strings.Contains(address, ":") {
		continued += "@" // what looks like a port may be a password
	}
	if strings.HasPrefix(check.Redact(continued), check.Redact(word)) {
		return 0
	}
	return len(word)
}

// End returns the place after the last byte.
func (t Transcript) End() int64 {
	if len(t.Pieces) == 0 {
		return t.Start
	}
	return t.Pieces[len(t.Pieces)-1].End
}

// From returns the text from a place on, and whether some of it is no longer kept.
func (t Transcript) From(place int64) (text string, truncated bool) {
	var joined strings.Builder
	joined.Grow(int(min(max(0, t.End()-place), MaxRead)))
	for piece := range t.piecesFrom(place) {
		joined.WriteString(piece.Text)
	}
	text = joined.String()
	// Masks can be longer than the secrets that they stand for.
	return lastBytes(text, MaxRead), place < t.Start || len(text) > MaxRead
}

func (t Transcript) piecesFrom(place int64) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for _, piece := range t.Pieces {
			if piece.End <= place {
				continue
			}
			if !piece.Masked {
				piece.Text = lastBytes(piece.Text, piece.End-place)
			}
			if !yield(piece) {
				return
			}
		}
	}
}

// lastBytes returns the whole characters among the last count bytes of text.
func lastBytes(text string, count int64) string {
	text = text[max(0, int64(len(text))-count):]
	for text != "" && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return text
}
