package mcpcheck

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/pin"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/sys/userfile"
)

// pinning is the pin file of a run. A nil one does nothing.
type pinning struct {
	path   string
	update bool
	// keys holds each target's name in the file.
	keys []string
	// renamed means that the file's only entry now stands under another address.
	renamed bool

	mu       sync.Mutex
	file     *pin.File
	recorded bool
}

func openPin(path string, update bool, targets []Target) (*pinning, error) {
	if path == "" {
		if update {
			return nil, errors.New("updating a pin needs its file: pass --pin FILE")
		}
		return nil, nil
	}
	file, err := pin.Load(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && update:
		file = new(pin.File)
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
	p := &pinning{path: path, update: update, keys: pinKeys(targets), file: file}
	// One pin serves staging and production, unless it is that of a skipped target.
	index := slices.IndexFunc(targets, Target.isChecked)
	if names := file.Names(); len(names) == 1 && index >= 0 && !slices.ContainsFunc(targets[index+1:], Target.isChecked) && !slices.Contains(p.keys, names[0]) {
		only, _ := file.Get(names[0])
		p.file, p.renamed = new(pin.File), true
		p.file.Set(p.keys[index], only)
	}
	return p, nil
}

// pinKeys names the targets as a report does. It tells apart those that a report
// calls the same by their keys in a configuration, and then by the order of their
// hidden parts, so that the order in which they are given does not matter.
func pinKeys(targets []Target) []string {
	uses := map[string]int{}
	for _, target := range targets {
		uses[target.shown.String()]++
	}
	keys, hidden, order := make([]string, len(targets)), make([]string, len(targets)), make([]int, len(targets))
	for i, target := range targets {
		keys[i], order[i] = target.shown.String(), i
		if !target.name.IsZero() && (target.address == nil || uses[keys[i]] > 1) {
			keys[i] += " (" + target.name.String() + ")"
		}
		if target.address != nil {
			hidden[i] = target.address.RequestURI()
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(hidden[a], hidden[b]) })
	clear(uses)
	for _, i := range order {
		key := keys[i]
		if uses[key]++; uses[key] > 1 {
			keys[i] = fmt.Sprintf("%s #%d", key, uses[key])
		}
	}
	return keys
}

// apply records a target or compares it. Half a listing would do neither truly.
func (p *pinning) apply(index int, target Target, seen probe.Observation) []check.Finding {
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
	now := pin.Capture(seen.Listing)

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
	case p.update && p.renamed:
		return []check.Finding{rulePinRecorded.At(whole, "recorded in place of the pin's only entry, which had another address; to pin both, name both")}
	case p.update:
		return []check.Finding{rulePinRecorded.At(whole, "recorded in the pin")}
	case !known:
		return []check.Finding{rulePinMissing.At(whole, "the pin has no entry for this target")}
	}
	return pin.Compare(pinned, now)
}

func (p *pinning) save() error {
	if p == nil || !p.recorded {
		return nil
	}
	text, err := p.file.Marshal()
	if err != nil {
		return err
	}
	return userfile.Write(p.path, text, 0o666)
}
