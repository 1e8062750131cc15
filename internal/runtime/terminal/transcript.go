package terminal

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
	// Start is the last place whose text is no longer kept.
	Start int64 `json:"start"`
	// Pieces are in the order of the screen, which need not be that of their places.
	Pieces []Piece `json:"pieces"`
	// Reached is the place that the transcript covers. One that was saved by the first
	// release has none.
	Reached int64 `json:"reached,omitempty"`
}

// Piece is a stretch of text, and the place after it.
type Piece struct {
	End  int64  `json:"end"`
	Text string `json:"text"`
	// Masked text stands for a secret, and cannot be entered in the middle.
	Masked bool `json:"masked,omitempty"`
}

// Snapshot is a copy of the kept text, which can be redacted without the Screen.
type Snapshot struct {
	lines     []line
	end, lost int64
}

// Snapshot copies what a person has seen up to now.
func (s *Screen) Snapshot() Snapshot {
	s.EndFrame()
	return Snapshot{slices.Concat(s.record.history, s.record.frame), s.record.end, s.record.lost}
}

// Text returns the present screen as redacted text.
func (s *Screen) Text(moreMayFollow bool) string {
	s.EndFrame()
	// A secret may have begun above the screen.
	var text []byte
	for _, l := range s.record.history {
		text = append(text, l.text...)
	}
	text = append(text[max(0, len(text)-redactionContext):], s.record.scrolled...)
	top := int64(len(text))
	snapshot := Snapshot{lines: splitLines(s.appendRows(text, true))}
	for i, l := range snapshot.lines {
		snapshot.end += int64(len(l.text))
		snapshot.lines[i].end = snapshot.end
	}
	shown, _ := snapshot.Redact(top, moreMayFollow).From(top)
	return shown
}

// End returns the place after all the text so far.
func (s Snapshot) End() int64 { return s.end }

// Redact returns the text from a place on. It redacts whole lines, whatever pieces
// the program wrote them in and wherever that place is. While more may follow, it
// holds back a last word that could be a secret's beginning.
func (s Snapshot) Redact(from int64, moreMayFollow bool) Transcript {
	if moreMayFollow {
		s = s.withoutUnfinishedSecret()
	}
	t := Transcript{Start: s.lost, Reached: s.end}
	// The bytes beyond MaxRead serve only as context.
	excess := int64(-MaxRead)
	for _, l := range s.lines {
		excess += int64(len(l.text))
	}
	var pieces []Piece
	for unit := range s.units() {
		length := int64(len(unit.text))
		hidden := min(max(excess, 0), length)
		excess -= length
		shownFrom := unit.end - length + hidden
		if hidden > 0 {
			t.Start = max(t.Start, shownFrom)
		}
		if hidden < length && unit.end > from {
			pieces = slices.AppendSeq(pieces, piecesFrom(redact(unit), shownFrom))
		}
	}
	t.Pieces = joinPlain(pieces)
	return t
}

func (s Snapshot) withoutUnfinishedSecret() Snapshot {
	if len(s.lines) == 0 {
		return s
	}
	last := s.lines[len(s.lines)-1]
	held := unfinishedSecret(last.text)
	if held == 0 {
		return s
	}
	if last.end == s.end {
		s.end -= int64(held)
	}
	s.lines = slices.Clone(s.lines)
	s.lines[len(s.lines)-1] = line{last.text[:len(last.text)-held], last.end - int64(held)}
	return s
}

// units yields what is redacted as a whole: a line, or all the lines of a private key.
func (s Snapshot) units() iter.Seq[line] {
	return func(yield func(line) bool) {
		var texts []string
		var end int64
		inKey := false
		for i, l := range s.lines {
			texts = append(texts, l.text)
			end = max(end, l.end)
			if strings.Contains(l.text, "PRIVATE KEY-----") {
				inKey = strings.LastIndex(l.text, "-----BEGIN ") > strings.LastIndex(l.text, "-----END ")
			}
			goesOn := inKey || l.isOpen()
			if goesOn && i < len(s.lines)-1 {
				continue
			}
			if !yield(line{strings.Join(texts, ""), end}) {
				return
			}
			texts, end = texts[:0], 0
		}
	}
}

// redact returns what redaction leaves alone at either end of a unit, and the rest masked.
func redact(unit line) []Piece {
	text, safe := unit.text, check.Redact(unit.text)
	if safe == text {
		return []Piece{{End: unit.end, Text: text}}
	}
	shortest, head, tail := min(len(text), len(safe))-1, 0, 0
	for head < shortest && text[head] == safe[head] {
		head++
	}
	for head > 0 && !utf8.RuneStart(safe[head]) {
		head--
	}
	for head+tail < shortest && text[len(text)-1-tail] == safe[len(safe)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(safe[len(safe)-tail]) {
		tail--
	}
	return []Piece{
		{End: unit.end - int64(len(text)-head), Text: text[:head]},
		{End: unit.end - int64(tail), Text: safe[head : len(safe)-tail], Masked: true},
		{End: unit.end, Text: text[len(text)-tail:]},
	}
}

// joinPlain makes one piece of plain ones whose places follow each other, which
// keeps a saved transcript small.
func joinPlain(pieces []Piece) []Piece {
	var joined []Piece
	var text strings.Builder
	for i, piece := range pieces {
		text.WriteString(piece.Text)
		if i+1 < len(pieces) {
			next := pieces[i+1]
			if !piece.Masked && !next.Masked && next.End-int64(len(next.Text)) == piece.End {
				continue
			}
		}
		piece.Text = text.String()
		joined = append(joined, piece)
		text.Reset()
	}
	return joined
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
		return max(t.Reached, t.Start)
	}
	return max(t.Reached, t.Pieces[len(t.Pieces)-1].End)
}

// From returns the text from a place on, and whether some of it is no longer kept.
func (t Transcript) From(place int64) (text string, truncated bool) {
	var joined strings.Builder
	joined.Grow(int(min(max(0, t.End()-place), MaxRead)))
	for piece := range piecesFrom(t.Pieces, place) {
		joined.WriteString(piece.Text)
	}
	text = joined.String()
	// Masks can be longer than the secrets that they stand for.
	return lastBytes(text, MaxRead), place < t.Start || len(text) > MaxRead
}

func piecesFrom(pieces []Piece, place int64) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for _, piece := range pieces {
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
