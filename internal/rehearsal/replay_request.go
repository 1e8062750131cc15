package rehearsal

import (
	"cmp"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// offersIn returns the tools in a request to a model, in any of the stand-in's protocols.
func offersIn(request ModelRequest) []Offer {
	return offersBelow(parse(request.Body).Get("tools"), "")
}

func offersBelow(tools jsondoc.Value, namespace string) []Offer {
	var offers []Offer
	for _, tool := range tools.Items() {
		if function := tool.Get("function"); function.Exists() {
			tool = function
		}
		name := tool.Get("name").Str()
		switch {
		case tool.Get("functionDeclarations").Exists():
			offers = append(offers, offersBelow(tool.Get("functionDeclarations"), "")...)
		case tool.Get("type").Str() == "namespace":
			offers = append(offers, offersBelow(tool.Get("tools"), name+"__")...)
		default:
			schema := cmp.Or(tool.Get("input_schema").Raw(), tool.Get("parametersJsonSchema").Raw(), tool.Get("parameters").Raw())
			offers = append(offers, Offer{Name: namespace + name, Description: tool.Get("description").Str(), Schema: []byte(schema)})
		}
	}
	return offers
}

// sortByServer gives each offer to the server with whose prefix it starts, and takes that
// prefix off. The rest are the CLI's own tools.
func sortByServer(offers []Offer, prefixes []string) [][]Offer {
	// A CLI may cut a long prefix, and may write _ for -.
	const surelyKept = 21
	fold := strings.NewReplacer("-", "_").Replace
	sorted := make([][]Offer, len(prefixes))
	for _, offer := range offers {
		owner, longest := -1, 0
		for i, prefix := range prefixes {
			shared := sharedStart(fold(prefix), fold(offer.Name))
			if shared >= min(len(prefix), surelyKept) && shared > longest {
				owner, longest = i, shared
			}
		}
		if owner >= 0 {
			offer.Name = offer.Name[longest:]
			sorted[owner] = append(sorted[owner], offer)
		}
	}
	return sorted
}
