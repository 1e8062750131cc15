package secret

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/testenv"
)

func fromQuery(query string) Set { return Set{}.WithURL(&url.URL{RawQuery: query}) }

func TestASecretIsHiddenHoweverMuchOfItIsEscaped(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[A-Z0-9+/=&"~é :]{8,30}[A-Z]`).Draw(t, "secret")
		var sent strings.Builder
		for _, char := range value {
			var percent strings.Builder
			for _, b := range []byte(string(char)) {
				fmt.Fprintf(&percent, "%%%02X", b)
			}
			forms := []string{
				percent.String(), strings.ToLower(percent.String()), url.QueryEscape(percent.String()),
				fmt.Sprintf(`\u%04x`, char), strings.NewReplacer("~", "~0", "/", "~1").Replace(string(char)),
			}
			sent.WriteString(rapid.SampledFrom(forms).Draw(t, "form"))
		}
		if got := (Set{}).With(value).Hide("<" + sent.String() + ">"); got != "<"+Mark+">" {
			t.Fatalf("%q became %q", &sent, got)
		}
	})
}

func TestWhatAServerMayMakeOfASecret(t *testing.T) {
	secrets := Set{}.With("open+sesame/now==", `c:\new%25key`)
	for sent, want := range map[string]string{
		"open sesame/now==":       Mark,
		"open%2Bsesame/now":       Mark,
		"tool_open_sesame_now":    "tool_" + Mark,
		"open+ses\u200bame/now==": Mark,
		`c:\new%25key`:            Mark,
		`c:\\new%2525key`:         Mark,
		"open+sesame, 100%":       "open+sesame, 100%",
		"open+ses…":               "open+ses…",
	} {
		if got := secrets.Hide(sent); got != want {
			t.Errorf("%q became %q, want %q", sent, got, want)
		}
	}
}

func TestACutLeavesNoStartOfASecret(t *testing.T) {
	secrets := Set{}.With("open/sesame")
	for kept := 3; kept < len("open%2Fsesame")-1; kept++ {
		padding := strings.Repeat(".", check.MaxName-1-kept)
		if got := secrets.HideText(check.Name(padding + "open%2Fsesame")); got.String() != padding+Mark+"…" {
			t.Errorf("cut after %d: got %q", kept, got)
		}
	}
}

func TestHiddenJSONStaysValid(t *testing.T) {
	got := Set{}.With(`say "sesame"`).HideJSON(`{"\u0073ay \"sesame\"": ["a\\", "I say \"sesame\"!", 1]}`)
	if want := `{"[redacted]": ["a\\", "I [redacted]!", 1]}`; got != want || !json.Valid([]byte(got)) {
		t.Errorf("got %s", got)
	}
}

func TestSecretsOfACommand(t *testing.T) {
	const value = "opensesame"
	for _, words := range [][]string{
		{"--token", value},
		{"--api-key=" + value},
		{"--auth-token", "Bearer " + value},
		{"-H", "Authorization: Bearer " + value},
		{"--header", "X-Api-Key:" + value},
		{"-x", "Bearer " + value},
		{"NOTES_TOKEN=" + value},
		{"NOTES_AUTH=Bearer " + value},
		{"DATABASE=postgres://ann:" + value + "@db/notes"},
		{"root:" + value + "@tcp(db:3306)/notes"},
		{"CONNECTION=Server=db;Password=" + value + ";Port=1"},
		{"-c", "cd /srv && NOTES_TOKEN='" + value + "' exec node server.js"},
		{"-c", `exec server --token "` + value + `"; exit`},
		{"-c", `server 'https://a.example/?env=a&key=` + value + `'`},
		{"-c", `server --config "{\"apiKey\": \"` + value + `\"}"`},
		{"--config", `{"notes": {"password": "` + value + `"}}`},
		{`--config={"args": ["--token", "` + value + `"]}`},
		{`HEADERS={"Authorization": "Bearer ` + value + `", "Accept": "documents"}`},
	} {
		secrets := Set{}.WithArguments(append(words, "--root", "/srv/documents", "PWD=/srv/documents"))
		if got := secrets.Hide(value + " /srv/documents"); got != Mark+" /srv/documents" {
			t.Errorf("%q: got %q", words, got)
		}
	}
	const key = "mEymgmmSM11N"
	for _, word := range []string{key, "NOTES=" + key, "https://" + key + "@a/1", "A=1,MY_KEY=" + key + ",B=2",
		"server login " + key, `{"id": "` + key + `"}`} {
		if got := (Set{}).WithArguments([]string{word}).Hide(key); got != Mark {
			t.Errorf("%q: got %q", word, got)
		}
	}
}

func TestAnOrdinaryCommandHasNoSecret(t *testing.T) {
	words := []string{
		"-y", "@modelcontextprotocol/server-filesystem@2025.8.21", "--transport", "streamable-http", "--no-auth",
		"-v", "NODE_ENV=production", "LANG=en_US.UTF-8", "TERM=xterm-256color", "PATH=/usr/local/bin:/usr/bin",
		"API_KEY=required", `{"mode": "readwrite"}`, "exec node dist/index.js --toolsets repositories",
		"npm:some-package@1.2.0", "https://a.example:8443/documents/@ann",
	}
	if secrets := (Set{}).WithArguments(words); !secrets.IsEmpty() {
		t.Errorf("got %q", secrets.values)
	}
}

func TestInheritedProseHoldsNoSecretButAKey(t *testing.T) {
	secrets := Set{}.WithInherited([]string{
		"COMMIT_TITLE=auth: rename getPullRequestComments", "NOTE=Use Bearer authentication with mEymgmmSM11N",
		"PWD=/srv/documents", "NOTES_PASSWORD=open sesame", "TOOL=getPullRequestComments",
	})
	if want := []string{"mEymgmmSM11N", "open sesame"}; !slices.Equal(secrets.values, want) {
		t.Errorf("got %q", secrets.values)
	}
}

func TestAPlainWordThatSelectsIsNoSecret(t *testing.T) {
	for query, isSecret := range map[string]bool{
		"env=production": false, "region=eu-central-1": false, "team=Marketing": false,
		"since=2025-06-18": false, "toolsets=repositories": false,
		"password=production": true, "apikey=production": true, "k=production": true,
		"env=mEymgmmSM11N": true, "env=x7f3a9bq": true, "tenant=83920174": true,
	} {
		_, value, _ := strings.Cut(query, "=")
		if got := fromQuery(query).Hide(value) == Mark; got != isSecret {
			t.Errorf("%s: hidden is %v", query, got)
		}
	}
	if got := fromQuery("env=production").WithSelectors().Hide("production"); got != Mark {
		t.Errorf("for a pin that hid it: got %q", got)
	}
}

func TestAPasswordNeedNotBeEscaped(t *testing.T) {
	for _, value := range []string{"open#sesame", "open/sesame", "open%sesame", "open@sesame"} {
		if got := (Set{}).WithArguments([]string{"DB=postgres://ann:" + value + "@db/notes"}).Hide(value); got != Mark {
			t.Errorf("got %q", got)
		}
	}
}

func TestAWordInThePathOfACredentialIsNoSecret(t *testing.T) {
	secrets := Set{}.WithInherited([]string{"NOTES_CREDENTIALS=/etc/notes.production.json"})
	if got := secrets.Hide("production"); got != "production" {
		t.Errorf("got %q", got)
	}
}
