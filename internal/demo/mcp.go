package demo

import (
	"context"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/result"
)

func (t Tour) mcp(ctx context.Context) error {
	return t.playSampleScenes(ctx, []sampleScene{
		{"check mcp: a valid server that loses a tool in a real client", func(b *sample.Board) {
			number := sample.Object{"type": "integer"}
			tuple := sample.Object{"type": "array", "items": []any{number, number}}
			pair := sample.Tool("get_range", "Reads a range of messages.", sample.Object{"range": tuple})
			pair["inputSchema"].(sample.Object)["$schema"] = "http://json-schema.org/draft-07/schema#"
			b.AddTools(pair)
		}, check.ReviewNeeded},
		{"check mcp: a sound server", nil, check.Compatible},
		{"check mcp: a broken server", func(b *sample.Board) {
			b.AddTools(
				sample.Tool("search", "Searches the messages.", sample.Object{"filter": sample.Object{"$ref": "#/$defs/Filter"}}),
				sample.Tool("post_message", "Posts a draft.", sample.Object{}))
		}, check.Incompatible},
	}, func(ctx context.Context, run *result.Run, server *sample.Server) error {
		target, err := engine.URL(server.Origin+"/mcp", engine.Trust{})
		if err != nil {
			return err
		}
		return engine.Check(ctx, run, []engine.Target{target}, engine.Options{ExtraCAs: server.Roots})
	})
}
