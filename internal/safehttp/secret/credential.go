package secret

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/safehttp/internal/sealed"
)

// This file is the only way for a credential to reach a request. It reads header
// values from the environment, and binds them to one origin. The board check does
// not link this package.

const (
	maxHeaders = 16
	maxValue   = 16 << 10
)

// reserved are the headers that dryfit sets itself, or that are not meant for the server.
var reserved = strings.Fields(`accept accept-encoding connection content-encoding content-length content-type expect host
	last-event-id mcp-method mcp-protocol-version mcp-session-id proxy-authorization te trailer transfer-encoding upgrade user-agent`)

// CredentialError is a credential that cannot be used. It quotes neither a value nor a
// variable's name, since a shell may have put the secret in its place.
type CredentialError struct{ message string }

func (e *CredentialError) Error() string { return e.message }

// CredentialErrorf returns an [*Error].
func CredentialErrorf(format string, args ...any) error {
	return &CredentialError{fmt.Sprintf(format, args...)}
}

// Credential is a set of headers for one origin. A nil one sends and hides nothing.
type Credential struct {
	origin  safehttp.Origin
	headers sealed.Headers
	values  []string
}

// CredentialFromEnv reads the headers that bindings name, each as "NAME=VARIABLE". origins
// are those of the run's targets, and must all be the same.
func CredentialFromEnv(bindings []string, origins []safehttp.Origin) (*Credential, error) {
	switch {
	case len(bindings) > maxHeaders:
		return nil, CredentialErrorf("there are more headers than the limit of %d", maxHeaders)
	case len(origins) == 0:
		return nil, CredentialErrorf("a header goes to a server with a URL, and no target has one")
	case len(slices.Compact(slices.Clone(origins))) > 1:
		return nil, CredentialErrorf("a credential is for one origin, and the targets are on several; check each origin in a run of its own")
	}
	header := http.Header{}
	var values []string
	for _, binding := range bindings {
		name, value, err := read(binding)
		if err != nil {
			return nil, err
		}
		if header.Get(name) != "" {
			return nil, CredentialErrorf("the header %s is named twice", name)
		}
		header.Set(name, value)
		values = append(values, value)
	}
	return &Credential{origins[0], sealed.Seal(header), values}, nil
}

func read(binding string) (name, value string, err error) {
	name, variable, _ := strings.Cut(binding, "=")
	if !httpguts.ValidHeaderFieldName(name) || !isVariableName(variable) {
		return "", "", CredentialErrorf("write a header's name and a variable's name, as in Authorization=MCP_AUTH, with no $ and no value")
	}
	if slices.Contains(reserved, strings.ToLower(name)) {
		return "", "", CredentialErrorf("the header %s cannot be set", name)
	}
	value, isSet := os.LookupEnv(variable)
	value = strings.TrimSpace(value) // a secret that was read from a file ends in a line break
	switch {
	case !isSet:
		return "", "", CredentialErrorf("the variable for the header %s is not set; export it, and give its name with no $", name)
	case value == "":
		return "", "", CredentialErrorf("the variable for the header %s is empty", name)
	case len(value) > maxValue:
		return "", "", CredentialErrorf("the variable for the header %s is longer than the limit of 16 KiB", name)
	case !httpguts.ValidHeaderFieldValue(value):
		return "", "", CredentialErrorf("the variable for the header %s holds a line break or another control character", name)
	}
	return name, value, nil
}

func isVariableName(name string) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-."
	return name != "" && strings.Trim(name, allowed) == ""
}

// On returns a view of the client that sends the credential. A client of any
// other origin is returned as it is.
func (c *Credential) On(client *safehttp.Client) *safehttp.Client {
	if c == nil || client.Origin() != c.origin {
		return client
	}
	return client.Sending(c.headers)
}

// HideIn returns the secrets together with the credential's values.
func (c *Credential) HideIn(secrets Set) Set {
	if c == nil {
		return secrets
	}
	return secrets.WithHeaderValues(c.values...)
}
