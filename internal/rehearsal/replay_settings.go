package rehearsal

import (
	"encoding/json"
	"strings"
)

// configure adds entries, by their keys, to the CLI's configuration, which its recipe may have begun.
func (c *CLI) configure(stage *Stage, servers map[string]string) error {
	replay := c.record.CLI.Replay
	begun := stage.recipe.Files[replay.File]
	if replay.List == "" {
		parts := []string{replay.Preamble, begun}
		for _, entry := range servers {
			parts = append(parts, entry)
		}
		return stage.WriteFile(replay.File, strings.Join(parts, "\n")+"\n")
	}

	settings, entries := object{}, object{}
	if begun != "" {
		if err := json.Unmarshal([]byte(begun), &settings); err != nil {
			return err
		}
	}
	for key, entry := range servers {
		entries[key] = json.RawMessage(entry)
	}
	settings[replay.List] = entries
	text, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	return stage.WriteFile(replay.File, string(text))
}

// fillEntry writes JSON values into an entry. They are TOML values too.
func fillEntry(entry, key string, command []string) string {
	asJSON := func(value any) string {
		text, _ := json.Marshal(value) // strings always encode
		return string(text)
	}
	return strings.NewReplacer(
		"{key}", key,
		"{program}", asJSON(command[0]),
		"{args}", asJSON(command[1:]),
		"{command}", asJSON(command),
	).Replace(entry)
}
