package terminal

import (
	"bytes"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func fed(output string) *Screen {
	s := NewScreen(20, 5)
	s.Feed([]byte(output))
	return s
}

func textOf(s *Screen) string {
	text, _ := s.Snapshot().Redact(0, false).From(0)
	return text
}

func TestText(t *testing.T) {
	for output, want := range map[string]string{
		"one\r\ntwo\nthree":                        "one\ntwo\n   three",
		"\x1b[1;31mred\x1b[0m 修复":                  "red 修复",
		"Do\x1b[1Cyou\x1b[8Gtrust":                 "Do you trust",
		"\x1b[2;3Ha\x1b[2;4Hb\x1b[4;1Hc":           "\n  ab\n\nc",
		"10%\r\x1b[2K20%":                          "20%",
		"Do you push\x1b[4Gn\x1b[6Gt\r\n":          "Do not push\n",
		"a\tb":                                     "a       b",
		"修\x1b[4Gx":                                "修 x",
		"修复\x1b[2Gx":                               " x复",
		"e\u0301\x1b[2Gx":                          "e\u0301x",
		"abcd\x1b[2G\x1b[2P\x1b[@x":                "axd",
		"abcd\x1b[2G\x1b[2X":                       "a  d",
		"ab\r\x1b[4hx\x1b[4ly":                     "xyb",
		"-\x1b[3b":                                 "----",
		"a\r\nb\r\nc\x1b[2H\x1b[M\x1b[L\x1b[3H":    "a\n\nc",
		"a\x1b[H\x1bMb":                            "b\na\n",
		"\x1b[5Hbox\x1b[1;2r1\r\n2\r\n3":           "1\n2\n3\n\n\nbox\n",
		"\x1b[?7l" + strings.Repeat("x", 30) + "y": strings.Repeat("x", 19) + "y",
		"\x1b]0;✳ title\aa\x1bP+q54\x1b\\b":        "ab",
		"\x1b]never ended\nshown":                  "\nshown",
		"a\x00\a\u009b\u202eb\xffc\x1b(Bd":         "ab\ufffdcd",
		strings.Repeat("wrap", 42) + "\r\n.":       strings.Repeat("wrap", 42) + "\n.",
	} {
		if got := textOf(fed(output)); got != want {
			t.Errorf("%q gives %q, want %q", output, got, want)
		}
	}
}

func TestALineFeedOnAPipeBeginsALine(t *testing.T) {
	s := NewOnPipe(20, 5)
	s.Feed([]byte("one\ntwo\n"))
	if got := textOf(s); got != "one\ntwo\n" {
		t.Errorf("got %q", got)
	}
}

func TestResizeLosesNoText(t *testing.T) {
	s := fed("first line\r\n2\r\n3\r\n4")
	s.Resize(4, 2)
	if got, shown := textOf(s), s.Text(false); got != "first line\n2\n3\n4" || shown != "3\n4" {
		t.Errorf("the text is %q, and the screen %q", got, shown)
	}
}

func TestDisplayPaintsAScreenWhoseOutputIsGone(t *testing.T) {
	s := fed("kept" + strings.Repeat("\x1b[2Hspin", keptDisplay))
	output, _ := s.Display(-1)
	if got := textOf(fed(string(output))); got != "kept\nspin" {
		t.Errorf("a terminal that joins shows %q", got)
	}
}

func TestQueries(t *testing.T) {
	for output, want := range map[string]string{
		"\x1b[6n":                           "\x1b[1;1R",
		"ab\r\n修\x1b[6n":                    "\x1b[2;3R",
		"\x1b7\x1b[999;999H\x1b[6n":         "\x1b[5;20R",
		"\x1b7\x1b[3;3H\x1b8\x1b[?6n":       "\x1b[?1;1R",
		strings.Repeat("x", 25) + "\x1b[6n": "\x1b[2;6R",
		"\x1b[?u\x1b[c":                     "\x1b[?62;22c",
		"\x1b[>0c\x1b[5n":                   "\x1b[>1;10;0c\x1b[0n",
		"\x1b[>q":                           "\x1bP>|dryfit\x1b\\",
		"\x1b[18t":                          "\x1b[8;5;20t",
		"\x1b[?2004h\x1b[?2004$p\x1b[?9$p":  "\x1b[?2004;1$y\x1b[?9;0$y",
		"\x1b]11;?\x1b\\":                   "\x1b]11;rgb:0000/0000/0000\x1b\\",
		"\x1b]10;?\a":                       "\x1b]10;rgb:ffff/ffff/ffff\a",
		"\x1b[?62;22c\x1b[1;1R":             "", // an echo of our answers is no query
	} {
		if got := string(NewScreen(20, 5).Feed([]byte(output))); got != want {
			t.Errorf("%q is answered with %q, want %q", output, got, want)
		}
	}
}

func TestModes(t *testing.T) {
	if s := fed("\x1b[?25;2004h\x1b[2J \r\n"); !s.WantsPaste() || s.Drawn() {
		t.Errorf("paste %v, drawn %v", s.WantsPaste(), s.Drawn())
	}
	if s := fed("\x1b[?2004h>\x1b[?2004l"); s.WantsPaste() || !s.Drawn() {
		t.Errorf("paste %v, drawn %v", s.WantsPaste(), s.Drawn())
	}
}

func TestDisplayReplaysTheScreenWithoutQueries(t *testing.T) {
	s := fed("\x1b[?2004hgone\x1b[2J\x1b[1mhi\x1b[6n\x1b[>1u\x1b]52;c;c2VjcmV0\a\x1b[3J")
	first, next := s.Display(-1)
	s.Feed([]byte("\r\nmore"))
	second, _ := s.Display(next)
	if string(first) != "\x1b[?2004h\x1b[H\x1b[2J\x1b[2J\x1b[1mhi" || string(second) != "\r\nmore" {
		t.Errorf("got %q, then %q", first, second)
	}
}

func TestMemoryIsBounded(t *testing.T) {
	s := NewScreen(80, 24)
	for _, opening := range []string{"", "\x1b[", "\x1b]"} {
		s.Feed([]byte(opening))
		for range 40 {
			s.Feed(bytes.Repeat([]byte("1"), 32<<10))
		}
	}
	if held := s.record.historyBytes + cap(s.record.scrolled) + cap(s.display.data) + cap(s.sequence); held > 1<<20 {
		t.Errorf("it holds %d bytes", held)
	}
}

// FuzzFeed checks that it makes no difference where the output is cut, and that
// the text is only ever text.
func FuzzFeed(f *testing.F) {
	f.Add("a\x1b[2;3H修\x1b[6n\x1b]11;?\x1b\\\xe4\x1b[?2004h\ttoken=é\r\n", 9)
	f.Add("\x1b[99999999999999999999C\x1b[;H\x1b[?$p\xf0\x9fx", 3)
	f.Add("a\x1b[?1049h修\x1b[2;4r\x1b[9S\x1bM\x1b[H\x1b[2J\x1b[3J\x1b[3@\x1b[9b\x1b[?1049l\x1b[2P", 5)
	f.Fuzz(func(t *testing.T, output string, cut int) {
		cut = min(max(cut, 0), len(output))
		whole, split := NewScreen(20, 5), NewScreen(20, 5)
		want := whole.Feed([]byte(output))
		got := append(split.Feed([]byte(output[:cut])), split.Feed([]byte(output[cut:]))...)
		text := textOf(whole)
		if !bytes.Equal(got, want) || textOf(split) != text {
			t.Errorf("whole: %q and %q; split: %q and %q", text, want, textOf(split), got)
		}
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
			t.Errorf("the text is %q", text)
		}
	})
}

func BenchmarkFeed(b *testing.B) {
	s := NewScreen(120, 40)
	output := bytes.Repeat([]byte("\x1b[32mok\x1b[0m  a line of a build log, about as long as such lines are\r\n"), 500)
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		s.Feed(output)
	}
}
