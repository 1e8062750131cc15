package check

import (
	"encoding/json"
	"slices"
	"strings"
)

// Effect is what the users of one MCP client get of a server.
type Effect string

// The effects, from worst to best.
const (
	// ServerLost means that none of the server's tools is offered.
	ServerLost Effect = "server-lost"
	// ToolLost means that some tools are dropped.
	ToolLost Effect = "tool-lost"
	// CallFails means that a tool is offered, and a valid call fails in the client.
	CallFails Effect = "call-fails"
	// Unknown means that something was not read, or that its effect was not measured.
	Unknown Effect = "unknown"
	// Changed means that the model gets less than the server said.
	Changed Effect = "changed"
	// Works means that all that was seen is ordinary, or was measured and does no harm.
	Works Effect = "works"
)

// Worse returns the worse of two effects. The zero Effect counts as [Works].
func (e Effect) Worse(other Effect) Effect {
	for _, effect := range [...]Effect{ServerLost, ToolLost, CallFails, Unknown, Changed} {
		if e == effect || other == effect {
			return effect
		}
	}
	return Works
}

// IsLoss reports whether a server, a tool or a call is lost.
func (e Effect) IsLoss() bool { return e == ServerLost || e == ToolLost || e == CallFails }

// Harm is what one finding does to one client.
type Harm struct {
	Client string `json:"name"`
	Effect Effect `json:"effect"`
}

// Harms is a list of [Harm] that cannot be changed. Unlike a slice it can be
// compared, and so a [Finding] can. The zero Harms is empty.
type Harms struct {
	// packed holds each client and its effect, separated by spaces.
	packed string
}

// HarmsOf returns the list of the harms. A client's name has no space.
func HarmsOf(harms ...Harm) Harms {
	words := make([]string, 0, 2*len(harms))
	for _, harm := range harms {
		words = append(words, harm.Client, string(harm.Effect))
	}
	return Harms{strings.Join(words, " ")}
}

// List returns the harms in the order in which they were given.
func (h Harms) List() []Harm {
	var harms []Harm
	for pair := range slices.Chunk(strings.Fields(h.packed), 2) {
		if len(pair) == 2 {
			harms = append(harms, Harm{pair[0], Effect(pair[1])})
		}
	}
	return harms
}

// With returns the harms of both lists. A client that is in both has the worse effect.
func (h Harms) With(other Harms) Harms {
	if h == other || h == (Harms{}) {
		return other
	}
	harms := h.List()
	for _, harm := range other.List() {
		i := slices.IndexFunc(harms, func(known Harm) bool { return known.Client == harm.Client })
		if i < 0 {
			harms = append(harms, harm)
		} else {
			harms[i].Effect = harms[i].Effect.Worse(harm.Effect)
		}
	}
	return HarmsOf(harms...)
}

// Equal reports whether two lists are the same.
func (h Harms) Equal(other Harms) bool { return h == other }

// MarshalJSON writes the list as an array.
func (h Harms) MarshalJSON() ([]byte, error) { return json.Marshal(h.List()) }

// UnmarshalJSON reads the array back.
func (h *Harms) UnmarshalJSON(data []byte) error {
	var harms []Harm
	err := json.Unmarshal(data, &harms)
	*h = HarmsOf(harms...)
	return err
}
