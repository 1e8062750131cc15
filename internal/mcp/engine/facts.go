package engine

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/result"
)

func serverOf(seen mcp.Observation) result.Server {
	server := result.Server{Transport: seen.Transport, Revision: string(seen.Listing.Revision), Name: check.Name(seen.Listing.ServerName)}
	if seen.ToolsRead || len(seen.Listing.Tools) > 0 {
		server.ToolNames = lint.ToolNames(seen.Listing)
	}
	return server
}

// factsOf returns the short phrases that follow a target's name.
func factsOf(target *result.Target) []check.Text {
	server := target.Server
	facts := []check.Text{server.Name, check.Name(server.Revision)}
	if server.Transport == mcp.TransportHTTP || server.Transport == mcp.TransportSSE { // a name shows the others
		facts = append(facts, check.Name(server.Transport))
	}
	if server.ToolNames != nil {
		facts = append(facts, result.Count(len(server.ToolNames), "tool"))
	}
	if i := slices.IndexFunc(target.Findings, result.IsListSize); i >= 0 {
		facts = append(facts, target.Findings[i].Message)
	}
	return append(facts, result.Elapsed(target.ElapsedMs))
}
