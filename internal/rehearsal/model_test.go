package rehearsal

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func start(t *testing.T) *Model {
	t.Helper()
	s, err := StartModel()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func post(t *testing.T, address, encoding, body string) (status int, reply string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(body))
	request.Header.Set("Content-Encoding", encoding)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func zipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return out.String()
}

func TestEachProtocolIsAnsweredAndRecorded(t *testing.T) {
	const whole, streamed, geminiText = `{"n": 1}`, `{"stream": true}`, "candidates.0.content.parts.0.text"
	for _, c := range []struct {
		api        API
		path, body string
		// text is the place of the reply's text, in the document or in its events.
		text   string
		events bool
	}{
		{Anthropic, "/v1/messages?beta=true", whole, "content.0.text", false},
		{Anthropic, "/v1/messages", streamed, "delta.text", true},
		{OpenAIChat, "/v1/chat/completions", whole, "choices.0.message.content", false},
		{OpenAIChat, "/v1/chat/completions", streamed, "choices.0.delta.content", true},
		{OpenAIResponses, "/v1/responses", whole, "output.0.content.0.text", false},
		{OpenAIResponses, "/v1/responses", streamed, "delta", true},
		{Gemini, "/v1beta/models/m:generateContent", whole, geminiText, false},
		{Gemini, "/v1beta/models/m:streamGenerateContent", whole, "0." + geminiText, false},
		{Gemini, "/v1beta/models/m:streamGenerateContent?alt=sse", whole, geminiText, true},
	} {
		s := start(t)
		_, reply := post(t, s.URL()+c.path, "gzip", zipped(c.body))
		var text strings.Builder
		for line := range strings.Lines(reply) {
			if data, isEvent := strings.CutPrefix(line, "data: "); isEvent == c.events {
				text.WriteString(gjson.Get(data, c.text).Str)
			}
		}
		requests := s.Requests()
		if text.String() != ModelReply || len(requests) != 1 || requests[0].API != c.api || string(requests[0].Body) != c.body {
			t.Errorf("%s %s: recorded %s, and replied %s", c.path, c.body, requests, reply)
		}
	}
}

func TestCountingTokensIsNoRequest(t *testing.T) {
	s := start(t)
	for _, path := range []string{"/v1/messages/count_tokens", "/v1beta/models/m:countTokens"} {
		if status, _ := post(t, s.URL()+path, "", "{}"); status != http.StatusOK || len(s.Requests()) > 0 {
			t.Errorf("%s: status %d, recorded %s", path, status, s.Requests())
		}
	}
}

func TestWhatCannotBeRecordedIsAProblem(t *testing.T) {
	for _, c := range []struct{ encoding, body, says string }{
		{"", "hello", "not JSON"},
		{"", strings.Repeat("[", 1<<20), "limit"},
		{"gzip", "{}", "not the gzip"},
		{"br", "{}", "compression"},
		{"gzip", zipped(strings.Repeat(" ", maxBody+1)), "limit of 16 MiB"},
	} {
		s := start(t)
		status, _ := post(t, s.URL()+"/v1/messages", c.encoding, c.body)
		if status != http.StatusBadRequest || len(s.Requests()) > 0 || !strings.Contains(s.Problem().Error(), c.says) {
			t.Errorf("got %d and %v, want 400 and %q", status, s.Problem(), c.says)
		}
	}
}

func TestTheNumberOfRequestsIsLimited(t *testing.T) {
	s := start(t)
	for range maxRequests + 1 {
		post(t, s.URL()+"/v1/messages", "", "{}")
	}
	if len(s.Requests()) != maxRequests || s.Problem() == nil {
		t.Errorf("%d are recorded, and the problem is %v", len(s.Requests()), s.Problem())
	}
}

func TestTheProxyServesOnlyItself(t *testing.T) {
	s := start(t)
	proxy, _ := url.Parse(s.URL())
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}
	for _, origin := range []string{"http://plain.invalid", "https://secure.invalid", s.URL()} {
		response, err := client.Post(origin+"/v1/messages", "application/json", strings.NewReader("{}"))
		served := err == nil && response.StatusCode == http.StatusOK
		if err == nil {
			_ = response.Body.Close()
		}
		if served != (origin == s.URL()) {
			t.Errorf("%s was served: %t", origin, served)
		}
	}
	if got := s.Refused(); !slices.Equal(got, []string{"plain.invalid", "secure.invalid"}) || len(s.Requests()) != 1 {
		t.Errorf("refused %v, and recorded %d", got, len(s.Requests()))
	}
}
