package terminal

import (
	"slices"
	"strings"
	"testing"
)

func piped(output string) *Screen {
	s := NewOnPipe(20, 5)
	s.Feed([]byte(output))
	return s
}

// A reader that follows the cursor sees no part of a secret, wherever the program's
// writes and the reads fall, and sees everything else.
func TestSecretsSplitAcrossReads(t *testing.T) {
	const secret = "QZQZQZQZQZQZQZQZQZQZQZQZQZ"
	for _, line := range []string{
		"api_key=" + secret, `{"token": "` + secret + `"}`, "Authorization: Bearer " + secret, "sk-" + secret, "npm_" + secret,
		"eyJ" + secret + "." + secret + "." + secret, "https://user:" + secret + "@example.test/",
		"password: \x1b[1m" + secret[:9] + "\x1b[0m" + secret[9:],
		"-----BEGIN RSA PRIVATE KEY-----\r\n" + secret + "\r\n" + secret + "\r\n-----END RSA PRIVATE KEY-----",
	} {
		output := "before é\r\n" + line + "\r\nafter> "
		for _, step := range []int{1, 2, 3, 7, 19, 31} {
			s, seen, cursor := NewScreen(20, 5), "", int64(0)
			for rest := output; rest != ""; rest = rest[min(step, len(rest)):] {
				s.Feed([]byte(rest[:min(step, len(rest))]))
				transcript := s.Snapshot().Redact(cursor, true)
				text, _ := transcript.From(cursor)
				seen, cursor = seen+text, max(cursor, transcript.End())
			}
			if strings.ContainsAny(seen, "QZ") || !strings.HasPrefix(seen, "before é\n") || !strings.HasSuffix(seen, "\nafter> ") {
				t.Fatalf("in steps of %d: %q", step, seen)
			}
		}
		transcript := fed(output).Snapshot().Redact(0, false)
		for cursor := range transcript.End() {
			if text, _ := transcript.From(cursor); strings.ContainsAny(text, "QZ") {
				t.Fatalf("from %d: %q", cursor, text)
			}
		}
	}
}

func TestPromptsAreNotHeldBack(t *testing.T) {
	for _, prompt := range []string{"Password:", "ready>", "open https://example.test", "Continue? [y/N]"} {
		if text, _ := fed(prompt).Snapshot().Redact(0, true).From(0); text != prompt {
			t.Errorf("%q reads as %q", prompt, text)
		}
	}
}

func TestOldTextIsDroppedWithoutBaringASecret(t *testing.T) {
	filler := strings.Repeat("é", MaxRead/2-8) + "\n"
	transcript := piped(strings.Repeat("old\n", MaxRead)+"token="+strings.Repeat("Q", 40)+"\n"+filler).Snapshot().Redact(0, true)
	if text, truncated := transcript.From(0); !truncated || text != "[redacted]\n"+filler {
		t.Errorf("truncated %v, and %d bytes that begin %.30q", truncated, len(text), text)
	}
	if text, truncated := transcript.From(transcript.End() - 4); truncated || text != "é\n" {
		t.Errorf("truncated %v, text %q", truncated, text)
	}
}

// A transcript is saved when its session ends, so short lines must not inflate it.
func TestLinesBetweenSecretsShareOnePiece(t *testing.T) {
	lines := strings.Repeat("a\n", 1000)
	got := piped(lines+"token=QZ\n"+lines).Snapshot().Redact(0, false).Pieces
	want := []Piece{{2006, lines + "token=", false}, {2008, "[redacted]", true}, {4009, "\n" + lines, false}}
	if !slices.Equal(got, want) {
		t.Errorf("%d pieces, which begin %.200v", len(got), got[:min(len(got), 3)])
	}
}

func BenchmarkRedactFullBuffer(b *testing.B) {
	lines := strings.Repeat("ok   one of the ordinary lines that a build or a test prints\r\n", 4) + "the session key passed, token=abc\r\n"
	snapshot := fed(strings.Repeat(lines, 300)).Snapshot()
	for b.Loop() {
		snapshot.Redact(0, true)
	}
}

func TestTheScreenHidesASecretThatBeganAboveIt(t *testing.T) {
	for _, above := range []string{"token=", "-----BEGIN RSA PRIVATE KEY-----\n"} {
		if shown := piped(above + strings.Repeat("Q", 200)).Text(true); strings.Contains(shown, "Q") {
			t.Errorf("after %q the screen is %q", above, shown)
		}
	}
}
