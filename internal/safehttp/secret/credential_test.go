package secret

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/testenv"
)

func bind(t *testing.T, value string, origin safehttp.Origin) *Credential {
	t.Helper()
	t.Setenv("KEY", value)
	c, err := CredentialFromEnv([]string{"X-Key=KEY"}, []safehttp.Origin{origin})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAnErrorNamesTheCauseAndNoSecret(t *testing.T) {
	t.Setenv("GOOD", testenv.Secret)
	t.Setenv("EMPTY", " ")
	t.Setenv("SPLIT", testenv.Secret+"\r\nHost: a")
	t.Setenv("LONG", strings.Repeat("a", maxValue+1))
	for bindings, says := range map[string]string{
		testenv.Secret: "variable's name", "X-Key=Bearer " + testenv.Secret: "variable's name", "X-Key: " + testenv.Secret: "variable's name",
		testenv.Secret + "==": "variable's name", "X-Key=$GOOD": "no $", "X-Key=" + testenv.Secret: "not set",
		"X-Key=EMPTY": "empty", "X-Key=SPLIT": "line break", "X-Key=LONG": "limit", "host=GOOD": "cannot be set",
		"X-Key=GOOD|x-key=GOOD": "twice", strings.Repeat("|", maxHeaders): "limit",
	} {
		_, err := CredentialFromEnv(strings.Split(bindings, "|"), make([]safehttp.Origin, 1))
		if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), testenv.Secret) {
			t.Errorf("%q gives %v, want %q", bindings, err, says)
		}
	}
}

func TestWhereACredentialGoes(t *testing.T) {
	var got []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got = append(got, r.URL.Path+"="+r.Header.Get("X-Key"))
		if next := map[string]string{"/mcp": "/mcp/", "/mcp/": "/other", "/other": "/other/"}[r.URL.Path]; next != "" {
			http.Redirect(w, r, next, http.StatusTemporaryRedirect)
		}
	}))
	defer server.Close()
	_, origin, _ := safehttp.ParseTyped(server.URL)
	opts, _ := safehttp.NewOptions(0, nil, "")
	client := safehttp.New(origin, opts)
	defer client.Close()
	get := func(client *safehttp.Client, path string) {
		request := safehttp.Request{Method: http.MethodGet, URL: origin.URL(path)}
		if _, err := client.Do(t.Context(), request, func(*safehttp.Response) error { return nil }); err != nil {
			t.Fatal(err)
		}
	}
	get(bind(t, "k", origin).On(client), "/mcp")
	get(client, "/plain")
	get(bind(t, "k", safehttp.Origin{}).On(client), "/foreign")
	if sent := strings.Join(got, " "); sent != "/mcp=k /mcp/=k /other= /other/= /plain= /foreign=" {
		t.Errorf("it sent %s", sent)
	}
}

func TestEachPartOfAValueIsHidden(t *testing.T) {
	for value, echo := range map[string]string{
		"Token abc12": "abc12",
		"Basic " + base64.StdEncoding.EncodeToString([]byte("ann:"+testenv.Secret)): testenv.Secret,
		"theme=dark; sid=" + testenv.Secret:                                         testenv.Secret,
		"Bearer head.body." + testenv.Secret:                                        testenv.Secret,
	} {
		if got := bind(t, value, safehttp.Origin{}).HideIn(Set{}).Hide("a " + echo); got != "a "+Mark {
			t.Errorf("of %q it shows %q", value, got)
		}
	}
}
