package safehttp

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/testenv"
)

var reply = testenv.Reply

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func trust(server *httptest.Server) *x509.CertPool {
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	return roots
}

func clientFor(t *testing.T, address string, timeout time.Duration, roots *x509.CertPool, proxy string) *Client {
	t.Helper()
	_, origin, err := ParseTyped(address)
	opts, optsErr := NewOptions(timeout, roots, proxy)
	if err := errors.Join(err, optsErr); err != nil {
		t.Fatal(err)
	}
	client := New(origin, opts)
	t.Cleanup(client.Close)
	return client
}

func fetch(ctx context.Context, client *Client, method string) error {
	address := client.origin.URL("/a")
	address.RawQuery = "q=" + testenv.Secret
	_, err := client.Do(ctx, Request{Method: method, URL: address, Avoid: func(u *url.URL) bool { return u.Path == "/register" }},
		func(resp *Response) error {
			_, err := resp.JSON()
			return err
		})
	return err
}

func requireFault(t *testing.T, err error, rule check.Rule, says string) {
	t.Helper()
	fault, ok := errors.AsType[*Fault](err)
	if !ok || !fault.Breaks(rule) || !strings.Contains(err.Error(), says) {
		t.Fatalf("got %#v, want a fault of %s that says %q", err, rule.ID, says)
	}
	testenv.Saw(fault.Finding)
	for _, private := range []string{testenv.Secret, "127.0.0.1"} {
		if strings.Contains(err.Error(), private) {
			t.Errorf("the fault holds %s: %v", private, err)
		}
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func rawReply(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, text)
			_ = conn.Close()
		}
	}
}

func redirect(status int, location string) http.HandlerFunc {
	return reply(status, "", "Location", location)
}

var serverFaults = []struct {
	name     string
	method   string
	handler  http.HandlerFunc
	rule     check.Rule
	says     string
	requests int64
}{
	{"stall", "GET", testenv.Stall, RuleTimeout, "limit of 1s", 2},
	{"stall in the body", "GET", testenv.Hold, RuleTimeout, "limit of 1s", 2},
	{"drop", "POST", testenv.Drop, RuleReset, "reset", 2},
	{"short body", "GET", rawReply("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{"), RuleReset, "reset", 2},
	{"not HTTP", "GET", rawReply(testenv.Secret + "\r\n"), RuleMalformed, "not valid HTTP", 1},
	{"404", "GET", reply(404, testenv.Secret), RuleStatus, "HTTP 404", 1},
	{"500", "GET", reply(500, ""), RuleStatus, "HTTP 500", 1},
	{"503", "GET", reply(503, ""), RuleUnavailable, "HTTP 503", 2},
	{"429", "GET", reply(429, ""), RuleRateLimit, "429", 1},
	{"401", "GET", reply(401, "", "WWW-Authenticate", testenv.Secret), RuleCredentials, "credentials", 1},
	{"403", "GET", reply(403, ""), RuleCredentials, "credentials", 1},
	{"407", "GET", reply(407, ""), RuleProxy, "credentials", 1},
	{"login page", "GET", reply(200, `<html><input type="password">`), RuleCredentials, "login page", 1},
	{"login redirect", "GET", redirect(302, "/login?next=/a"), RuleCredentials, "login page", 1},
	{"challenge header", "GET", reply(403, "", "cf-mitigated", "challenge"), RuleBotWall, "bot wall", 1},
	{"challenge page", "GET", reply(503, "<title>Just a moment...</title>"), RuleBotWall, "bot wall", 1},
	{"challenge with 200", "GET", reply(200, "<title>Just a moment...</title>"), RuleBotWall, "bot wall", 1},
	{"421", "GET", reply(421, ""), RuleHostCheck, "Host check", 1},
	{"403 host", "GET", reply(403, "Forbidden: invalid Host header "+testenv.Secret), RuleHostCheck, "Host check", 1},
	{"406", "GET", reply(406, ""), RuleNotAcceptable, "Accept", 1},
	{"other host", "GET", redirect(302, "https://"+testenv.Secret+".invalid/"), RuleRedirectOrigin, "another host", 1},
	{"other port", "GET", redirect(302, "https://127.0.0.1:1/"), RuleRedirectOrigin, "another port", 1},
	{"to http", "POST", redirect(307, "http://127.0.0.1:1/a/"), RuleRedirectInsecure, "http:", 1},
	{"POST 302", "POST", redirect(302, "/a/"), RuleRedirectRefused, "into a GET", 1},
	{"POST elsewhere", "POST", redirect(307, "/b"), RuleRedirectRefused, "another path", 1},
	{"avoided", "GET", redirect(302, "/register"), RuleRedirectRefused, "registration", 1},
	{"loop", "GET", redirect(302, "/a"), RuleRedirectLimit, "limit of 5", 6},
	{"endless", "GET", testenv.Endless, RuleSizeLimit, "limit of 16 MiB", 1},
	{"gzip bomb", "GET", reply(200, strings.Repeat(gzipped(strings.Repeat(" ", 1<<20)), 17), "Content-Encoding", "gzip"), RuleSizeLimit, "limit", 1},
	{"huge headers", "GET", reply(200, "{}", "X-Big", strings.Repeat("a", 1<<20)), RuleSizeLimit, "headers", 1},
	{"brotli", "GET", reply(200, "x", "Content-Encoding", "br"), RuleEncoding, "Brotli", 1},
	{"false gzip", "GET", reply(200, `{"not": "compressed"}`, "Content-Encoding", "gzip"), RuleEncoding, "not valid gzip", 1},
	{"web page", "GET", reply(200, "\n<!DOCTYPE html>"+testenv.Secret), RuleWebPage, "HTML", 1},
	{"trailing text", "GET", reply(200, "{} "+testenv.Secret), RuleJSON, "column 4", 1},
	{"deep", "GET", reply(200, strings.Repeat("[", 100000)), RuleJSON, "limit of 512", 1},
}

func TestServerFaults(t *testing.T) {
	for _, c := range serverFaults {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int64
			server := serve(t, func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				c.handler(w, r)
			})
			timeout := time.Minute
			if c.rule.ID == RuleTimeout.ID {
				timeout = time.Second
			}
			requireFault(t, fetch(t.Context(), clientFor(t, server.URL, timeout, trust(server), ""), c.method), c.rule, c.says)
			if got := requests.Load(); got != c.requests {
				t.Errorf("%d requests, want %d", got, c.requests)
			}
		})
	}
}

func TestConnectionFaults(t *testing.T) {
	t.Parallel()
	secure, plain := serve(t, reply(200, "{}")), httptest.NewServer(reply(200, "{}"))
	defer plain.Close()
	get := func(c *Client) error { return fetch(t.Context(), c, "GET") }

	requireFault(t, get(clientFor(t, testenv.ClosedPort(t), 0, nil, "")), RuleRefused, "refused")
	requireFault(t, get(clientFor(t, secure.URL, 0, nil, "")), RuleTLS, "certificate")
	requireFault(t, get(clientFor(t, secure.URL, 0, x509.NewCertPool(), "")), RuleTLS, "certificate")
	requireFault(t, get(clientFor(t, plain.Listener.Addr().String(), 0, nil, "")), RuleTLS, "does not speak TLS")
	requireFault(t, get(clientFor(t, "http://"+secure.Listener.Addr().String(), 0, nil, "")), RuleMalformed, "speaks https")

	misnamed := clientFor(t, secure.URL, 0, trust(secure), "")
	misnamed.transport.TLSClientConfig.ServerName = "other.invalid"
	requireFault(t, get(misnamed), RuleTLS, "another host name")

	// The certificate names 127.0.0.1, and this client believes that it dials 127.0.0.2.
	misaddressed := clientFor(t, "127.0.0.2", 0, trust(secure), "")
	misaddressed.transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("tcp", secure.Listener.Addr().String())
	}
	requireFault(t, get(misaddressed), RuleTLS, "another host name")

	late := clientFor(t, secure.URL, 0, trust(secure), "")
	late.transport.TLSClientConfig.Time = func() time.Time { return secure.Certificate().NotAfter.Add(time.Hour) }
	requireFault(t, get(late), RuleTLS, "expired")

	// A real lookup would leave loopback.
	unknown := clientFor(t, "board.invalid", 0, nil, "")
	unknown.transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.OpError{Op: "dial", Err: &net.DNSError{Server: "127.0.0.1:53", IsNotFound: true}}
	}
	requireFault(t, get(unknown), RuleDNS, "DNS")
}

func TestTheLibrarysSilentRetryIsNotAThirdAttempt(t *testing.T) {
	t.Parallel()
	var dropping atomic.Bool
	var dropped atomic.Int64
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if dropping.Load() {
			dropped.Add(1)
			testenv.Drop(w, r)
		}
		reply(200, gzipped("\ufeff{}"), "Content-Encoding", "gzip")(w, r)
	})
	client := clientFor(t, server.URL, 0, trust(server), "")
	if err := fetch(t.Context(), client, "GET"); err != nil { // this leaves a connection to reuse
		t.Fatal(err)
	}
	dropping.Store(true)
	requireFault(t, fetch(t.Context(), client, "GET"), RuleReset, "reset")
	if got := dropped.Load(); got != 2 {
		t.Errorf("%d attempts reached the server, want 2", got)
	}
}

func TestABodyThatEndsAfterTheDeadlineIsATimeout(t *testing.T) {
	at := newAttempt(t.Context(), time.Nanosecond)
	<-at.ctx.Done()
	_, err := newResponse(at, &http.Response{Body: http.NoBody}, Head{}, new(Client)).JSON()
	requireFault(t, err, RuleTimeout, "timeout")
}

func TestPauseFor(t *testing.T) {
	for retryAfter, want := range map[string]time.Duration{
		"": time.Second, "0": time.Second, "soon": time.Second, "3": 3 * time.Second, "3600": MaxPause, "99999999999999999999": MaxPause,
		"Fri, 31 Dec 2100 23:59:59 GMT": MaxPause,
	} {
		if got := pauseFor(retryAfter); got != want {
			t.Errorf("pauseFor(%q) = %v, want %v", retryAfter, got, want)
		}
	}
}

func TestTheTransportHasNoProxyFunction(t *testing.T) {
	if clientFor(t, "board.invalid", 0, nil, "").transport.Proxy != nil {
		t.Error("the transport would consult a proxy function")
	}
}

func TestAnExplicitProxy(t *testing.T) {
	t.Parallel()
	server := serve(t, reply(200, "{}"))
	var tunnels atomic.Int64
	tunnel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Header.Get("Proxy-Authorization") != "" {
			t.Errorf("the proxy got %s %v", r.Method, r.Header)
		}
		tunnels.Add(1)
		upstream, _ := net.Dial("tcp", server.Listener.Addr().String())
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer upstream.Close()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(conn, upstream) }()
		_, _ = io.Copy(upstream, conn)
	}))
	defer tunnel.Close()
	locked := httptest.NewServer(reply(407, ""))
	defer locked.Close()
	through := func(proxy string) error {
		return fetch(t.Context(), clientFor(t, server.URL, 0, trust(server), proxy), "GET")
	}

	if err := through(tunnel.URL); err != nil || tunnels.Load() != 1 {
		t.Errorf("got %v after %d tunnels", err, tunnels.Load())
	}
	requireFault(t, through(locked.URL), RuleProxy, "credentials")
	requireFault(t, through(testenv.ClosedPort(t)), RuleProxy, "cannot be reached")
	if _, err := NewOptions(0, nil, "http://me:pw@localhost:1"); !errors.Is(err, ErrUserInfo) {
		t.Errorf("a proxy with a password gave %v", err)
	}
}

func TestARequestCannotLeaveTheOriginOrCarryAUser(t *testing.T) {
	contacted := func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") }
	own, other := serve(t, contacted), serve(t, contacted)
	client := clientFor(t, own.URL, 0, trust(own), "")
	for _, address := range []string{other.URL, strings.Replace(own.URL, "//", "//me:pw@", 1)} {
		u, _ := url.Parse(address)
		if _, err := client.Do(t.Context(), Request{Method: "GET", URL: u}, nil); err == nil {
			t.Errorf("%s was not refused", address)
		}
	}
}

func TestCancellationIsNoFault(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		testenv.Hold(w, r)
	})
	if err := fetch(ctx, clientFor(t, server.URL, 0, trust(server), ""), "GET"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
