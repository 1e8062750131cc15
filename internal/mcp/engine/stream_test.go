package mcpcheck

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
)

func TestTheStreamedJSONIsThatOfTheReport(t *testing.T) {
	list := func(name string) Target { return Tools([]any{sample.Tool(name, "Finds notes.", sample.Object{})}) }
	var run result.Run
	targets := []Target{list("sound"), list("##[error]<a>"), list("sound"), list("dotted.name")}
	report, err := Run(result.Into(t.Context(), &run), targets, Options{})
	if err != nil {
		t.Fatal(err)
	}
	requireSameJSON := func(report *Report) {
		t.Helper()
		var whole, streamed strings.Builder
		if err := render.JSON(&whole, report); err != nil {
			t.Fatal(err)
		}
		if err := render.Write(&streamed, "json", &run, render.Style{}); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(whole.String(), streamed.String()); diff != "" {
			t.Error(diff)
		}
		if strings.Contains(streamed.String(), "##[") {
			t.Error("the JSON holds a CI command")
		}
	}
	requireSameJSON(report)
	run.Targets = nil
	run.Reports = []any{longReportOf(&run)}
	requireSameJSON(reportOf(&run))
}
