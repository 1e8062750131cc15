package call

import (
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/schema"
)

// source is where a client takes the structured half from.
type source int

const (
	anySource source = iota
	asSent
	// fromText is for the clients with [clients.StructureFromText].
	fromText
)

// promise is a tool's outputSchema. Its schemas are nil if it is past a limit.
type promise struct {
	own, draft7 *schema.Schema
	// isDisputed means that it has a keyword on which validators differ.
	isDisputed bool
}

// promiseOf returns nil for a tool without an outputSchema.
func promiseOf(written jsondoc.Value, dialect schema.Dialect) *promise {
	if written.Kind() != jsondoc.Object {
		return nil
	}
	own, err := schema.Parse(written, dialect)
	if err != nil {
		return &promise{}
	}
	// Of two equal keys the last counts, so this overrides the dialect that the schema names.
	const label = `,"$schema":"http://json-schema.org/draft-07/schema#"}`
	relabelled := strings.TrimSuffix(written.Raw(), "}") + label
	draft7, _ := schema.Parse(asJSON(relabelled), schema.Draft7)
	isDisputed := func(n *schema.Node) bool { return slices.ContainsFunc(disputedKeywords, n.Has) }
	return &promise{own, draft7, slices.ContainsFunc(own.Nodes, isDisputed)}
}

var disputedKeywords = []string{
	"format", "nullable", "multipleOf", "$ref",
	"prefixItems", "unevaluatedItems", "unevaluatedProperties", "dependentSchemas",
}

// checkStructures judges the structured half, and the one that some clients make of the text.
func (a *answer) checkStructures(result jsondoc.Value, output *promise) {
	structure := result.Get("structuredContent")
	var made jsondoc.Value
	if slices.Contains([]string{"", "null", "false", "0", `""`}, structure.Raw()) {
		made = asJSON(firstText(result))
	}
	if !made.Exists() {
		a.checkStructure(structure, output, anySource)
		return
	}
	a.checkStructure(structure, output, asSent)
	if made.Kind() != jsondoc.Object {
		finding := ruleClientRefuses.At(check.Textf("/content/0/text"),
			"is %s in JSON, which a client takes for structuredContent and then refuses", made.Kind())
		finding.Fix = `Add a word to the text, as in "Sum: 3", or give structuredContent too, as in {"result": 3}.`
		a.addSign(sign{finding: finding, traits: []clients.Trait{clients.StructureFromText}, source: fromText})
	} else if output != nil {
		a.validate(made, output, fromText)
	}
}

func (a *answer) checkStructure(structure jsondoc.Value, output *promise, from source) {
	at := check.Textf("/structuredContent")
	isModern := !a.revision.Has(mcp.SchemaOutline)
	if structure.Exists() && structure.Kind() != jsondoc.Object {
		s := sign{traits: []clients.Trait{clients.StructureNotObject}, source: from, sameEraOnly: isModern}
		if structure.Kind() == jsondoc.Null {
			s.traits[0] = clients.StructureNull
		}
		s.finding = ruleField.At(at, "is %s, and must be an object", structure.Kind())
		if isModern {
			s.finding = ruleClientRefuses.At(at, "is %s, which only 2026-07-28 allows", structure.Kind())
		}
		a.addSign(s)
	}
	switch {
	case output == nil:
	case isGiven(structure) || (isModern && structure.Exists()):
		a.validate(structure, output, from)
	case !a.isError:
		finding := ruleOutputSchema.At(at, "is %s, though the tool has an outputSchema", structure.Kind())
		a.addSign(sign{finding: finding, traits: []clients.Trait{clients.StructureMissing}, source: from})
	}
}

// fixFormat names the usual case, which is a time without a zone.
const fixFormat = "Write the value in the format that the outputSchema names. A date-time needs " +
	"its zone: in Python, write `datetime.now(UTC)` in place of `datetime.now()`."

// validator is how the protocol, or a kind of client, holds a value to a schema.
type validator struct {
	// trait is zero for the protocol.
	trait   clients.Trait
	schema  *schema.Schema
	reading schema.Reading
}

func (a *answer) validate(structure jsondoc.Value, output *promise, from source) {
	ajv := schema.Reading{AsAjv: true, Nullable: true, Floats: true}
	validators := []validator{
		{schema: output.own, reading: schema.Reading{Nullable: true}},
		{clients.StructureInAjv, output.own, ajv},
		{clients.StructureInPython, output.own, schema.Reading{Floats: true}},
		{clients.StructureInDraft7, output.draft7, ajv},
	}
	at := "/structuredContent"
	if from == fromText {
		at = "/content/0/text"
	}
	if a.isError || from == fromText {
		validators = validators[len(validators)-1:] // no other looks at these
	}

	// Validators that find the same share a finding, which is the protocol's if it is among them.
	var signs []sign
	var breach *schema.Breach
	var isSure bool
	for i, v := range validators {
		if v.schema != nil && (i == 0 || output.isDisputed) {
			breach, isSure = v.schema.Validate(structure, v.reading)
		}
		found := sign{source: from, isDoubt: breach == nil}
		switch {
		case breach == nil && isSure:
			continue
		case breach == nil:
			found.finding = ruleUnmeasured.At(check.Line(at),
				"was not held to all of the outputSchema: a pattern, a reference or a size is beyond dryfit")
		case v.trait.ID == "":
			found.finding = ruleOutputSchema.At(check.Line(at+breach.Pointer), "%s", describe(breach))
		default:
			found.finding = ruleClientRefuses.At(check.Line(at+breach.Pointer), "%s", describe(breach))
		}
		if breach != nil && breach.Keyword == "format" {
			found.finding.Fix = fixFormat
		}
		said := found.finding.String()
		same := slices.IndexFunc(signs, func(s sign) bool { return s.finding.String() == said })
		if same < 0 {
			same, signs = len(signs), append(signs, found)
		}
		signs[same].traits = append(signs[same].traits, v.trait)
	}
	a.signs = append(a.signs, signs...)
}

// describe words a breach, to follow its place.
func describe(breach *schema.Breach) check.Text {
	switch breach.Keyword {
	case "required":
		return check.Textf("is missing, and the schema requires it")
	case "type":
		return check.Textf("is %s, which the schema's type does not allow", breach.Kind)
	case "additionalProperties", "unevaluatedProperties":
		return check.Textf("is a member that the schema does not allow")
	case "enum":
		return check.Textf("is none of the values that the schema lists")
	}
	return check.Textf("is %s that breaks the schema's %s", breach.Kind, breach.Keyword)
}

// asJSON returns the value that a text is in JSON, which is missing if it is none.
func asJSON(text string) jsondoc.Value {
	text = strings.Trim(text, " \t\r\n")
	if text == "" || !strings.ContainsAny(text[:1], `{["-0123456789tfn`) {
		return jsondoc.Value{} // this spares a long text the copies that parsing makes
	}
	value, _ := jsondoc.Parse([]byte(text))
	return value
}
