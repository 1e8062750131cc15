package lint

import (
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/schema"
)

// maxToolName is the most characters that the specification advises.
const maxToolName = 128

func (j *judge) tool(index int, entry jsondoc.Value) {
	defer schema.Reserve(len(entry.Raw()))()
	tool := &Tool{Index: index, Entry: entry}
	j.current = tool
	if j.entry(entry) {
		j.toolFields(tool)
	}
	j.current = nil

	if j.opts.Inspect != nil && j.stopped.IsZero() {
		j.opts.Inspect(tool)
	}
	for _, problem := range tool.Problems {
		for range 1 + problem.repeats {
			j.findings.Harming(problem.Rule, problem.Harms, problem.Pointer, problem.Message)
		}
	}
}

func (j *judge) toolFields(tool *Tool) {
	name := tool.Entry.Get("name")
	if name.Kind() == jsondoc.String {
		j.toolName(name.Str())
	}
	if j.isFirstRepeat(name) {
		j.report(&toolNameDuplicate, "/name", check.Textf("an earlier tool has the same name"))
	}
	j.described(tool.Entry.Get("description"))
	tool.Input, tool.InputFaults = j.schema(inputSchema, tool.Entry.Get("inputSchema"))

	output := tool.Entry.Get("outputSchema")
	if j.revision.Has(mcp.StructuredOutput) {
		tool.Output, _ = j.schema(outputSchema, output)
	} else if output.Kind() == jsondoc.Object {
		// The revision has no such field, but clients read it all the same.
		tool.Output, _ = schema.Parse(output, schema.Unnamed)
	}
}

func (j *judge) toolName(name string) {
	if _, hidden := findHidden(name); hidden {
		name = withoutInvisible(name) // those are reported as what they are
	}
	switch {
	case name == "":
		j.report(&toolNameFormat, "/name", check.Textf("is empty"))
	case !MadeOf(name, "_-."):
		j.report(&toolNameFormat, "/name", check.Textf("has a character outside A-Z a-z 0-9 _ - ."))
	case len(name) > maxToolName:
		j.report(&toolNameFormat, "/name", check.Textf("has %d characters, over the limit of %d", len(name), maxToolName))
	}
}

func (j *judge) described(description jsondoc.Value) {
	isBlank := description.Kind() == jsondoc.String && strings.TrimSpace(description.Str()) == ""
	if isBlank || !description.Exists() {
		j.report(&descriptionMissing, "", check.Textf("has no description"))
	}
}

func (j *judge) prompt(_ int, entry jsondoc.Value) {
	if !j.entry(entry) {
		return
	}
	if j.isFirstRepeat(entry.Get("name")) {
		j.report(&promptNameDuplicate, "/name", check.Textf("an earlier prompt has the same name"))
	}
	j.described(entry.Get("description"))
	seen := map[string]int{}
	for i, argument := range entry.Get("arguments").Items() {
		name := argument.Get("name")
		if name.Kind() != jsondoc.String {
			continue
		}
		seen[name.Str()]++
		if seen[name.Str()] == 2 {
			j.report(&promptNameDuplicate, "/arguments/"+strconv.Itoa(i)+"/name",
				check.Textf("an earlier argument is also named %s", name.Str()))
		}
	}
}

func (j *judge) resource(_ int, entry jsondoc.Value) {
	if !j.entry(entry) {
		return
	}
	if j.isFirstRepeat(entry.Get("uri")) {
		j.report(&resourceDuplicate, "/uri", check.Textf("an earlier resource has the same URI"))
	}
}

func (j *judge) template(_ int, entry jsondoc.Value) {
	if !j.entry(entry) {
		return
	}
	if j.isFirstRepeat(entry.Get("uriTemplate")) {
		j.report(&resourceDuplicate, "/uriTemplate", check.Textf("an earlier template is the same"))
	}
}
