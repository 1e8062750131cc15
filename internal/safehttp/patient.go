package safehttp

import (
	"net/http"
	"strconv"
	"time"
)

// Patient returns a view of the client that tries once more after a 429 whose
// Retry-After is within [MaxPause], and that reads deflate, which it has not asked for.
func (c *Client) Patient() *Client {
	view := *c
	view.patient = true
	return &view
}

// Fresh returns a client like c that shares none of its connections. The caller
// must close it, and c must stay open until then.
func (c *Client) Fresh() *Client {
	fresh := *c
	fresh.transport, fresh.closed = c.transport.Clone(), func() {}
	return &fresh
}

// shortWait returns the pause that a Retry-After value asks for, or 0 if it asks
// for none or for too long a one.
func shortWait(retryAfter string) time.Duration {
	seconds, err := strconv.ParseFloat(retryAfter, 64)
	if date, dateErr := time.ParseInLocation(http.TimeFormat, retryAfter, time.UTC); dateErr == nil {
		seconds, err = max(time.Until(date).Seconds(), 0), nil
	}
	if err == nil && seconds >= 0 && seconds <= MaxPause.Seconds() {
		return max(time.Duration(seconds*float64(time.Second)), retryPause)
	}
	return 0
}
