package call

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/result"
)

// enter adds a step for each call to the target, and what each client loses to its ledger.
func (s *session) enter(target *result.Target, seen mcp.Observation) {
	readers := s.readersOf(seen)
	before := make([]result.Client, len(readers))
	for i, r := range readers {
		before[i] = beforeTheCalls(target, r.Name)
	}
	sent, answered := 0, 0
	for i := range s.calls {
		c := &s.calls[i]
		if c.answer != nil {
			c.findings = withoutHabits(c.findings, target)
		}
		v := c.judge(readers)
		step := s.stepOf(i+1, c, v.findings)
		for j, r := range readers {
			if c.answer != nil {
				book(target, r.Name, step.Call.Tool, v.effects[j])
			}
			v.effects[j] = v.effects[j].Worse(effectOnCall(before[j], step.Call.Tool))
			step.Call.Effects = append(step.Call.Effects, check.Harm{Client: r.Name, Effect: v.effects[j]})
		}
		target.Steps = append(target.Steps, step)
		if c.wasSent {
			sent++
		}
		if c.answer != nil {
			answered++
			s.showCall(step, c, readers, v, target.Secrets)
		}
	}
	for _, record := range clients.Judged() {
		if record.Result == nil {
			target.Ledger.Demote(record.Name)
		}
		if record.Result == nil || answered < len(s.calls) {
			target.Ledger.Doubt(record.Name, whyUnknown(record))
		}
	}
	if answered < len(s.calls) && target.Unchecked.IsZero() {
		target.Unchecked = check.Textf("the result of %s", result.Count(len(s.calls)-answered, "call"))
	}
	target.Server.Revision = cmp.Or(string(s.revision), target.Server.Revision)
	target.Caveat = check.Textf(
		"Calls made: %d of %d. For the rest of the server, see `dryfit check mcp`.", sent, len(s.calls))
}

// withoutHabits drops the faults with which the server frames every reply. The exchange has
// their findings, at the level that the clients' reactions give them.
func withoutHabits(findings []check.Finding, target *result.Target) []check.Finding {
	return slices.DeleteFunc(findings, func(finding check.Finding) bool {
		hasRule := func(known check.Finding) bool { return known.Rule == finding.Rule }
		return slices.ContainsFunc(target.Findings, hasRule)
	})
}

func whyUnknown(record *clients.Record) check.Text {
	if record.Result == nil {
		return check.Textf("what it does with a result was not measured")
	}
	return check.Textf("not every call gave a result")
}

// readersOf returns the clients whose results were measured and the named ones, each in
// the era that it would use.
func (s *session) readersOf(seen mcp.Observation) []reader {
	var readers []reader
	for _, record := range clients.Judged() {
		isModern := seen.Modern == mcp.Works && record.SpeaksModern(seen.Transport != mcp.TransportStdio)
		if record.Result != nil || slices.Contains(s.policy.Clients, record.Name) {
			readers = append(readers, newReader(record, isModern))
		}
	}
	return readers
}

// beforeTheCalls returns what a client loses to the exchange and the list. The ledger has
// yet to book the findings.
func beforeTheCalls(target *result.Target, name string) result.Client {
	client := target.Client(name)
	client.Tools = slices.Clone(client.Tools)
	for _, finding := range target.AllFindings() {
		for _, harm := range finding.Clients.List() {
			if harm.Client == name {
				client.Effect = client.Effect.Worse(harm.Effect)
			}
		}
	}
	return client
}

// effectOnCall fails a call that the client could not make at all.
func effectOnCall(client result.Client, tool check.Text) check.Effect {
	isLost := func(t result.ToolEffect) bool { return t.Tool == tool && t.Effect.IsLoss() }
	switch {
	case client.Effect == check.ServerLost, slices.ContainsFunc(client.Tools, isLost):
		return check.CallFails
	case client.Effect == check.Unknown:
		return check.Unknown
	}
	return check.Works
}

// book enters a client's loss on a tool, unless an earlier call has.
func book(target *result.Target, client string, tool check.Text, effect check.Effect) {
	switch {
	case effect == check.Unknown:
		target.Ledger.Doubt(client, check.Textf("what it does with an answer of %s was not measured", tool))
	case !slices.Contains(target.Client(client).Tools, result.ToolEffect{Tool: tool, Effect: effect}):
		target.Ledger.Enter(result.Loss{Client: client, Tool: tool, Effect: effect})
	}
}

func (s *session) stepOf(number int, c *made, findings []check.Finding) result.Step {
	tool := check.Name(c.Tool)
	for i := range findings {
		f := &findings[i]
		if strings.HasPrefix(f.Subject.String(), "/") {
			f.Pointer = f.Subject
		}
		f.Entry, f.Subject = tool, check.Join([]check.Text{tool, f.Subject}, ": ")
		if f.Rule == ruleNothingArrives.ID && len(s.policy.Clients) > 0 {
			f.Level = check.Note // the policy raises it again if it harms a named client
		}
	}
	step := result.Step{
		Name: fmt.Sprintf("call %d", number), Detail: check.Textf("%s: %s", tool, c.summary()),
		ElapsedMs: c.elapsed.Milliseconds(), Findings: findings, Call: &result.Call{Tool: tool},
	}
	if !c.wasSent {
		step.Status = check.StatusSkipped
	}
	return step
}

// summary gives the kinds and sizes of what came, and nothing of what it says.
func (c *made) summary() check.Text {
	switch {
	case !c.wasSent:
		return check.Textf("not called")
	case c.answer == nil || c.answer.isUnfinished:
		return check.Textf("no result")
	}
	phrases := []check.Text{c.answer.refusal}
	for _, p := range c.answer.parts {
		phrases = append(phrases, p.label())
	}
	if len(c.answer.parts) == 0 {
		phrases = append(phrases, check.Textf("no content"))
	}
	return check.Join(phrases, ", ")
}

func (p *part) label() check.Text {
	if p.count > 1 {
		return check.Textf("%s (%d blocks, %d bytes)", p.noun, p.count, p.bytes)
	}
	return check.Textf("%s (%s)", p.noun, result.Count(p.bytes, "byte"))
}
