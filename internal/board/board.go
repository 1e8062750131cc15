// Package board checks a Common Room board. The public package of the same name is
// its facade, and says what the check does and never does.
package board

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// Options adjust how the board is reached. The facade explains each.
type Options struct {
	Timeout  time.Duration
	ExtraCAs *x509.CertPool
	Proxy    string
}

// Run checks the board at the origin of baseURL, and adds it to checked. The error is
// for bad arguments and for a context that ends.
func Run(ctx context.Context, checked *result.Run, baseURL string, opts Options) (*Report, error) {
	return run(ctx, checked, baseURL, opts, time.Now)
}

func run(ctx context.Context, checked *result.Run, baseURL string, opts Options, now func() time.Time) (*Report, error) {
	_, origin, err := safehttp.ParseTyped(baseURL)
	if err == nil && !origin.IsHTTPS() {
		err = errors.New("it must start with https://, since a board is checked over HTTPS only")
	}
	if err != nil {
		return nil, fmt.Errorf("the base URL cannot be used: %w", err)
	}
	httpOptions, err := safehttp.NewOptions(opts.Timeout, opts.ExtraCAs, opts.Proxy)
	if err != nil {
		return nil, err
	}
	httpOptions.MaxConns = 2 // one for the feed, one for MCP
	c := &checker{http: safehttp.New(origin, httpOptions), origin: origin, now: now}
	defer c.http.Close()

	checked.Begin("board", Rules())
	checked.CheckedAt = check.RoundTime(now())
	steps, err := c.runSteps(ctx)
	if err != nil {
		return nil, err
	}
	target := &result.Target{Name: check.Line(origin.String()), Server: c.server}
	for _, s := range steps {
		done := s.result()
		target.Steps = append(target.Steps, done)
		target.ElapsedMs += done.ElapsedMs
	}
	checked.Add(target)
	report := reportOf(checked, c.feedItemCount)
	checked.Reports = append(checked.Reports, report)
	return report, nil
}

// checker is one run. The feed and MCP are checked side by side, and each writes
// only to its own field.
type checker struct {
	http   *safehttp.Client
	origin safehttp.Origin
	now    func() time.Time

	feedItemCount *int
	server        result.Server
}

func (c *checker) runSteps(ctx context.Context) ([]*step, error) {
	discovery, feed := &step{name: "discovery"}, &step{name: "feed"}
	initialize, tools := &step{name: "mcp-initialize"}, &step{name: "mcp-tools"}

	var found advertised
	err := c.timed(discovery, func() (err error) {
		found, err = c.checkDiscovery(ctx, discovery)
		return err
	})
	if err != nil {
		return nil, err
	}

	feedDone := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil { // the caller could not recover it here
				feedDone <- fmt.Errorf("internal error in the feed check: %s", check.Line(fmt.Sprint(cause)))
			}
		}()
		if found.feed == nil {
			feed.skip(found.whyNot("feeds.json"))
			feedDone <- nil
			return
		}
		feedDone <- c.timed(feed, func() error { return c.checkFeed(ctx, feed, found) })
	}()

	var mcpErr error
	if found.hasMCP {
		mcpErr = c.checkMCP(ctx, initialize, tools)
	} else {
		initialize.skip(found.whyNot("mcp.url"))
		tools.skip(found.whyNot("mcp.url"))
	}
	feedErr := <-feedDone
	return []*step{discovery, feed, initialize, tools}, cmp.Or(mcpErr, feedErr)
}

// timed runs a step. A fault of the board becomes the step's finding.
func (c *checker) timed(s *step, work func() error) error {
	start := c.now()
	err := work()
	s.elapsed = c.now().Sub(start)
	return s.absorb(err)
}
