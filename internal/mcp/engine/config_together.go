package engine

import (
	"cmp"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/result"
)

// member is a configured server, with the tools that its client takes from it.
type member struct {
	checked *result.Target
	tools   []check.Text
}

// group is the servers that a client uses together: a file's own, or a project's
// and those that it inherits from the file. Only the group's own get its findings.
type group struct {
	own []member
	// owners holds the own servers that offer each tool, and counts the tools under each key.
	owners map[check.Text][]*result.Target
	counts map[check.Text]int
	total  int
	// general is the file's own group, for that of a project. It may be nil.
	general *group
}

func groupsOf(targets []Target, results []*result.Target) []*group {
	type scope struct{ file, project string }
	var groups []*group
	byScope := map[scope]*group{}
	for i, target := range targets {
		if target.entry == nil || target.entry.Alternative || len(results[i].Server.ToolNames) == 0 {
			continue
		}
		s := scope{target.source.Path, target.entry.Project}
		if byScope[s] == nil {
			byScope[s] = &group{owners: map[check.Text][]*result.Target{}, counts: map[check.Text]int{}}
			groups = append(groups, byScope[s])
		}
		byScope[s].add(member{results[i], offeredTools(target, results[i])})
	}
	for s, g := range byScope {
		if s.project != "" {
			g.general = byScope[scope{file: s.file}]
		}
	}
	return groups
}

func (g *group) add(m member) {
	g.own, g.total = append(g.own, m), g.total+len(m.tools)
	g.counts[m.checked.Key] += len(m.tools)
	for _, name := range m.tools {
		if owners := g.owners[name]; len(owners) == 0 || owners[len(owners)-1] != m.checked {
			g.owners[name] = append(owners, m.checked)
		}
	}
}

// otherOwner returns a server beside one of the group's own that offers a tool, or nil.
func (g *group) otherOwner(name check.Text, own *result.Target) *result.Target {
	for _, owner := range g.owners[name] {
		if owner != own {
			return owner
		}
	}
	for _, owner := range cmp.Or(g.general, new(group)).owners[name] {
		if _, isOverridden := g.counts[owner.Key]; !isOverridden {
			return owner
		}
	}
	return nil
}

// offeredTools applies the entry's filters to the server's tools.
func offeredTools(target Target, checked *result.Target) []check.Text {
	return slices.DeleteFunc(slices.Clone(checked.Server.ToolNames), func(name check.Text) bool {
		return !target.entry.Offers(name.String())
	})
}

// noteSharedNames notes each tool whose name another server has too. No client is
// known to lose a tool to that, but in each the model must choose between
// look-alikes. So the findings name no client, and any that the user named raises them.
func (g *group) noteSharedNames(run *result.Run) {
	for _, m := range g.own {
		found := run.Collector(m.checked)
		for _, name := range m.tools {
			other := g.otherOwner(name, m.checked)
			if other == nil || name.IsZero() {
				continue
			}
			finding := ruleSharedName.At(name, "the server %s has a tool of this name too", other.Key)
			finding.Entry = name
			if len(run.Policy.Clients) > 0 {
				finding.Level = check.Review
			}
			found.Add(finding)
		}
		m.checked.Findings = append(m.checked.Findings, found.Findings()...)
	}
}

// noteToolCount notes each limit that the servers pass together. A server that
// passes it alone already has that client's own finding.
func (g *group) noteToolCount() {
	total := g.total
	if g.general != nil {
		total += g.general.total
		for key := range g.counts {
			total -= g.general.counts[key] // the project's entry takes its place
		}
	}
	for _, limit := range lint.ToolLimits() {
		for _, m := range g.own {
			if total <= limit.Max || len(m.tools) > limit.Max {
				continue
			}
			finding := ruleToolCount.At(check.Text{}, "the servers have %d tools together, %d of them here, over the limit of %d for %s",
				total, len(m.tools), limit.Max, limit.Client)
			finding.Clients = check.HarmsOf(limit.Harm)
			m.checked.Findings = append(m.checked.Findings, finding)
		}
	}
}
