package sample

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// Server serves HTTPS on a free loopback port, with a throwaway certificate whose
// key never leaves memory.
type Server struct {
	// Origin is https://localhost and the port.
	Origin string
	// Roots trusts the certificate alone, and CertPEM is that certificate.
	Roots   *x509.CertPool
	CertPEM []byte

	http        *http.Server
	connections atomic.Int64
}

// Serve starts a server with the handler that build makes for its origin. The
// caller must call [Server.Close].
func Serve(build func(origin string) http.Handler) (*Server, error) {
	certificate, err := selfSigned()
	if err != nil {
		return nil, fmt.Errorf("cannot make a certificate for the sample server: %w", err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen on loopback: %w", err)
	}
	s := &Server{
		Origin:  fmt.Sprintf("https://localhost:%d", listener.Addr().(*net.TCPAddr).Port),
		Roots:   x509.NewCertPool(),
		CertPEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}),
	}
	s.Roots.AppendCertsFromPEM(s.CertPEM)
	s.http = &http.Server{
		Handler: build(s.Origin), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				s.connections.Add(1)
			}
		},
	}
	secured := tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	go func() { _ = s.http.Serve(secured) }() // it returns when the server is closed
	return s, nil
}

// Connections returns how many connections the server has accepted.
func (s *Server) Connections() int { return int(s.connections.Load()) }

// Close stops the server at once.
func (s *Server) Close() { _ = s.http.Close() }

func selfSigned() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "dryfit sample"}, DNSNames: []string{"localhost"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(7 * 24 * time.Hour),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
