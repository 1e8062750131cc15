package schema

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// The limits on validating one value.
const (
	// MaxParts bounds the items or members of one array or object.
	MaxParts = 250_000
	// maxValueSteps is enough for 16 MiB of ordinary records.
	maxValueSteps = 100_000_000
)

// Reading is how a validator departs from JSON Schema. The zero Reading is the standard.
type Reading struct {
	// AsAjv asserts "format", and applies the keywords beside $ref in every dialect.
	AsAjv bool
	// Nullable lets OpenAPI's "nullable" allow a null.
	Nullable bool
	// Floats divides in floating point, where 0.07 is no multiple of 0.01.
	Floats bool
}

// Breach is where a value breaks a schema. It holds nothing of the value but its kind.
type Breach struct {
	// Pointer leads to the part. A key that the schema does not name is shown as "*".
	Pointer string
	Keyword string
	Kind    jsondoc.Kind
}

// Validate returns the first breach of the schema, or nil. isSure is false if none was found
// but some part went unjudged: for a pattern that cannot be read, a reference that leads
// nowhere, or a limit.
func (s *Schema) Validate(value jsondoc.Value, reading Reading) (breach *Breach, isSure bool) {
	d := newDiffer(false)
	d.explains, d.reading = true, reading
	d.steps = min(baseSearchSteps+stepsPerByte*len(value.Raw()), maxValueSteps)
	v := d.validation(s.Root, value, 0)
	return v.breach, v.verdict != unknown
}

// tooMany stands for an array or an object with more than [MaxParts].
type tooMany struct{}

// opened decodes one level of a value that is still text, and returns any other as it is.
// A whole tree could take a hundred times the memory of its text.
func opened(value any) any {
	text, isText := value.(jsondoc.Value)
	if !isText {
		return value
	}
	switch text.Kind() {
	case jsondoc.Array:
		count := text.Len()
		if count > MaxParts {
			return tooMany{}
		}
		items := make([]any, 0, count)
		for _, item := range text.Items() {
			items = append(items, item)
		}
		return items
	case jsondoc.Object:
		members := map[string]any{}
		for key, member := range text.Members() {
			if len(members) == MaxParts {
				return tooMany{}
			}
			members[key] = member
		}
		return members
	case jsondoc.Number:
		return json.Number(text.Raw())
	case jsondoc.String:
		return text.Str()
	case jsondoc.Bool:
		return text.IsTrue()
	}
	return nil
}

// stepTo returns the step to the part under a key, to which a node applies.
func stepTo(n *node, key any) string {
	if index, isIndex := key.(int); isIndex {
		return "/" + strconv.Itoa(index)
	}
	if n.Keyword == "properties" {
		return "/" + Token(n.Key)
	}
	return "/*" // such a key is data, and may be private
}

func (r Reading) divides(divisor, value *big.Rat) bool {
	if !r.Floats {
		return divides(divisor, value)
	}
	dividend, _ := value.Float64()
	by, _ := divisor.Float64()
	return dividend/by == math.Trunc(dividend/by)
}
