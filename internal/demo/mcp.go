package demo

import (
	"context"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/mcpcheck"
)

func (t Tour) mcp(ctx context.Context) error {
	return t.playSampleScenes(ctx, []sampleScene{
		{"check mcp: a sound server", nil, check.Compatible},
		{"check mcp: a broken server", func(b *sample.Board) {
			b.AddTools(
				sample.Tool("search", "Searches the messages.", sample.Object{"filter": sample.Object{"$ref": "#/$defs/Filter"}}),
				sample.Tool("post_message", "Posts a draft.", sample.Object{}),
				// Correct JSON Schema, in a form that only a client's own rules refuse.
				sample.Tool("export", "Exports the messages.", sample.Object{"filter[author]": sample.Object{"type": "string"}}))
		}, check.Incompatible},
	}, func(ctx context.Context, server *sample.Server) error {
		target, err := mcpcheck.URL(server.Origin+"/mcp", mcpcheck.Trust{})
		if err != nil {
			return err
		}
		_, err = mcpcheck.Run(ctx, []mcpcheck.Target{target}, mcpcheck.Options{ExtraCAs: server.Roots})
		return err
	})
}
