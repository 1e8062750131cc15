package engine

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

// logins holds the checked options on logins, and the issuers that a run has read.
type logins struct {
	only   bool
	walker *probe.LoginWalker
}

// withCredential returns the targets with the credential that the options name.
// Those without a URL get it too, but only so that their output hides it.
func withCredential(targets []Target, opts Options) ([]Target, error) {
	if len(opts.HeaderEnv) == 0 {
		return targets, nil
	}
	if opts.LoginOnly {
		return nil, secret.CredentialErrorf("a check of the login alone sends no credential; choose one of the two")
	}
	var origins []safehttp.Origin
	for _, target := range targets {
		if target.address != nil {
			origins = append(origins, target.origin)
		}
	}
	given, err := secret.CredentialFromEnv(opts.HeaderEnv, origins)
	if err != nil {
		return nil, err
	}
	targets = slices.Clone(targets)
	for i := range targets {
		targets[i].credential = given
	}
	return targets, nil
}

// visit is what a target showed, before its login and behind it.
type visit struct {
	seen  mcp.Observation
	login probe.Login
	// isLoginOnly means that a pass would vouch for the login, and not for the lists.
	isLoginOnly bool
	// isLocked means that a login kept some list from being read.
	isLocked bool
}

// visit observes a target as a stranger, walks its login if it has one, and then
// observes it again if there is a credential.
func (r *run) visit(ctx context.Context, target Target, client *safehttp.Client) (visit, error) {
	if target.address == nil && r.logins.only {
		return notAsked(check.Textf("only a server with a URL can have a login")), nil
	}
	if target.address == nil {
		seen, err := r.observe(ctx, target, client)
		return visit{seen: seen}, err
	}
	if r.caller != nil && target.credential != nil { // a first visit without it would make the calls
		return r.revisit(ctx, target, client, probe.Login{}, false)
	}
	seen, challenge, err := r.observeChallenge(ctx, target, client)
	v := visit{seen: seen}
	if err != nil {
		return v, err
	}
	if challenge != nil {
		v.login = r.walk(ctx, target, client, *challenge)
	}
	switch {
	case target.credential != nil && (challenge != nil || wasReached(seen)):
		return r.revisit(ctx, target, client, v.login, challenge != nil)
	case v.login.Advertised:
		v.stopAtLogin(r.logins.only)
	case challenge != nil:
		v.seen.Findings = append(v.seen.Findings, v.login.Doubts...)
	case r.logins.only && seen.ToolsRead:
		return notAsked(check.Textf("the server asks for no login")), nil
	}
	return v, nil
}

func notAsked(why check.Text) visit {
	finding := probe.RuleNotAsked.At(check.Text{}, "%s, so nothing was checked", why)
	return visit{seen: mcp.Observation{Findings: []check.Finding{finding}}, isLoginOnly: true}
}

// wasReached reports whether a second exchange could fare better than this one.
func wasReached(seen mcp.Observation) bool {
	isNetworkFault := func(finding check.Finding) bool { return strings.HasPrefix(finding.Rule, "net.") }
	return seen.Transport != "" || !slices.ContainsFunc(seen.Findings, isNetworkFault)
}

// observeChallenge observes a target, and returns the challenge that kept a list
// from being read, or nil. Of several it takes the last, but a Bearer one over any other.
func (r *run) observeChallenge(ctx context.Context, target Target, client *safehttp.Client) (mcp.Observation, *safehttp.Challenge, error) {
	var mu sync.Mutex
	var last *safehttp.Challenge
	seen, err := r.observe(ctx, target, client.Watching(func(challenge safehttp.Challenge) {
		mu.Lock()
		defer mu.Unlock()
		if last == nil || probe.IsBearer(challenge) || !probe.IsBearer(*last) {
			last = &challenge
		}
	}))
	mu.Lock()
	defer mu.Unlock()
	if last == nil {
		return seen, nil, err
	}
	// A redirect is a fault of another kind, unless it carries a challenge.
	if last.Status/100 == 3 && probe.IsBearer(*last) && !seen.ToolsRead {
		seen.Findings = []check.Finding{safehttp.RuleCredentials.At(check.Text{}, "a %d redirect asks for credentials", last.Status)}
	}
	if !slices.ContainsFunc(seen.Findings, asksForCredentials) {
		return seen, nil, err
	}
	return seen, last, err
}

func asksForCredentials(finding check.Finding) bool {
	return finding.Rule == safehttp.RuleCredentials.ID
}

func (r *run) walk(ctx context.Context, target Target, client *safehttp.Client, challenge safehttp.Challenge) probe.Login {
	// A masked path segment is no secret from the issuer: it is often the tenant's id there too.
	inQuery := secret.Set{}.WithURL(&url.URL{RawQuery: target.address.RawQuery})
	server := probe.LoginServer{
		Client: client, URL: target.address, Challenge: challenge, AllowHTTP: target.allowHTTP, Secrets: target.credential.HideIn(inQuery),
	}
	if r.observing.verbose != nil {
		log := r.observing.verbose.open(target)
		defer log.close()
		server.Log = log.add
	}
	return r.logins.walker.Walk(ctx, server)
}

// revisit observes a target with its credential.
func (r *run) revisit(ctx context.Context, target Target, client *safehttp.Client, found probe.Login, wasRefused bool) (visit, error) {
	seen, err := r.observe(ctx, target, target.credential.On(client))
	for i, finding := range seen.Findings {
		if asksForCredentials(finding) {
			seen.Findings[i] = probe.RuleCredentialRefused.At(finding.Subject, "the credential was refused (%s)", finding.Message)
			seen.Findings[i].Entry = finding.Entry
		}
	}
	if wasRefused && !found.Advertised {
		seen.Findings = append(seen.Findings, probe.RuleNotAdvertised.At(check.Text{}, "the server wants a credential, and advertises no login"))
	}
	return visit{seen: seen, login: found}, err
}

// stopAtLogin replaces the refusals, which an advertised login explains, with what they left unchecked.
func (v *visit) stopAtLogin(loginOnly bool) {
	v.isLoginOnly, v.isLocked = loginOnly, true
	if loginOnly {
		note := probe.RuleOnly.At(check.Text{}, "only the login was checked, and not the tools")
		v.seen = mcp.Observation{Findings: []check.Finding{note}}
		return
	}
	v.seen.Findings = slices.DeleteFunc(v.seen.Findings, asksForCredentials)
	unread := check.Textf("tools not checked")
	if v.seen.ToolsRead {
		unread = check.Textf("the lists behind it not checked")
	}
	switch v.login.Outcome() {
	case check.Compatible:
		v.seen.Findings = append(v.seen.Findings, probe.RuleToolsUnchecked.At(check.Text{}, "login sound, %s", unread))
	case check.ReviewNeeded:
		v.seen.Findings = append(v.seen.Findings, probe.RuleToolsUnchecked.At(check.Text{}, "login needs review, %s", unread))
	}
}

// unchecked names what a pass would vouch for and the visit did not show.
func (v visit) unchecked() check.Text {
	switch {
	case v.isLoginOnly && v.login.Complete:
		return check.Text{}
	case v.isLoginOnly:
		return check.Textf("the login, or a part of it,")
	case v.isLocked:
		return check.Textf("all that is behind the login")
	}
	return uncheckedIn(v.seen)
}
