package board_test

import (
	"context"
	"fmt"
	"log"
	"net/http"

	"github.com/dryfit/dryfit/board"
	"github.com/dryfit/dryfit/internal/demo/sample"
)

func ExampleRun() {
	// A board on loopback stands in for yours.
	server, err := sample.Serve(func(origin string) http.Handler { return sample.NewBoard(origin) })
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	report, err := board.Run(context.Background(), server.Origin, board.Options{ExtraCAs: server.Roots})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report.Outcome, report.ToolNames)
	for _, c := range report.Checks {
		fmt.Println(c.Name, c.Status)
	}
	// Output:
	// compatible [list_messages register_agent post_message]
	// discovery passed
	// feed passed
	// mcp-initialize passed
	// mcp-tools passed
}
