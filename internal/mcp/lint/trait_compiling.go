package lint

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/schema"
)

// This file says how each client uses Ajv, and trait_ajv.go what Ajv then refuses.

func outputInDraft7(s *search, t *tool) {
	s.foundFaults(outputSchema, s.outputFaults(t, compileAsDraft7))
}

// opencode asks for a page again, and skips its output schemas, if the first error
// is about the form of one or about a reference.
func outputWithRetry(s *search, t *tool) {
	faults := s.outputFaults(t, compileAsDraft7)
	isMalformed := slices.ContainsFunc(t.deviations, func(d deviation) bool {
		return isUnder(d.path, outputSchema) && d.path != outputDialect
	})
	if isMalformed || (len(faults) > 0 && faults[0].isReference) {
		s.retried = true
	}
	if !s.retried {
		s.foundFaults(outputSchema, faults)
	}
}

func outputInOwnDialect(s *search, t *tool) {
	s.foundFaults(outputSchema, s.outputFaults(t, compileAsDeclared))
}

func inputInOwnDialect(s *search, t *tool) { s.foundFaults(inputSchema, compileAsDeclared(t.input)) }

// Ajv finds a member such as constructor on every object, so an optional property of that
// name is never absent, and has the wrong type whenever it is left out.
func inheritedProperties(s *search, field string, parsed *schema.Schema) {
	if parsed == nil {
		return
	}
	for _, n := range parsed.Nodes {
		if n.Keyword != "properties" || n.Key == "__proto__" || !slices.Contains(objectMembers, n.Key) {
			continue
		}
		isRequired := slices.Contains(schema.Strings(n.Parent.Keywords["required"]), n.Key)
		if !isRequired && hasAny(n, "type", "enum", "const", "$ref", "anyOf", "oneOf") {
			const problem = "is optional and named like a member of every JavaScript object, " +
				"so validation fails when it is left out"
			s.found(inSchema(field, n, ""), says(problem))
		}
	}
}

func inheritedInInput(s *search, t *tool) { inheritedProperties(s, inputSchema, t.input) }

func inheritedInOutput(s *search, t *tool) { inheritedProperties(s, outputSchema, t.output) }

// fault is something in a schema that a client cannot take.
type fault struct {
	node             *schema.Node
	keyword, problem string
	isReference      bool
}

func (s *search) foundFaults(field string, faults []fault) {
	for _, f := range faults {
		s.found(inSchema(field, f.node, f.keyword), says(f.problem))
	}
}

// compileAsDraft7 ignores $schema, as SDK 1.x does.
func compileAsDraft7(parsed *schema.Schema) []fault { return compile(parsed, schema.Draft7) }

// compileAsDeclared picks Ajv's engine by $schema, as SDK 2.x does.
func compileAsDeclared(parsed *schema.Schema) []fault {
	if parsed == nil {
		return nil
	}
	declared, isDeclared := parsed.Root.Keywords["$schema"].(string)
	switch dialect := parsed.Root.Dialect; {
	case !isDeclared:
		return compile(parsed, schema.Draft2020)
	case dialect >= schema.Draft6 && dialect <= schema.Draft2020 && strings.HasPrefix(declared, "http"):
		return compile(parsed, max(dialect, schema.Draft7))
	}
	return []fault{{node: parsed.Root, keyword: "$schema", problem: "names none of 2020-12, 2019-09, draft-07 and draft-06"}}
}

// outputFaults compiles the output schema of the next tool. An SDK has one Ajv for the
// whole list, which remembers each schema that has an $id at its root.
func (s *search) outputFaults(t *tool, compile func(*schema.Schema) []fault) []fault {
	if t.output == nil {
		return nil
	}
	isEarlier := func(n *schema.Node, keyword string) bool { return s.compiled[addressIn(n, keyword)] != nil }
	root := t.output.Root
	if isEarlier(root, "$id") {
		return nil // the earlier schema is used in its place
	}
	faults := slices.DeleteFunc(compile(t.output), func(f fault) bool {
		return f.keyword == "$ref" && isEarlier(f.node, "$ref")
	})
	for _, n := range t.output.Nodes {
		if len(s.compiled) > 0 && isEarlier(n, "$id") && *s.compiled[addressIn(n, "$id")] != *digestOf(n) {
			const problem = "differs from an earlier tool's output schema with the same $id"
			return append(faults, fault{node: n, problem: problem, isReference: true})
		}
	}
	if id := addressIn(root, "$id"); id != "" {
		s.compiled[id] = digestOf(root)
	}
	return faults
}

// addressIn returns the URI under a keyword as it is written, less its fragment.
func addressIn(n *schema.Node, keyword string) string {
	uri, _ := n.Keywords[keyword].(string)
	address, _, _ := strings.Cut(uri, "#")
	return address
}

type digest = [sha256.Size]byte

func digestOf(n *schema.Node) *digest { return new(sha256.Sum256([]byte(schema.Canonical(n.Value)))) }
