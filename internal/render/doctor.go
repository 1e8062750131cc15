package render

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/mcp/doctor"
	"github.com/dryfit/dryfit/internal/result"
)

// DoctorStyle says how a report of doctor is shown.
type DoctorStyle struct {
	Style
	// Verbose adds every file, the servers of other projects, and each rule.
	Verbose bool
	// Home is written as ~ wherever a text from a file or a server has it.
	Home string
}

// The fates of a server, in the order in which they are shown and counted.
var (
	fateLoads   = look{"✓", green, "loads"}
	fateAsks    = look{"?", yellow, "asks first"}
	fateUnknown = look{"?", yellow, "unknown"}
	fateUnused  = look{"-", dim, "not in use"}
	fateFaulty  = look{"!", yellow, "loads with faults"}
	fateLost    = look{"✗", red, "does not load"}
	fates       = []look{fateLoads, fateAsks, fateUnknown, fateUnused, fateFaulty, fateLost}
)

func fateOf(server *doctor.Server) look {
	isSound := server.Outcome() == check.Compatible
	switch {
	case server.State == config.Asks:
		return fateAsks
	case server.State == config.Unknown:
		return fateUnknown
	case server.State == config.Loads && isSound:
		return fateLoads
	case server.State == config.Loads:
		return fateFaulty
	case isSound:
		return fateUnused
	}
	return fateLost
}

// Doctor writes a report as text, json or markdown.
func Doctor(w io.Writer, format string, report *doctor.Report, style DoctorStyle) error {
	var page bytes.Buffer
	switch format {
	case "json":
		if err := JSON(&page, report); err != nil {
			return err
		}
		_, err := w.Write(WithoutHome(page.Bytes(), style.Home))
		return err
	case "markdown":
		doctorMarkdown(&page, report)
	default:
		doctorConsole{console{style.Style, &page}, style.Verbose}.report(report)
	}
	_, err := w.Write(InertText(WithoutHome(page.Bytes(), style.Home)))
	return err
}

// WithoutHome writes a home folder as ~ wherever a text has it.
func WithoutHome(page []byte, home string) []byte {
	home = strings.TrimRight(home, `/\`)
	for _, spelling := range []string{home, strings.ReplaceAll(home, `\`, `\\`), strings.ReplaceAll(home, `\`, "/")} {
		if spelling != "" && bytes.Contains(page, []byte(spelling)) {
			end := `\b`
			if spelling[len(spelling)-1] >= utf8.RuneSelf { // \b knows only ASCII letters
				end = ""
			}
			pattern := regexp.MustCompile(`(^|[^\w~.])` + regexp.QuoteMeta(strings.ToValidUTF8(spelling, "")) + end)
			page = pattern.ReplaceAll(page, []byte("$1~"))
		}
	}
	return page
}

type doctorConsole struct {
	console
	verbose bool
}

func (c doctorConsole) report(report *doctor.Report) {
	var all []*doctor.Server
	for _, client := range report.Clients {
		all = append(all, client.Servers...)
	}
	for _, client := range report.Clients {
		c.client(client, report.Connected)
		c.line()
	}
	if c.verbose && len(report.Absent) > 0 {
		c.line(c.Bold("Not found"))
		for _, client := range report.Absent {
			c.hanging("  "+pad(client.Title, 16), 18, dim, strings.Join(client.Tried, ", "))
		}
		c.line()
	}
	verdict := outcomeLooks[report.Outcome]
	c.line(c.paint(bold+";"+verdict.ink, verdict.mark+" "+verdict.word), ": ", tallyFates(all))
	if !report.Connected && slices.ContainsFunc(all, func(s *doctor.Server) bool { return s.State == config.Loads }) {
		c.hanging("", 0, dim, "Only files were read. To try the servers that load, add --connect.")
	}
}

func (c doctorConsole) client(client *doctor.Client, connected bool) {
	c.line(c.Bold(client.Title), "  ", c.Dim(factsOfClient(client, connected)))
	servers := slices.Clone(client.Servers)
	if !c.verbose {
		servers = slices.DeleteFunc(servers, func(s *doctor.Server) bool { return s.Entry.Elsewhere })
	}
	// A cause comes before the servers that are lost with it.
	slices.SortStableFunc(servers, func(a, b *doctor.Server) int {
		return cmp.Or(slices.Index(fates, fateOf(a))-slices.Index(fates, fateOf(b)), weightOf(a)-weightOf(b))
	})
	keyWidth, fateWidth := 0, 0
	for _, server := range servers {
		keyWidth = max(keyWidth, min(columns(server.Key.String()), widestName))
		fateWidth = max(fateWidth, len(fateOf(server).word))
	}
	for _, file := range client.Files {
		if len(file.Findings) > 0 {
			c.line("  ", c.paint(red, "✗"), " ", file.Path.String(), "  ", c.paint(red, string(file.State)))
			c.causes(file.Findings)
		}
	}
	for i, server := range servers {
		fate := fateOf(server)
		c.line("  ", c.paint(fate.ink, fate.mark), " ", pad(server.Key.String(), keyWidth), "  ",
			c.paint(fate.ink, pad(fate.word, fateWidth)), "  ", c.Dim(factsOfServer(server)))
		// Servers with the same findings share them.
		if found := findingsOf(server); i+1 == len(servers) || !slices.Equal(found, findingsOf(servers[i+1])) {
			c.causes(found)
		}
	}
	switch hidden := len(client.Servers) - len(servers); {
	case hidden > 0:
		c.line("  ", c.Dim(fmt.Sprintf("- %s in other projects; --verbose lists them", result.Count(hidden, "server"))))
	case len(servers) == 0:
		c.hanging("  ", 2, dim, "No server was found. They belong in "+strings.Join(client.Tried, " or ")+".")
	}
	for _, file := range client.Files {
		if c.verbose {
			c.line("  ", c.Dim(pad(string(file.State), levelWidth)+file.Path.String()))
		}
	}
}

// weightOf puts the servers with nothing to say first, and those that another's fault costs last.
func weightOf(server *doctor.Server) int {
	switch {
	case len(server.Findings) == 0:
		return 0
	case server.Findings[len(server.Findings)-1].Rule == "config.lost-with-others":
		return 2
	}
	return 1
}

// causes writes each finding, the heaviest first, with its fix under it.
func (c doctorConsole) causes(findings []check.Finding) {
	const margin = "      "
	indent := len(margin) + levelWidth
	for _, g := range groupByRule(findings) {
		for i, finding := range g[:min(len(g), shownFindings)] {
			c.hanging(margin+c.paint(levelInks[finding.Level], pad(string(finding.Level), levelWidth)), indent, plain, describe(finding))
			isLastOfItsFix := i+1 == min(len(g), shownFindings) || g[i+1].Fix != finding.Fix
			isMeant := finding.Rule == "config.turned-off" || finding.Rule == "config.shadowed"
			if isLastOfItsFix && finding.Fix != "" && (!isMeant || c.verbose) {
				c.hanging(margin+c.Dim(pad("fix", levelWidth)), indent, plain, finding.Fix+c.ruleTag(finding))
			}
		}
		if len(g) > shownFindings {
			c.hanging(pad("", indent), indent, dim, more(g[shownFindings:]))
		}
	}
}

func (c doctorConsole) ruleTag(finding check.Finding) string {
	if c.verbose {
		return " [" + finding.Rule + "]"
	}
	return ""
}

// findingsOf returns a server's findings, with those of its check that matter to its client.
func findingsOf(server *doctor.Server) []check.Finding {
	if server.Checked == nil {
		return server.Findings
	}
	found := slices.Clone(server.Findings)
	for _, finding := range server.Checked.AllFindings() {
		if finding.Level != check.Note || strings.HasPrefix(finding.Rule, "config.") {
			found = append(found, finding)
		}
	}
	return found
}

func factsOfClient(client *doctor.Client, connected bool) string {
	var facts []string
	tools, tokens := 0, 0
	for _, server := range client.Servers {
		tools, tokens = tools+server.Tools, tokens+server.Tokens
	}
	if connected && tools > 0 {
		facts = append(facts, result.Count(tools, "tool").String(), fmt.Sprintf("about %d tokens", tokens))
	}
	if client.Evidence == clients.Read {
		facts = append(facts, "untested, from public sources")
	}
	return strings.Join(facts, " · ")
}

func factsOfServer(server *doctor.Server) string {
	place := fmt.Sprintf("%s:%d", server.File, server.Line)
	if server.Checked == nil || server.Checked.Server.ToolNames == nil || server.State == config.NotLoaded {
		return place
	}
	return fmt.Sprintf("%s · %s", place, result.Count(server.Tools, "tool"))
}

// tallyFates words how many servers have each fate.
func tallyFates(servers []*doctor.Server) string {
	count := map[look]int{}
	for _, server := range servers {
		count[fateOf(server)]++
	}
	plural := strings.NewReplacer("loads", "load", "asks", "ask", "does", "do")
	var parts []string
	for _, fate := range slices.Backward(fates) {
		switch n := count[fate]; {
		case n == 1:
			parts = append(parts, "1 "+fate.word)
		case n > 1:
			parts = append(parts, fmt.Sprintf("%d %s", n, plural.Replace(fate.word)))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no server was found")
}

func doctorMarkdown(out io.Writer, report *doctor.Report) {
	var all []*doctor.Server
	for _, client := range report.Clients {
		all = append(all, client.Servers...)
	}
	verdict := outcomeLooks[report.Outcome]
	fmt.Fprintf(out, "## %s %s\n\ndryfit doctor %s: %s.\n", verdict.mark, verdict.word, report.ToolVersion, tallyFates(all))
	list := func(findings []check.Finding) {
		for _, finding := range findings {
			fmt.Fprintf(out, "  - **%s** %s\n    Fix: %s\n", finding.Level, codeSpan(describe(finding)), codeSpan(finding.Fix))
		}
	}
	for _, client := range report.Clients {
		fmt.Fprintf(out, "\n### %s\n\n", strings.TrimSuffix(client.Title+" · "+factsOfClient(client, report.Connected), " · "))
		for _, server := range client.Servers {
			fate := fateOf(server)
			fmt.Fprintf(out, "- %s %s %s: %s\n", fate.mark, codeSpan(server.Key.String()), fate.word, codeSpan(factsOfServer(server)))
			list(findingsOf(server))
		}
		for _, file := range client.Files {
			fmt.Fprintf(out, "- The file %s is %s.\n", codeSpan(file.Path.String()), file.State)
			list(file.Findings)
		}
	}
}
