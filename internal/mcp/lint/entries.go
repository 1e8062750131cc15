package lint

import (
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/revision"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

// maxToolName is the most characters that the specification advises.
const maxToolName = 128

func (j *judge) tool(entry jsondoc.Value) {
	name, description := entry.Get("name"), entry.Get("description")
	if name.Kind() == jsondoc.String {
		j.toolName(name.Str())
		j.clientName(name.Str())
	}
	if j.isFirstRepeat(name) {
		j.report(&toolNameDuplicate, "/name", check.Textf("an earlier tool has the same name"))
	}
	j.described(description)
	j.clientDescription(description.Str())
	j.schema(inputSchema, entry.Get("inputSchema"))
	if j.since(revision.V20250618) {
		j.schema(outputSchema, entry.Get("outputSchema"))
	}
}

func (j *judge) toolName(name string) {
	if _, hidden := findHidden(name); hidden {
		name = withoutInvisible(name) // those are reported as what they are
	}
	switch {
	case name == "":
		j.report(&toolNameFormat, "/name", check.Textf("is empty"))
	case !madeOf(name, "_-."):
		j.report(&toolNameFormat, "/name", check.Textf("has a character outside A-Z a-z 0-9 _ - ."))
	case len(name) > maxToolName:
		j.report(&toolNameFormat, "/name", check.Textf("has %d characters, over the limit of %d", len(name), maxToolName))
	}
}

func (j *judge) described(description jsondoc.Value) {
	if !description.Exists() || description.Kind() == jsondoc.String && strings.TrimSpace(description.Str()) == "" {
		j.report(&descriptionMissing, "", check.Textf("has no description"))
	}
}

func (j *judge) prompt(entry jsondoc.Value) {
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
		if seen[name.Str()]++; seen[name.Str()] == 2 {
			j.report(&promptNameDuplicate, "/arguments/"+strconv.Itoa(i)+"/name",
				check.Textf("an earlier argument is also named %s", name.Str()))
		}
	}
}

func (j *judge) resource(entry jsondoc.Value) {
	if j.isFirstRepeat(entry.Get("uri")) {
		j.report(&resourceDuplicate, "/uri", check.Textf("an earlier resource has the same URI"))
	}
}

func (j *judge) template(entry jsondoc.Value) {
	if j.isFirstRepeat(entry.Get("uriTemplate")) {
		j.report(&resourceDuplicate, "/uriTemplate", check.Textf("an earlier template is the same"))
	}
}
