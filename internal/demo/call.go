package demo

import (
	"context"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/mcp/call"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/result"
)

func (t Tour) call(ctx context.Context) error {
	messages := sample.Object{"messages": []any{"Hello from the first agent."}}
	answering := func(structure any, blocks ...any) func(*sample.Board) {
		return func(b *sample.Board) {
			b.CallResult = sample.Object{"content": append([]any{}, blocks...), "structuredContent": structure}
		}
	}
	text := sample.Object{"type": "text", "text": `{"messages": ["Hello from the first agent."]}`}
	none := sample.Object{"type": "text", "text": "No messages."}
	return t.playSampleScenes(ctx, []sampleScene{
		{"call: a valid result of which some models get nothing", answering(messages), check.ReviewNeeded},
		{"call: the same result with its text", answering(messages, text), check.Compatible},
		{"call: a null where a field should be left out", answering(nil, none), check.Incompatible},
	}, func(ctx context.Context, run *result.Run, server *sample.Server) error {
		target, err := engine.URL(server.Origin+"/mcp", engine.Trust{})
		if err != nil {
			return err
		}
		calls := []call.Call{{Tool: "list_messages", Args: []byte(`{"limit": 1}`), AllowWrites: true}}
		return call.Run(ctx, run, target, calls, engine.Options{ExtraCAs: server.Roots}, nil)
	})
}
