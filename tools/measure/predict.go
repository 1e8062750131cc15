package main

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/mcpcheck"
)

// prediction is one of the "clients" in dryfit's report.
type prediction struct {
	Name, Version string
	Effect        check.Effect
	LostTools     []string
}

// predict checks every sample as a user would, and returns the report's entries by client.
func predict(ctx context.Context, samples []sample, dir string) ([]map[string]prediction, error) {
	targets := make([]mcpcheck.Target, len(samples))
	for i, s := range samples {
		stub, err := s.Save(dir)
		if err != nil {
			return nil, err
		}
		targets[i] = mcpcheck.Command(stub.Command[0], stub.Command[1:]...)
		if !s.HTTP {
			continue
		}
		web := stub.Listen()
		defer web.Close()
		if targets[i], err = mcpcheck.URL(web.URL, mcpcheck.Trust{}); err != nil {
			return nil, err
		}
	}
	report, err := mcpcheck.Run(ctx, targets, mcpcheck.Options{Jobs: 4})
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(report)
	if err != nil {
		return nil, err
	}
	var published struct {
		Targets []struct{ Clients []prediction }
	}
	if err := json.Unmarshal(text, &published); err != nil {
		return nil, err
	}
	predictions := make([]map[string]prediction, len(samples))
	for i, target := range published.Targets {
		predictions[i] = map[string]prediction{}
		for _, client := range target.Clients {
			predictions[i][client.Name] = client
		}
	}
	return predictions, nil
}

func (p prediction) String() string { return cmp.Or(string(p.Effect), "nothing") + listed(p.LostTools) }

// agrees reports whether the prediction is what was seen. No tool is called in a
// CLI, so a call that is said to fail there can be neither confirmed nor refuted.
func (p prediction) agrees(seen rehearsal.Outcome) bool {
	if p.Effect == check.Unknown { // it claims nothing
		return true
	}
	if p.Effect == check.CallFails && !slices.Contains(libraries, p.Name) {
		return len(seen.Lost) == 0
	}
	if p.Effect != check.ToolLost || seen.Effect() != check.ToolLost {
		return p.Effect == seen.Effect()
	}
	return slices.Equal(distinct(p.LostTools), distinct(shown(seen.Lost)))
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
