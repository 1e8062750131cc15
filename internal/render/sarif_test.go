package render

import (
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

func TestSARIFHoldsNoPlaceholder(t *testing.T) {
	rule := check.Rule{ID: "a.b", Level: check.Fail, Requirement: "Has {prompt}.", Fix: "Write {}."}
	target := &result.Target{Findings: []check.Finding{rule.At(check.Textf("a"), "is {0} or {{")}}
	run := sarifOf(&result.Run{Rules: []check.Rule{rule}, Targets: []*result.Target{target}}).Runs[0]
	listed := run.Tool.Driver.Rules[0]
	for _, c := range [][2]string{
		{run.Results[0].Message.Text, "is {{0}} or {{{{"},
		{listed.ShortDescription.Text, "Has {{prompt}}."},
		{listed.FullDescription.Text, "Has {{prompt}}."},
		{listed.Help.Text, "Write {{}}."},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("%q lacks %q", c[0], c[1])
		}
	}
}
