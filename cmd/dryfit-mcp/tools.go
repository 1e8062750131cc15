package main

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/board"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/task"
	"github.com/dryfit/dryfit/mcpcheck"
)

// No input names a command or a file, and no tool changes dryfit's state. The
// project is the operator's choice, so that an agent cannot read another one.

type boardInput struct {
	BaseURL string `json:"baseUrl" jsonschema:"the board's HTTPS address"`
}

type mcpInput struct {
	URL string `json:"url" jsonschema:"the server's endpoint: HTTPS, or HTTP on loopback"`
}

type adapterInput struct {
	ID string `json:"id" jsonschema:"the id of a built-in or registered adapter, such as codex-cli"`
}

type inspectInput struct {
	TaskID string `json:"taskId,omitempty" jsonschema:"show only what concerns this task"`
}

type sessionInput struct {
	SessionID string `json:"sessionId" jsonschema:"the session's id, as inspect lists it"`
	Cursor    int64  `json:"cursor,omitempty" jsonschema:"the cursor of an earlier read, to get only what is new"`
}

// reach says whether a tool contacts anything outside this machine.
type reach bool

const (
	local   reach = false
	network reach = true
)

func newServer(root string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "dryfit", Version: result.Version()}, nil)

	addTool(server, "check_board", "Check a Common Room board's public, read-only interfaces, and return the report.", network,
		func(ctx context.Context, in boardInput) (any, error) {
			return board.Run(ctx, in.BaseURL, board.Options{})
		})

	addTool(server, "check_mcp", "Check an MCP server by its URL without calling any of its tools, and return the report. "+
		"Its clients entries say what the users of Claude Code, Codex and other clients will get.", network,
		func(ctx context.Context, in mcpInput) (any, error) {
			target, err := mcpcheck.URL(in.URL, mcpcheck.Trust{})
			if err != nil {
				return nil, fmt.Errorf("the URL cannot be used: %w", err)
			}
			return mcpcheck.Run(ctx, []mcpcheck.Target{target}, mcpcheck.Options{})
		})

	addTool(server, "check_adapter", "Check a coding-agent adapter against Adapter Contract v1 on a fake agent, and return the report.", local,
		func(ctx context.Context, in adapterInput) (any, error) {
			return kit.Subject{ID: in.ID}.Check(ctx, new(result.Run), kit.Options{})
		})

	addTool(server, "inspect", "Show the project's tasks, sessions, bus messages and journal.", local,
		func(_ context.Context, in inspectInput) (any, error) { return task.Inspect(root, in.TaskID) })

	addTool(server, "session_read", "Read what an agent has printed in a session, bounded and redacted.", local,
		func(ctx context.Context, in sessionInput) (any, error) {
			return session.Read(ctx, root, in.SessionID, in.Cursor)
		})

	return server
}

func addTool[In any](server *mcp.Server, name, description string, where reach, run func(context.Context, In) (any, error)) {
	tool := &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(bool(where))}}
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (_ *mcp.CallToolResult, out any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error, which is a bug in dryfit: %s", check.Line(fmt.Sprint(cause)))
			}
		}()
		out, err = run(ctx, in)
		return nil, out, err
	})
}
