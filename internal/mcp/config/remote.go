package config

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
)

// credentialFields are the other ways in which an entry gives a credential.
var credentialFields = []string{
	"headers", "http_headers", "env_http_headers", "bearer_token_env_var", "headersHelper", "http_headers_helper",
	"requestOptions", "apiKey",
}

// readRemote works out how the client would reach a server on HTTP.
func (r *reader) readRemote(kind string) {
	e := r.e
	field := cmp.Or(r.name(roleURL), addressFields[slices.IndexFunc(addressFields, r.fields.has)])
	only, isKnown := e.form.Remote[kind]
	if !isKnown {
		only = e.form.Remote["*"]
	}
	if e.Only = only; field == "httpUrl" && r.client != clients.AnyClient {
		e.Only = clients.Streamable
	}
	e.HasHeaders = slices.ContainsFunc(credentialFields, func(name string) bool { return !isEmpty(r.fields[name]) })
	r.readURL(field)
	if e.Only == clients.SSE && kind != "sse" {
		r.noteOldTransport(kind)
	}
	r.checkKey()
	if r.seesMachine {
		r.checkHeaders()
	}
}

func (r *reader) readURL(field string) {
	e, title := r.e, r.client.Title
	written := strings.Clone(strings.TrimSpace(r.fields[field].Str()))
	filled := r.expand(written, field)
	e.URL = filled.text
	switch {
	case filled.gap != noGap || filled.isPrivate:
		e.URL, e.Unresolved = written, true
		e.skip(check.Textf("its URL needs %s, and dryfit puts no variable in a URL", filled.variable))
	case r.client == clients.Registry && strings.Contains(written, "{"):
		e.Unresolved = true
		e.skip(check.Textf("its URL is a template, which each user fills in"))
		return
	}
	address, err := url.Parse(filled.text)
	scheme, _, hasScheme := strings.Cut(filled.text, "://")
	isValid := err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
	switch {
	case e.form.Variables&clients.NotAtURLStart != 0 && strings.HasPrefix(written, "$"):
		e.lose(withFix(ruleUnread.At(nowhere, "%s skips an entry whose URL starts with a variable", title), "Write the scheme and the host in full."))
	case filled.gap == askedFor, filled.gap == unset && r.named != "":
	case filled.gap != noGap && !isValid:
		e.lose(r.gapFinding(ruleCannotStart, filled, check.Textf("its URL")))
	case filled.gap != noGap:
		e.add(r.gapFinding(ruleCredential, filled, check.Textf("its URL")))
	case isValid:
	case slices.Contains([]string{"ws", "wss", "unix", "pipe"}, strings.ToLower(scheme)) && hasScheme:
		e.skip(check.Textf("its URL is for a transport that dryfit does not speak"))
	case !hasScheme && written != "" && r.client == clients.AnyClient:
	case !hasScheme && written != "":
		e.lose(withFix(ruleUnread.At(nowhere, "%s cannot use a URL without its scheme", title), "Start the URL with https:// or http://."))
	default:
		e.lose(withFix(ruleInvalid.At(nowhere, "its %q is not a valid http or https URL", field), "Correct the URL."))
		e.skip(check.Textf("its entry cannot be used"))
	}
}

// noteOldTransport is for an entry that does not ask for HTTP+SSE, and gets only that.
func (r *reader) noteOldTransport(kind string) {
	fix := `For a server on Streamable HTTP, call the field "httpUrl".`
	for name, transport := range r.e.form.Remote {
		if transport == clients.Streamable {
			fix = fmt.Sprintf(`For a server on Streamable HTTP, set "type": %q.`, name)
		}
	}
	switch {
	case r.named != "": // the server's own answer settles it
	case strings.Contains(strings.ToLower(kind), "http"):
		r.e.lose(withFix(ruleUnread.At(nowhere, `%s ignores this "type", and speaks only HTTP+SSE to a "url"`, r.client.Title), fix))
	case !strings.Contains(r.e.URL, "sse"):
		r.e.add(withFix(ruleNoEffect.At(nowhere, "%s speaks only the old HTTP+SSE to an entry of this form", r.client.Title), fix))
	}
}

// checkHeaders finds the credentials that will not arrive.
func (r *reader) checkHeaders() {
	e := r.e
	for name, value := range r.get(roleHeaders).Members() {
		if filled := r.expand(value.Str(), "headers"); filled.gap == unset || filled.gap == foreign {
			e.add(r.gapFinding(ruleCredential, filled, check.Textf("its header %s", name)))
		}
	}
	for name, value := range r.get(roleHeaderVariables).Members() {
		if r.variable(value.Str()) == "" {
			filled := filledText{gap: unset, variable: variableName(value.Str())}
			e.add(r.gapFinding(ruleCredential, filled, check.Textf("its header %s", name)))
		}
	}
	if token := r.get(roleToken); token.Exists() && r.variable(token.Str()) == "" {
		filled := filledText{gap: unset, variable: variableName(token.Str())}
		e.lose(r.gapFinding(ruleCannotStart, filled, check.Textf("its Authorization header")))
	}
}

// unnamed stands for what was written in place of a variable's name.
const unnamed = "a variable"

// variableName returns what a field gives as a variable's name, unless that looks like the
// secret itself, which people paste there.
func variableName(text string) string {
	const longest = 40
	rest := strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")
	if strings.Contains(text, "_") { // a key may have capitals and digits, but has no words
		rest = strings.Trim(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")
	}
	if len(text) > longest || rest != "" {
		return unnamed
	}
	return text
}

// checkKey loses a server whose name the client does not allow.
func (r *reader) checkKey() {
	allowed := r.e.form.KeyPunctuation
	isOdd := func(c rune) bool {
		isAlphanumeric := ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') || ('0' <= c && c <= '9')
		return !isAlphanumeric && !strings.ContainsRune(allowed, c)
	}
	if allowed != "" && strings.ContainsFunc(r.e.Key, isOdd) {
		finding := ruleUnread.At(nowhere, "%s does not start a server whose name has such a character", r.client.Title)
		r.e.lose(withFix(finding, "Rename it, with only letters, digits and "+allowed+"."))
	}
}
