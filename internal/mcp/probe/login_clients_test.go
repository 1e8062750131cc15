package probe

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/dryfit/dryfit/internal/testenv"
)

// requireBreaks runs a real client on each fixture. loginURLs returns, for each
// server, the address that the client would open in a browser, without its query.
func requireBreaks(t *testing.T, client string, loginURLs func(servers []string) []string) {
	var run []fixture
	var servers, wanted []string
	for _, f := range fixtures {
		if f.breaks != "?" {
			s := newLoginStage(t, f.change)
			run, servers, wanted = append(run, f), append(servers, s.Origin+s.path), append(wanted, s.Issuer+"/oauth/authorize")
		}
	}
	reached := loginURLs(servers)
	if len(reached) != len(run) {
		t.Fatalf("got %d results for %d servers", len(reached), len(run))
	}
	for i, f := range run {
		if broke := reached[i] != wanted[i]; broke != strings.Contains(f.breaks, client) {
			t.Errorf("%s: the client reached %s, and the fixture says that it breaks %q", f.name, reached[i], f.breaks)
		}
	}
}

func TestTheGoClientBreaksWhereFixturesSay(t *testing.T) {
	requireBreaks(t, "go", func(servers []string) (reached []string) {
		for _, server := range servers {
			reached = append(reached, goLoginURL(t, server))
		}
		return reached
	})
}

func goLoginURL(t *testing.T, server string) string {
	reached := "none"
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		PreregisteredClient: &oauthex.ClientCredentials{ClientID: "test"},
		RedirectURL:         "http://127.0.0.1/callback",
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			reached, _, _ = strings.Cut(args.URL, "?")
			return nil, errors.New("the test ends here")
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1.0.0"}, nil)
	_, _ = client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: server, OAuthHandler: handler, MaxRetries: -1}, nil)
	return reached
}

func TestTheTypeScriptClientBreaksWhereFixturesSay(t *testing.T) {
	testenv.NPMFile(t, ".ci", "@modelcontextprotocol/sdk/package.json")
	script := filepath.Join(testenv.Root(t), ".ci", "servers", "login-client.mjs")
	requireBreaks(t, "ts", func(servers []string) []string {
		output, err := exec.CommandContext(t.Context(), testenv.Node(t, "22"), append([]string{script}, servers...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(output))
	})
}
