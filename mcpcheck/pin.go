package mcpcheck

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcppin"
	"github.com/dryfit/dryfit/internal/mcpprobe"
	"github.com/dryfit/dryfit/internal/userfile"
)

// pin is the pin file of a run. A nil pin does nothing.
type pin struct {
	path   string
	update bool
	// keys holds each target's name in the file.
	keys []string

	mu       sync.Mutex
	file     *mcppin.File
	recorded bool
}

func openPin(path string, update bool, targets []Target) (*pin, error) {
	if path == "" {
		if update {
			return nil, errors.New("updating a pin needs its file: pass --pin FILE")
		}
		return nil, nil
	}
	file, err := mcppin.Load(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && update:
		file = new(mcppin.File)
	case missing:
		return nil, fmt.Errorf("the pin file %s does not exist; create it with --update-pin", path)
	case err != nil:
		return nil, err
	}
	if update {
		if err := userfile.CheckWritable(path); err != nil {
			return nil, err
		}
	}
	return &pin{path: path, update: update, keys: pinKeys(targets, file.Names()), file: file}, nil
}

// pinKeys names the targets as a report does, and tells apart those that it calls
// the same: commands by their key in a configuration, and otherwise by position.
func pinKeys(targets []Target, pinned []string) []string {
	if len(targets) == 1 && len(pinned) == 1 {
		return pinned // so that one pin serves staging and production
	}
	keys, uses := make([]string, len(targets)), map[string]int{}
	for i, target := range targets {
		key := target.shown.String()
		if target.address == nil && !target.name.IsZero() {
			key += " (" + target.name.String() + ")"
		}
		if uses[key]++; uses[key] > 1 {
			key = fmt.Sprintf("%s #%d", key, uses[key])
		}
		keys[i] = key
	}
	return keys
}

// apply records a target or compares it. Half a listing would do neither truly.
func (p *pin) apply(index int, target Target, seen mcpprobe.Observation) []check.Finding {
	if p == nil {
		return nil
	}
	var whole check.Text
	if !seen.ToolsRead || !seen.PromptsRead && target.saved == nil {
		if p.update {
			return []check.Finding{rulePinUnread.At(whole, "the pin was left as it is, because the target's lists could not be read")}
		}
		return []check.Finding{rulePinUnread.At(whole, "not compared with the pin, because the target's lists could not be read")}
	}
	now := mcppin.Capture(seen.Listing)

	p.mu.Lock()
	pinned, known := p.file.Get(p.keys[index])
	if target.saved != nil {
		now = pinned.WithToolsOf(now)
	}
	if p.update {
		p.file.Set(p.keys[index], now)
		p.recorded = true
	}
	p.mu.Unlock()

	switch {
	case p.update:
		return []check.Finding{rulePinRecorded.At(whole, "recorded in the pin")}
	case !known:
		return []check.Finding{rulePinMissing.At(whole, "the pin has no entry for this target")}
	}
	return mcppin.Compare(pinned, now)
}

func (p *pin) save() error {
	if p == nil || !p.recorded {
		return nil
	}
	text, err := p.file.Marshal()
	if err != nil {
		return err
	}
	return userfile.Write(p.path, text, 0o666)
}
