package lint

import (
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/testenv"
)

func listOfTokens(t *testing.T, tokens int) mcp.Listing {
	withName := func(size int) mcp.Listing {
		return listed(t, toolWith(`"name":"`+strings.Repeat("n", 1+size)+`"`)).Newest
	}
	return withName(4 * (tokens - ApproxTokens(withName(0))))
}

func TestAListMustFitAModel(t *testing.T) {
	for tokens, want := range map[int]bool{maxListTokens: false, maxListTokens + 1: true} {
		rules := testenv.RuleIDs(byProtocol(t.Context(), listOfTokens(t, tokens)))
		if slices.Contains(rules, toolListTooLarge.ID) != want {
			t.Errorf("%d tokens: got %v", tokens, rules)
		}
	}
}

func TestOnlyDeclaredListsThatAreAllEmptyAreAFault(t *testing.T) {
	one := entries(t, `{}`)
	for _, test := range []struct {
		capabilities string
		listing      mcp.Listing
		want         int
	}{
		{`{"tools":{},"resources":{}}`, mcp.Listing{}, 1},
		{`{"prompts":{}}`, mcp.Listing{}, 1},
		{`{"logging":{}}`, mcp.Listing{}, 0},
		{`{"tools":{},"prompts":{}}`, mcp.Listing{Prompts: one}, 0},
		{`{"tools":{},"resources":{}}`, mcp.Listing{Templates: one}, 0},
	} {
		if got := JudgeEmptiness(test.listing, parseJSON(t, test.capabilities)); len(got) != test.want {
			t.Errorf("%s: got %v", test.capabilities, got)
		}
	}
}
