package mcpcheck_test

import (
	"context"
	"fmt"
	"net/http/httptest"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/mcpcheck"
)

func ExampleRun() {
	// A server on loopback stands in for yours.
	server := httptest.NewServer(sample.NewBoard(""))
	defer server.Close()

	target, err := mcpcheck.URL(server.URL+"/mcp", mcpcheck.Trust{})
	if err != nil {
		fmt.Println(err)
		return
	}
	report, err := mcpcheck.Run(context.Background(), []mcpcheck.Target{target}, mcpcheck.Options{Clients: []string{"openai"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	result := report.Targets[0]
	fmt.Println(result.Outcome, result.Transport, result.ProtocolVersion, result.ToolNames)
	// Output: compatible streamable-http 2025-06-18 [list_messages register_agent post_message]
}
