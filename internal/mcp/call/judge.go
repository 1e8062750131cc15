package call

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
)

// verdict is what each client makes of one call.
type verdict struct {
	findings []check.Finding
	// effects and deliveries go with the readers, index by index.
	effects    []check.Effect
	deliveries []delivery
}

// judge returns the verdict on a call. Its findings lack the tool's name.
func (c *made) judge(readers []reader) *verdict {
	v := &verdict{findings: slices.Clone(c.findings)}
	isFault := func(finding check.Finding) bool { return finding.Level != check.Note }
	isClean := c.answer != nil && !c.answer.isUnfinished && !slices.ContainsFunc(c.findings, isFault)
	switch a := c.answer; {
	case a == nil:
	case a.isUnfinished:
		v.findings = append(v.findings,
			ruleUnfinished.At(nowhere, "the server asks for input, which dryfit refuses, so no result came"))
	case a.isError && !c.ExpectError:
		v.findings = append(v.findings, ruleError.At(nowhere, "the answer is %s", a.refusal))
	case !a.isError && c.ExpectError:
		v.findings = append(v.findings,
			ruleNoError.At(nowhere, "an error was expected, and the call succeeded"))
	}
	v.effects, v.deliveries = make([]check.Effect, len(readers)), make([]delivery, len(readers))
	for i, r := range readers {
		v.effects[i] = check.Works
		if !isClean || r.Result == nil {
			v.effects[i] = check.Unknown
		}
	}
	if c.answer == nil || c.answer.isUnfinished {
		return v
	}

	for _, s := range c.answer.signs {
		// A fault of the server's is a finding whether or not it harms a client.
		if s.finding.Rule != ruleClientRefuses.ID && s.source != fromText {
			v.findings = append(v.findings, s.finding)
		}
	}
	for i, r := range readers {
		if r.Result == nil {
			continue
		}
		v.effects[i] = v.effects[i].Worse(v.judgeParsing(r, c.answer))
		if v.effects[i] != check.CallFails {
			v.deliveries[i] = r.deliver(c.answer)
			v.effects[i] = v.effects[i].Worse(v.judgeDelivery(r, c.answer, v.deliveries[i]))
		}
	}
	return v
}

// harm gives a client an effect through a finding, which it adds unless that is there.
func (v *verdict) harm(client string, finding check.Finding, effect check.Effect) check.Effect {
	if effect == check.Works {
		return effect
	}
	same := slices.IndexFunc(v.findings, func(known check.Finding) bool { return isSame(known, finding) })
	if same < 0 {
		same, v.findings = len(v.findings), append(v.findings, finding)
	}
	harms := &v.findings[same].Clients
	*harms = harms.With(check.HarmsOf(check.Harm{Client: client, Effect: effect}))
	return effect
}

func isSame(a, b check.Finding) bool {
	return a.Rule == b.Rule && a.Subject == b.Subject && a.Message == b.Message
}

// judgeParsing returns whether a client takes the answer at all.
func (v *verdict) judgeParsing(r reader, a *answer) check.Effect {
	worst := check.Works
	for _, s := range a.signs {
		worst = worst.Worse(v.harm(r.Name, s.finding, r.effectOf(s, a.revision)))
	}
	for _, reaction := range r.reactions[clients.ResultDepth] {
		if a.depth > reaction.Limit {
			finding := ruleClientRefuses.At(nowhere,
				"the result nests %d levels, over the limit of %d", a.depth, reaction.Limit)
			worst = worst.Worse(v.harm(r.Name, finding, reaction.Effect))
		}
	}
	return worst
}

// judgeDelivery returns how much of an answer that it takes a client gives its model.
func (v *verdict) judgeDelivery(r reader, a *answer, d delivery) check.Effect {
	worst := check.Works
	harm := func(finding check.Finding, effect check.Effect) {
		worst = surer(worst, v.harm(r.Name, finding, effect))
	}
	for _, p := range d.lost {
		finding := ruleDropped.At(nowhere, "%s is dropped, and what remains does not repeat it", p.noun)
		if len(d.given) == 0 && !p.isHollow {
			finding = ruleNothingArrives.At(nowhere, "the model gets nothing at all, since %s is dropped", p.noun)
		}
		harm(finding, check.Changed)
	}
	for _, p := range d.doubted {
		harm(ruleUnmeasured.At(nowhere, "whether %s arrives depends on the model", p.noun), check.Unknown)
	}
	switch {
	case d.cut != nil && d.cut.Effect != check.Unknown:
		harm(ruleCut.At(nowhere, "the text is too long to arrive whole"), d.cut.Effect)
	case d.cut != nil:
		const message = "whether this much text is cut depends on the model, or was not measured"
		harm(ruleUnmeasured.At(nowhere, message), check.Unknown)
	case a.bytes > largestMeasured:
		harm(ruleUnmeasured.At(nowhere, "no client was measured on a result of more than 4 MiB"), check.Unknown)
	}
	return worst
}
