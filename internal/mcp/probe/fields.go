package probe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/wire"
)

// fieldOddities judges the result of an era's first request. Clients check its fields by
// the newest revision of the era, whichever was agreed on, so such a field may be a trait
// without being a fault.
func fieldOddities(agreed mcp.Revision, kind lint.ResultKind, step string, first jsondoc.Value) []wire.Oddity {
	method := check.Name(wire.StepName(step))
	faults := lint.JudgeResult(agreed, kind, method, first)
	all := faults
	if agreed < mcp.V20251125 {
		all = lint.JudgeResult(mcp.V20251125, kind, method, first)
	}
	var oddities []wire.Oddity
	for _, finding := range all {
		oddity := wire.Oddity{Step: step}
		if finding.Rule == lint.ResultRule.ID {
			oddity.Trait = fieldTrait(first, finding.Pointer.String())
		} else {
			oddity.Step = "" // such as hidden text, which no parser minds
		}
		if slices.Contains(faults, finding) {
			oddity.Finding = finding
		}
		if oddity.Trait != "" || oddity.Finding.Rule != "" {
			oddities = append(oddities, oddity)
		}
	}
	return oddities
}

// fieldTrait names a wrong field by its pointer, with 0 for any index, and by what it holds.
func fieldTrait(value jsondoc.Value, pointer string) string {
	keys := strings.Split(strings.TrimPrefix(pointer, "/"), "/")
	for i, key := range keys {
		if value.Kind() != jsondoc.Array {
			value = value.Get(key)
			continue
		}
		keys[i] = "0"
		for index, item := range value.Items() {
			if strconv.Itoa(index) == key {
				value = item
			}
		}
	}
	kind := map[jsondoc.Kind]string{
		jsondoc.Missing: "missing", jsondoc.Null: "null", jsondoc.Bool: "boolean", jsondoc.Number: "number",
		jsondoc.String: "string", jsondoc.Object: "object", jsondoc.Array: "array",
	}[value.Kind()]
	if value.Kind() == jsondoc.Array && value.Len() == 0 {
		kind = "[]" // as PHP writes an empty object
	}
	return "/" + strings.Join(keys, "/") + "=" + kind
}
