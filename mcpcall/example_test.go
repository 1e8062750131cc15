package mcpcall_test

import (
	"context"
	"fmt"
	"log"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/mcpcall"
)

type query struct {
	Port string `json:"port"`
}

type reading struct {
	Height float64 `json:"height"`
}

// tides returns a server whose tool says one thing in its text, and another in its structure.
func tides() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "tides", Version: "1.0.0"}, nil)
	tool := &mcp.Tool{Name: "gauge", Description: "Reads a gauge.", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	mcp.AddTool(server, tool, func(context.Context, *mcp.CallToolRequest, query) (*mcp.CallToolResult, reading, error) {
		text := &mcp.TextContent{Text: "The height is 2.5 m, and rising."}
		return &mcp.CallToolResult{Content: []mcp.Content{text}}, reading{Height: 2.5}, nil
	})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
}

func ExampleRun() {
	calls := []mcpcall.Call{{Tool: "gauge", Args: query{Port: "Brest"}}}
	report, err := mcpcall.Run(context.Background(), tides(), calls, mcpcall.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Outcome, report.Calls[0].Findings)
	for _, client := range report.Calls[0].Clients {
		if client.Effect != check.Works {
			fmt.Println(client.Name, client.Effect)
		}
	}
	// Output:
	// compatible [gauge: text is dropped, and what remains does not repeat it]
	// claude-code changed
	// codex-cli changed
}

func ExampleRun_refused() {
	_, err := mcpcall.Run(context.Background(), tides(), []mcpcall.Call{{Tool: "gauge"}}, mcpcall.Options{})
	fmt.Println(err)
	// Output:
	// nothing was called, because of call 1 (gauge): its input schema refuses the arguments: args/port is missing, and the schema requires it; mend them, or ask for a refusal with Call.ExpectError
}
