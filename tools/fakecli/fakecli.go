// Package fakecli stands in for Qwen Code in tests. A test binary that links it
// becomes that CLI when it is started as "qwen": it reads its settings, lists each
// server's tools with the official Go SDK, and sends them to the model.
//
// A tool's description tells it what to get wrong: see [Drop], [Cut] and [Crash].
package fakecli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// Client is the client whose program is faked.
	Client = "qwen-code"
	// Version is what the fake reports.
	Version = "9.8.7"

	// Drop is the description of a tool that is left out.
	Drop = "The fake drops this tool."
	// Cut is a description of which only the start is sent.
	Cut = "The fake cuts this description short."
	// Crash is the description of a tool that ends the CLI before its request.
	Crash = "The fake exits at this tool."

	program = "qwen"
)

// Install makes the fake the only CLI on PATH, and returns the folder that holds it.
func Install(t *testing.T) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the fake CLI is a symbolic link")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.Symlink(self, filepath.Join(dir, program)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	return dir
}

func init() {
	// The stub is this binary too, but is started by its own name.
	if filepath.Base(os.Args[0]) != program {
		return
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		syscall.Exit(3)
	}
	syscall.Exit(0)
}

type function struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Parameters  any    `json:"parameters"`
}

func run() error {
	if slices.Contains(os.Args, "--version") {
		fmt.Println(Version)
		return nil
	}
	data, err := os.ReadFile(filepath.Join(os.Getenv("HOME"), ".qwen", "settings.json"))
	if err != nil {
		return err
	}
	var settings struct {
		McpServers map[string]struct {
			Command string
			Args    []string
		}
	}
	if err := json.Unmarshal(data, &settings); err != nil {
		return err
	}
	tools := []map[string]function{{"function": {Name: "read_file"}}}
	for key, server := range settings.McpServers {
		for _, tool := range list(exec.Command(server.Command, server.Args...)) {
			switch tool.Description {
			case Crash:
				return errors.New("crashed")
			case Drop:
				continue
			case Cut:
				tool.Description = Cut[:len(Cut)/2]
			}
			tools = append(tools, map[string]function{"function": {"mcp__" + key + "__" + tool.Name, tool.Description, tool.InputSchema}})
		}
	}
	body, err := json.Marshal(map[string]any{"tools": tools})
	if err != nil {
		return err
	}
	response, err := http.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// list returns no tools if anything fails, as a real CLI goes on without that server.
func list(server *exec.Cmd) []*mcp.Tool {
	ctx := context.Background()
	session, err := mcp.NewClient(&mcp.Implementation{Name: program}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return nil
	}
	defer session.Close()
	var tools []*mcp.Tool
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil
		}
		tools = append(tools, tool)
	}
	return tools
}
