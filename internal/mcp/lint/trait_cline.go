package lint

import (
	"slices"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/schema"
)

// noNameOrInput finds the entries that Cline skips on stdio, where it validates nothing else.
func noNameOrInput(s *search, t *tool) {
	for _, d := range t.deviations {
		// To JavaScript an array is an object too.
		if d.path == "" || d.path == "/name" || (d.path == inputSchema && d.kind != jsondoc.Array) {
			s.found(d.place, d.message)
		}
	}
}

func descriptionNoText(s *search, t *tool) {
	for _, d := range t.deviations {
		if d.path == "/description" && d.kind != jsondoc.Null {
			s.found(d.place, d.message)
		}
	}
}

// untypedRootUnion finds a schema that Cline cannot tell to be of an object. It goes by
// the first union that it meets, and follows no reference.
func untypedRootUnion(s *search, t *tool) {
	if t.input == nil {
		return
	}
	root := t.input.Root
	_, hasType := root.Type.(string)
	if hasType || slices.ContainsFunc([]string{"properties", "required", "additionalProperties"}, root.Has) {
		return
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		branches := root.Under(keyword)
		if len(branches) == 0 {
			continue
		}
		isOther := func(branch *schema.Node) bool { return branch.Type != "object" }
		objects := slices.DeleteFunc(slices.Clone(branches), isOther)
		if len(objects) == 0 || (keyword != "allOf" && len(objects) < len(branches)) {
			s.found(at(inputSchema+"/type"), says("is not object, nor is that of each branch of "+keyword))
		}
		return
	}
}
