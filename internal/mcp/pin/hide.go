package pin

import (
	"slices"

	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

// Hide returns the snapshot without the secrets. Applied to both sides of a
// comparison, it lets a pin that still holds a secret match.
func (s Snapshot) Hide(secrets secret.Set) Snapshot {
	if secrets.IsEmpty() {
		return s
	}
	return Snapshot{secrets.Hide(s.instructions), hideAll(s.tools, toolFields, secrets), hideAll(s.prompts, promptFields, secrets)}
}

func hideAll(entries []entry, fields []string, secrets secret.Set) []entry {
	hidden := make([]entry, len(entries))
	for i, e := range entries {
		hidden[i] = entry{secrets.Hide(e.name), slices.Clone(e.fields)}
		for f, canonical := range e.fields {
			if text := secrets.HideJSON(canonical); text != canonical {
				hidden[i].fields[f] = captureField(fields[f], parseField(text)) // its order may have changed
			}
		}
	}
	sortEntries(hidden)
	return hidden
}
