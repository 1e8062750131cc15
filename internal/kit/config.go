package kit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	configVersion = 1
	maxConfig     = 1 << 20
	maxAdapters   = 256
	emptyConfig   = "{\n\t\"version\": 1,\n\t\"agents\": {\n\t},\n\t\"adapters\": [\n\t]\n}\n"
)

// Config is the user configuration. Its fields are for reading: change it with
// its methods, inside [UpdateConfig].
type Config struct {
	// Path is the file, which need not exist.
	Path     string
	Agents   map[string]Agent
	Adapters []Entry

	// text is the file as UTF-8, with its comments and unknown keys.
	text     []byte
	document jsondoc.Value
}

// Agent is what the user set up for one agent id.
type Agent struct {
	// Command is empty if it is not set.
	Command string
	// Args is nil if it is not set.
	Args []string
	// Options is a JSON object, or nil if it is not set.
	Options json.RawMessage
	// Signs is nil if it is not set.
	Signs *contract.Signs
}

// Entry is a registered adapter.
type Entry struct {
	Path string `json:"path"`
	// Exec marks a program that speaks the adapter protocol.
	Exec bool `json:"exec"`
}

// ReadConfig returns the user configuration, which is empty if there is no file. It
// takes no lock and changes nothing.
func ReadConfig() (*Config, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return nil, result.Errorf(result.BadUserConfig, "cannot find the user configuration folder: %w", err)
	}
	config := &Config{Path: filepath.Join(dir, "dryfit", "config.json")}
	if info, err := os.Stat(config.Path); err == nil && !info.Mode().IsRegular() {
		return nil, result.Errorf(result.BadUserConfig, "cannot use %s: it is not a regular file", config.Path)
	}
	text, err := sys.ReadText(config.Path, maxConfig)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte(emptyConfig), nil
	}
	if err != nil {
		return nil, result.Errorf(result.BadUserConfig, "%w", err)
	}
	if err := config.parse(sys.WithLineFeeds(text)); err != nil {
		return nil, result.Errorf(result.BadUserConfig, "cannot use %s, and left it as it is: %w", config.Path, err)
	}
	return config, nil
}

// ConfiguredPaths returns the path of each registered adapter.
func (c *Config) ConfiguredPaths() []string {
	paths := make([]string, len(c.Adapters))
	for i, entry := range c.Adapters {
		paths[i] = entry.Path
	}
	return paths
}

func (c *Config) parse(text []byte) error {
	if len(text) > maxConfig {
		return fmt.Errorf("it is larger than the limit of %s", sys.FormatSize(maxConfig))
	}
	document, err := sys.ParseJSON(bytes.Clone(text))
	if err != nil {
		return err
	}
	if document.Kind() != jsondoc.Object {
		return fmt.Errorf("it is %s, and must be an object", document.Kind())
	}
	root := contract.ReadObject(document, "")
	if version := root.Positive("version"); version > configVersion {
		return fmt.Errorf("it has version %d, from a newer dryfit, and this one reads version %d", version, configVersion)
	}
	root.Require("version")
	root.Unique()
	agents := readAgents(root, document.Get("agents"))
	adapters := readEntries(root, document.Get("adapters"))
	if invalid, ok := errors.AsType[*adapter.Error](root.Err()); ok {
		return errors.New(invalid.Error()) // without the code of a faulty adapter
	}
	c.Agents, c.Adapters, c.text, c.document = agents, adapters, text, document
	return nil
}

func readAgents(root contract.Object, value jsondoc.Value) map[string]Agent {
	agents := map[string]Agent{}
	if !root.Has("agents") {
		return agents
	}
	root.Object("agents").Unique()
	for id, member := range value.Members() {
		agent := root.Part(member, "agents."+id)
		agent.Unique()
		stored := Agent{Command: agent.String("command"), Args: agent.Strings("args")}
		// Earlier releases let these keys hold anything, so a value of another kind is left alone.
		if options := member.Get("options"); options.Kind() == jsondoc.Object {
			stored.Options = json.RawMessage(options.Raw())
		}
		if member.Get("signs").Kind() == jsondoc.Object {
			stored.Signs = new(contract.ReadSigns(agent.Object("signs")))
		}
		agents[id] = stored
	}
	return agents
}

func readEntries(root contract.Object, value jsondoc.Value) (entries []Entry) {
	if root.Has("adapters") && value.Kind() != jsondoc.Array {
		root.Fail("adapters", "is %s, and must be an array", value.Kind())
	}
	if value.Len() > maxAdapters {
		root.Fail("adapters", "has more entries than the limit of %d", maxAdapters)
		return nil
	}
	for i, item := range value.Items() {
		entry := Entry{Path: item.Str()}
		if item.Kind() != jsondoc.String {
			object := root.Part(item, fmt.Sprintf("adapters[%d]", i))
			object.Require("path")
			entry = Entry{object.String("path"), object.Bool("exec")}
		}
		entries = append(entries, entry)
	}
	return entries
}
