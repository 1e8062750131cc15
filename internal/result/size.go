package result

import "github.com/dryfit/dryfit/check"

// IsListSize reports whether a finding only gives the size of a tool list. The formats
// for people have that in the target's heading.
func IsListSize(finding check.Finding) bool { return finding.Rule == "mcp.tool-list-size" }
