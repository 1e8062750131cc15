package lint

import (
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/schema"
)

// maxToolName is the most characters that the specification advises.
const maxToolName = 128

// tool is an entry of the tool list, with what several analyzers need to know of it.
type tool struct {
	index int
	// entry can be of any JSON kind. The next fields are its members.
	entry                                        jsondoc.Value
	name, description, rawInput, execution, meta jsondoc.Value
	// input and output are nil unless they are objects within the limits.
	input, output *schema.Schema
	// inputFaults are what the input schema's own dialect refuses.
	inputFaults []schema.Fault
	deviations  deviations
	// firstOfName is the index of the first tool with this name.
	firstOfName int
	// lowering is worked out on first use.
	lowering lowering
}

// parameters returns the top-level ones.
func (t *tool) parameters() []*schema.Node {
	if t.input == nil {
		return nil
	}
	return t.input.Root.Under("properties")
}

func (t *tool) outputNodes() []*schema.Node {
	if t.output == nil {
		return nil
	}
	return t.output.Nodes
}

func (p *pass) judgeTool(index int, entry jsondoc.Value) {
	if index >= p.pageEnd {
		p.turnPage(index)
	}
	members := gather(entry, toolList.fields)
	member := func(name string) jsondoc.Value { return members[indexOf(toolList.fields, name)] }
	p.tool = tool{
		index: index, entry: entry, name: member("name"), description: member("description"),
		rawInput: member("inputSchema"), execution: member("execution"), meta: member("_meta"),
	}
	t := &p.tool
	p.remember(t)
	if p.isObject(entry) {
		p.members("", members[:], toolList.fields)
		p.toolFields(t, member("annotations"), member("outputSchema"))
	}
	t.deviations.inTool(t, members[:])
	for _, s := range p.searches {
		if s.Run != nil && len(s.affected) > 0 && p.stopped.IsZero() {
			s.Run(s, t)
		}
	}
	p.flush() // the problems hold on to the schemas
	p.tool = tool{}
}

// remember notes the name of a tool, for the tools after it.
func (p *pass) remember(t *tool) {
	name := t.name.Str()
	p.toolNames = append(p.toolNames, name)
	first, isKnown := p.firstNamed[name]
	if !isKnown && t.name.Kind() == jsondoc.String {
		first, p.firstNamed[name] = t.index, t.index
	}
	t.firstOfName = first
}

func (p *pass) toolFields(t *tool, hints, output jsondoc.Value) {
	if t.name.Kind() == jsondoc.String {
		p.toolName(t.name.Str())
	}
	if p.isFirstRepeat(t.name) {
		p.report(&toolNameDuplicate, at("/name"), says("an earlier tool has the same name"))
	}
	p.described(t.description)
	if contradict(hints) {
		p.report(&hintsContradict, at("/annotations"), says(contradiction))
	}
	t.input, t.inputFaults = p.schema(inputSchema, t.rawInput)
	p.missingParameters(t)

	if p.Revision.Has(mcp.StructuredOutput) {
		t.output, _ = p.schema(outputSchema, output)
	} else if output.Kind() == jsondoc.Object {
		// The revision has no such field, but clients read it all the same.
		t.output, _ = schema.Parse(output, schema.Unnamed)
	}
}

func (p *pass) toolName(name string) {
	if _, hidden := findHidden(name); hidden {
		name = withoutInvisible(name) // those are reported as what they are
	}
	switch {
	case name == "":
		p.report(&toolNameFormat, at("/name"), says("is empty"))
	case !madeOf(name, "_-."):
		p.report(&toolNameFormat, at("/name"), says("has a character outside A-Z a-z 0-9 _ - ."))
	case len(name) > maxToolName:
		p.report(&toolNameFormat, at("/name"), overLimit("has", len(name), maxToolName))
	}
}
