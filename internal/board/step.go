package board

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// step gathers what one of the four checks sees.
type step struct {
	name string
	// skipped says why the step did not run, if it did not.
	skipped check.Text
	status  int
	elapsed time.Duration
	// learnt is a short phrase about what the step read.
	learnt   check.Text
	findings result.Collector
}

func (s *step) add(findings ...check.Finding) { s.findings.Add(findings...) }

func (s *step) skip(cause check.Text) { s.skipped = check.Textf("not checked, because %s", cause) }

func (s *step) result() result.Step {
	if !s.skipped.IsZero() {
		return result.Step{Name: s.name, Status: check.StatusSkipped, Detail: s.skipped}
	}
	done := result.Step{Name: s.name, HTTPStatus: s.status, ElapsedMs: check.RoundElapsed(s.elapsed), Findings: s.findings.Findings()}
	var status check.Text
	if s.status != 0 {
		status = check.Textf("HTTP %d", s.status)
	}
	done.Detail = check.Join([]check.Text{status, s.learnt, result.Elapsed(done.ElapsedMs)}, " · ")
	return done
}

// absorb records a fault of the board, and returns any other error.
func (s *step) absorb(err error) error {
	if fault, ok := errors.AsType[*safehttp.Fault](err); ok {
		s.add(fault.Finding)
		return nil
	}
	if fault, ok := errors.AsType[*wire.Fault](err); ok {
		s.add(fault.Finding)
		return nil
	}
	return err
}

// get reads the JSON object at an address, as the step's one request.
func (c *checker) get(ctx context.Context, s *step, req safehttp.Request, shape check.Rule) (document jsondoc.Value, err error) {
	req.Method = http.MethodGet
	head, err := c.http.Do(ctx, req, func(resp *safehttp.Response) (err error) {
		if resp.Status != http.StatusOK {
			return safehttp.StatusFault(resp.Status)
		}
		document, err = resp.JSON()
		if err == nil && document.Kind() != jsondoc.Object {
			return &safehttp.Fault{Finding: shape.At(check.Text{}, "the document is %s, not an object", document.Kind())}
		}
		return err
	})
	s.status = head.Status
	if fault, ok := errors.AsType[*safehttp.Fault](err); ok {
		fault.Finding.Subject = check.Textf("GET %s", c.origin.Display(&url.URL{Path: req.URL.Path}))
	}
	return document, err
}

// text returns a value that must be a string and not blank. Otherwise it adds a
// finding of the rule, and returns "".
func (s *step) text(rule check.Rule, where check.Text, value jsondoc.Value) string {
	switch {
	case value.Kind() != jsondoc.String:
		s.add(rule.At(where, "it is %s, and the board requires a non-empty string", value.Kind()))
	case strings.TrimSpace(value.Str()) == "":
		s.add(rule.At(where, "it is empty, and the board requires a non-empty string"))
	default:
		return value.Str()
	}
	return ""
}

// ownURL returns a value that must be an absolute URL on the origin. Otherwise it
// adds a finding of the rule, and returns nil.
func (s *step) ownURL(rule check.Rule, where check.Text, value jsondoc.Value, origin safehttp.Origin) *url.URL {
	raw := strings.TrimSpace(s.text(rule, where, value))
	if raw == "" {
		return nil
	}
	if len(raw) > safehttp.MaxURL {
		s.add(rule.At(where, "it is longer than the limit of 8 KiB"))
		return nil
	}
	switch u, err := url.Parse(raw); {
	case err != nil:
		s.add(rule.At(where, "it is not a valid URL"))
	case !u.IsAbs():
		s.add(rule.At(where, "it is relative, and the board requires an absolute HTTPS URL on its origin"))
	case !origin.Holds(u):
		s.add(rule.At(where, "it is off the board's origin: it points to %s", origin.Difference(u)))
	default:
		return u
	}
	return nil
}
