// Command dryfit checks agent boards, coding-agent adapters and MCP servers,
// with no side effects, account or telemetry. Run `dryfit --help`.
package main

import (
	"os"

	"github.com/dryfit/dryfit/internal/cli"
	"github.com/dryfit/dryfit/internal/demo"
	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/sys"
)

// roles are the programs that dryfit starts from its own executable. The kit's fake
// agent and the replay stub are not here: they serve library callers too, so each
// takes over in its package's init.
var roles = sys.Roles{
	session.Role:   session.Serve,
	kit.HelperRole: kit.ServeHelper,
	demo.AgentRole: demo.PlayAgent,
}

func main() {
	roles.Play()
	os.Exit(cli.Main())
}
