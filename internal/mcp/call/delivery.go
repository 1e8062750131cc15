package call

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp"
)

// reader is a client, with its reactions in the era that it would use with the server.
type reader struct {
	*clients.Record
	isModern  bool
	reactions map[clients.Trait][]clients.Reaction
}

func newReader(record *clients.Record, isModern bool) reader {
	r := reader{record, isModern, map[clients.Trait][]clients.Reaction{}}
	for _, reaction := range record.Result {
		if reaction.Only == clients.BothEras || (reaction.Only == clients.ModernEra) == isModern {
			r.reactions[reaction.Trait] = append(r.reactions[reaction.Trait], reaction)
		}
	}
	return r
}

func (r reader) has(trait clients.Trait) bool { return r.reactions[trait] != nil }

// worstOf returns the worst that any of the traits does. A sure loss outweighs a doubt.
func (r reader) worstOf(traits ...clients.Trait) check.Effect {
	worst := check.Works
	for _, trait := range traits {
		for _, reaction := range r.reactions[trait] {
			worst = surer(worst, reaction.Effect)
		}
	}
	return worst
}

// surer is [check.Effect.Worse] for one call, where a doubt can hide no more than a change.
func surer(a, b check.Effect) check.Effect {
	if worse := a.Worse(b); worse != check.Unknown || (a != check.Changed && b != check.Changed) {
		return worse
	}
	return check.Changed
}

// effectOf returns what a sign does to the client.
func (r reader) effectOf(s sign, revision mcp.Revision) check.Effect {
	if s.source != anySource && (s.source == fromText) != r.has(clients.StructureFromText) {
		return check.Works
	}
	effect := r.worstOf(s.traits...)
	isOtherEra := r.isModern != revision.Has(mcp.Discover)
	isUnsure := s.isDoubt || (s.sameEraOnly && isOtherEra)
	if isUnsure && (effect != check.Works || s.traits == nil) {
		return check.Unknown
	}
	return effect
}

// delivery is what one client gives its model of a result that it takes.
type delivery struct {
	// given holds the parts that arrive, or may.
	given []*part
	// lost holds those that do not arrive and are not repeated, and doubted those that may not.
	lost, doubted []*part
	// cut is the reaction to the length of the text, if there is one.
	cut *clients.Reaction
}

func (r reader) deliver(a *answer) delivery {
	var d delivery
	effects := make([]check.Effect, len(a.parts))
	for i, p := range a.parts {
		effects[i] = r.worstOf(r.dropping(p, a.isError)...)
		if effects[i] != check.Changed {
			d.given = append(d.given, p)
		}
	}
	for i, p := range a.parts {
		isInText := !p.addsToText && (d.gives(textBlock) || d.gives(errorMessage))
		isInStructure := !p.addsToStructure && d.gives(structured)
		switch {
		case isInText || isInStructure:
		case effects[i] == check.Changed:
			d.lost = append(d.lost, p)
		case effects[i] == check.Unknown:
			d.doubted = append(d.doubted, p)
		}
	}
	d.cut = r.cutOf(d, a.isError)
	return d
}

func (r reader) dropping(p *part, isError bool) traits {
	switch {
	case !isError:
		return slices.Concat(p.droppedBy, p.besides)
	case r.has(clients.ErrorAsJSON):
		return p.inError
	}
	return slices.Concat(p.droppedBy, p.besides, p.inError)
}

func (d delivery) gives(f *form) bool {
	return slices.ContainsFunc(d.given, func(p *part) bool { return p.form == f })
}

// cutOf returns the worst reaction to the amount of text that the client passes on.
func (r reader) cutOf(d delivery, isError bool) *clients.Reaction {
	var total size
	blocks := 0
	for _, p := range d.given {
		// A client that gives both halves leaves out one that is the other letter for letter.
		isCopy := p.form == structured && !p.addsToText && p.bytes == total.bytes
		if !isCopy && (!p.isBinary || (p.isBlob && r.has(clients.BlobAsText))) {
			total.add(p.size)
		}
		blocks += p.count
	}
	if isError && d.gives(textBlock) && r.has(clients.ErrorTwice) {
		total.add(total)
	}
	amounts := map[clients.Trait]int{clients.LongError: total.characters}
	if !isError {
		amounts = map[clients.Trait]int{
			clients.LongText: total.characters, clients.ManyBytes: total.bytes, clients.ManyLines: total.lines,
		}
	}
	if !isError && blocks == 1 {
		amounts[clients.LongSingleText] = total.characters
	}
	if !isError && !d.gives(image) && !d.gives(imageBlob) {
		amounts[clients.LongTextNoImage] = total.characters
	}
	var worst *clients.Reaction
	for i, reaction := range r.Result {
		isPassed := amounts[reaction.Trait] > reaction.Limit
		if isPassed && (worst == nil || surer(worst.Effect, reaction.Effect) != worst.Effect) {
			worst = &r.Result[i]
		}
	}
	return worst
}
