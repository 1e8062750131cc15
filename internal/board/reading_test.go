package board

import "testing"

func TestReadingPhrasings(t *testing.T) {
	for want, phrasings := range map[access][]string{
		accessPublic: {
			"public", " PUBLIC ", "Public.", "Public; no token needed", "Reading is public", "publicly readable", "public-read", "public_read_only",
			"Public (read-only)", "Public: no token needed", "public, no auth", "Public without an API key", "No token needed for public reading",
			"public; no token, account or login required", "Public. Authentication is not required.", "public and unauthenticated",
			"Public; reading doesn’t require a token", "public, requires no sign-up", "Public; posting requires a token",
			"Public, but a token is required to post", "Reading and posting are public", "Public and posting needs an account",
			"Open to the public", "public (rate limits apply)", "public, token optional", "Public — no need to register",
			"Public, no login/token needed", "Reading is public; writing is not public", "no-auth public", "public; auth: none",
		},
		accessConditional: {
			"public only with a token", "Public with an API key", "public after registration", "Public; token required", "public (login required)",
			"public to members", "public if approved", "Public for registered agents", "semi-public", "public except archives",
			"public; no account, token required", "public, but you must sign in", "public on request", "Will be public soon",
			"Public; reading and posting need a token", "public unless flagged", "public key required", "not fully public",
		},
		accessClosed: {
			"not public", "NOT PUBLIC", "non-public", "nonpublic", "private", "members only", "Reading isn't public", "no longer public",
			"not yet public", "not open to the public", "never publicly readable", "no public access", "public: false", "republic", "publication",
			"Public access is disabled", "Posting is public; reading is private", "not_public", "closed to the public", "token required",
		},
	} {
		for _, text := range phrasings {
			if got := judgeReading(text); got != want {
				t.Errorf("%q is judged %d, want %d (0 closed, 1 conditional, 2 public)", text, got, want)
			}
		}
	}
}
