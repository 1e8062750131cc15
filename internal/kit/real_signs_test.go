package kit

import (
	"testing"

	"github.com/dryfit/dryfit/internal/rehearsal"
)

func TestSigns(t *testing.T) {
	for output, want := range map[string]signs{
		"error: unexpected argument '- ' found":                         {refusal: true},
		"error: unknown option '--api-key'":                             {refusal: true},
		"acme: error: unrecognized arguments: --now":                    {refusal: true},
		"flag provided but not defined: -now":                           {refusal: true},
		"Usage: acme [options]":                                         {refusal: true},
		"Usage: acme\n  -h, --help  Help\n  --login  Log in":            {refusal: true, login: true},
		"Not logged in.\nUsage: acme login":                             {login: true},
		"ACME_API_KEY is not set":                                       {login: true},
		"Invalid API key: 12345678":                                     {login: true},
		"Please set an Auth method":                                     {login: true},
		"Error: getaddrinfo ENOTFOUND api.acme.invalid":                 {network: true},
		"Authenticated with acme-api-key":                               {},
		"crashed with api_key=12345678 and {\"auth_token\": \"12345\"}": {},
		"segmentation fault":                                            {},
	} {
		if got := readSigns(rehearsal.Result{Output: output}.Lines()); got != want {
			t.Errorf("%q: got %+v, want %+v", output, got, want)
		}
	}
}
