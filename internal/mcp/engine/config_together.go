package engine

import (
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
type group struct{ own, inherited []member }

func groupsOf(targets []Target, results []*result.Target) []group {
	type scope struct{ file, project string }
	var scopes []scope
	members := map[scope][]member{}
	for i, target := range targets {
		if target.entry == nil || target.entry.Alternative || len(results[i].Server.ToolNames) == 0 {
			continue
		}
		s := scope{target.source.Path, target.entry.Project}
		if members[s] == nil {
			scopes = append(scopes, s)
		}
		members[s] = append(members[s], member{results[i], offeredTools(target, results[i])})
	}
	groups := make([]group, len(scopes))
	for i, s := range scopes {
		groups[i].own = members[s]
		if s.project == "" {
			continue
		}
		for _, general := range members[scope{file: s.file}] {
			isOverridden := slices.ContainsFunc(members[s], func(m member) bool { return m.checked.Key == general.checked.Key })
			if !isOverridden {
				groups[i].inherited = append(groups[i].inherited, general)
			}
		}
	}
	return groups
}

// offeredTools applies the entry's filters to the server's tools.
func offeredTools(target Target, checked *result.Target) []check.Text {
	include, exclude := target.entry.Include, target.entry.Exclude
	return slices.DeleteFunc(slices.Clone(checked.Server.ToolNames), func(name check.Text) bool {
		isIncluded := len(include) == 0 || slices.Contains(include, name.String())
		return !isIncluded || slices.Contains(exclude, name.String())
	})
}

// noteSharedNames notes each tool whose name another server has too. No client is
// known to lose a tool to that, but in each the model must choose between
// look-alikes. So the findings name no client, and any that the user named raises them.
func (g group) noteSharedNames(clientNamed bool) {
	// A finding names one other server, so two owners of each name are enough.
	owners := map[check.Text][]*result.Target{}
	for _, m := range slices.Concat(g.own, g.inherited) {
		for _, name := range m.tools {
			if len(owners[name]) < 2 && !slices.Contains(owners[name], m.checked) {
				owners[name] = append(owners[name], m.checked)
			}
		}
	}
	for _, m := range g.own {
		var found result.Collector
		for _, name := range m.tools {
			other := slices.IndexFunc(owners[name], func(owner *result.Target) bool { return owner != m.checked })
			if other < 0 || name.IsZero() {
				continue
			}
			finding := ruleSharedName.At(name, "the server %s has a tool of this name too", owners[name][other].Key)
			finding.Entry = name
			if clientNamed {
				finding.Level = check.Review
			}
			found.Add(finding)
		}
		m.checked.Findings = append(m.checked.Findings, found.Findings()...)
	}
}

// noteToolCount notes each limit that the servers pass together. A server that
// passes it alone already has that client's own finding.
func (g group) noteToolCount() {
	total := 0
	for _, m := range slices.Concat(g.own, g.inherited) {
		total += len(m.tools)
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
