package safehttp

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
)

// tlsConfig trusts the system's certificates, and the extra ones if there are any.
//
// One pool of both would load all of the system's certificates, which takes longer
// than a whole check. So with extra ones the standard verification is run by hand:
// against them first, and against the system's only if they do not know the issuer.
func tlsConfig(origin Origin, extra *x509.CertPool) *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if extra == nil {
		return config
	}
	config.InsecureSkipVerify = true // VerifyConnection takes its place
	config.VerifyConnection = func(state tls.ConnectionState) error {
		// The state has no name if the host is an IP address.
		opts := x509.VerifyOptions{DNSName: cmp.Or(state.ServerName, origin.host), Roots: extra, Intermediates: x509.NewCertPool()}
		if config.Time != nil {
			opts.CurrentTime = config.Time()
		}
		leaf := state.PeerCertificates[0] // never empty on a client
		for _, intermediate := range state.PeerCertificates[1:] {
			opts.Intermediates.AddCert(intermediate)
		}
		_, err := leaf.Verify(opts)
		if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unknown {
			opts.Roots = nil
			_, err = leaf.Verify(opts)
		}
		if err != nil {
			return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: err}
		}
		return nil
	}
	return config
}
