package engine

import (
	"os"
	"slices"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/pin"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestMain(m *testing.M) {
	// Package probe proves the rules of the walk, but only the engine applies these.
	own := []string{
		probe.RuleToolsUnchecked.ID, probe.RuleOnly.ID, probe.RuleNotAsked.ID,
		probe.RuleNotAdvertised.ID, probe.RuleCredentialRefused.ID,
	}
	walk := slices.DeleteFunc(probe.LoginRules(), func(rule check.Rule) bool { return slices.Contains(own, rule.ID) })
	below := slices.Concat(walk, probe.Rules(), lint.Rules(), lint.AdmissionRules(), pin.Rules(), config.Rules())
	os.Exit(testenv.RunProvingRules(m, Rules(), below))
}
