package lint

import (
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

func (p *pass) described(description jsondoc.Value) {
	isBlank := description.Kind() == jsondoc.String && strings.TrimSpace(description.Str()) == ""
	if isBlank || !description.Exists() {
		p.report(&descriptionMissing, at(""), says("has no description"))
	}
}

func (p *pass) prompt(_ int, entry jsondoc.Value) {
	if !p.entry(entry) {
		return
	}
	if p.isFirstRepeat(entry.Get("name")) {
		p.report(&promptNameDuplicate, at("/name"), says("an earlier prompt has the same name"))
	}
	p.described(entry.Get("description"))
	seen := map[string]int{}
	for i, argument := range entry.Get("arguments").Items() {
		name := argument.Get("name")
		if name.Kind() != jsondoc.String {
			continue
		}
		seen[name.Str()]++
		if seen[name.Str()] == 2 {
			text := check.Textf("an earlier argument is also named %s", name.Str())
			p.report(&promptNameDuplicate, at("/arguments/"+strconv.Itoa(i)+"/name"), worded(text))
		}
	}
}

func (p *pass) resource(_ int, entry jsondoc.Value) {
	if !p.entry(entry) {
		return
	}
	if p.isFirstRepeat(entry.Get("uri")) {
		p.report(&resourceDuplicate, at("/uri"), says("an earlier resource has the same URI"))
	}
}

func (p *pass) template(_ int, entry jsondoc.Value) {
	if !p.entry(entry) {
		return
	}
	if p.isFirstRepeat(entry.Get("uriTemplate")) {
		p.report(&resourceDuplicate, at("/uriTemplate"), says("an earlier template is the same"))
	}
}
