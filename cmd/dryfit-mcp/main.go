// Command dryfit-mcp offers dryfit's read-only checks to an agent, as an MCP
// server on stdio. It is a binary of its own because the MCP SDK reads the
// environment as it starts, which dryfit promises not to do.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

const usage = `dryfit-mcp serves dryfit's read-only tools over MCP on stdio. Name it as the
command of a server in your MCP client's configuration.

Usage:
  dryfit-mcp [--root DIR]

Flags:
  --root DIR   the project that inspect and session_read show (default: the enclosing Git repository)
  --version    print the version
`

func main() {
	sys.Roles{kit.HelperRole: kit.ServeHelper}.Play()
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "dryfit-mcp:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	flags := flag.NewFlagSet("dryfit-mcp", flag.ContinueOnError)
	flags.SetOutput(io.Discard) // its messages repeat values
	root, showVersion := flags.String("root", "", ""), flags.Bool("version", false, "")
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
		return nil
	case err != nil || flags.NArg() > 0:
		return errors.New("it takes only --root DIR, --version and --help")
	case *showVersion:
		fmt.Println("dryfit-mcp", result.Version())
		return nil
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := newServer(*root).Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil {
		return err
	}
	return nil
}
