package render

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

type sarifLog struct {
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifInvocation struct {
	ExecutionSuccessful bool `json:"executionSuccessful"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	Help             sarifText `json:"help,omitzero"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID       string             `json:"ruleId"`
	RuleIndex    int                `json:"ruleIndex"`
	Level        string             `json:"level"`
	Message      sarifText          `json:"message"`
	Locations    []sarifLocation    `json:"locations"`
	Suppressions []sarifSuppression `json:"suppressions,omitempty"`
}

type sarifSuppression struct {
	Kind string `json:"kind"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
	} `json:"physicalLocation"`
	Logical []sarifLogicalLocation `json:"logicalLocations,omitempty"`
}

type sarifLogicalLocation struct {
	Name check.Text `json:"fullyQualifiedName"`
}

var (
	sarifLevels = map[check.Level]string{check.Fail: "error", check.Review: "warning", check.Note: "note"}
	// In a SARIF message, [text](target) is a link.
	sarifEscapes = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `]`, `\]`)
)

// sarifOf returns a SARIF 2.1.0 log with a result for each finding.
func sarifOf(checked *result.Run) sarifLog {
	catalogue := map[string]check.Rule{}
	for _, rule := range checked.Rules {
		catalogue[rule.ID] = rule
	}
	run := sarifRun{Results: []sarifResult{}, Invocations: []sarifInvocation{{!checked.Interrupted}}}
	driver := sarifDriver{Name: "dryfit", Version: checked.Version, Rules: []sarifRule{}}
	index := map[string]int{}
	for _, target := range checked.Targets {
		for _, finding := range target.AllFindings() {
			if _, listed := index[finding.Rule]; !listed {
				index[finding.Rule] = len(driver.Rules)
				requirement := cmp.Or(catalogue[finding.Rule].Requirement, finding.Rule)
				driver.Rules = append(driver.Rules, sarifRule{finding.Rule, sarifText{requirement}, sarifText{finding.Fix}})
			}
			run.Results = append(run.Results, sarifResultOf(finding, index[finding.Rule], target.Title()))
		}
	}
	run.Tool.Driver = driver
	return sarifLog{"2.1.0", []sarifRun{run}}
}

func sarifResultOf(finding check.Finding, ruleIndex int, target check.Text) sarifResult {
	var location sarifLocation
	location.Physical.Artifact.URI = artifactURI(target.String())
	if !finding.Subject.IsZero() {
		location.Logical = []sarifLogicalLocation{{finding.Subject}}
	}
	entry := sarifResult{
		RuleID: finding.Rule, RuleIndex: ruleIndex, Level: sarifLevels[finding.Level],
		Message: sarifText{sarifMessage(describe(finding))}, Locations: []sarifLocation{location},
	}
	if finding.Waived {
		entry.Suppressions = []sarifSuppression{{"external"}}
	}
	return entry
}

// sarifMessage escapes a message only if it could hold a link, since viewers
// show the backslashes in one such as items[2].id.
func sarifMessage(text string) string {
	if strings.Contains(text, "](") {
		return sarifEscapes.Replace(text)
	}
	return text
}

// artifactURI makes a relative reference of a target's name. Code scanning
// services expect a path in a repository, and refuse other URI schemes.
func artifactURI(name string) string {
	if _, rest, found := strings.Cut(name, "://"); found {
		name = rest
	}
	segments := strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A")
	}
	return cmp.Or(strings.Join(segments, "/"), "target")
}
