package safehttp

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

const (
	// maxExcerpt and excerptWait bound the reading of a body that only serves to
	// explain a refusal.
	maxExcerpt  = 64 << 10
	excerptWait = time.Second
)

// Response is a reply whose body can be read, decoded and bounded. A read fails
// with a [*Fault] or the context's error.
type Response struct {
	Head
	// MediaType is the Content-Type in lower case, without its parameters.
	MediaType string

	*attempt
	reply     *http.Response
	decoded   io.Reader
	remaining int64
	client    *Client
	lingers   bool
}

func headOf(reply *http.Response) Head {
	joined := func(name string) string { return strings.Join(reply.Header.Values(name), ", ") }
	return Head{
		Status: reply.StatusCode, SessionID: reply.Header.Get("Mcp-Session-Id"),
		ContentType: joined("Content-Type"), Encoding: strings.ToLower(joined("Content-Encoding")),
	}
}

func newResponse(at *attempt, reply *http.Response, head Head, client *Client) *Response {
	mediaType, _, _ := strings.Cut(reply.Header.Get("Content-Type"), ";")
	return &Response{
		Head: head, MediaType: strings.ToLower(strings.TrimSpace(mediaType)),
		attempt: at, reply: reply, remaining: MaxBody, client: client,
	}
}

// Close ends the response, and its connection unless the body was read whole.
func (r *Response) Close() {
	r.end()
	r.reply.Body.Close()
}

func (r *Response) Read(p []byte) (n int, err error) {
	if r.decoded == nil {
		decoded, err := r.decoder()
		if err != nil {
			return 0, r.decodingFault(err)
		}
		r.decoded = decoded
	}
	n, err = r.decoded.Read(p)
	r.remaining -= int64(n)
	if r.remaining < 0 {
		return 0, final(RuleSizeLimit.At(nowhere, "the body passes the limit of 16 MiB"))
	}
	if count := r.client.count; count != nil {
		if err := count(n); err != nil {
			return 0, err
		}
	}
	return n, r.decodingFault(err)
}

func (r *Response) decoder() (io.Reader, error) {
	if r.Encoding == "deflate" && r.client.patient {
		return zlib.NewReader(wireBody{r})
	}
	switch r.Encoding {
	case "", "identity", "none", "utf-8": // servers misuse the last two for a plain body, and clients let them
		return wireBody{r}, nil
	case "gzip", "x-gzip":
		return gzip.NewReader(wireBody{r})
	case "br":
		return nil, final(RuleEncoding.At(nowhere, "the body's encoding is Brotli (br), which the request did not accept"))
	case "zstd", "deflate":
		return nil, final(RuleEncoding.At(nowhere, "the body's encoding is %s, which the request did not accept", r.Encoding))
	}
	return nil, final(RuleEncoding.At(nowhere, "the body has an encoding that the request did not accept"))
}

// decodingFault blames the encoding for any error that did not come from the wire.
func (r *Response) decodingFault(err error) error {
	if _, isFault := errors.AsType[*Fault](err); isFault || err == nil || errors.Is(err, io.EOF) || r.parent.Err() != nil {
		return err
	}
	name := strings.TrimPrefix(r.Encoding, "x-")
	return final(RuleEncoding.At(nowhere, "the body is marked as %s, and is not valid %s", name, name))
}

// wireBody is the body as it was sent, with its errors classified.
type wireBody struct{ *Response }

func (w wireBody) Read(p []byte) (int, error) {
	n, err := w.reply.Body.Read(p)
	// A server may answer our own hang-up by ending the body, which is then not whole.
	if err != nil && (!errors.Is(err, io.EOF) || w.ctx.Err() != nil) {
		err = w.classify(err)
	}
	return n, err
}

// Linger gives the rest of the body a moment to arrive, after which a read fails. A server
// that is known to leave its streams open gets none.
func (r *Response) Linger() {
	const moment = 50 * time.Millisecond
	switch {
	case r.client.learnt.holdsStreams.Load() && r.reply.ContentLength < 0:
		r.end()
	case !r.lingers:
		r.lingers = true
		r.deadline.Reset(moment)
	}
}

// Excerpt reads the start of the body, for as long as that is worth waiting for.
func (r *Response) Excerpt() []byte {
	defer time.AfterFunc(excerptWait, r.end).Stop()
	start, _ := io.ReadAll(io.LimitReader(r, maxExcerpt)) // whatever arrived is enough
	return start
}

// JSON reads the whole body as one JSON value.
func (r *Response) JSON() (jsondoc.Value, error) {
	body, err := io.ReadAll(r)
	if err != nil {
		return jsondoc.Value{}, err
	}
	return r.ParseJSON(body)
}

// ParseJSON parses the response's body, and explains one that is not JSON.
func (r *Response) ParseJSON(body []byte) (jsondoc.Value, error) {
	value, err := jsondoc.Parse(body)
	if err == nil {
		return value, nil
	}
	page := lowered(body[:min(len(body), maxExcerpt)])
	switch {
	case !page.isHTML():
		return value, final(RuleJSON.At(nowhere, "the body is not usable JSON: %s", check.Line(err.Error())))
	case page.isChallenge():
		return value, botWallFault(r.Status)
	case page.mentions(`type="password"`, `type='password'`, `type=password`):
		return value, final(RuleCredentials.At(nowhere, "the reply is an HTML login page, so credentials are required"))
	}
	return value, WebPageFault()
}

// WebPageFault is the fault for an address that serves a web page.
func WebPageFault() *Fault {
	return final(RuleWebPage.At(nowhere, "the reply is an HTML web page, not JSON"))
}

// bodyText is the start of a body in lower case, to be searched for signs.
type bodyText string

func lowered(body []byte) bodyText { return bodyText(bytes.ToLower(body)) }

func (t bodyText) mentions(signs ...string) bool {
	for _, sign := range signs {
		if strings.Contains(string(t), sign) {
			return true
		}
	}
	return false
}

func (t bodyText) isHTML() bool {
	return strings.HasPrefix(strings.TrimLeft(string(t), "\ufeff \t\r\n"), "<") &&
		t.mentions("<!doctype html", "<html", "<head", "<body", "<title", "<h1", "<div", "<script", "<form")
}

func (t bodyText) isChallenge() bool {
	return t.mentions("just a moment...", "cf_chl_opt", "attention required! | cloudflare", "checking your browser",
		"captcha-delivery", "security checkpoint", "enable javascript and cookies")
}
