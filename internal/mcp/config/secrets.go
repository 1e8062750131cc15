package config

import (
	"net/url"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

// noteSecrets notes each field of an entry that holds a secret.
func (e *Entry) noteSecrets() {
	const depth = 3 // as in requestOptions.headers.Authorization
	for field, value := range e.value.Members() {
		if containsSecret(field, value, depth) {
			e.add(ruleSecret.At(nowhere, "a secret is written in the file, in %q", field))
		}
	}
}

// containsSecret searches a value. name is the key or the flag that comes before it.
func containsSecret(name string, value jsondoc.Value, depth int) bool {
	if value.Kind() == jsondoc.String || depth == 0 {
		return holdsSecret(name, value.Str())
	}
	for key, member := range value.Members() {
		if containsSecret(key, member, depth-1) {
			return true
		}
	}
	for _, item := range value.Items() {
		if containsSecret(name, item, depth-1) {
			return true
		}
		name = item.Str()
	}
	return false
}

// holdsSecret reports whether text is a secret by its form, or a key under a secret's name.
func holdsSecret(name, text string) bool {
	const shortest, longest = 12, 8 << 10
	if len(text) < shortest || len(text) > longest {
		return false
	}
	// An argument can be a flag or a header with its value.
	if i := strings.IndexAny(text, "=:"); i > 0 && strings.Trim(text[i:], "=") != "" && !strings.HasPrefix(text[i:], "://") {
		name, text = text[:i], strings.TrimSpace(text[i+1:])
	}
	if address, err := url.Parse(text); err == nil && address.Host != "" {
		return urlHoldsSecret(address)
	}
	if len(text) < shortest || isPlaceholder(text) {
		return false
	}
	if check.Redact(text) != text {
		return true
	}
	isKey := !strings.ContainsAny(text, ` \`) && !strings.ContainsAny(text[:1], "/.~") && strings.ContainsAny(text, "0123456789")
	return secret.IsName(name) && isKey && safehttp.IsTokenLike(text)
}

func urlHoldsSecret(address *url.URL) bool {
	if password, _ := address.User.Password(); password != "" && !isPlaceholder(password) {
		return true
	}
	for name, values := range address.Query() {
		if slices.ContainsFunc(values, func(value string) bool { return holdsSecret(name, value) }) {
			return true
		}
	}
	return slices.ContainsFunc(strings.Split(address.Path, "/"), func(segment string) bool { return holdsSecret("", segment) })
}

// isPlaceholder reports whether text only stands for a secret.
func isPlaceholder(text string) bool {
	lower := strings.ToLower(text)
	return strings.ContainsAny(text, "${<") || strings.Contains(lower, "your") || strings.Contains(lower, "xxxx")
}
