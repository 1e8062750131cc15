package terminal

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dryfit/dryfit/internal/kit/contract"
)

// recordedPrompt was pasted into each CLI between its moments "idle" and "pasted".
const recordedPrompt = "Task ID: task-1\nRound: 1\n\nSpecification:\nAdd a flag\n\n" +
	"Do not push, merge or tag. When the work is finished, run this command, adding --commit SHA if you made a commit:\n" +
	"dryfit task done task-1 --round 1 --root /src"

// moment is a point in a recording.
type moment struct {
	view View
	// reference is what tmux showed, and transcript what a read gives.
	reference, transcript string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// play returns the moments of a recording by name.
func play(t *testing.T, path string) map[string]moment {
	archive, err := txtar.ParseFile(path)
	must(t, err)
	file, err := os.Open(strings.TrimSuffix(path, ".txtar") + ".vt.gz")
	must(t, err)
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	must(t, err)
	output, err := io.ReadAll(unpacked)
	must(t, err)

	s, played, moments := NewScreen(120, 40), 0, map[string]moment{}
	for _, section := range archive.Files {
		name, number, _ := strings.Cut(section.Name, " ")
		offset, err := strconv.Atoi(number)
		must(t, err)
		s.Feed(output[played:offset])
		played = offset
		transcript, _ := s.Snapshot().Redact(0, true).From(0)
		moments[name] = moment{s.View(), string(section.Data), transcript}
	}
	return moments
}

// eachRecording runs a test on every recording, with the id of its adapter.
func eachRecording(t *testing.T, test func(t *testing.T, id string, moments map[string]moment)) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there is no recording")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			id, _, _ := strings.Cut(filepath.Base(path), ".")
			test(t, id, play(t, path))
		})
	}
}

func TestTheScreenAgreesWithTmux(t *testing.T) {
	eachRecording(t, func(t *testing.T, _ string, moments map[string]moment) {
		for name, m := range moments {
			// The screen drops a space of no width.
			want := strings.Split(strings.TrimSpace(strings.ReplaceAll(m.reference, " \u200b", "")), "\n")
			got := strings.Split(strings.TrimSpace(strings.Join(m.view.Rows, "\n")), "\n")
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s (-tmux +ours):\n%s", name, diff)
			}
		}
	})
}

// dialogMoments are those at which a CLI asks something.
var dialogMoments = []string{"permission", "moved", "typed", "trust", "login", "key", "update", "offer"}

func TestRecordedDialogsOfTheBuiltinsAreKnown(t *testing.T) {
	eachRecording(t, func(t *testing.T, id string, moments map[string]moment) {
		own := contract.BuiltinDialogs(id)
		for name, m := range moments {
			got, want := declare(t, contract.Signs{Dialogs: own}).Asks(m.view), slices.Contains(dialogMoments, name)
			if got != want && (got || len(own) > 0) {
				t.Errorf("%s: dialog is %v on\n%s", name, got, m.reference)
			}
		}
	})
}

// A dialog may come between any screen and its echo, with earlier copies of the text around it.
func TestNoRecordedDialogEarnsEnterWithNothingDeclared(t *testing.T) {
	eachRecording(t, func(t *testing.T, _ string, moments map[string]moment) {
		for _, name := range dialogMoments {
			dialog, found := moments[name]
			if !found {
				continue
			}
			for earlier, before := range moments {
				for _, text := range []string{recordedPrompt, "clean up", "n"} {
					typed := none.Type(text, before.view)
					if echo, _ := typed.Echo(dialog.view); echo.Alone && !typed.Asks(dialog.view) {
						t.Errorf("%.20q, typed at %s, is submitted at %s:\n%s", text, earlier, name, dialog.reference)
					}
				}
			}
		}
	})
}

func TestARecordedPromptIsFollowedIntoTheBoxAndOut(t *testing.T) {
	eachRecording(t, func(t *testing.T, _ string, moments map[string]moment) {
		pasted, found := moments["pasted"]
		if !found {
			return
		}
		idle := moments["idle"].view
		if idle.AtField() || moments["replied"].view.AtField() {
			t.Error("the input box counts as the field of a question")
		}
		typed := none.Type(recordedPrompt, idle)
		if _, echoed := typed.Echo(idle); echoed {
			t.Error("the idle screen counts as an echo")
		}
		echo, _ := typed.Echo(pasted.view)
		if !echo.Alone || typed.Asks(pasted.view) || !echo.Waiting(pasted.view) {
			t.Errorf("the prompt is not seen in the box of\n%s", pasted.reference)
		}
		if long, found := moments["attached"]; found {
			if echo, _ := none.Type(recordedPrompt, moments["replied"].view).Echo(long.view); !echo.Alone {
				t.Errorf("the stand-in for a long prompt is not seen on\n%s", long.reference)
			}
		}
		for _, name := range []string{"replying", "replied"} {
			later, _ := typed.Echo(moments[name].view)
			if echo.Waiting(moments[name].view) || later.InBox {
				t.Errorf("%s: the prompt seems to wait on\n%s", name, moments[name].reference)
			}
		}
	})
}

func TestARecordedReplyIsReadOnce(t *testing.T) {
	eachRecording(t, func(t *testing.T, _ string, moments map[string]moment) {
		last, found := moments["refused"]
		if _, repliedAgain := moments["attached"]; !found || repliedAgain {
			return
		}
		for _, text := range []string{"Do not push, merge or tag, and keep the --quiet flag.", "Which do you"} {
			if count := strings.Count(last.transcript, text); count != 1 {
				t.Errorf("%q is %d times in\n%s", text, count, last.transcript)
			}
		}
	})
}
