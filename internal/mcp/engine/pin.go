package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/pin"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
	"github.com/dryfit/dryfit/internal/sys"
)

// pinning is the pin file of a run. A nil one does nothing.
type pinning struct {
	path   string
	update bool
	// showsWords adds the differences between descriptions to the drift.
	showsWords bool
	// keys holds each target's name in the file.
	keys []string
	// renamed means that the file's only entry now stands under another address.
	renamed bool
	// oldKeys holds, by the index of a target, the other name that its entry has on disk.
	oldKeys map[int]string

	mu   sync.Mutex
	file *pin.File
	// recorded holds the indexes of the targets that are to be saved.
	recorded []int
}

func openPin(opts Options, targets []Target) (*pinning, error) {
	path, update := opts.PinFile, opts.UpdatePin
	if path == "" {
		if update {
			return nil, &result.OptionError{Advice: "updating a pin needs its file: set", Option: "Options.PinFile"}
		}
		return nil, nil
	}
	file, err := pin.Load(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && update:
		file = new(pin.File)
	case missing:
		advice := fmt.Sprintf("the pin file %s does not exist; create it with", path)
		return nil, &result.OptionError{Advice: advice, Option: "Options.UpdatePin"}
	case err != nil:
		return nil, err
	}
	if update {
		if err := sys.CheckWritable(path); err != nil {
			return nil, err
		}
	}
	p := &pinning{path: path, update: update, showsWords: opts.ShowChanges, keys: pinKeys(targets), file: file}
	p.findOldKeys(targets)
	p.moveEntries(file)
	return p, nil
}

// findOldKeys finds the entries that stand under another name than their target's.
func (p *pinning) findOldKeys(targets []Target) {
	p.oldKeys = map[int]string{}
	former := slices.Clone(targets)
	for i, target := range former {
		if target.address != nil {
			former[i].shown = target.origin.FormerDisplay(target.address)
		}
	}
	// Masking can renumber other targets too, but only an unmasked name proves that the pin is older.
	isOlder := false
	for i, key := range pinKeys(former) {
		if _, pinned := p.file.Get(key); pinned && key != p.keys[i] {
			p.oldKeys[i] = key
			isOlder = isOlder || former[i].shown != targets[i].shown
		}
	}
	if isOlder {
		return
	}
	clear(p.oldKeys)

	// One pin serves staging and production, unless it is that of a skipped target.
	index, names := slices.IndexFunc(targets, Target.isChecked), p.file.Names()
	isAlone := index >= 0 && !slices.ContainsFunc(targets[index+1:], Target.isChecked)
	if !isAlone || len(names) != 1 {
		return
	}
	for i, target := range targets {
		if p.isEntryOf(names[0], i, target) {
			return
		}
	}
	p.oldKeys[index], p.renamed = names[0], true
}

// moveEntries gives the entries under old keys their present ones.
func (p *pinning) moveEntries(file *pin.File) {
	moved := map[string]pin.Snapshot{}
	for index, old := range p.oldKeys {
		if snapshot, pinned := file.Get(old); pinned {
			moved[p.keys[index]] = snapshot
			file.Delete(old)
		}
	}
	for key, snapshot := range moved {
		file.Set(key, snapshot)
	}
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
		uses[key]++
		if uses[key] > 1 {
			keys[i] = fmt.Sprintf("%s #%d", key, uses[key])
		}
	}
	return keys
}

// skip returns the finding about a skipped target that the pin holds, or none.
func (p *pinning) skip(index int, target Target) []check.Finding {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	isEntry := func(key string) bool { return p.isEntryOf(key, index, target) || p.couldBeEntryOf(key, target) }
	if !slices.ContainsFunc(p.file.Names(), isEntry) {
		return nil
	}
	return []check.Finding{rulePinSkipped.At(check.Text{}, "it is pinned, and was not compared")}
}

// isEntryOf reports whether key is the one that a skipped target had when it was checked.
func (p *pinning) isEntryOf(key string, index int, target Target) bool {
	shown := target.shownIfChecked()
	switch {
	case key == p.keys[index]:
		return true
	case target.isChecked() || shown.IsZero() || slices.Contains(p.keys, key):
		return false
	}
	named := fmt.Sprintf("%s (%s)", shown, target.name)
	isRemote := target.entry.Command == ""
	return key == named || strings.HasPrefix(key, named+" #") || (isRemote && key == shown.String())
}

// couldBeEntryOf is for a skipped target whose program or URL is unknown. It is
// taken for any pinned entry of its kind that no other target has.
func (p *pinning) couldBeEntryOf(key string, target Target) bool {
	if !target.shownIfChecked().IsZero() || slices.Contains(p.keys, key) {
		return false
	}
	isRemote := strings.HasPrefix(target.shown.String(), "config:")
	return strings.HasSuffix(key, " ("+target.name.String()+")") || (isRemote && strings.Contains(key, "://"))
}

// apply records a target or compares it, and adds what it finds to checked. A
// partial list would look like removed tools, so it is neither compared nor recorded.
func (p *pinning) apply(index int, target Target, seen mcp.Observation, secrets secret.Set, checked *result.Target) {
	if p == nil {
		return
	}
	promptsKnown := seen.PromptsRead || target.saved != nil
	if !seen.ToolsRead || !promptsKnown {
		consequence := "not compared with the pin"
		if p.update {
			consequence = "the pin was left as it is"
		}
		checked.Binding = append(checked.Binding, rulePinUnread.At(check.Text{}, "%s, because the target's lists could not be read", consequence))
		return
	}
	now := pin.Capture(seen.Listing)

	p.mu.Lock()
	pinned, known := p.file.Get(p.keys[index])
	if target.saved != nil {
		now = pinned.WithToolsOf(now)
	}
	pinned, now = pinned.Hide(secrets), now.Hide(secrets)
	if p.update {
		p.file.Set(p.keys[index], now)
		p.recorded = append(p.recorded, index)
	}
	p.mu.Unlock()

	switch {
	case known:
		checked.Drift.Changes = pin.Compare(pinned, now, pin.Options{ShowWords: p.showsWords, Secrets: secrets})
		checked.Drift.Recorded = p.update
	case !p.update:
		checked.Findings = append(checked.Findings, rulePinMissing.At(check.Text{}, "the pin has no entry for this target"))
	}
}

// save writes the pin, and only then says of each target that it was recorded.
func (p *pinning) save(ctx context.Context, results []*result.Target) error {
	if p == nil || len(p.recorded) == 0 {
		return nil
	}
	err := pin.Update(ctx, p.path, func(latest *pin.File) {
		p.moveEntries(latest)
		for _, index := range p.recorded {
			snapshot, _ := p.file.Get(p.keys[index])
			latest.Set(p.keys[index], snapshot)
		}
	})
	if err != nil {
		p.forget(results)
		return err
	}
	note := rulePinRecorded.At(check.Text{}, "recorded in the pin")
	if p.renamed {
		note.Message = check.Textf("recorded in place of the pin's only entry, which had another address; to pin both, name both")
	}
	for _, index := range p.recorded {
		results[index].Findings = append(results[index].Findings, note)
	}
	return nil
}

// forget takes back the drift that was to be recorded, when the pin is not written.
func (p *pinning) forget(results []*result.Target) {
	if p == nil {
		return
	}
	for _, index := range p.recorded {
		results[index].Drift = result.Drift{}
	}
}
