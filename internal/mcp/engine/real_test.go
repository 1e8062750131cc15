package engine

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/testenv"
	"github.com/dryfit/dryfit/tools/fakecli"
)

// listWith returns a saved list of a plain tool and an odd one, which has the given members too.
func listWith(description, members string) Target {
	const schema = `"inputSchema":{"type":"object","properties":{}}`
	return Tools(fmt.Sprintf(`[{"name":"good","description":"Works.",%s},{"name":"odd","description":%q,%s%s}]`,
		schema, description, schema, members))
}

func clientOf(t *testing.T, got Result, name string) Client {
	t.Helper()
	index := slices.IndexFunc(got.Clients, func(client Client) bool { return client.Name == name })
	if index < 0 {
		t.Fatalf("%s has no entry in %+v", name, got)
	}
	return got.Clients[index]
}

func TestTheVerdictFollowsTheInstalledCLI(t *testing.T) {
	dir := fakecli.Install(t)
	// This one has a version, and never asks a model.
	if err := os.WriteFile(filepath.Join(dir, "codex"), []byte("#!/bin/sh\necho 1.2.3\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	differs, loss := []string{ruleRealDiffers.ID}, []string{ruleRealDiffers.ID, ruleRealLoss.ID}
	for _, c := range []struct {
		name, client string
		target       Target
		outcome      check.Outcome
		// entry is the client's evidence, effect and lost tools.
		entry string
		rules []string
	}{
		{"a live server", fakecli.Client, urlTarget(t, serve(t, nil)), check.Compatible, "ran works []", nil},
		{"a dropped tool", fakecli.Client, listWith(fakecli.Drop, ""), check.ReviewNeeded, "ran tool-lost [odd]", loss},
		{"a cut description", fakecli.Client, listWith(fakecli.Cut, ""), check.ReviewNeeded, "ran changed []", loss},
		{"a crash", fakecli.Client, listWith(fakecli.Crash, ""), check.ReviewNeeded, "ran server-lost []", loss},
		{
			"a loss that the profile alone predicts", fakecli.Client,
			listWith("Works.", `,"_meta":{"ui":{"visibility":["app"]}}`), check.Compatible, "ran works []", differs,
		},
		{"a CLI that cannot be asked", "codex-cli", listWith("Works.", ""), check.ReviewNeeded, "measured works []", []string{ruleRealUnverified.ID}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := checkAll(t, Options{Clients: []string{c.client}, Real: true}, c.target)[0]
			client := clientOf(t, got, c.client)
			entry := fmt.Sprint(client.Evidence, " ", client.Effect, " ", client.LostTools)
			rules := slices.DeleteFunc(testenv.RuleIDs(got.Findings), func(id string) bool { return !strings.HasPrefix(id, "client.real-") })
			if got.Outcome != c.outcome || entry != c.entry || !slices.Equal(rules, c.rules) {
				t.Errorf("got %s, %q and %v\nwant %s, %q and %v", got.Outcome, entry, got.Findings, c.outcome, c.entry, c.rules)
			}
			if client.Evidence == "ran" && client.Version != fakecli.Version {
				t.Errorf("the version is %s, want the installed one", client.Version)
			}
			if other := clientOf(t, got, "opencode"); other.Evidence != "measured" {
				t.Errorf("a client that was not named has the evidence %q", other.Evidence)
			}
		})
	}
}

func TestARealRunIsRefusedBeforeAnyRequest(t *testing.T) {
	fakecli.Install(t)
	target := urlTarget(t, listen(t, func(http.ResponseWriter, *http.Request) { t.Error("the server was asked") }))
	for want, clients := range map[string][]string{
		"needs a client":    nil,
		"is not a CLI":      {fakecli.Client, "python-sdk"},
		"not found on PATH": {fakecli.Client, "Gemini-CLI"},
	} {
		report, err := checkAnew(t.Context(), []Target{target}, Options{Clients: clients, Real: true})
		if report != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want no report and an error with %q", clients, err, want)
		}
	}
}
