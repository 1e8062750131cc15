package task

import (
	"testing"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestLongJournalIsCutToItsNewestEvents(t *testing.T) {
	b, err := store.Open(testenv.TempDir(t))
	if err != nil || b.Create() != nil {
		t.Fatal("no state:", err)
	}
	if err := b.Update(func(tx *store.Tx) error {
		for range ReportLimit + 1 {
			tx.Record(store.Event{Type: "AGENT_CONFIGURED"})
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	report, err := Inspect(b.Root(), "")
	if err != nil || !report.Truncated || len(report.Events) != ReportLimit || report.Events[0].Sequence != 2 {
		t.Errorf("%d events, truncated %v, error %v", len(report.Events), report.Truncated, err)
	}
	if _, err := Inspect(b.Root(), "task-1"); !result.HasCode(err, result.TaskNotFound) {
		t.Errorf("for an unknown task: %v", err)
	}
}
