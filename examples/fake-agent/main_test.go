package main

import (
	"bufio"
	"slices"
	"strings"
	"testing"
)

func TestWordsUndoesQuoting(t *testing.T) {
	got := words(`'/my tools/dryfit' task done t1 --root 'it'\''s & [here]' "C:/a b"`)
	want := []string{"/my tools/dryfit", "task", "done", "t1", "--root", "it's & [here]", "C:/a b"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPasteIsOnePrompt(t *testing.T) {
	keys := bufio.NewReader(strings.NewReader(pasteStart + "one\rtwo" + pasteEnd + "\rthree\r\x03"))
	for _, want := range []string{"one\ntwo", "three", ""} {
		if got, more := readPrompt(keys); got != want || more != (want != "") {
			t.Errorf("got %q, %t; want %q", got, more, want)
		}
	}
}

func TestOnlyDryfitIsRun(t *testing.T) {
	if got := answer("other task done t1"); strings.Contains(got, "\n") {
		t.Errorf("another program was run: %s", got)
	}
	if got := answer("/no/such/dryfit task done t1"); !strings.Contains(got, "task done failed") {
		t.Errorf("dryfit was not run: %s", got)
	}
}
