package demo

import (
	"context"
	"net/http"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/result"
)

func (t Tour) login(ctx context.Context) error {
	if err := t.showLogin(ctx, "check mcp --login-only: a sound login", check.Compatible, func(*sample.Login) {}); err != nil {
		return err
	}
	return t.showLogin(ctx, "check mcp --login-only: a broken login", check.Incompatible, func(l *sample.Login) {
		l.Metadata["issuer"] = l.Issuer + "/"
	})
}

func (t Tour) showLogin(ctx context.Context, title string, want check.Outcome, change func(*sample.Login)) error {
	server, err := sample.Serve(func(origin string) http.Handler {
		l := sample.NewLogin(origin, origin) // it is its own issuer
		l.AtServer[sample.OAuthPath] = l.Metadata
		change(l)
		return l
	})
	if err != nil {
		return err
	}
	defer server.Close()
	target, err := engine.URL(server.Origin+"/mcp", engine.Trust{})
	if err != nil {
		return err
	}
	return t.showCheck(ctx, title, want, func(ctx context.Context, run *result.Run) error {
		return engine.Check(ctx, run, []engine.Target{target}, engine.Options{ExtraCAs: server.Roots, LoginOnly: true})
	})
}
