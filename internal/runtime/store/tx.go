package store

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// pendingRecord holds a whole transaction from the moment that it counts until
	// its files are written. Whoever finds it finishes that work.
	pendingRecord = "pending"
	extension     = ".json"
	maxRecord     = 32 << 20
	maxNameLen    = 64
)

// stored is the form of every JSON file.
type stored struct {
	Version int             `json:"version"`
	Data    json.RawMessage `json:"data"`
}

type changes struct {
	Records map[string]json.RawMessage `json:"records"`
	Events  []Event                    `json:"events"`
}

// Tx is a consistent view of the state, with the changes made through it.
type Tx struct {
	bus *Bus
	// Stores is false in a [Bus.View].
	Stores bool
	changes
}

func (b *Bus) begin() *Tx {
	return &Tx{bus: b, changes: changes{Records: map[string]json.RawMessage{}}}
}

// Bus returns the state that the transaction belongs to.
func (tx *Tx) Bus() *Bus { return tx.bus }

// View runs read and changes no file: what read puts, only read sees.
func (b *Bus) View(read func(*Tx) error) error {
	tx := b.begin()
	if b.Exists() {
		lock := existingLock(b.path(lockFile))
		defer lock.Close()
		if err := acquire(context.Background(), lock, lock.TryRLockContext, lockLimit); err != nil {
			return err
		}
		if err := tx.loadPending(); err != nil {
			return err
		}
	}
	return read(tx)
}

// Observe runs read and stores what it finds out, such as that a session has lost
// its host. If the disk does not take that, it runs read again as a [Bus.View].
func (b *Bus) Observe(read func(*Tx) error) error {
	err := b.Update(read)
	if _, fromSystem := errors.AsType[syscall.Errno](err); fromSystem {
		return b.View(read)
	}
	return err
}

// Update runs change alone and stores all that it did, or fails and stores nothing.
// Every other command waits meanwhile, so change must not wait for anything itself.
func (b *Bus) Update(change func(*Tx) error) error {
	if !b.Exists() {
		tx := b.begin()
		if err := change(tx); err != nil || tx.empty() {
			return err
		}
		return result.Errorf(result.StateUnavailable, "%s does not exist; run `dryfit setup configure` first", b.dir)
	}
	lock := existingLock(b.path(lockFile))
	defer lock.Close()
	if err := acquire(context.Background(), lock, lock.TryLockContext, lockLimit); err != nil {
		return err
	}
	interrupted := b.begin()
	if err := interrupted.loadPending(); err != nil {
		return err
	}
	if !interrupted.empty() {
		if err := interrupted.prepare(); err != nil {
			return err
		}
		if err := interrupted.finish(); err != nil {
			return err
		}
	}
	tx := b.begin()
	tx.Stores = true
	if err := change(tx); err != nil || tx.empty() {
		return err
	}
	if err := tx.commit(); err != nil {
		return err
	}
	if err := tx.prepare(); err != nil {
		// No record has changed and nobody has seen the commit, so it can be taken back.
		return errors.Join(err, os.Remove(b.path(pendingRecord+extension)))
	}
	_ = tx.finish() // the change counts, and the next update finishes it or says why it cannot
	return nil
}

// ValidID reports whether id can name a record on every file system: lower-case
// letters, digits, "-" and "_", at most 64 of them, the first a letter or digit.
func ValidID(id string) bool {
	const first = "abcdefghijklmnopqrstuvwxyz0123456789"
	return id != "" && len(id) <= maxNameLen && strings.Contains(first, id[:1]) && strings.Trim(id, first+"-_") == ""
}

func validName(name string) bool {
	folder, id, nested := strings.Cut(name, "/")
	return ValidID(folder) && (!nested || ValidID(id))
}

// Get reads the record called "ID" or "FOLDER/ID" into value, if there is one.
func (tx *Tx) Get(name string, value any) (found bool, err error) {
	if !validName(name) {
		return false, nil
	}
	data, found := tx.Records[name]
	if !found {
		data, err = tx.bus.load(name)
		if data == nil || err != nil {
			return false, err
		}
	}
	if json.Unmarshal(data, value) != nil {
		return false, tx.Damaged(name)
	}
	return true, nil
}

// Put replaces a record.
func (tx *Tx) Put(name string, value any) (err error) {
	if !validName(name) {
		return result.Errorf(result.InvalidInput, "%q cannot name a record", name)
	}
	tx.Records[name], err = json.Marshal(value)
	return err
}

// IDs returns the ids of the records in a folder, sorted.
func (tx *Tx) IDs(folder string) ([]string, error) {
	entries, err := os.ReadDir(tx.bus.path(folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, ioError(err)
	}
	var ids []string
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), extension); ok && ValidID(id) {
			ids = append(ids, id)
		}
	}
	for name := range tx.Records {
		if id, ok := strings.CutPrefix(name, folder+"/"); ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// Damaged returns the error for a record that makes no sense.
func (tx *Tx) Damaged(name string) error { return tx.bus.damaged(name) }

func (b *Bus) damaged(name string) error {
	return result.Errorf(result.StateDamaged, "%s is damaged; repair it or move it away", b.path(name+extension))
}

func (tx *Tx) empty() bool { return len(tx.Records) == 0 && len(tx.Events) == 0 }

func (tx *Tx) loadPending() error {
	var pending changes
	if _, err := tx.Get(pendingRecord, &pending); err != nil {
		return err
	}
	for name, data := range pending.Records {
		if err := tx.Put(name, data); err != nil {
			return tx.Damaged(pendingRecord)
		}
	}
	tx.Events = pending.Events
	return nil
}

// commit makes the changes count, with one rename.
func (tx *Tx) commit() error {
	last, err := tx.bus.lastSequence()
	if err != nil {
		return err
	}
	for i := range tx.Events {
		tx.Events[i].Sequence = last + int64(i) + 1
	}
	data, err := json.Marshal(tx.changes)
	if err != nil {
		return err
	}
	return tx.bus.store(pendingRecord, data)
}

// prepare does all the writing that needs room: each record to a temporary file,
// then the events. If it fails, it leaves none of that. It is safe to repeat.
func (tx *Tx) prepare() (err error) {
	defer func() {
		if err != nil {
			for i := range len(tx.Records) {
				_ = os.Remove(tx.bus.tempFile(i)) // it may not have been written
			}
		}
	}()
	for i, name := range slices.Sorted(maps.Keys(tx.Records)) {
		text, err := encode(tx.Records[name])
		if err != nil {
			return err
		}
		if err := tx.bus.stage(tx.bus.tempFile(i), name+extension, text); err != nil {
			return err
		}
	}
	return tx.bus.appendEvents(tx.Events)
}

// finish moves the prepared records into place.
func (tx *Tx) finish() error {
	for i, name := range slices.Sorted(maps.Keys(tx.Records)) {
		if err := os.Rename(tx.bus.tempFile(i), tx.bus.path(name+extension)); err != nil {
			return ioError(err)
		}
	}
	return ioError(os.Remove(tx.bus.path(pendingRecord + extension)))
}

// load returns a record's data, or nil if there is no such record.
func (b *Bus) load(name string) (json.RawMessage, error) {
	if info, err := b.regularFile(name + extension); info == nil {
		return nil, err
	}
	path := b.path(name + extension)
	text, err := sys.ReadText(path, maxRecord)
	if err != nil {
		return nil, result.Errorf(result.StateDamaged, "%v; repair it or move it away", err)
	}
	var file stored
	err = json.Unmarshal(text, &file)
	switch {
	case err == nil && file.Version > formatVersion:
		return nil, refuse(path, "a newer dryfit wrote it", "upgrade dryfit")
	case err != nil || file.Version != formatVersion || file.Data == nil:
		return nil, b.damaged(name)
	}
	return file.Data, nil
}

func (b *Bus) store(name string, data json.RawMessage) error {
	text, err := encode(data)
	if err != nil {
		return err
	}
	return b.replace(name+extension, text)
}

func encode(data json.RawMessage) ([]byte, error) {
	text, err := json.MarshalIndent(stored{formatVersion, data}, "", "  ")
	return append(text, '\n'), err
}
