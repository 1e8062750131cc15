package render

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Seconds float64     `xml:"time,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Body    string `xml:",chardata"`
}

// writeJUnit writes a suite for each target, and a test case for each step and for
// each rule with findings outside the steps. A finding is a failure exactly when it
// fails the run; any other is the output of a case that passes.
func writeJUnit(w io.Writer, run *result.Run) error {
	all := junitSuites{Name: "dryfit " + run.Command()}
	suiteNames := uniqueNames{}
	for _, target := range run.Targets {
		suite := junitSuite{Name: suiteNames.take(target.Title().String()), Seconds: seconds(target.ElapsedMs)}
		caseNames := uniqueNames{}
		for _, step := range junitSteps(target, run.Check) {
			test := junitCaseOf(run, step)
			test.Name, test.Class = caseNames.take(step.Name), suite.Name
			if len(run.Targets) > 1 { // some viewers merge cases that have the same name
				test.Name += " (" + suite.Name + ")"
			}
			suite.add(test, &all)
		}
		all.Suites = append(all.Suites, suite)
	}
	if run.Interrupted || (run.CheckedNothing() && !run.Fails()) {
		suite := junitSuite{Name: "dryfit"}
		suite.add(junitCase{Name: "verdict", Class: suite.Name, Error: &junitMessage{Message: "the run reached no verdict"}}, &all)
		all.Suites = append(all.Suites, suite)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(all); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func junitSteps(t *result.Target, checkName string) []result.Step {
	steps := slices.Clone(t.Steps)
	if t.Outcome == check.Skipped {
		return append(steps, result.Step{Name: checkName, Status: check.StatusSkipped, Detail: check.Line(remarkOn(t)), Findings: t.Findings})
	}
	if len(steps) == 0 && t.Outcome != check.Incompatible {
		steps = append(steps, result.Step{Name: checkName, ElapsedMs: t.ElapsedMs})
	}
	for _, g := range groupByRule(t.Findings) {
		name := g[0].Rule
		if g[0].Waived {
			name += " (waived)"
		}
		steps = append(steps, result.Step{Name: name, Findings: g})
	}
	return steps
}

// uniqueNames counts how often each name has been taken.
type uniqueNames map[string]int

func (u uniqueNames) take(name string) string {
	u[name]++
	if u[name] == 1 {
		return name
	}
	return fmt.Sprintf("%s #%d", name, u[name])
}

func junitCaseOf(run *result.Run, step result.Step) junitCase {
	test := junitCase{Seconds: seconds(step.ElapsedMs)}
	if step.Status == check.StatusSkipped {
		test.Skipped = &junitMessage{Message: step.Detail.String()}
	}
	for _, g := range groupByRule(step.Findings) {
		if run.Interrupted || !run.Policy.FailsOn(check.OutcomeOf(g[:1])) {
			test.Output += g.plainText()
			continue
		}
		if test.Failure == nil {
			test.Failure = &junitMessage{Message: g[0].String(), Type: g[0].Rule}
		}
		test.Failure.Body += g.plainText()
	}
	return test
}

func (g group) plainText() string {
	var text strings.Builder
	for _, finding := range g {
		text.WriteString(string(finding.Level) + " [" + finding.Rule + "] " + describe(finding) + "\n")
	}
	for _, alike := range groupBy(g, func(f check.Finding) string { return f.Fix }) {
		if alike[0].Level != check.Note && alike[0].Fix != "" {
			text.WriteString("fix: " + alike[0].Fix + "\n")
		}
	}
	return text.String()
}

func (s *junitSuite) add(test junitCase, all *junitSuites) {
	s.Cases = append(s.Cases, test)
	s.count(test)
	all.count(test)
}

func (c *junitCounts) count(test junitCase) {
	c.Tests++
	if test.Failure != nil {
		c.Failures++
	}
	if test.Error != nil {
		c.Errors++
	}
	if test.Skipped != nil {
		c.Skipped++
	}
}

func seconds(milliseconds int64) float64 { return float64(milliseconds) / 1000 }
