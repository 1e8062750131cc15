package safehttp

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRandomKeysAreMasked(t *testing.T) {
	const small, digits, keys = "abcdefghijklmnopqrstuvwxyz", "0123456789", 5000
	capitals := strings.ToUpper(small)
	random := rand.New(rand.NewPCG(1, 2))
	for alphabet, percent := range map[string]int{small + capitals + digits: 99, small + digits: 97, small + capitals: 98, small: 95} {
		for _, length := range []int{12, 16} {
			now, formerly := 0, 0
			for range keys {
				key := make([]byte, length)
				for i := range key {
					key[i] = alphabet[random.IntN(len(alphabet))]
				}
				if IsTokenLike(string(key)) {
					now++
				}
				if hasKeyShape(string(key)) {
					formerly++
				}
			}
			t.Logf("%d of %d characters: %d of %d masked, %d by shape alone", length, len(alphabet), now, keys, formerly)
			if now*100 < percent*keys {
				t.Errorf("want %d%% masked", percent)
			}
		}
	}
}

func TestNamesStayReadable(t *testing.T) {
	for name := range strings.FieldsSeq(`streamable-http server12 getUserProfile v1beta1 api2024 documentation kubernetes1
		streamablehttp githubcopilot sequentialthinking postgresql16 elasticsearch getUserById knowledgebase mcpserver2024
		DOCUMENTATION oauth2callback cloudflareworkers googleworkspace subscriptions stackoverflow`) {
		if IsTokenLike(name) {
			t.Errorf("%s is masked", name)
		}
	}
}
