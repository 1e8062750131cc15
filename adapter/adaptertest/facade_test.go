package adaptertest_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/internal/kit/suite"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestTheReportIsTheCommands(t *testing.T) {
	public, command := testenv.JSONKeys[adaptertest.Report](), testenv.JSONKeys[suite.Report]()
	if !slices.Equal(public, command) {
		t.Errorf("the fields differ:\n%q\n%q", public, command)
	}
	for name, change := range map[string]func(*trial){
		"correct":   func(*trial) {},
		"a warning": faults["bare dash"].change,
		"no id":     func(c *trial) { c.definition.ID = "" },
	} {
		c := newTrial()
		change(c)
		got, _ := json.Marshal(c.run(t.Context()))
		want, _ := json.Marshal(suite.Run(t.Context(), c.definition, suite.Options{}))
		if string(got) != string(want) {
			t.Errorf("%s: the library gives\n%s\nand the command\n%s", name, got, want)
		}
	}
}
