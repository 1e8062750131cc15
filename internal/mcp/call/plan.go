package call

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/sealed"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/schema"
)

// maxNamed bounds the tools that an error names.
const maxNamed = 10

// tool is a listed tool. A schema is nil if there is none, or it is past a limit.
type tool struct {
	isReadOnly bool
	input      *schema.Schema
	output     *promise
}

// plan checks every call against the list. It seals either all of them or none.
func plan(calls []made, listing mcp.Listing) error {
	entries := map[string][]jsondoc.Value{}
	for _, entry := range listing.Tools {
		name := entry.Get("name").Str()
		entries[name] = append(entries[name], entry)
	}
	tools := map[string]*tool{}
	for i := range calls {
		c := &calls[i]
		if tools[c.Tool] == nil && entries[c.Tool] != nil {
			tools[c.Tool] = toolOf(entries[c.Tool], listing.Revision)
		}
		c.tool = tools[c.Tool]
		if err := c.refusal(listing); err != nil {
			return fmt.Errorf("nothing was called, because of call %d (%s): %w", i+1, check.Name(c.Tool), err)
		}
	}
	for i := range calls {
		c := &calls[i]
		request := sealed.Request{Tool: c.Tool, Arguments: []byte(c.args.Raw()), Headers: map[string]string{}}
		if c.tool.input != nil {
			addHeaders(request.Headers, c.tool.input.Root, c.args)
		}
		c.sealed = sealed.Seal(request)
	}
	return nil
}

// toolOf reads the entries of one name. Which of several a server runs is not known, so
// each must be read-only.
func toolOf(entries []jsondoc.Value, revision mcp.Revision) *tool {
	dialect := schema.Unnamed
	if revision.Has(mcp.DefaultDialect) {
		dialect = schema.Draft2020
	}
	t := &tool{isReadOnly: true, output: promiseOf(entries[0].Get("outputSchema"), dialect)}
	t.input, _ = schema.Parse(entries[0].Get("inputSchema"), dialect) // the list's findings name the limit
	for _, entry := range entries {
		t.isReadOnly = t.isReadOnly && entry.Get("annotations", "readOnlyHint").IsTrue()
	}
	return t
}

// refusal says why the call must not be made, if it must not.
func (c *made) refusal(listing mcp.Listing) error {
	switch {
	case c.tool == nil:
		return fmt.Errorf("the server has no such tool; it lists %s", namesOf(listing.Tools))
	case !c.tool.isReadOnly && !c.AllowWrites:
		const advice = "the tool lacks readOnlyHint: true, so it may change something; allow that with"
		return &result.OptionError{Advice: advice, Option: "Call.AllowWrites"}
	case c.ExpectError || c.tool.input == nil:
		return nil
	}
	if breach, _ := c.tool.input.Validate(c.args, schema.Reading{Nullable: true}); breach != nil {
		advice := fmt.Sprintf("its input schema refuses the arguments: args%s %s; mend them, or ask for a refusal with",
			check.Line(breach.Pointer), describe(breach))
		return &result.OptionError{Advice: advice, Option: "Call.ExpectError"}
	}
	return nil
}

func namesOf(tools []jsondoc.Value) string {
	var names []string
	for _, entry := range tools[:min(len(tools), maxNamed)] {
		names = append(names, check.Name(entry.Get("name").Str()).String())
	}
	switch {
	case len(tools) == 0:
		return "none"
	case len(tools) > maxNamed:
		names = append(names, fmt.Sprintf("and %d more", len(tools)-maxNamed))
	}
	return strings.Join(names, ", ")
}

// addHeaders adds the arguments that a schema marks with x-mcp-header.
func addHeaders(headers map[string]string, object *schema.Node, value jsondoc.Value) {
	for _, property := range object.Under("properties") {
		member := value.Get(property.Key)
		name, _ := property.Keywords["x-mcp-header"].(string)
		switch whole, isWhole := member.Int(); {
		case member.Kind() == jsondoc.Object:
			addHeaders(headers, property, member)
		case name == "" || !wire.IsVisibleASCII(name) || strings.ContainsAny(name, `"(),/:;<=>?@[\]{}`):
			// No header can have this name, and the list has a finding for it.
		case member.Kind() == jsondoc.String:
			headers[name] = member.Str()
		case isWhole:
			headers[name] = strconv.FormatInt(whole, 10)
		case member.Kind() == jsondoc.Bool, member.Kind() == jsondoc.Number:
			headers[name] = member.Raw()
		}
	}
}
