package kit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/tailscale/hujson"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	lockLimit = 30 * time.Second
	lockRetry = 5 * time.Millisecond
)

// UpdateConfig reads the user configuration under its lock, lets change edit it, and
// replaces the file atomically if anything changed. Then, still under the lock,
// it calls commit, which may be nil, to write whatever else belongs to the same
// transaction. If commit fails, the file is put back as it was. Update returns
// the new configuration.
func UpdateConfig(ctx context.Context, change func(*Config) error, commit func() error) (*Config, error) {
	config, err := ReadConfig() // a damaged file is refused before anything is created
	if err != nil {
		return nil, err
	}
	unlock, err := lockConfig(ctx, config.Path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	config, err = ReadConfig()
	if err != nil {
		return nil, err
	}
	before := config.text
	if err := errors.Join(change(config), ctx.Err()); err != nil {
		return nil, err
	}
	undo := func() error { return nil }
	if !bytes.Equal(before, config.text) {
		undo, err = replaceConfig(config.Path, config.text)
		if err != nil {
			return nil, result.Errorf(result.ConfigWriteFailed, "%w", err)
		}
	}
	if commit != nil {
		if err := commit(); err != nil {
			return nil, errors.Join(err, undo())
		}
	}
	return config, nil
}

// lockConfig takes a lock that the system releases if the process dies. Its file stays,
// since removing it would let two processes hold two different files.
func lockConfig(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, result.Errorf(result.ConfigWriteFailed, "cannot write %s: %w", path, err)
	}
	bounded, cancel := context.WithTimeout(ctx, lockLimit)
	defer cancel()
	file := flock.New(path + ".lock")
	switch _, err := file.TryLockContext(bounded, lockRetry); {
	case err == nil:
		return func() { _ = file.Close() }, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case bounded.Err() != nil:
		return nil, result.Errorf(result.ConfigWriteFailed, "another dryfit has held %s for longer than the limit of %v", path, lockLimit)
	default:
		return nil, result.Errorf(result.ConfigWriteFailed, "cannot lock %s: %w", path, err)
	}
}

func replaceConfig(path string, text []byte) (undo func() error, err error) {
	switch old, err := os.ReadFile(path); {
	case err == nil:
		undo = func() error { return sys.WriteFile(path, old, 0o600) }
	case errors.Is(err, fs.ErrNotExist):
		undo = func() error { return os.Remove(path) }
	default:
		return nil, err
	}
	return undo, sys.WriteFile(path, text, 0o600)
}

// operation is one step of a JSON Patch (RFC 6902).
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// SetAgent sets an agent's command, args, options and signs, removes a command or args that are
// not set in agent, and keeps its other keys.
func (c *Config) SetAgent(id string, agent Agent) error {
	var patch []operation
	at := "/agents/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(id)
	if c.document.Get("agents").Kind() != jsondoc.Object {
		patch = append(patch, operation{"add", "/agents", struct{}{}})
	}
	if _, known := c.Agents[id]; !known {
		patch = append(patch, operation{"add", at, struct{}{}})
	}
	member := func(key string, set bool, value any) {
		if set {
			patch = append(patch, operation{"add", at + "/" + key, value})
		} else if c.document.Get("agents", id, key).Exists() {
			patch = append(patch, operation{Op: "remove", Path: at + "/" + key})
		}
	}
	member("command", agent.Command != "", agent.Command)
	member("args", agent.Args != nil, agent.Args)
	if agent.Options != nil && !bytes.Equal(agent.Options, c.Agents[id].Options) {
		member("options", true, agent.Options)
	}
	if agent.Signs != c.Agents[id].Signs {
		member("signs", true, agent.Signs)
	}
	return c.apply(patch...)
}

func (c *Config) addEntry(entry Entry) error {
	var value any = entry.Path
	if entry.Exec {
		value = entry
	}
	if c.document.Get("adapters").Kind() != jsondoc.Array {
		return c.apply(operation{"add", "/adapters", []any{value}})
	}
	return c.apply(operation{"add", "/adapters/-", value})
}

func (c *Config) removeEntry(index int) error {
	return c.apply(operation{Op: "remove", Path: "/adapters/" + strconv.Itoa(index)})
}

// apply edits the text and not a decoded value, so that unknown keys, their order,
// large numbers and comments all stay.
func (c *Config) apply(patch ...operation) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	tree, err := hujson.Parse(slices.Concat(c.text, []byte("\n")))
	if err == nil {
		err = encoder.Encode(append([]operation{}, patch...))
	}
	if err == nil {
		err = tree.Patch(encoded.Bytes())
	}
	if err == nil {
		tree.Format()
		err = c.parse(tree.Pack())
	}
	if err != nil {
		return result.Errorf(result.ConfigWriteFailed, "cannot change %s: %w", c.Path, err)
	}
	return nil
}
