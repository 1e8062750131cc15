package engine

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/testenv"
)

// requireSoundLogin checks a real server without a credential, with one, and with a wrong one.
func requireSoundLogin(t *testing.T, address string) {
	t.Helper()
	target := urlTarget(t, address)
	if got := checkAll(t, Options{LoginOnly: true}, target)[0]; got.Outcome != check.Compatible || len(got.Findings) != 1 {
		t.Errorf("the login is %s with %v", got.Outcome, got.Findings)
	}
	got := checkAll(t, sending(t, "Bearer "+token, readsAllPages), target)[0]
	if got.Outcome != check.Compatible || loginRules(got) != "" || len(got.ToolNames) == 0 {
		t.Errorf("the tools %v are %s with %v", got.ToolNames, got.Outcome, got.Findings)
	}
	requireVerdict(t, checkAll(t, sending(t, "Bearer old"+token, readsAllPages), target)[0], check.Incompatible, "login.credential-refused")
}

func TestALoginOnTheGoSDK(t *testing.T) {
	mux := http.NewServeMux()
	origin, issuer := listen(t, mux.ServeHTTP), protect(t, nil).Issuer
	verify := func(_ context.Context, given string, _ *http.Request) (*auth.TokenInfo, error) {
		if given != token {
			return nil, auth.ErrInvalidToken
		}
		return &auth.TokenInfo{Expiration: time.Now().Add(time.Hour)}, nil
	}
	guard := auth.RequireBearerToken(verify, &auth.RequireBearerTokenOptions{ResourceMetadataURL: origin + sample.ResourcePath + "/mcp"})
	server := goServer(t)
	mux.Handle("/mcp", guard(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)))
	mux.Handle(sample.ResourcePath+"/mcp", auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: origin + "/mcp", AuthorizationServers: []string{issuer},
	}))
	requireSoundLogin(t, origin+"/mcp")

	// The old transport posts to an address that the stream names, which needs the credential too.
	mux.Handle("/sse", auth.RequireBearerToken(verify, nil)(mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return server }, nil)))
	got := checkAll(t, sending(t, "Bearer "+token, readsAllPages), urlTarget(t, origin+"/sse"))[0]
	requireVerdict(t, got, check.Compatible, "login.not-advertised")
}

func TestALoginOnTheTypeScriptSDK(t *testing.T) {
	testenv.NPMFile(t, ".ci", "oidc-provider/package.json")
	for _, issuer := range []string{"router", "oidc-provider"} {
		t.Run(issuer, func(t *testing.T) {
			address, stop := testenv.NodeServer(t, "login.mjs", issuer)
			requireSoundLogin(t, address)
			if log := stop(); len(log) > 0 {
				t.Errorf("an endpoint of the login was requested: %v", log)
			}
		})
	}
}
