package adapter

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
)

// Config is how the user set up one agent. As JSON it is one flat object.
type Config struct {
	// Command is the configured command, or empty for the adapter's default.
	Command string
	// Args are the configured arguments. Their meaning is the adapter's.
	Args []string
	// Options holds every other member. An adapter receives a copy made through
	// JSON, so a number arrives as a float64.
	Options map[string]any
	// Fixture is set only by the conformance kit. An adapter then puts its
	// Prefix in every plan and in its detection.
	Fixture *Fixture
}

// Fixture describes the repository and the fake agent of the conformance kit.
type Fixture struct {
	// Root is a Git repository whose path holds spaces and shell metacharacters.
	Root string `json:"root"`
	// Command, followed by Prefix, starts the fake agent.
	Command string `json:"command"`
	// Script is the only element of Prefix.
	Script string   `json:"script"`
	Prefix []string `json:"prefix"`
	// Marker starts the line that the fake agent prints.
	Marker string `json:"marker"`
	// Prompt is the prompt of the plans that the kit executes.
	Prompt string `json:"prompt"`
	// Repository is always true.
	Repository bool `json:"repository"`
}

// MarshalJSON returns the options together with command, args and
// conformanceFixture.
func (c Config) MarshalJSON() ([]byte, error) {
	members := map[string]any{}
	maps.Copy(members, c.Options)
	delete(members, "command")
	delete(members, "conformanceFixture")
	members["args"] = append([]string{}, c.Args...)
	if c.Command != "" {
		members["command"] = c.Command
	}
	if c.Fixture != nil {
		members["conformanceFixture"] = c.Fixture
	}
	return json.Marshal(members)
}

// UnmarshalJSON reads what [Config.MarshalJSON] writes.
func (c *Config) UnmarshalJSON(data []byte) error {
	var members map[string]json.RawMessage
	if json.Unmarshal(data, &members) != nil || members == nil {
		return errors.New("a configuration must be a JSON object")
	}
	*c = Config{Args: []string{}, Options: map[string]any{}}
	for key, raw := range members {
		var option any
		target, want := any(&option), "a JSON value whose numbers fit a float64"
		switch key {
		case "command":
			target, want = &c.Command, "a string"
		case "args":
			target, want = &c.Args, "an array of strings"
		case "conformanceFixture":
			target, want = &c.Fixture, "the kit's fixture"
		}
		// A null among the args would be read as an empty argument.
		var args []*string
		hasNull := key == "args" && json.Unmarshal(raw, &args) == nil && slices.Contains(args, nil)
		if json.Unmarshal(raw, target) != nil || hasNull {
			return errors.New(key + " must be " + want)
		}
		if target == &option {
			c.Options[key] = option
		}
	}
	return nil
}
