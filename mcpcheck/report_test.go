package mcpcheck

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestTheReportHasTheKeysOfTheCommandsJSON(t *testing.T) {
	if diff := cmp.Diff(testenv.JSONKeys[engine.Report](), testenv.JSONKeys[Report]()); diff != "" {
		t.Error(diff)
	}
}

func TestTheReportIsTheCommandsJSON(t *testing.T) {
	var targets []engine.Target
	for _, name := range []string{"sound", "##[error]<a>", "sound", "dotted.name"} {
		targets = append(targets, engine.Tools([]any{sample.Tool(name, "Finds notes.", sample.Object{})}))
	}
	var run result.Run
	if err := engine.Check(t.Context(), &run, targets, engine.Options{}); err != nil {
		t.Fatal(err)
	}
	var whole, streamed strings.Builder
	if err := render.JSON(&whole, reportOf(engine.ReportOf(&run))); err != nil {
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
