package safehttp

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// The default and the largest time limit of one attempt.
const (
	DefaultTimeout = 20 * time.Second
	maxTimeout     = 10 * time.Minute
)

// Options are the user's choices for a [Client], from [NewOptions].
type Options struct {
	// Timeout bounds one attempt at a request, body included.
	Timeout time.Duration
	// MaxConns bounds the open connections, if it is not 0.
	MaxConns int

	extraCAs *x509.CertPool
	proxy    *url.URL
}

// NewOptions checks the user's choices. A zero timeout is [DefaultTimeout], nil
// extraCAs add nothing to the system's, and an empty proxy is none.
func NewOptions(timeout time.Duration, extraCAs *x509.CertPool, proxy string) (Options, error) {
	if timeout < 0 || timeout > maxTimeout {
		return Options{}, errors.New("the timeout must be above 0 and within the limit of 10 minutes")
	}
	opts := Options{Timeout: cmp.Or(timeout, DefaultTimeout), extraCAs: extraCAs}
	if proxy == "" {
		return opts, nil
	}
	if !strings.Contains(proxy, "://") {
		proxy = "http://" + proxy // as curl reads it
	}
	_, origin, err := ParseTyped(proxy)
	if err != nil {
		return Options{}, fmt.Errorf("the proxy URL cannot be used: %w", err)
	}
	opts.proxy = origin.URL("")
	return opts, nil
}
