package store

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	journalFile   = "events/runtime.jsonl"
	schemaVersion = 1
	// maxLine is far above any line that dryfit writes. A longer one is skipped.
	maxLine = 1 << 20
	// readBlock holds the last few events, which is all that an append needs.
	readBlock = 4 << 10
)

// Event is one line of the journal.
type Event struct {
	SchemaVersion int            `json:"schemaVersion"`
	EventID       string         `json:"eventId"`
	Sequence      int64          `json:"sequence"`
	Timestamp     time.Time      `json:"timestamp"`
	Type          string         `json:"type"`
	TaskID        string         `json:"taskId,omitempty"`
	SessionID     string         `json:"sessionId,omitempty"`
	AgentID       string         `json:"agentId,omitempty"`
	Data          map[string]any `json:"data"`
}

// Now returns the time as the state records it.
func Now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// NewID returns a random id with the given prefix.
func NewID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:12]) }

// Record adds an event to the journal, and gives it its id, time and number.
func (tx *Tx) Record(event Event) {
	event.SchemaVersion, event.EventID, event.Timestamp = schemaVersion, NewID("evt_"), Now()
	if event.Data == nil {
		event.Data = map[string]any{}
	}
	tx.Events = append(tx.Events, event)
}

// Journal returns the last limit events that keep accepts, oldest first, and
// whether there are earlier ones.
func (tx *Tx) Journal(limit int, keep func(Event) bool) (events []Event, more bool, err error) {
	last, err := tx.bus.lastSequence()
	if err != nil {
		return nil, false, err
	}
	events = []Event{}
	collect := func(event Event) bool {
		if keep(event) {
			more = len(events) == limit
			if !more {
				events = append(events, event)
			}
		}
		return !more
	}
	for _, committed := range slices.Backward(tx.Events) {
		if committed.Sequence > last {
			collect(committed)
		}
	}
	err = tx.bus.eventsBackward(collect)
	slices.Reverse(events)
	return events, more, err
}

func (b *Bus) lastSequence() (last int64, err error) {
	err = b.eventsBackward(func(event Event) bool {
		last = event.Sequence
		return false
	})
	return last, err
}

// appendEvents writes the events that the journal does not have yet.
func (b *Bus) appendEvents(events []Event) error {
	last, err := b.lastSequence()
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	if b.endsTorn() {
		lines.WriteByte('\n')
	}
	for _, event := range events {
		if event.Sequence > last {
			if err := json.NewEncoder(&lines).Encode(event); err != nil {
				return err
			}
		}
	}
	if lines.Len() == 0 {
		return nil
	}
	if err := b.makeParent(journalFile); err != nil {
		return err
	}
	if err := writeSynced(b.path(journalFile), os.O_APPEND, lines.Bytes()); err != nil {
		return ioError(err)
	}
	return nil
}

func (b *Bus) endsTorn() bool {
	file, err := os.Open(b.path(journalFile))
	if err != nil {
		return false
	}
	defer file.Close()
	var last [1]byte
	_, _ = file.Seek(-1, io.SeekEnd) // an empty file fails the read as well
	_, err = file.Read(last[:])
	return err == nil && last[0] != '\n'
}

// eventsBackward visits events from the newest until visit returns false. It
// skips every line that is not an event.
func (b *Bus) eventsBackward(visit func(Event) bool) error {
	info, err := b.regularFile(journalFile)
	if info == nil {
		return err
	}
	file, err := os.Open(b.path(journalFile))
	if err != nil {
		return ioError(err)
	}
	defer file.Close()
	newer := false
	err = linesBackward(file, info.Size(), func(line []byte) bool {
		var event Event
		err := json.Unmarshal(line, &event)
		newer = event.SchemaVersion > schemaVersion
		if newer {
			return false
		}
		return err != nil || event.Sequence < 1 || visit(event)
	})
	switch {
	case err != nil:
		return ioError(err)
	case newer:
		return refuse(file.Name(), "a newer dryfit wrote it", "upgrade dryfit")
	}
	return nil
}

// linesBackward visits the lines of a file from the last until visit returns
// false, so its cost does not depend on what lies before them.
func linesBackward(file io.ReaderAt, size int64, visit func(line []byte) bool) error {
	var rest []byte // the end of a line whose start is not read yet
	overlong := false
	for end, block := size, int64(readBlock); end > 0; block = min(2*block, maxLine/4) {
		start := max(0, end-block)
		text := make([]byte, end-start, int(end-start)+len(rest))
		if _, err := file.ReadAt(text, start); err != nil {
			return err
		}
		rest, end = append(text, rest...), start
		for i := bytes.LastIndexByte(rest, '\n'); i >= 0; i = bytes.LastIndexByte(rest, '\n') {
			if line := rest[i+1:]; !overlong && len(line) <= maxLine && !visit(line) {
				return nil
			}
			rest, overlong = rest[:i], false
		}
		if len(rest) > maxLine {
			rest, overlong = nil, true
		}
	}
	if !overlong {
		visit(rest)
	}
	return nil
}
