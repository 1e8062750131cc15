package config

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// switchesOf reads the lists with which a file or a project turns servers off.
func switchesOf(scope jsondoc.Value) func(key string) check.Text {
	setOf := func(lists ...jsondoc.Value) map[string]bool {
		set := map[string]bool{}
		for _, key := range stringsOf(lists...) {
			set[key] = true
		}
		return set
	}
	disabled := setOf(scope.Get("disabledMcpServers"))
	excluded := setOf(scope.Get("mcp", "excluded"), scope.Get("excludeMCPServers"))
	allowed := setOf(scope.Get("mcp", "allowed"), scope.Get("allowMCPServers"))
	return func(key string) check.Text {
		switch {
		case disabled[key]:
			return check.Textf("it is disabled in the configuration")
		case excluded[key]:
			return check.Textf("it is excluded in the configuration")
		case len(allowed) > 0 && !allowed[key]:
			return check.Textf("it is not among the servers that the configuration allows")
		}
		return check.Text{}
	}
}
