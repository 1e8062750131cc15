// Package sequel lets dryfit's own commands add checks to a run of the conformance
// kit, without making them part of the kit's public API.
package sequel

import (
	"context"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// Func adds steps to a target after the kit's own, and before the policy is applied.
// scrub makes an adapter's text fit for a report.
type Func func(ctx context.Context, target *result.Target, scrub func(string) check.Text)

type key struct{}

// Into returns a context that makes the kit call f.
func Into(ctx context.Context, f Func) context.Context { return context.WithValue(ctx, key{}, f) }

// From returns the context's function, or nil.
func From(ctx context.Context) Func {
	f, _ := ctx.Value(key{}).(Func)
	return f
}
