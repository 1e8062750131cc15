package probe

import (
	"net/url"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// fieldSet names fields by their type, separated by spaces.
type fieldSet struct {
	// addresses are http or https URLs, and links are URLs of any scheme.
	texts, addresses, links, lists, flags string
}

// fields are those that the TypeScript clients validate in one kind of document.
// One of another type, null included, makes them drop the whole document.
type fields struct{ required, optional fieldSet }

var resourceFields = fields{
	required: fieldSet{addresses: "resource", lists: "authorization_servers"},
	optional: fieldSet{
		texts: "resource_name resource_documentation",
		links: "jwks_uri resource_policy_uri resource_tos_uri",
		lists: `scopes_supported bearer_methods_supported resource_signing_alg_values_supported
			authorization_details_types_supported dpop_signing_alg_values_supported`,
		flags: "tls_client_certificate_bound_access_tokens dpop_bound_access_tokens_required",
	},
}

// issuerLists are in both kinds of issuer document.
const issuerLists = `scopes_supported response_modes_supported grant_types_supported code_challenge_methods_supported
	token_endpoint_auth_methods_supported token_endpoint_auth_signing_alg_values_supported `

var oauthFields = fields{
	required: fieldSet{texts: "issuer", addresses: "authorization_endpoint token_endpoint", lists: "response_types_supported"},
	optional: fieldSet{
		texts: "introspection_endpoint",
		links: "registration_endpoint revocation_endpoint service_documentation",
		lists: issuerLists + `revocation_endpoint_auth_methods_supported revocation_endpoint_auth_signing_alg_values_supported
			introspection_endpoint_auth_methods_supported introspection_endpoint_auth_signing_alg_values_supported`,
		flags: "client_id_metadata_document_supported",
	},
}

var openIDFields = fields{
	required: fieldSet{
		texts:     "issuer",
		addresses: "authorization_endpoint token_endpoint jwks_uri",
		lists:     "response_types_supported subject_types_supported id_token_signing_alg_values_supported",
	},
	optional: fieldSet{
		texts: "service_documentation",
		links: "registration_endpoint userinfo_endpoint op_policy_uri op_tos_uri",
		lists: issuerLists + `acr_values_supported display_values_supported claim_types_supported claims_supported
			claims_locales_supported ui_locales_supported id_token_encryption_alg_values_supported id_token_encryption_enc_values_supported
			userinfo_signing_alg_values_supported userinfo_encryption_alg_values_supported userinfo_encryption_enc_values_supported
			request_object_signing_alg_values_supported request_object_encryption_alg_values_supported
			request_object_encryption_enc_values_supported`,
		flags: `claims_parameter_supported request_parameter_supported request_uri_parameter_supported
			require_request_uri_registration client_id_metadata_document_supported`,
	},
}

// endpointFields name the addresses at which an issuer takes or gives credentials.
var endpointFields = strings.Fields(`authorization_endpoint token_endpoint registration_endpoint revocation_endpoint
	introspection_endpoint userinfo_endpoint jwks_uri`)

// fieldType is the fields of one type, and the test of that type.
type fieldType struct {
	names, description string
	kind               jsondoc.Kind
	// accepts, if set, judges a value of the right kind.
	accepts func(jsondoc.Value) bool
}

func (s fieldSet) types() []fieldType {
	return []fieldType{
		{s.texts, "a string", jsondoc.String, nil},
		{s.addresses, "an absolute http or https URL", jsondoc.String, func(v jsondoc.Value) bool { return parseAbsolute(v.Str()) != nil }},
		{s.links, "an absolute URL", jsondoc.String, isLink},
		{s.lists, "an array of strings", jsondoc.Array, holdsStrings},
		{s.flags, "a boolean", jsondoc.Bool, nil},
	}
}

func isLink(value jsondoc.Value) bool {
	u, err := url.Parse(value.Str())
	return err == nil && u.IsAbs()
}

func holdsStrings(array jsondoc.Value) bool {
	for _, item := range array.Items() {
		if item.Kind() != jsondoc.String {
			return false
		}
	}
	return true
}

// judgeFields returns a finding for each known field that is missing or has another type.
func judgeFields(document jsondoc.Value, known fields) []check.Finding {
	var findings []check.Finding
	judge := func(set fieldSet, isRequired bool, broken check.Text) {
		for _, owed := range set.types() {
			for name := range strings.FieldsSeq(owed.names) {
				value := document.Get(name)
				if !value.Exists() && !isRequired {
					continue
				}
				if fault := owed.faultOf(value); !fault.IsZero() {
					findings = append(findings, about(ruleField.At(check.Name(name), "%s, which breaks %s", fault, broken)))
				}
			}
		}
	}
	judge(known.required, true, check.Textf("most clients"))
	judge(known.optional, false, check.Textf("the TypeScript clients (1.x and 2.x)"))
	return findings
}

// faultOf says what is wrong with a value, or returns the zero Text.
func (t fieldType) faultOf(value jsondoc.Value) check.Text {
	switch {
	case !value.Exists():
		return check.Textf("it is missing")
	case value.Kind() != t.kind:
		return check.Textf("it is %s and not %s", value.Kind(), t.description)
	case t.accepts != nil && !t.accepts(value):
		return check.Textf("it is not %s", t.description)
	}
	return check.Text{}
}
