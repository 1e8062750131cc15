package wire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// ErrNoStream means that a URL answers a GET, but not with an event stream.
var ErrNoStream = errors.New("the URL serves no event stream")

// sseTransport is the HTTP+SSE transport of revision 2024-11-05: a GET holds a
// stream open for the server's messages, and names the URL to POST ours to.
type sseTransport struct {
	conn *Conn
	http *safehttp.Client
	// address is that of the stream.
	address, endpoint *url.URL
	// posted means that the endpoint has taken a message.
	posted bool
	inbox  *inbox
	hangUp context.CancelFunc
}

// DialSSE opens the old transport's stream and waits for its endpoint. Besides a
// [*Fault] and the context's error, it can return [ErrNoStream].
func DialSSE(ctx context.Context, client *safehttp.Client, address *url.URL, info ClientInfo, log func(string)) (conn *Conn, err error) {
	const get = method(http.MethodGet)
	t := &sseTransport{http: client, address: address}
	t.conn = new(newConn(t, inOldStream, info))
	t.conn.Log, t.conn.step = log, StepEndpoint
	start := time.Now()
	defer func() { t.conn.trace("GET of the HTTP+SSE stream", start, err) }()

	streamCtx, hangUp := context.WithCancel(ctx)
	resp, err := client.Stream(streamCtx, safehttp.Request{Method: http.MethodGet, URL: address, Accept: typeEvents, Optional: true})
	if err == nil && resp.MediaType != typeEvents {
		resp.Close()
		err = ErrNoStream
		if resp.MediaType == "text/html" {
			err = safehttp.WebPageFault()
		}
	}
	if err != nil {
		hangUp()
		return nil, asFault(err, get)
	}
	t.conn.noteHead(resp.Head)
	events := new(eventReader)
	events.reset(resp)
	t.hangUp, t.conn.status = hangUp, resp.Status
	t.inbox = newInbox(func() (event, error) {
		e, err := events.next()
		if errors.Is(err, io.EOF) {
			err = fault(RuleSSEEndpoint.At(nowhere, "the server closed the event stream"))
		}
		return e, err
	})
	if err := t.findEndpoint(ctx, address); err != nil {
		t.close(ctx)
		if f, ok := errors.AsType[*Fault](err); ok {
			f.OldTransport, f.Step = true, StepEndpoint
		}
		return nil, asFault(err, get)
	}
	return t.conn, nil
}

func (t *sseTransport) findEndpoint(ctx context.Context, address *url.URL) error {
	errFound := errors.New("found the endpoint")
	late := NewFault("old.no-endpoint", RuleSSEEndpoint.At(nowhere, "the stream named no endpoint within the limit of %s", t.http.Timeout()))
	_, err := t.inbox.await(ctx, t.http.Timeout(), late, func(e event) (none jsondoc.Value, err error) {
		if e.kind != "endpoint" {
			t.conn.note("old.early-event")
			return none, nil
		}
		origin := t.http.Origin()
		t.endpoint, err = address.Parse(strings.TrimSpace(string(e.data)))
		switch {
		case len(e.data) > safehttp.MaxURL:
			return none, fault(RuleSSEEndpoint.At(nowhere, "the endpoint event passes the limit of 8 KiB"))
		case err != nil:
			return none, fault(RuleSSEEndpoint.At(nowhere, "the endpoint event holds no valid URL"))
		case !origin.Holds(t.endpoint):
			return none, NewFault("old.foreign-endpoint", RuleSSEEndpoint.At(nowhere,
				"the endpoint event leaves the origin for %s, which was not contacted", origin.Difference(t.endpoint)))
		case bytes.HasPrefix(e.data, []byte("http")):
			t.conn.note("old.absolute-endpoint")
		}
		return none, errFound
	})
	if errors.Is(err, errFound) {
		return nil
	}
	return err
}

func (t *sseTransport) call(ctx context.Context, req request) (jsondoc.Value, error) {
	if err := t.send(ctx, req); err != nil {
		return jsondoc.Value{}, err
	}
	return t.inbox.await(ctx, t.http.Timeout(), safehttp.TimeoutFault(t.http.Timeout()), func(e event) (jsondoc.Value, error) {
		message, err := t.conn.messageOf(req, e)
		if !message.Exists() {
			return message, err
		}
		return t.inbox.deliver(ctx, t.conn, req, message)
	})
}

func (t *sseTransport) send(ctx context.Context, req request) error {
	t.inbox.notified = t.inbox.notified || req.Method == methodInitialized
	head, err := t.http.Do(ctx, safehttp.Request{
		Method: http.MethodPost, URL: t.endpoint, Accept: typeJSON + ", " + typeEvents, Body: req.encode(), ProtocolVersion: t.conn.revision,
		Once: req.Method == methodCall,
	}, func(*safehttp.Response) error { return nil })
	t.conn.status = head.Status
	if refused, ok := errors.AsType[*safehttp.Fault](err); ok && head.Status == http.StatusNotFound {
		return &Fault{Oddity: Oddity{Finding: t.endpointNotFound()}, Status: head.Status, Said: string(refused.Excerpt)}
	}
	if err == nil && !t.posted && (head.Status != http.StatusAccepted || head.Redirected) {
		trait := "old.post-not-202"
		if head.Redirected {
			trait = "redirect.slash"
		}
		t.conn.oddities = append(t.conn.oddities, Oddity{Trait: trait, Step: StepPost})
	}
	t.posted = t.posted || err == nil
	return err
}

// endpointNotFound names the likelier cause of a 404 from the announced endpoint.
func (t *sseTransport) endpointNotFound() check.Finding {
	const what = "the POST to the endpoint that the stream announced got HTTP 404"
	prefix, _ := path.Split(strings.TrimSuffix(t.address.Path, "/"))
	if !t.posted && !strings.HasPrefix(t.endpoint.Path, prefix) {
		finding := RuleSSEEndpoint.At(nowhere, what+": that endpoint lacks the path prefix of the stream's URL")
		finding.Fix = "Tell the server the prefix that it is mounted under, or announce the endpoint as a path without a leading slash."
		return finding
	}
	finding := RuleSSEEndpoint.At(nowhere, what+": it may have reached another replica than the one that holds the stream")
	finding.Fix = "Route a session's requests to one replica, or move to Streamable HTTP. With one replica, check the endpoint's path."
	return finding
}

// close ends the session by ending its stream.
func (t *sseTransport) close(context.Context) {
	close(t.inbox.quit)
	t.hangUp()
}
