package render

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// The limits that keep a page small enough to open. The JSON report has no such limits.
const (
	maxHTMLTargets = 200
	maxHTMLRows    = 1000
	// Longer lists are folded after this many findings, or this many other rows.
	openFindings = 5
	openRows     = 12
)

var (
	//go:embed report.html
	pageTemplate string
	//go:embed report.css
	pageStyle string
)

// page is what report.html shows.
type page struct {
	Style                  template.CSS
	Command, Version, Date string
	Verdict                verdict
	Summary, Closing       string
	// Overview has a row for each of several targets.
	Overview folded[targetView]
	Targets  []targetView
	// NotShown counts the targets that have only their row.
	NotShown int
	// Private means that the page quotes the server's descriptions.
	Private bool
}

// verdict is a [look] for a page, where Tone is a CSS class.
type verdict struct{ Mark, Word, Tone string }

var tones = map[ink]string{green: "good", yellow: "warn", red: "bad", dim: "quiet"}

func (l look) forPage() verdict { return verdict{l.mark, l.word, tones[l.ink]} }

// folded is a list whose first items are shown and whose others open on a click.
type folded[T any] struct {
	Open, Folded []T
	// Left counts the items past the limit.
	Left int
}

func fold[T any](items []T, open int) folded[T] {
	kept := items[:min(len(items), maxHTMLRows)]
	if len(kept) <= open+2 { // a fold would save nothing
		open = len(kept)
	}
	return folded[T]{Open: kept[:open], Folded: kept[open:], Left: len(items) - len(kept)}
}

type targetView struct {
	Title, Facts, Remark string
	Verdict              verdict
	Steps                []stepView
	Clients              *clientsView
	// Findings need a fix, and Notes do not.
	Findings, Notes []causeView
	Drift           *driftView
	Tools           *toolsView
}

type stepView struct {
	Name, Detail string
	Verdict      verdict
}

type causeView struct {
	cause
	Places folded[site]
}

func toneOf(finding check.Finding) string { return tones[levelInks[finding.Level]] }

func levelOf(finding check.Finding) string {
	if finding.Waived {
		return "waived"
	}
	return string(finding.Level)
}

// writeHTML writes one page that needs nothing else: it has no script, and loads no resource.
func writeHTML(w io.Writer, run *result.Run) error {
	funcs := template.FuncMap{"tone": toneOf, "level": levelOf, "edit": editOf, "prose": proseParts}
	layout, err := template.New("report").Funcs(funcs).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{
		Style: template.CSS(pageStyle), Command: run.Command(), Version: run.Version, Date: run.CheckedAt.UTC().Format(time.DateOnly),
		Verdict: verdictOf(run).forPage(), Summary: summaryOf(run), Closing: closingOf(run),
		Private: run.QuotesServers(),
	}
	worstFirst := slices.Clone(run.Targets)
	slices.SortStableFunc(worstFirst, func(a, b *result.Target) int {
		return slices.Index(outcomesWorstFirst, a.Outcome) - slices.Index(outcomesWorstFirst, b.Outcome)
	})
	var overview []targetView
	for i, target := range worstFirst {
		view := targetView{
			Title: target.Title().String(), Facts: check.Join(target.Facts, " · ").String(),
			Remark: remarkOn(target), Verdict: outcomeLooks[target.Outcome].forPage(),
		}
		overview = append(overview, view)
		if i < maxHTMLTargets {
			view.addDetails(target)
			p.Targets = append(p.Targets, view)
		}
	}
	if len(overview) > 1 {
		p.Overview, p.NotShown = fold(overview, openRows), len(overview)-len(p.Targets)
	}
	return layout.Execute(w, p)
}

func (v *targetView) addDetails(target *result.Target) {
	for _, step := range target.Steps {
		v.Steps = append(v.Steps, stepView{step.Name, step.Detail.String(), statusLooks[step.Status].forPage()})
	}
	v.Clients, v.Drift, v.Tools = clientsViewOf(target), driftViewOf(target.Drift), toolsViewOf(target.Server)
	for _, c := range causesOf(target, target.Drift.Without(target.AllFindings())) {
		view := causeView{c, fold(c.Sites, openFindings)}
		if c.Fix != "" || c.First.Level != check.Note {
			v.Findings = append(v.Findings, view)
		} else {
			view.Fix = c.First.Fix // the notes are folded away, so there is room for it
			v.Notes = append(v.Notes, view)
		}
	}
}
