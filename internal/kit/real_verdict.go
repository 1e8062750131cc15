package kit

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/result"
)

// shownLines bounds what the console shows of a CLI's output, for each launch.
const shownLines = 10

// observation is what became of one launch.
type observation struct {
	launch
	rehearsal.Result
	limit time.Duration
	// asks means that a session's screen shows a question.
	asks bool
	// unproven means that a text was withheld, since the screen gave no sign of an input box.
	unproven bool
	// heldBack, if set, says how a session failed to submit the prompt.
	heldBack check.Text
}

// report adds the launch's step to a target and, if the prompt did not arrive, the CLI's words for the console.
func (o observation) report(target *result.Target) {
	step := result.Step{Name: o.name()}
	switch got := findArrival(o.prompt, o.stage.Model.Requests()); {
	case got.intact:
		step.Detail = check.Textf("the prompt reached the model intact (%s)", got.api)
	case got.change != "":
		step.Findings = append(step.Findings, ruleChanged.finding(check.Textf("the prompt reached the model %s", got.change)))
	default:
		step.Findings = append(step.Findings, o.whyAbsent())
		target.Rows = append(target.Rows, o.rows()...)
		target.Unchecked = check.Textf("the prompt's way to the model")
	}
	target.Steps = append(target.Steps, step)
}

// whyAbsent tells a fault of the adapter from a gap in the recipe. The order matters:
// a page of help names the login too, and a CLI that wants a login exits with an error.
func (o observation) whyAbsent() check.Finding {
	standIn := o.stage.Model
	exited := o.End == rehearsal.Exited
	lines := o.wordyLines()
	if o.session && !exited { // the banner of a session names its account, whether or not that is the trouble
		lines = lines[max(0, len(lines)-shownLines):]
	}
	says := readSigns(lines)
	switch {
	case exited && says.refusal:
		return ruleExited.finding(check.Textf("the CLI refused the arguments, and %s", o.ending()))
	case standIn.Problem() != nil:
		return notVerified(check.Line(standIn.Problem().Error()))
	case says.login && !slices.ContainsFunc(standIn.Requests(), holdsProbe):
		return notVerified(check.Textf("the CLI asks for a login, a key or a model"))
	case !o.heldBack.IsZero():
		return ruleNotSubmitted.finding(o.heldBack)
	case o.asks:
		return notVerified(check.Textf("the CLI asks a question, which dryfit never answers"))
	case o.unproven:
		return notVerified(check.Textf("the CLI gave no sign of an input box that took the prompt, so Enter was not pressed; " +
			"if it has one, declare session.ready and session.echo in a manifest"))
	case len(standIn.Requests()) > 0:
		return ruleNotSubmitted.finding(check.Textf("the CLI called the model without the prompt, and %s", o.ending()))
	case says.network || len(standIn.Refused()) > 0:
		return notVerified(check.Textf("the CLI tried another host than the stand-in, and %s", o.ending()))
	case exited && (o.session || o.ExitCode != 0):
		return ruleExited.finding(check.Textf("the CLI %s before it sent the prompt", o.ending()))
	}
	return notVerified(check.Textf("the CLI took the arguments but never reached the stand-in, and %s", o.ending()))
}

func notVerified(reason check.Text) check.Finding {
	return ruleNotVerified.finding(check.Textf("not verified: %s", reason))
}

func (o observation) ending() check.Text {
	switch {
	case o.End == rehearsal.Flooded:
		return check.Textf("was ended at the limit of %d MiB of output", rehearsal.MaxOutput>>20)
	case o.End == rehearsal.Enough:
		return check.Textf("then stood still")
	case o.End == rehearsal.TimedOut:
		return check.Textf("was ended at the limit of %s", o.limit)
	case o.ExitCode < 0:
		return check.Textf("was ended by a signal")
	}
	return check.Textf("exited with code %d", o.ExitCode)
}

// wordyLines returns the CLI's lines without the frames that it draws around them.
func (o observation) wordyLines() []string {
	isFrame := func(r rune) bool { return unicode.IsSpace(r) || ('\u2500' <= r && r <= '\u259f') } // box drawing and blocks
	var lines []string
	for _, line := range o.Lines() {
		if words := strings.TrimFunc(line, isFrame); words != "" {
			lines = append(lines, words)
		}
	}
	return lines
}

// rows returns the CLI's last lines. A refusal comes first even if a page of help has followed it.
func (o observation) rows() []result.Row {
	lines := o.wordyLines()
	earlier := lines[:max(0, len(lines)-shownLines)]
	shown := lines[len(earlier):]
	if i := slices.IndexFunc(earlier, regexp.MustCompile(refusalWords).MatchString); i >= 0 {
		shown = slices.Concat([]string{earlier[i], "…"}, shown)
	}
	if hosts := o.stage.Model.Refused(); len(hosts) > 0 {
		shown = append(shown, "(the proxy refused "+strings.Join(hosts, ", ")+")")
	}
	rows := make([]result.Row, len(shown))
	for i, line := range shown {
		rows[i].Value = check.Line(line)
	}
	if len(rows) > 0 {
		rows[0].Label = o.name()
	}
	return rows
}
