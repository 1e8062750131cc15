package probe

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"github.com/dryfit/dryfit/check"
)

// place is an address at which a document may be.
type place struct {
	address *url.URL
	// label stands for the address in a finding, and holds no part of it that a server chose.
	label    check.Text
	isOpenID bool
}

// attempt is a place and what it answered.
type attempt struct {
	place
	reply
}

// search is the attempts at one document, in order. Only the last can be found.
type search []attempt

// search tries the places until one has the document, or none can.
func (r *reader) search(ctx context.Context, places []place) search {
	var s search
	for _, p := range places {
		got := r.get(ctx, p.address)
		s = append(s, attempt{p, got})
		if r.Log != nil {
			r.Log(check.Textf("GET %s: %s", p.label, cmp.Or(got.cause, check.Textf("found"))).String())
		}
		if got.state == found || got.state == unreachable {
			break
		}
	}
	return s
}

func (s search) last() attempt { return s[len(s)-1] }

func (s search) has(wanted state) bool {
	return slices.ContainsFunc(s, func(a attempt) bool { return a.state == wanted })
}

// detours returns the findings about the way to a document, other than its absence.
func (s search) detours() []check.Finding {
	var findings []check.Finding
	isFound := s.last().state == found
	add := func(finding check.Finding) {
		if !slices.ContainsFunc(findings, func(f check.Finding) bool { return f.Message == finding.Message }) {
			findings = append(findings, finding)
		}
	}
	for _, a := range s {
		switch {
		case a.state == moved:
			add(ruleLoginRedirect.At(a.label, "%s, which the TypeScript clients (1.x and 2.x) do not follow, nor does dryfit", a.cause))
		case a.state == withheld:
			add(ruleNotChecked.At(nowhere, "not checked: %s", a.cause))
		case a.state == blocked && isFound:
			add(ruleUnreadable.At(a.label, "%s; most clients give up here, before the address that works", a.cause))
		case a.isMislabelled:
			add(ruleContentType.At(a.label, "the Content-Type is not application/json, which breaks the Go client"))
		}
	}
	return findings
}

// causes says what each place answered, or just once if all answered alike.
func (s search) causes() check.Text {
	var each []check.Text
	isAlike := true
	for _, a := range s {
		each = append(each, check.Textf("%s: %s", a.label, a.cause))
		isAlike = isAlike && a.cause == s[0].cause
	}
	if isAlike {
		return s[0].cause
	}
	return check.Join(each, "; ")
}
