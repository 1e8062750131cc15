package lint

import (
	"regexp"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/schema"
)

// unknownToDraft7 lists the keywords under which VS Code's validator does not look.
var unknownToDraft7 = []string{
	"$defs", "$ref", "prefixItems", "dependentSchemas", "contentSchema",
	"unevaluatedItems", "unevaluatedProperties",
}

// unwalked lists those under which its chat does not look for arrays.
var unwalked = append([]string{"definitions", "propertyNames", "additionalItems"}, unknownToDraft7...)

func invalidInDraft7(s *search, t *tool) {
	if t.entry.Get("inputSchema").Kind() == jsondoc.Null {
		s.found(at(inputSchema), says("is null"))
	}
	inEachNode(func(s *search, n *schema.Node) {
		for _, f := range n.Faults(schema.Draft7) {
			isRepaired := n.Parent == nil && f.Keyword == "properties" && n.Keywords["properties"] == nil
			if !isRepaired && !isBelow(n, unknownToDraft7) {
				s.found(inSchema(inputSchema, n, f.Keyword), invalidIn(schema.Draft7, f))
			}
		}
	})(s, t)
}

// strippedRoot finds the parameters that VS Code's chat does not pass on.
func strippedRoot(s *search, t *tool) {
	if t.input == nil {
		return
	}
	root := t.input.Root
	if root.Type != "object" && len(t.parameters()) > 0 {
		s.found(at(inputSchema+"/type"), says("is not object, so the client offers no parameters"))
	}
	for _, keyword := range compositions {
		if branches := root.Under(keyword); len(branches) > 0 {
			s.found(inSchema(inputSchema, root, keyword), says("is taken out, with all that it says"))
		}
	}
}

var notInVSCodePrefix = regexp.MustCompile(`[^a-z0-9_.-]+`)

// vsCodeID returns the part of a tool's id that follows the server's prefix.
func vsCodeID(server, name string) string {
	const room, maxServer = 64 - len("mcp__"), 13
	id := naming{substitute: '_', keeps: "_-"}.substituted(name)
	if len(id) <= room-maxServer {
		return id
	}
	server = notInVSCodePrefix.ReplaceAllString(strings.ToLower(server), "_")
	return id[:min(len(id), room-min(len(server), maxServer))]
}

func sameVSCodeID(s *search, t *tool) {
	if t.name.Kind() != jsondoc.String {
		return
	}
	id := vsCodeID(s.server.Name, t.name.Str())
	if earlier, isTaken := s.renamed[id]; isTaken {
		s.foundCollision(earlier)
	}
	s.renamed[id] = t.index
}

// VS Code registers the last tool of each shared id first, fails on an earlier one, and so
// ends up with none of the server's other tools.
func lostToSameVSCodeID(s *search) {
	if len(s.renamed) == len(s.toolNames) {
		return
	}
	kept := map[int]bool{}
	for index, name := range s.toolNames {
		if last, isNamed := s.renamed[vsCodeID(s.server.Name, name)]; isNamed && last != index {
			kept[last] = true
		}
	}
	for index := range s.toolNames {
		if len(kept) > 0 && !kept[index] {
			s.affect(index)
		}
	}
}
