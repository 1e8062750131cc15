package terminal

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dryfit/dryfit/internal/testenv"
)

// follower reads a screen by its cursor, after each frame.
type follower struct {
	*Screen
	cursor int64
}

func (f *follower) after(frame string) string {
	f.Feed([]byte(frame))
	transcript := f.Snapshot().Redact(f.cursor, true)
	text, _ := transcript.From(f.cursor)
	f.cursor = max(f.cursor, transcript.End())
	return text
}

// painted draws rows over the whole screen, as a full-screen program does.
func painted(rows ...string) string {
	return "\x1b[H" + strings.Join(rows, "\x1b[K\r\n") + "\x1b[K\x1b[J"
}

func TestFramesAreReadAsAPersonSawThem(t *testing.T) {
	const alternate, back, wipe = "\x1b[?1049h", "\x1b[?1049l", "\x1b[2J\x1b[H"
	for name, test := range map[string]struct {
		frames []string
		want   string
	}{
		"a growing line":       {[]string{"Do\r\n", "\x1b[A\x1b[2KDo not\r\n", "\x1b[A\x1b[2KDo not push\r\n"}, "Do not push\n"},
		"growing after a wipe": {[]string{wipe + "Do", wipe + "Do not", wipe + "Do not push"}, "Do not push"},
		"a wipe":               {[]string{"old news\r\n", wipe, "fresh"}, "old news\nfresh"},
		"a spinner":            {[]string{alternate + painted("| busy", "> "), painted("/ busy", "> "), painted("done", "> ")}, "done\n> "},
		"the alternate screen": {[]string{"shell\r\n", alternate + "\x1b[Hinside", back + "again"}, "shell\ninside\nagain"},
		"scrolling by repaint": {
			[]string{alternate + painted("a", "b", "c", "> "), painted("b", "c", "d", "> "), painted("d", "e", "f", "> ")},
			"a\nb\nc\nd\ne\nf\n> ",
		},
		"scrolling under a header": {
			[]string{alternate + painted("title", "a", "b", "> "), painted("title", "b", "c", "> ")},
			"a\ntitle\nb\nc\n> ",
		},
		"scrolling back": {
			[]string{alternate + painted("a", "b", "c", "> "), painted("b", "c", "Allow?", "> "), painted("a", "b", "c", "> ")},
			"a\nb\nc\n> ",
		},
		"all printed again": {
			[]string{"a\r\nb\r\nc\r\nd\r\ne\r\nf\r\ng", "\x1b[2J\x1b[3J\x1b[H", "a\r\nb\r\nc\r\nd\r\ne\r\nf\r\ng\r\nh"},
			"a\nb\nc\nd\ne\nf\ng\nh",
		},
	} {
		reader := follower{Screen: NewScreen(20, 5)}
		for _, frame := range test.frames {
			reader.after(frame)
		}
		if got := textOf(reader.Screen); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestRepliesThatLookAlikeAreAllKept(t *testing.T) {
	const rows = 20
	s := NewScreen(40, rows)
	s.Feed([]byte("\x1b[?1049h"))
	var chat []string
	for task := range 12 {
		for _, added := range [][]string{{fmt.Sprint("task ", task), "do it", "and report", ""}, {"Done."}, {""}} {
			chat = append(chat, added...)
			shown := chat[max(0, len(chat)-rows+1):]
			s.Feed([]byte(painted(strings.Join(shown, "\x1b[K\r\n"), "> ")))
		}
	}
	if got, want := textOf(s), strings.Join(chat, "\n")+"\n> "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACursorGivesOnlyWhatHasChanged(t *testing.T) {
	reader := follower{Screen: NewScreen(20, 5)}
	for _, step := range [][2]string{
		{"ready> ", "ready> "},
		{"\r\ngot it\r\nready> ", "\ngot it\nready> "},
		{"\r\x1b[2K\x1b[A\x1b[2Kgot it\r\nready> ", ""},
		{"\x1b7\x1b[A\x1b[5Gus\x1b8", "got us\n"},
	} {
		if got := reader.after(step[0]); got != step[1] {
			t.Errorf("after %q: got %q, want %q", step[0], got, step[1])
		}
	}
}

func TestReadsOfPlainOutputAddUpToIt(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		reader := follower{Screen: NewOnPipe(8, 3)}
		var written, seen string
		for _, piece := range rapid.SliceOf(rapid.StringMatching(`[ab修\n]{0,30}`)).Draw(t, "pieces") {
			written += piece
			seen += reader.after(piece)
		}
		if seen != written || reader.cursor != int64(len(written)) {
			t.Fatalf("wrote %q, read %q up to %d", written, seen, reader.cursor)
		}
	})
}

// A panic here would end a session, so any mix of sequences, reads and sizes must hold.
func TestAnyDrawingKeepsTheRecordSound(t *testing.T) {
	pieces := strings.Fields(`a bb token=x 修 \u0301 \r \n \r\n \b \t ^7 ^8 ^M ^D ^E ^c ^[H ^[2;3H ^[99;99H ^[2A ^[B ^[9C ^[D ^[Z ^[I
		^[J ^[1J ^[2J ^[3J ^[K ^[1K ^[2K ^[2X ^[2@ ^[2P ^[L ^[2M ^[2S ^[T ^[3b ^[2;3r ^[1;2r ^[r ^[4h ^[4l
		^[?7l ^[?7h ^[?1049h ^[?1049l ^[?2026h ^[?2026l`)
	unescape := strings.NewReplacer("^", "\x1b", `\r`, "\r", `\n`, "\n", `\b`, "\b", `\t`, "\t", `\u0301`, "\u0301")
	testenv.Property(t, func(t *rapid.T) {
		reader := follower{Screen: NewScreen(6, 4)}
		for _, frame := range rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30), 1, 30).Draw(t, "frames") {
			reader.after(unescape.Replace(strings.Join(frame, "")))
			if again := reader.after(""); again != "" || reader.cursor > reader.Snapshot().End() {
				t.Fatalf("a second read from %d gives %q", reader.cursor, again)
			}
			reader.Text(true)
			if rapid.IntRange(0, 5).Draw(t, "resizes") == 0 {
				reader.Resize(rapid.IntRange(1, 8).Draw(t, "cols"), rapid.IntRange(1, 6).Draw(t, "rows"))
			}
		}
	})
}
