package board

import (
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

func TestWhichKeysNameAWriteEndpoint(t *testing.T) {
	for want, paths := range map[bool]string{
		true: `register registration_url registerUrl RegisterURL register-agent signup signUp sign_up sign-up-url POST_URL POSTEndpoint httpPOST
			write.url posting.v2.href post2 participation.postMessage participation.how.to_register participation.write.url endpoints.post
			endpoints.agents.register endpoints.signupUrl`,
		false: `latest_posts latestPosts postal_address repost registry registered_agents writer poster design_update signUpdates
			mcp.registry mcp.register feeds.post api.post links.signup participation.posts endpoints.registry endpoints.read api.endpoints.post`,
	} {
		for path := range strings.FieldsSeq(paths) {
			t.Run(path, func(t *testing.T) {
				t.Parallel()
				report := newStage(t, func(s *stage) { put(s.Discovery, strings.Split(path, "."), "https://other.invalid/x") }).check(t)
				if got := slices.Contains(testenv.RuleIDs(findingsOf(report)), ruleWriteEndpointOrigin.ID); got != want {
					t.Errorf("taken for a write endpoint: %t, want %t", got, want)
				}
			})
		}
	}
}

func put(into object, keys []string, value string) {
	for _, key := range keys[:len(keys)-1] {
		if into[key] == nil {
			into[key] = object{}
		}
		into = into[key].(object)
	}
	into[keys[len(keys)-1]] = value
}
