package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/pin"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

// pinning is the pin file of a run. A nil one does nothing.
type pinning struct {
	path   string
	update bool
	// showsWords adds the differences between descriptions to the drift.
	showsWords bool
	// file holds the entries under their present keys, and keys that of each target.
	file   pin.File
	keys   []string
	strays strays

	mu sync.Mutex
	// newNames holds the present key of each entry that has another on disk.
	newNames map[string]string
	// lone is the name on disk of the file's only entry, if a target of another address has it.
	lone string
	// recorded holds the snapshots that are to be saved, and indexes their targets.
	recorded pin.File
	indexes  []int
}

func openPin(opts Options, targets []Target) (*pinning, error) {
	path, update := opts.PinFile, opts.UpdatePin
	if path == "" {
		if update {
			const advice = "updating a pin needs its file: set"
			return nil, &result.OptionError{Advice: advice, Option: "Options.PinFile"}
		}
		return nil, nil
	}
	p := &pinning{path: path, update: update, showsWords: opts.ShowChanges, keys: pinKeys(targets)}
	err := p.file.Load(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case update && (missing || err == nil):
		err = sys.CheckWritable(path)
	case missing:
		advice := fmt.Sprintf("the pin file %s does not exist; create it with", path)
		err = &result.OptionError{Advice: advice, Option: "Options.UpdatePin"}
	}
	if err != nil {
		p.close()
		return nil, err
	}
	p.newNames = p.formerKeys(targets)
	if name, index := p.loneKey(targets); name != "" && len(p.newNames) == 0 {
		p.lone, p.newNames[name] = name, p.keys[index]
	}
	p.file.Rename(p.newNames)
	p.strays = p.findStrays()
	return p, nil
}

func (p *pinning) close() {
	if p != nil {
		p.file.Close()
		p.recorded.Close()
	}
}

// skip returns the finding about a skipped target that the pin holds, or none.
func (p *pinning) skip(index int, target Target) []check.Finding {
	if p != nil && (p.file.Size(p.keys[index]) > 0 || p.strays.holds(target) || p.strays.mayHold(target)) {
		return []check.Finding{rulePinSkipped.At(check.Text{}, "it is pinned, and was not compared")}
	}
	return nil
}

// apply records a target or compares it, and adds what it finds to checked. A
// partial list would look like removed tools, so it is neither compared nor recorded.
func (p *pinning) apply(index int, target Target, seen mcp.Observation, opts pin.Options, checked *result.Target) error {
	if p == nil {
		return nil
	}
	pinned, err := p.file.Get(p.keys[index])
	if err != nil {
		return err
	}
	pinned = pinned.Hide(opts.Secrets)
	now, isWhole := target.snapshot(pinned, seen)
	now = now.Hide(opts.Secrets)
	if p.update && p.lone != "" && !pinned.IsSameServer(now) {
		pinned, p.lone, p.newNames = nil, "", nil // only this target is checked, so it needs no lock
		now, isWhole = target.snapshot(nil, seen)
		now = now.Hide(opts.Secrets)
	}

	switch {
	case !isWhole:
		consequence := "not compared with the pin"
		if p.update {
			consequence = "the pin was left as it is"
		}
		const unread = "%s, because the target's lists could not be read"
		checked.Binding = append(checked.Binding, rulePinUnread.At(check.Text{}, unread, consequence))
		return nil
	case pinned != nil:
		opts.ShowWords = p.showsWords
		checked.Drift = result.Drift{Changes: pin.Compare(pinned, now, opts), Recorded: p.update}
	case !p.update:
		checked.Findings = append(checked.Findings, rulePinMissing.At(check.Text{}, "the pin has no entry for this target"))
	}
	if p.update {
		return p.record(index, now)
	}
	if !pinned.NamesEras() && now.NamesEras() {
		const partial = "the pin holds the lists of one revision and no resource templates; record it again to cover all"
		checked.Findings = append(checked.Findings, rulePinPartial.At(check.Text{}, partial))
	}
	return nil
}

// snapshot returns what the pin would hold of the target, and whether enough was read for that.
func (t Target) snapshot(pinned pin.Snapshot, seen mcp.Observation) (now pin.Snapshot, isWhole bool) {
	if t.saved != nil {
		return pinned.WithTools(seen.Listing), seen.ToolsRead
	}
	return pinned.Next(seen)
}

func (p *pinning) record(index int, now pin.Snapshot) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.recorded.Set(p.keys[index], now); err != nil {
		return fmt.Errorf("cannot write %s: %w", p.path, err)
	}
	p.indexes = append(p.indexes, index)
	return nil
}

// save writes the pin, and only then says of each target that it was recorded.
func (p *pinning) save(ctx context.Context, results []*result.Target) error {
	if p == nil || len(p.indexes) == 0 {
		return nil
	}
	if err := pin.Update(ctx, p.path, p.newNames, &p.recorded); err != nil {
		p.forget(results)
		return err
	}
	note := rulePinRecorded.At(check.Text{}, "recorded in the pin")
	if p.lone != "" {
		note.Message = check.Textf("recorded in place of the pin's only entry, which had another address; to pin both, name both")
	}
	for _, index := range p.indexes {
		results[index].Findings = append(results[index].Findings, note)
	}
	return nil
}

// forget takes back the drift that was to be recorded, when the pin is not written.
func (p *pinning) forget(results []*result.Target) {
	if p == nil {
		return
	}
	for _, index := range p.indexes {
		results[index].Drift = result.Drift{}
	}
}
