package safehttp

import (
	"errors"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

// MaxURL is the limit on the length of a URL, in bytes.
const MaxURL = 8 << 10

// Errors about a URL. None quotes it, since it may hold a secret.
var (
	ErrNotAbsolute = errors.New("it is not an absolute http or https URL")
	ErrUserInfo    = errors.New("it holds a user name or password, and dryfit never sends credentials from a URL")
	errHost        = errors.New("its host is not a valid name or address")
	errPort        = errors.New("its port is not a number from 1 to 65535")
	errTooLong     = errors.New("it is longer than the limit of 8 KiB")
	errMalformed   = errors.New("it is not a valid URL")
)

// Origin is a scheme, host and port in one spelling, so that == compares origins.
type Origin struct {
	scheme, host string
	// port is empty for the scheme's default.
	port string
}

// OriginOf returns the origin of an absolute http or https URL that holds no
// user name.
func OriginOf(u *url.URL) (Origin, error) {
	defaultPort := map[string]int{"http": 80, "https": 443}[u.Scheme]
	switch {
	case defaultPort == 0 || u.Host == "":
		return Origin{}, ErrNotAbsolute
	case u.User != nil:
		return Origin{}, ErrUserInfo
	}
	host, err := canonicalHost(u.Hostname())
	if err != nil {
		return Origin{}, err
	}
	origin := Origin{scheme: u.Scheme, host: host}
	if u.Port() != "" {
		port, err := strconv.Atoi(u.Port())
		if err != nil || port < 1 || port > 65535 {
			return Origin{}, errPort
		}
		if port != defaultPort {
			origin.port = strconv.Itoa(port)
		}
	}
	return origin, nil
}

func canonicalHost(host string) (string, error) {
	if address, err := netip.ParseAddr(host); err == nil && address.Zone() == "" {
		return address.String(), nil
	}
	if strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII }) {
		ascii, err := idna.Lookup.ToASCII(host)
		if err != nil {
			return "", errHost
		}
		host = ascii
	}
	host = strings.ToLower(host)
	// Compose service names hold underscores, which DNS host names may not.
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-._"
	if strings.Trim(host, ".") == "" || len(host) > 254 || strings.Trim(host, allowed) != "" {
		return "", errHost
	}
	return host, nil
}

// ParseTyped reads a URL as a person types or pastes it. A missing scheme means
// https. The fragment is dropped, and the origin is spelt canonically.
func ParseTyped(typed string) (*url.URL, Origin, error) {
	typed = strings.TrimSpace(typed)
	if len(typed) > MaxURL {
		return nil, Origin{}, errTooLong
	}
	typed, _, _ = strings.Cut(typed, "#")
	if scheme, _, found := strings.Cut(typed, "://"); !found || strings.ContainsAny(scheme, "/?") {
		typed = "https://" + strings.TrimPrefix(typed, "//")
	}
	u, err := url.Parse(typed)
	if err != nil {
		return nil, Origin{}, errMalformed
	}
	origin, err := OriginOf(u)
	if err != nil {
		return nil, Origin{}, err
	}
	return origin.rebase(u), origin, nil
}

// rebase returns the path and query of u on this origin, and nothing else of u.
func (o Origin) rebase(u *url.URL) *url.URL {
	// A space would end the request line.
	query := strings.ReplaceAll(u.RawQuery, " ", "%20")
	return &url.URL{Scheme: o.scheme, Host: o.authority(), Path: u.Path, RawPath: u.RawPath, RawQuery: query}
}

// URL returns the address of a path on the origin.
func (o Origin) URL(path string) *url.URL { return o.rebase(&url.URL{Path: path}) }

// Holds reports whether u is on the origin.
func (o Origin) Holds(u *url.URL) bool {
	other, err := OriginOf(u)
	return err == nil && other == o
}

// IsHTTPS reports whether the origin uses TLS.
func (o Origin) IsHTTPS() bool { return o.scheme == "https" }

// IsLoopback reports whether the host is this machine, by its spelling alone.
func (o Origin) IsLoopback() bool {
	if address, err := netip.ParseAddr(o.host); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	name := strings.TrimSuffix(o.host, ".")
	return name == "localhost" || strings.HasSuffix(name, ".localhost")
}

func (o Origin) String() string { return o.scheme + "://" + o.authority() }

func (o Origin) authority() string {
	authority := o.host
	if strings.Contains(authority, ":") {
		authority = "[" + authority + "]"
	}
	if o.port != "" {
		authority += ":" + o.port
	}
	return authority
}
