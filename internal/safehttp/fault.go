package safehttp

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/dryfit/dryfit/check"
)

// Fault is a request that failed through the network or the server.
type Fault struct {
	// Finding has no subject: the caller knows what the request was for.
	Finding check.Finding
	// Excerpt is the start of the body of a refusal, for diagnosis only.
	Excerpt []byte
	// OutOfReach means that nothing was sent, because of the limits of [Client.Named].
	OutOfReach bool
	// pause is the wait before a second attempt, or 0 if none is allowed.
	pause time.Duration
	// rateLimitWait is that wait for a 429, which only a patient client takes.
	rateLimitWait time.Duration
}

func (f *Fault) Error() string { return f.Finding.String() }

// Breaks reports whether the fault is a finding of one of the rules.
func (f *Fault) Breaks(rules ...check.Rule) bool {
	return slices.ContainsFunc(rules, func(rule check.Rule) bool { return f.Finding.Rule == rule.ID })
}

func final(finding check.Finding) *Fault     { return &Fault{Finding: finding} }
func transient(finding check.Finding) *Fault { return &Fault{Finding: finding, pause: retryPause} }

// nowhere is the subject of a fault's finding.
var nowhere check.Text

// classify turns an error of net/http, whose text holds addresses and queries,
// into a fault. Cancellation by the caller stays what it is.
func (at *attempt) classify(err error) error {
	if at.parent.Err() != nil {
		return at.parent.Err()
	}
	for _, candidate := range []error{context.Cause(at.ctx), err} {
		if fault, ok := errors.AsType[*Fault](candidate); ok {
			return fault
		}
	}
	op, _ := errors.AsType[*net.OpError](err)
	if op != nil && op.Op == "proxyconnect" {
		return transient(RuleProxy.At(nowhere, "the proxy cannot be reached"))
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return final(RuleDNS.At(nowhere, "DNS does not know the host name"))
		}
		return transient(RuleDNS.At(nowhere, "the DNS lookup of the host name failed"))
	}
	if cause := tlsCause(err); !cause.IsZero() {
		return final(RuleTLS.At(nowhere, "TLS failed: %s", cause))
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return TimeoutFault(at.timeout)
	}
	const windowsRefused = syscall.Errno(10061)
	text := err.Error()
	switch {
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, windowsRefused):
		return transient(RuleRefused.At(nowhere, "the connection was refused"))
	case op != nil && op.Op == "dial":
		return transient(RuleRefused.At(nowhere, "the host is unreachable"))
	case strings.Contains(text, "response headers exceeded"):
		return final(RuleSizeLimit.At(nowhere, "the headers pass the limit of 256 KiB"))
	case op != nil, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), strings.Contains(text, "closed idle connection"):
		return resetFault()
	}
	return final(RuleMalformed.At(nowhere, "the reply is not valid HTTP/1.1"))
}

// tlsCause words why TLS failed, or returns the zero Text for another error.
func tlsCause(err error) check.Text {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return check.Textf("the certificate is from an unknown authority, or its chain is incomplete")
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return check.Textf("the certificate is for another host name")
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return check.Textf("the certificate has expired or is not valid yet")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return check.Textf("the certificate is not trusted")
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return check.Textf("the port does not speak TLS, and may be plain HTTP")
	}
	switch text := err.Error(); {
	case strings.Contains(text, "tls: certificate required"):
		return check.Textf("the server demands a client certificate, which dryfit never sends")
	case strings.Contains(text, "tls: "):
		return check.Textf("the handshake was refused, or the server offers nothing newer than TLS 1.1")
	}
	return check.Text{}
}

func proxyRefusal(_ context.Context, _ *url.URL, _ *http.Request, reply *http.Response) error {
	switch status := reply.StatusCode; {
	case status == http.StatusOK:
		return nil
	case status == http.StatusProxyAuthRequired:
		return proxyLoginFault()
	case isGatewayStatus(status):
		return transient(RuleProxy.At(nowhere, "the proxy could not reach the host (HTTP %d)", status))
	}
	return final(RuleProxy.At(nowhere, "the proxy refused to connect (HTTP %d)", reply.StatusCode))
}

func proxyLoginFault() *Fault {
	return final(RuleProxy.At(nowhere, "HTTP 407: a proxy asks for credentials, which dryfit never sends to one"))
}
