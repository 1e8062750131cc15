package wire

import (
	"context"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// The limits of one list.
const (
	MaxPages     = 1000
	MaxEntries   = 10000
	maxListBytes = 32 << 20
)

// List is one of the four lists that a server can offer.
type List struct {
	method method
	// member is the name of the result's array.
	member string
}

// The lists.
var (
	Tools     = List{"tools/list", "tools"}
	Prompts   = List{"prompts/list", "prompts"}
	Resources = List{"resources/list", "resources"}
	Templates = List{"resources/templates/list", "resourceTemplates"}
)

// Method returns the name of the list's request.
func (l List) Method() check.Text { return l.method.subject() }

// Step returns the step of the list's request.
func (l List) Step() string { return l.method.step() }

// MalformedList is the trait of a page that does not fit the protocol's schema.
const MalformedList = "list.malformed"

// NotArray is the fault of a page whose entries are of another kind.
func (l List) NotArray(kind jsondoc.Kind) *Fault {
	return NewFault(MalformedList, RulePagination.At(l.Method(), "%s is %s, and must be an array", l.member, kind))
}

// TooLong is the fault of a list with more than [MaxEntries].
func (l List) TooLong() *Fault {
	return fault(RuleLimit.At(l.Method(), "the list passes the limit of 10,000 entries"))
}

// List reads every page of a list, and shows each page's result to inspect. A
// nextCursor of null ends the list, and is for inspect to judge. With an error it
// returns the entries read so far.
func (c *Conn) List(ctx context.Context, list List, inspect func(result jsondoc.Value)) ([]jsondoc.Value, error) {
	entries, err := c.readPages(ctx, list, inspect)
	return entries, asFault(err, list.method)
}

func (c *Conn) readPages(ctx context.Context, list List, inspect func(jsondoc.Value)) ([]jsondoc.Value, error) {
	var (
		entries []jsondoc.Value
		cursor  *string
		size    int
	)
	subject, seen := list.Method(), map[string]bool{}
	for page := 1; page <= MaxPages; page++ {
		result, err := c.call(ctx, list.method, c.params(cursor))
		if err != nil {
			return entries, err
		}
		inspect(result)
		array, next := result.Get(list.member), result.Get("nextCursor")
		size += len(result.Raw())
		switch {
		case array.Kind() != jsondoc.Array:
			return entries, list.NotArray(array.Kind())
		case size > maxListBytes:
			return entries, fault(RuleLimit.At(subject, "the pages pass the limit of 32 MiB"))
		case next.Kind() == jsondoc.String && seen[next.Str()]:
			// The page most likely repeats an earlier one, whose entries are no duplicates.
			return entries, fault(RulePagination.At(subject, "page %d repeats an earlier nextCursor, so the cursors loop for ever", page))
		}
		for _, entry := range array.Items() {
			if len(entries) == MaxEntries {
				return entries, list.TooLong()
			}
			entries = append(entries, entry.Clone())
		}
		switch next.Kind() {
		case jsondoc.Missing, jsondoc.Null:
			return entries, nil
		case jsondoc.String:
			cursor = new(strings.Clone(next.Str()))
			seen[*cursor] = true
		default:
			return entries, fault(RulePagination.At(subject, "nextCursor is %s, and must be a string", next.Kind()))
		}
	}
	// Endless pages repeat their entries too, so none is kept.
	return nil, fault(RuleLimit.At(subject, "nextCursor leads on past the limit of 1,000 pages"))
}
