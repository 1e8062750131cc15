package probe

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const resourcePath = "/.well-known/oauth-protected-resource"

// resourceVerdict is what came of the protected resource metadata (RFC 9728).
type resourceVerdict struct {
	step result.Step
	// issuer is the first listed one, if it can be asked for its metadata.
	issuer string
	// isMissing means that there is neither a pointer nor a document.
	isMissing bool
	// isMoved means that an address redirects to another origin.
	isMoved bool
	// isAtPointer means that the document is where the challenge points.
	isAtPointer bool
}

func (k *walk) findResource(ctx context.Context) resourceVerdict {
	var tried search
	var findings []check.Finding
	if k.challenge.hasPointer {
		tried, findings = k.followPointer(ctx)
	}
	// Clients do not all go on after a bad pointer, but the rest may have faults of its own.
	if !tried.has(found) && !tried.has(withheld) && !tried.has(moved) {
		if places := k.resourcePlaces(tried); len(places) > 0 {
			tried = k.search(ctx, places)
		}
	}
	findings = append(findings, tried.detours()...)

	verdict := resourceVerdict{step: result.Step{Name: stepResource}, isMoved: tried.has(moved)}
	switch last := tried.last(); {
	case last.state == found:
		var faults []check.Finding
		verdict.issuer, faults = k.judgeResource(last)
		verdict.step.Detail = check.Textf("at %s", last.label)
		if last.label == pointerLabel() {
			verdict.isAtPointer = true
			verdict.step.Detail = check.Textf("where the challenge points")
		}
		findings = append(findings, faults...)
	case !k.challenge.hasPointer:
		verdict.isMissing = true
		verdict.step.Detail = check.Textf("not found")
		if tried.has(blocked) || tried.has(unreachable) {
			findings = append(findings, ruleUnreadable.At(check.Textf(resourcePath),
				"most clients fail to read resource metadata here: %s", tried.causes()))
		}
	}
	verdict.step.Findings = findings
	return verdict
}

func pointerLabel() check.Text { return check.Textf("resource_metadata") }

// followPointer asks for the document that the challenge names, if it names one properly.
func (k *walk) followPointer(ctx context.Context) (search, []check.Finding) {
	const breaks = "which breaks the TypeScript clients (1.x and 2.x)"
	label := pointerLabel()
	address := parseAbsolute(k.challenge.pointer)
	switch {
	case address == nil:
		return nil, []check.Finding{rulePointer.At(label, "it is relative, or no plain http or https URL, which breaks the Python "+
			"client; the TypeScript clients (1.x and 2.x) ignore it")}
	case k.isInsecure(address):
		return nil, []check.Finding{insecure(label)}
	case isEndpoint(address):
		return nil, []check.Finding{rulePointer.At(label, "it names a login endpoint and not a document, %s", check.Textf(breaks))}
	}
	tried := k.search(ctx, []place{{address: address, label: label}})
	switch got := tried.last(); {
	case got.isGuarded:
		return tried, []check.Finding{ruleUnreadable.At(label, "most clients fail to read the document: %s", got.cause)}
	case got.state == absent, got.state == blocked, got.state == unreachable:
		where := check.Text{}
		if !k.isHome(address) {
			where = check.Textf("; it points to %s", k.Client.Origin().Difference(address))
		}
		return tried, []check.Finding{rulePointer.At(label, "it leads to no document, %s: %s%s", check.Textf(breaks), got.cause, where)}
	}
	return tried, nil
}

// resourcePlaces returns the well-known addresses that have not been tried yet.
func (k *walk) resourcePlaces(tried search) []place {
	root := k.Client.Origin().URL(resourcePath)
	places := []place{{address: root, label: check.Textf(resourcePath)}}
	if own := strings.TrimSuffix(k.URL.EscapedPath(), "/"); own != "" {
		withPath := place{address: withEscapedPath(root, resourcePath+own), label: check.Textf(resourcePath + "/PATH")}
		places = slices.Insert(places, 0, withPath)
	}
	return slices.DeleteFunc(places, func(p place) bool {
		return len(tried) > 0 && tried[0].address.String() == p.address.String()
	})
}

// withEscapedPath returns the address of a path on u's origin.
func withEscapedPath(u *url.URL, escaped string) *url.URL {
	plain, _ := url.PathUnescape(escaped) // it came from URL.EscapedPath
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: plain, RawPath: escaped}
}

// judgeResource returns the document's faults, and its first issuer if that is usable.
func (k *walk) judgeResource(got attempt) (issuer string, findings []check.Finding) {
	findings = judgeFields(got.document, resourceFields)
	if resource := parseAbsolute(got.document.Get("resource").Str()); resource != nil {
		isRootDocument := k.isHome(got.address) && strings.TrimSuffix(got.address.Path, "/") == resourcePath
		findings = append(findings, k.compareResource(resource, isRootDocument)...)
	}

	subject, servers := check.Textf("authorization_servers"), got.document.Get("authorization_servers")
	if servers.Kind() == jsondoc.Array && servers.Len() == 0 {
		findings = append(findings, about(ruleField.At(subject, "it is empty, which breaks all clients")))
	}
	for i, server := range servers.Items() {
		address := parseAbsolute(server.Str())
		switch {
		case address == nil:
			return issuer, append(findings, about(ruleField.At(subject, "item %d is no absolute URL, which breaks most clients", i)))
		case k.isInsecure(address):
			return issuer, append(findings, insecure(subject))
		case i == 0:
			issuer = server.Str()
		}
	}
	return issuer, findings
}

// compareResource compares the resource that a document names with the server's URL.
func (k *walk) compareResource(resource *url.URL, isRootDocument bool) []check.Finding {
	subject, origin := check.Textf("resource"), k.Client.Origin()
	mismatch := func(how check.Text) []check.Finding {
		return []check.Finding{ruleResourceMismatch.At(subject, "compared with the server's URL it %s, which breaks most clients", how)}
	}
	inexact := func(how check.Text) []check.Finding {
		return []check.Finding{ruleResourceInexact.At(subject, "it %s, which breaks the Go client", how)}
	}
	named, own := resource.EscapedPath(), k.URL.EscapedPath()
	isOrigin := named == "" || named == "/"
	hasOwnQuery := resource.RawQuery == "" || resource.RawQuery == k.URL.RawQuery
	switch {
	case !origin.Holds(resource):
		return mismatch(differenceOf(origin, resource))
	case isOrigin && (own == "" || own == "/"):
		return nil // an empty path and a slash are one address
	case named == "/" && isRootDocument:
		return []check.Finding{ruleResourceOrigin.At(subject,
			"it is the origin, as the root document may say; the Go client takes it only without its final slash")}
	case isOrigin && isRootDocument:
		return []check.Finding{ruleResourceOrigin.At(subject, "it is the origin and not the server's URL, as the root document may say")}
	case named == own+"/":
		return mismatch(check.Textf("adds a final slash"))
	case named+"/" == own:
		return inexact(check.Textf("lacks the final slash of the server's URL"))
	case named != own && strings.HasPrefix(own, strings.TrimSuffix(named, "/")+"/"):
		return inexact(check.Textf("is a parent of the server's URL"))
	case named != own:
		return mismatch(check.Textf("has another path"))
	case resource.Host != k.URL.Host, resource.Fragment != "", !hasOwnQuery:
		return inexact(check.Textf("differs from the server's URL in letter case, a default port, a query or a fragment"))
	}
	return nil
}

// differenceOf words how a URL departs from an origin, and names neither.
func differenceOf(origin safehttp.Origin, u *url.URL) check.Text {
	return check.Textf("points to %s", origin.Difference(u))
}

func insecure(subject check.Text) check.Finding {
	return about(ruleInsecure.At(subject, "it is plain http: off loopback, which the Go and TypeScript 2.x clients refuse"))
}

// about lets a waiver name the field that is a finding's subject.
func about(finding check.Finding) check.Finding {
	finding.Entry = finding.Subject
	return finding
}
