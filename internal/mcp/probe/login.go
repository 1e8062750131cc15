package probe

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

// LoginWalker walks the logins of one run, and reads each issuer once. It is safe for
// concurrent use. It walks the OAuth discovery that a client would, by GET alone and
// without a credential, and stops before anything that registers, logs in or takes a token.
//
// A finding names a document, a field and a kind of difference. It never quotes a
// document or the challenge, since an issuer's path often names a tenant.
type LoginWalker struct {
	// SameOrigin forbids every request off the server's origin.
	SameOrigin bool

	// issuers maps an issuerKey to a function that returns its issuerVerdict.
	issuers sync.Map
}

// LoginServer is a server that has refused a request.
type LoginServer struct {
	// Client is bound to the server's origin, and must hold no credential.
	Client    *safehttp.Client
	URL       *url.URL
	Challenge safehttp.Challenge
	AllowHTTP bool
	// Secrets must not be part of an address on another origin.
	Secrets secret.Set
	// Log, if set, gets a line for each address that is tried.
	Log func(string)
}

// Login is what a walk showed.
type Login struct {
	// Advertised means that there is a pointer or a metadata document. If not, the
	// server probably takes an API key, and Steps is empty.
	Advertised bool
	Steps      []result.Step
	// Complete means that the walk came to its end, and read an issuer's metadata.
	Complete bool
	// Doubts are what may be hiding a login that is not advertised.
	Doubts []check.Finding
}

// Outcome is the outcome of the steps before any waiver.
func (l Login) Outcome() check.Outcome {
	return check.OutcomeOf((&result.Target{Steps: l.Steps}).AllFindings())
}

// walk is the state of one [LoginWalker.Walk].
type walk struct {
	reader
	walker    *LoginWalker
	challenge challenge
}

// Walk checks the server's login. It requests at most six documents: the pointer,
// two well-known paths, and three addresses of one issuer. If the context ends,
// the result is of no use.
func (w *LoginWalker) Walk(ctx context.Context, server LoginServer) Login {
	k := &walk{reader: reader{LoginServer: server, sameOrigin: w.SameOrigin}, walker: w, challenge: parseChallenge(server.Challenge.Header)}
	defer k.close()

	resource := k.findResource(ctx)
	unknownIssuer := issuerVerdict{step: result.Step{Name: stepIssuer, Status: check.StatusSkipped, Detail: check.Textf("no issuer is known")}}
	issuer := unknownIssuer
	switch {
	case resource.issuer != "":
		issuer = k.checkIssuer(ctx, resource.issuer, false)
	case resource.isMissing:
		issuer = k.checkIssuer(ctx, server.Client.Origin().String(), true)
		// If only one of the two documents redirects, there is a login behind it. If both
		// do, the server redirects every path, which shows nothing.
		switch {
		case issuer.isRead, issuer.isMoved && !resource.isMoved:
			resource.step.Findings = append(resource.step.Findings, ruleResourceMissing.At(nowhere,
				"there is none, only issuer metadata on the server's origin; Claude requires both, by its docs"))
		case resource.isMoved && !issuer.isMoved:
			issuer = unknownIssuer
		default:
			return Login{Doubts: slices.Concat(k.doubtsOfChallenge(), resource.step.Findings)}
		}
	}
	steps := []result.Step{k.challengeStep(ctx, resource), namingDocument(resource.step), namingDocument(issuer.step)}
	return Login{Advertised: true, Steps: steps, Complete: issuer.isRead}
}

// namingDocument starts each finding's subject with the step's document, since a
// report lists findings without their steps. It copies them: an issuer's are shared
// between targets, and each target's waivers will change its own.
func namingDocument(step result.Step) result.Step {
	document := check.Name(strings.ToLower(step.Name))
	step.Findings = slices.Clone(step.Findings)
	for i, finding := range step.Findings {
		step.Findings[i].Subject = check.Join([]check.Text{document, finding.Subject}, ": ")
	}
	return step
}

// The names of the steps.
const (
	stepChallenge = "Login challenge"
	stepResource  = "Resource metadata"
	stepIssuer    = "Issuer metadata"
)

// nowhere is the subject of a finding about a whole step.
var nowhere check.Text

// IsBearer reports whether a challenge asks for an OAuth token.
func IsBearer(challenge safehttp.Challenge) bool { return parseChallenge(challenge.Header).hasBearer }

func (k *walk) challengeStep(ctx context.Context, resource resourceVerdict) result.Step {
	status, header := k.Challenge.Status, check.Textf("WWW-Authenticate")
	step := result.Step{Name: stepChallenge, HTTPStatus: status, Detail: check.Textf("HTTP %d", status)}
	add := func(finding check.Finding) { step.Findings = append(step.Findings, finding) }
	// A client that cannot parse the pointer tries the well-known paths.
	hasFallback := sync.OnceValue(func() bool { return k.isAtWellKnownPath(ctx, resource) })
	addTrait := func(trait string, finding check.Finding) {
		finding.Clients = measuredHarms(func(client *clients.Record) check.Effect {
			effect := clients.FindExchangeTrait(trait).Effect(client, loginStep)
			if effect == check.ServerLost && status == http.StatusUnauthorized && hasFallback() {
				return check.Works
			}
			return effect
		})
		if finding.Level != check.Note || harmsAny(finding.Clients, check.ServerLost) {
			add(finding)
		}
	}
	if status != http.StatusUnauthorized {
		addTrait(fmt.Sprintf("challenge.status-%d", status), k.wrongStatus())
	}
	if k.challenge.lacksComma {
		addTrait("challenge.no-comma", ruleChallengeForm.At(header, "no comma separates its parameters, which breaks the Go client"))
	}
	if k.challenge.bearerIsLate {
		addTrait("challenge.bearer-late", ruleChallengeForm.At(header,
			"another scheme comes before Bearer, so the TypeScript clients (1.x and 2.x) ignore the challenge"))
	}
	for _, trait := range k.challenge.spelling {
		addTrait(trait, traitFinding(trait, header))
	}
	switch {
	case k.challenge.hasPointer:
		step.Detail = check.Textf("HTTP %d, with resource_metadata", status)
	case k.Challenge.Renamed != "":
		add(k.renamedHeader())
	case !resource.isMissing:
		add(ruleNoPointer.At(header, "it has no resource_metadata, so clients fall back on the well-known paths"))
	}
	return step
}

// loginStep is the step of the challenge in the clients' exchange table.
const loginStep = "login"

func (k *walk) isAtWellKnownPath(ctx context.Context, resource resourceVerdict) bool {
	places := k.resourcePlaces(nil)
	isThere := func(p place) bool { return p.address.String() == k.challenge.pointer }
	if !k.challenge.hasPointer || slices.ContainsFunc(places, isThere) {
		return true
	}
	// The walk has tried those paths already, unless the pointer led to a document.
	return resource.isAtPointer && k.search(ctx, places).has(found)
}

// doubtsOfChallenge returns what is odd about a refusal that led to no login. A
// plain 403 is not: many servers answer a missing API key with one.
func (k *walk) doubtsOfChallenge() []check.Finding {
	var doubts []check.Finding
	if k.Challenge.Status/100 == 3 {
		doubts = append(doubts, k.wrongStatus())
	}
	if k.Challenge.Renamed != "" {
		doubts = append(doubts, k.renamedHeader())
	}
	return doubts
}

func (k *walk) wrongStatus() check.Finding {
	refusal := check.Textf("HTTP %d", k.Challenge.Status)
	if k.Challenge.Status/100 == 3 {
		refusal = check.Textf("a %d redirect", k.Challenge.Status)
	}
	return ruleChallengeStatus.At(nowhere, "the server refuses with %s, and all clients start a login only on 401", refusal)
}

func (k *walk) renamedHeader() check.Finding {
	return ruleNoPointer.At(check.Textf("WWW-Authenticate"),
		"a gateway has renamed it to %s, so clients fall back on the well-known paths", k.Challenge.Renamed)
}
