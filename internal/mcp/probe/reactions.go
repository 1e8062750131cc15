package probe

import (
	"cmp"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
)

// everyStep is the step of a trait that all of a client's requests meet, in either era.
const everyStep = "all"

// sighting is an oddity with what it does to each measured client.
type sighting struct {
	wire.Oddity
	era   *era
	harms check.Harms
}

// findings returns one finding for each fault, however many requests and eras show it. Each
// says what it does to the clients. A legal oddity is a finding only if one of them may mind.
func (x *exchange) findings() []check.Finding {
	var faults, legal []sighting
	for _, e := range []*era{&x.modern, &x.handshake} {
		// Without a handshake, the way in which an era is refused may be a mere symptom, as of a login.
		isSymptom := !e.support.Exists() && x.handshake.support != mcp.Works
		for _, oddity := range e.oddities {
			if s := (sighting{oddity, e, x.harms(e, oddity)}); oddity.Finding.Rule != "" {
				faults = append(faults, s)
			} else if !isSymptom {
				legal = append(legal, s)
			}
		}
	}
	var merged []sighting
	lost := map[string]bool{}
	// Faults go first, so that their traits need no finding of their own where they are legal.
	for _, s := range slices.Concat(faults, legal) {
		for _, harm := range s.harms.List() {
			lost[harm.Client] = lost[harm.Client] || harm.Effect == check.ServerLost
		}
		if i := slices.IndexFunc(merged, s.repeats); i >= 0 {
			merged[i].harms = merged[i].harms.With(s.harms)
		} else {
			merged = append(merged, s)
		}
	}

	var findings result.Collector
	for _, s := range merged {
		finding, matters := s.finding(lost)
		if s.era == &x.handshake && x.modern.support == mcp.Works && s.era.support == mcp.Works {
			finding = lint.OnlyUnder(s.era.listing.Revision, finding)
		}
		if matters {
			findings.Add(finding)
		}
	}
	return findings.Findings()
}

// repeats reports whether s shows the same fault as an earlier sighting.
func (s sighting) repeats(earlier sighting) bool {
	a, b := earlier.Finding, s.Finding
	if b.Rule == "" {
		return earlier.Trait == s.Trait && (a.Rule == "" || earlier.Step == s.Step || wire.RecursInEveryReply(a))
	}
	// The first request of the modern era has another name.
	isSameField := !a.Pointer.IsZero() && a.Pointer == b.Pointer && a.Entry == discoverSubject()
	isSamePlace := a.Subject == b.Subject || isSameField || wire.RecursInEveryReply(a)
	return a.Rule == b.Rule && a.Message == b.Message && isSamePlace
}

// finding returns the finding of a sighting, and whether it is worth reporting.
func (s sighting) finding(lost map[string]bool) (check.Finding, bool) {
	harms, allTakeIt := s.harms.List(), s.harms != check.Harms{}
	for i, harm := range harms {
		allTakeIt = allTakeIt && harm.Effect == check.Works
		if harm.Effect == check.Unknown && lost[harm.Client] {
			harms[i].Effect = check.Works // another finding says what becomes of this client
		}
	}
	finding, isLegal := s.Finding, s.Finding.Rule == ""
	switch {
	case isLegal:
		finding = traitFinding(s.Trait, check.Name(wire.StepName(s.Step)))
	case allTakeIt && s.Trait != "" && finding.Level == check.Fail && wire.IsAboutFraming(finding):
		finding.Level = check.Review
		finding.Message = check.Textf("%s; this breaks the protocol, though every measured client takes it", finding.Message)
	}
	finding.Clients = check.HarmsOf(harms...)
	return finding, !isLegal || harmsAny(finding.Clients, check.ServerLost, check.Unknown)
}

func harmsAny(harms check.Harms, effects ...check.Effect) bool {
	return slices.ContainsFunc(harms.List(), func(harm check.Harm) bool { return slices.Contains(effects, harm.Effect) })
}

// traitFinding words a trait as the clients' table does.
func traitFinding(id string, subject check.Text) check.Finding {
	trait := clients.FindExchangeTrait(id)
	finding := ruleExchange.At(subject, "%s", check.Line(cmp.Or(trait.Summary, "the reply has the trait "+id)))
	finding.Entry, finding.Fix = subject, cmp.Or(trait.Fix, finding.Fix)
	return finding
}

// harms says what an oddity does to each measured client. It says nothing of a finding
// that belongs to no step, or of a note with no trait.
func (x *exchange) harms(e *era, oddity wire.Oddity) check.Harms {
	if oddity.Step == "" || (oddity.Trait == "" && oddity.Finding.Level == check.Note) {
		return check.Harms{}
	}
	trait := clients.FindExchangeTrait(oddity.Trait)
	return measuredHarms(func(client *clients.Record) check.Effect { return x.effect(client, e, trait, oddity.Step) })
}

func measuredHarms(effectOn func(*clients.Record) check.Effect) check.Harms {
	var harms []check.Harm
	for _, client := range clients.Judged() {
		if client.Evidence == clients.Measured {
			harms = append(harms, check.Harm{Client: client.Name, Effect: effectOn(client)})
		}
	}
	return check.HarmsOf(harms...)
}

func (x *exchange) effect(client *clients.Record, e *era, trait clients.ExchangeTrait, step string) check.Effect {
	if x.transport == mcp.TransportStdio {
		client = client.OnStdio()
	}
	triesModern := client.SpeaksModern(x.transport != mcp.TransportStdio)
	staysModern := triesModern && x.modern.support == mcp.Works
	switch {
	case step == wire.StepStart, step == everyStep:
		return trait.Effect(client, step)
	case e == &x.modern && !triesModern, e == &x.handshake && staysModern:
		return check.Works // it is never in this era
	}
	effect := e.effect(client, trait, step)
	// The modern rows are measured on a server that has no handshake to fall back on.
	mayFallBack := staysModern && step == wire.StepDiscover && x.handshake.support == mcp.Works
	if effect == check.ServerLost && mayFallBack && !x.handshake.loses(client) {
		return check.Unknown
	}
	return effect
}

// effect is for a client that is in this era.
func (e *era) effect(client *clients.Record, trait clients.ExchangeTrait, step string) check.Effect {
	row := step
	if e.isModern() && step != wire.StepEnd {
		row = "modern-" + step
	}
	effect := trait.Effect(client, row)
	isInTools := func(o wire.Oddity) bool { return o.Trait == trait.ID && o.Step == wire.StepTools }
	isAfterHandshake := !slices.Contains([]string{wire.StepDiscover, wire.StepInitialize, wire.StepTools, wire.StepGet}, step)
	switch {
	case effect != check.Unknown:
		return effect
	case clients.FindExchangeTrait("any").Effect(client, row) == check.Works:
		return check.Works // it never takes this step
	case trait.ID != "" && isAfterHandshake && slices.ContainsFunc(e.oddities, isInTools):
		// A client reads every reply after the handshake with the same code.
		return e.effect(client, trait, wire.StepTools)
	}
	return check.Unknown
}

// loses reports whether any oddity of the era loses the server for a client that is in it.
func (e *era) loses(client *clients.Record) bool {
	return slices.ContainsFunc(e.oddities, func(o wire.Oddity) bool {
		return e.effect(client, clients.FindExchangeTrait(o.Trait), o.Step) == check.ServerLost
	})
}
