package render

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// The log holds what GitHub code scanning requires, and stays within its limits.
const (
	sarifSchema     = "https://json.schemastore.org/sarif-2.1.0.json"
	maxSARIFResults = 25_000
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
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
	ExecutionSuccessful bool                `json:"executionSuccessful"`
	Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Message sarifText `json:"message"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
	Default          struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifText struct {
	Text string `json:"text"`
}

// sarifTextOf doubles braces, because in any SARIF message {0} is a placeholder (section 3.11.5).
func sarifTextOf(text string) sarifText { return sarifText{sarifBraces.Replace(text)} }

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

var (
	sarifLevels = map[check.Level]string{check.Fail: "error", check.Review: "warning", check.Note: "note"}
	// In a SARIF message, [text](target) is a link.
	sarifEscapes = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `]`, `\]`)
	sarifBraces  = strings.NewReplacer("{", "{{", "}", "}}")
)

// sarifBuilder is a log in the making.
type sarifBuilder struct {
	checked *result.Run
	run     sarifRun
	// ruleIndexes finds a rule in the driver's list.
	ruleIndexes map[string]int
	// namesakes counts the results that have the same fingerprint.
	namesakes map[string]int
}

// sarifOf returns a SARIF 2.1.0 log with a result for each finding. Waived ones
// are left out, because GitHub ignores suppressions.
func sarifOf(checked *result.Run) sarifLog {
	b := sarifBuilder{checked: checked, ruleIndexes: map[string]int{}, namesakes: map[string]int{}}
	b.run.Tool.Driver = sarifDriver{Name: "dryfit", Version: checked.Version, Rules: []sarifRule{}}
	b.run.Results = []sarifResult{}
	files := newSARIFFiles(checked.Files)
	for _, target := range checked.Targets {
		for _, finding := range target.AllFindings() {
			if !finding.Waived {
				b.add(target, finding, files.locate(target, finding))
			}
		}
	}

	invocation := sarifInvocation{ExecutionSuccessful: !checked.Interrupted}
	if extra := len(b.run.Results) - maxSARIFResults; extra > 0 {
		slices.SortStableFunc(b.run.Results, func(x, y sarifResult) int { return cmp.Compare(sarifRank(x.Level), sarifRank(y.Level)) })
		b.run.Results = b.run.Results[:maxSARIFResults]
		message := fmt.Sprintf("The %d lightest results are past the limit of %d.", extra, maxSARIFResults)
		invocation.Notifications = []sarifNotification{{sarifTextOf(message)}}
	}
	b.run.Invocations = []sarifInvocation{invocation}
	return sarifLog{sarifSchema, "2.1.0", []sarifRun{b.run}}
}

func sarifRank(level string) int { return slices.Index([]string{"error", "warning", "note"}, level) }

func (b *sarifBuilder) add(target *result.Target, finding check.Finding, location sarifLocation) {
	// A lone target's address is left out, so that staging and production share their alerts.
	message, identity := describe(finding), finding.Rule+"\n"+finding.Subject.String()
	if len(b.checked.Targets) > 1 {
		message = target.Title().String() + ": " + message
		identity += "\n" + target.Title().String()
	}
	b.namesakes[identity]++
	digest := sha256.Sum256([]byte(identity))
	b.run.Results = append(b.run.Results, sarifResult{
		RuleID: finding.Rule, RuleIndex: b.indexOf(finding), Level: sarifLevels[finding.Level],
		Message: sarifTextOf(sarifMessage(message)), Locations: []sarifLocation{location},
		// GitHub reads only this key. It holds no line, so an alert outlives edits to the file.
		Fingerprints: map[string]string{"primaryLocationLineHash": fmt.Sprintf("%x:%d", digest[:8], b.namesakes[identity])},
	})
}

// indexOf returns the index of a finding's rule, which it lists on first use.
func (b *sarifBuilder) indexOf(finding check.Finding) int {
	if index, listed := b.ruleIndexes[finding.Rule]; listed {
		return index
	}
	rule := check.Rule{ID: finding.Rule, Level: finding.Level, Requirement: finding.Rule, Source: "dryfit", Fix: finding.Fix}
	for _, catalogued := range slices.Concat(b.checked.Rules, result.Rules()) {
		if catalogued.ID == finding.Rule {
			rule = catalogued
		}
	}
	firstSentence, _, _ := strings.Cut(rule.Requirement, ". ")
	listed := sarifRule{
		ID:               rule.ID,
		ShortDescription: sarifTextOf(strings.TrimSuffix(firstSentence, ".") + "."),
		FullDescription:  sarifTextOf(rule.Requirement),
		Help:             sarifTextOf(rule.Fix + "\n\nSource: " + rule.Source),
	}
	listed.Default.Level = sarifLevels[rule.Level]
	driver := &b.run.Tool.Driver
	b.ruleIndexes[rule.ID] = len(driver.Rules)
	driver.Rules = append(driver.Rules, listed)
	return b.ruleIndexes[rule.ID]
}

// sarifMessage escapes a message only if it could hold a link, since viewers
// show the backslashes in one such as items[2].id.
func sarifMessage(text string) string {
	if strings.Contains(text, "](") {
		return sarifEscapes.Replace(text)
	}
	return text
}
