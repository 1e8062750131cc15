package safehttp

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dryfit/dryfit/internal/testenv"
)

func TestParseTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"board.example":                       "https://board.example",
		" HTTPS://Board.EXAMPLE:443/A?k=V#x ": "https://board.example/A?k=V",
		"localhost:8443/mcp?next=http://x":    "https://localhost:8443/mcp?next=http://x",
		"http://[0:0::1]:080/a%2Fb?q=a b":     "http://[::1]/a%2Fb?q=a%20b",
		"bücher.example":                      "https://xn--bcher-kva.example",
		"http://my_service:3000":              "http://my_service:3000",
	} {
		if u, _, err := ParseTyped(typed); err != nil || u.String() != want {
			t.Errorf("ParseTyped(%q) = %v, %v; want %s", typed, u, err, want)
		}
	}
}

func TestParseTypedRefusesWithoutQuoting(t *testing.T) {
	for typed, want := range map[string]string{
		"https://me:hunter2@a.example": "user name", "hunter2@a.example": "user name", "https://@a.example": "user name",
		"ftp://hunter2.example": "http or https", "": "http or https", "https://a.example:99999": "port",
		"https://me:hunter2/x@a.example": "not a valid URL", "https://a b": "not a valid URL", "./hunter2.json": "host",
		"https://a.example/" + strings.Repeat("a", MaxURL): "limit",
	} {
		if _, _, err := ParseTyped(typed); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("ParseTyped(%.40q) gave %v, want an error with %q", typed, err, want)
		}
	}
}

func TestOriginsCompareByMeaningNotSpelling(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		host := rapid.StringMatching(`[a-z]{1,8}(\.[a-z]{2,5}){0,2}`).Draw(t, "host")
		port := rapid.OneOf(rapid.Just(443), rapid.IntRange(1, 65534)).Draw(t, "port")
		rest := rapid.StringMatching(`(/[a-z@:.]{0,6}){0,2}(\?[a-z=/@:]{0,6})?(#[a-z@/]{0,4})?`).Draw(t, "rest")
		authority := fmt.Sprintf("%s:%d", host, port)
		_, origin, err := ParseTyped(strings.TrimSuffix(authority, ":443"))
		if err != nil {
			t.Fatal(err)
		}
		for address, want := range map[string]bool{
			"https://" + authority: true, "HTTPS://" + strings.ToUpper(authority): true, fmt.Sprintf("https://%s:0%d", host, port): true,
			"http://" + authority: false, "//" + authority: false, "https:" + authority: false, "https://a." + authority: false,
			"https://me@" + authority: false, "https://" + authority + "@other.example": false, "https://" + authority + `\@other.example`: false,
			fmt.Sprintf("https://%s.other.example:%d", host, port): false, fmt.Sprintf("https://%s:%d", host, port+1): false,
		} {
			u, err := url.Parse(address + rest)
			if got := err == nil && origin.Holds(u); got != want {
				t.Fatalf("%s holds %s: %t, want %t", origin, address+rest, got, want)
			}
		}
	})
}

func TestIsLoopback(t *testing.T) {
	for typed, want := range map[string]bool{
		"localhost": true, "app.localhost": true, "127.8.0.1:1": true, "[::1]": true, "localhost.example": false, "127.0.0.1.example": false, "mcp": false,
	} {
		if _, origin, _ := ParseTyped(typed); origin.IsLoopback() != want {
			t.Errorf("%s: got %t", typed, !want)
		}
	}
}

func TestDisplay(t *testing.T) {
	_, origin, _ := ParseTyped("https://127.0.0.1:8443")
	for address, want := range map[string]string{
		"https://127.0.0.1:8443/v1/server12/@org/context7/mcp?key=1#x": "https://127.0.0.1:8443/v1/server12/@org/context7/mcp",
		"https://me:pw@192.0.2.7/10000":                                "https://***/10000",
		"https://a.example/123e4567-e89b-12d3-a456-426614174000/sse":   "https://a.example/***/sse",
		"https://a.example/s/Zm9v_YmFy-YmF6cQ/mcp":                     "https://a.example/s/***/mcp",
		"https://a.example/sk-abcdef1234/key=1/deadbeefcafe/a1b2c3d4":  "https://a.example/***/***/***/***",
		"/v1alpha2/AbCdEfGh-IjKlMnOp_QrStUvWx/a1b2-c3d4-e5f6-a7b8":     "/v1alpha2/***/***",
		"/api/registration-and-posting":                                "/api/registration-and-posting",
	} {
		u, _ := url.Parse(address)
		if got := origin.Display(u).String(); got != want {
			t.Errorf("Display(%s) = %s, want %s", address, got, want)
		}
	}
}

func FuzzParseTyped(f *testing.F) {
	for _, seed := range []string{"a.example", "HTTP://[::1]:80/a%2fb?q#f", "https://me:pw@a", "bücher.example:1/x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		u, origin, err := ParseTyped(typed)
		if err != nil {
			return
		}
		// What is sent is the URL's text, so that text must mean the same origin.
		if sent, err := url.Parse(u.String()); err != nil || !origin.Holds(sent) {
			t.Fatalf("%q would be sent as %q, off %s: %v", typed, u, origin, err)
		}
		if shown := origin.Display(u).String(); strings.ContainsAny(shown, "?#") {
			t.Fatalf("%q is shown as %q", typed, shown)
		}
	})
}
