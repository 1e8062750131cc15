package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// cause is the findings that one fix mends, as the formats for people show them.
type cause struct {
	// First is the gravest finding, and gives the level.
	First check.Finding
	Rules []string
	Sites []site
	// Harm words what the cause does to clients.
	Harm string
	// Fix is empty if the cause asks for no action. OtherWay is a second way out.
	Fix, OtherWay string
}

// site is one message about one place, in all the entries that have it there.
type site struct {
	// Labels name the tools or other entries, and Pointer the place inside each.
	Labels  []string
	Pointer string
	// Message is empty if it is that of the site before.
	Message  string
	findings group
}

// causesOf gathers findings by their fix, worst first.
func causesOf(target *result.Target, findings []check.Finding) []cause {
	findings = slices.DeleteFunc(slices.Clone(findings), result.IsListSize)
	ranks := map[check.Harms]int{}
	for _, finding := range findings {
		if _, isKnown := ranks[finding.Clients]; !isKnown {
			ranks[finding.Clients] = rankOf(target, finding.Clients)
		}
	}
	slices.SortStableFunc(findings, func(a, b check.Finding) int {
		return cmp.Or(compareLevels(a, b), ranks[a.Clients]-ranks[b.Clients])
	})
	var causes []cause
	hasOtherWay := false
	for _, g := range groupBy(findings, causeKeyOf) {
		c := cause{First: g[0], Sites: sitesOf(g), Harm: harmedBy(target, g)}
		for _, ofRule := range groupBy(g, func(f check.Finding) string { return f.Rule }) {
			c.Rules = append(c.Rules, ofRule[0].Rule)
		}
		if g.needsFix() {
			c.Fix, c.OtherWay = splitFix(g[0].Fix)
		}
		if hasOtherWay {
			c.OtherWay = "" // it is the same for every cause
		}
		hasOtherWay = hasOtherWay || c.OtherWay != ""
		causes = append(causes, c)
	}
	return causes
}

// rankOf orders harms by the worst effect on a client that was tested.
func rankOf(target *result.Target, harms check.Harms) int {
	worst := check.Works
	for _, harm := range harms.List() {
		if target.Client(harm.Client).Evidence != result.Read {
			worst = worst.Worse(harm.Effect)
		}
	}
	return slices.Index(effectsWorstFirst, worst)
}

// causeKeyOf returns what the findings of one cause share. The rules on a server's lists
// word one edit alike. Elsewhere, equal words of two rules need not mean one edit.
func causeKeyOf(finding check.Finding) check.Finding {
	key := check.Finding{Waived: finding.Waived}
	key.Fix, _ = splitFix(finding.Fix)
	area, _, _ := strings.Cut(finding.Rule, ".")
	if key.Fix == "" || (area != "mcp" && area != "client") {
		key.Rule, key.Level = finding.Rule, finding.Level
	}
	return key
}

func splitFix(whole string) (fix, otherWay string) {
	if fix, hasOtherWay := strings.CutSuffix(whole, " "+result.OtherWayOut); hasOtherWay {
		return fix, result.OtherWayOut
	}
	return whole, ""
}

func sitesOf(g group) []site {
	var sites []site
	for _, alike := range groupBy(withoutRestated(g), messageOf) {
		message := messageOf(alike[0])
		for _, here := range groupBy(alike, placeOf) {
			s := site{Pointer: placeOf(here[0]), Message: message, findings: here}
			for _, ofEntry := range groupBy(here, labelOf) {
				s.Labels = append(s.Labels, labelOf(ofEntry[0]))
			}
			sites, message = append(sites, s), ""
		}
	}
	return sites
}

// withoutRestated leaves out a finding if a graver rule has spoken of its place, or of a
// keyword there.
func withoutRestated(g group) group {
	type place struct{ label, pointer string }
	spokenBy := map[place]string{}
	return slices.DeleteFunc(slices.Clone(g), func(finding check.Finding) bool {
		label, pointer := labelOf(finding), placeOf(finding)
		if rule := spokenBy[place{label, pointer}]; label == "" || rule != "" {
			return label != "" && rule != finding.Rule
		}
		parent := place{label, pointer[:max(0, strings.LastIndexByte(pointer, '/'))]}
		spokenBy[place{label, pointer}] = finding.Rule
		spokenBy[parent] = cmp.Or(spokenBy[parent], finding.Rule)
		return false
	})
}

// labelOf returns the start of a finding's subject that names its entry, or "".
func labelOf(finding check.Finding) string {
	if finding.Entry.IsZero() {
		return ""
	}
	return strings.TrimSuffix(finding.Subject.String(), ": "+finding.Pointer.String())
}

// placeOf returns the rest of the subject.
func placeOf(finding check.Finding) string {
	rest := strings.TrimPrefix(finding.Subject.String(), labelOf(finding))
	return strings.TrimPrefix(rest, ": ")
}

// Subject names the place, and up to limit of the entries that have it.
func (s site) Subject(limit int) string {
	return joinFilled(": ", listUpTo(limit, s.Labels), s.Pointer)
}

// line words a site.
func (s site) line(limit int) string {
	if s.Message == "" {
		return "also " + s.Subject(limit)
	}
	return joinFilled(": ", s.Subject(limit), s.Message)
}

// lines words the first sites, and sums the others up.
func (c cause) lines(limit int) []string {
	var lines []string
	var rest group
	for i, s := range c.Sites {
		if i < limit {
			lines = append(lines, s.line(namedEntries))
		} else {
			rest = append(rest, s.findings...)
		}
	}
	if len(rest) > 0 {
		lines = append(lines, more(rest))
	}
	return lines
}

// more stands for the findings that are not spelt out.
func more(rest group) string {
	var names []string
	for _, ofEntry := range groupBy(rest, func(f check.Finding) check.Text { return f.Entry }) {
		if name := ofEntry[0].Entry; !name.IsZero() {
			names = append(names, name.String())
		}
	}
	return joinFilled(", in ", fmt.Sprintf("and %d more", len(rest)), listUpTo(namedEntries, names))
}

func listUpTo(limit int, names []string) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// joinFilled joins the parts that are not empty.
func joinFilled(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
