package pin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

var errNoVersion = errors.New(
	`it is damaged or is not a pin file: it has no whole number under "pinVersion"`)

func damaged(cause error) error {
	const advice = "restore it from Git, or delete it and run with"
	fix := &result.OptionError{Advice: advice, Option: "Options.UpdatePin"}
	return fmt.Errorf("it is damaged: %w; %w", cause, fix)
}

// Load adds the targets of a pin file. The error for a missing one matches [io/fs.ErrNotExist].
// A small file may hold comments, and a large one is read a target at a time.
func (f *File) Load(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil || info.Size() <= maxHeld:
		var text []byte
		if text, err = sys.ReadText(path, maxTarget); err != nil {
			return err
		}
		err = f.parse(text)
	case info.Size() > maxFile:
		err = errLargeFile
	default:
		var file *os.File
		if file, err = os.Open(path); err != nil {
			return err
		}
		defer file.Close()
		err = f.decode(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	}
	if err != nil {
		return fmt.Errorf("cannot use the pin file %s: %w", path, err)
	}
	return nil
}

func (f *File) parse(text []byte) error {
	document, err := sys.ParseJSON(text)
	switch {
	case err != nil && bytes.Contains(text, []byte("\n<<<<<<< ")):
		return damaged(errors.New("it holds the markers of a merge conflict"))
	case err != nil:
		return damaged(err)
	}
	return f.decode(strings.NewReader(document.Raw()))
}

// stream reads JSON one bounded member at a time.
type stream struct {
	decoder *json.Decoder
	input   *io.LimitedReader
}

// members calls read with each key of an object, when its value is next.
func (s stream) members(notObject error, read func(key string) error) error {
	if start, _ := s.decoder.Token(); start != json.Delim('{') {
		return notObject
	}
	for {
		s.input.N = maxTarget
		token, err := s.decoder.Token()
		key, isKey := token.(string)
		if !isKey {
			return s.explain(err)
		}
		if err := read(key); err != nil {
			return err
		}
	}
}

func (s stream) value() (jsondoc.Value, error) {
	var text json.RawMessage
	if err := s.decoder.Decode(&text); err != nil {
		return jsondoc.Value{}, s.explain(err)
	}
	return jsondoc.Parse(text)
}

// explain quotes nothing from the file, as the decoder's own errors would.
func (s stream) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case s.input.N == 0:
		return errLargeTarget
	}
	return damaged(fmt.Errorf("the JSON is invalid after byte %d", s.decoder.InputOffset()))
}

func (f *File) decode(text io.Reader) error {
	input := &io.LimitedReader{R: text, N: maxTarget}
	in := stream{json.NewDecoder(input), input}
	lacksVersion, lacksTargets := errNoVersion, damaged(errors.New(`"targets" is missing`))
	err := in.members(errNoVersion, func(key string) error {
		if key == "targets" {
			lacksTargets = nil
			notObject := damaged(errors.New(`"targets" is not an object`))
			return in.members(notObject, func(name string) error { return f.decodeTarget(in, name) })
		}
		value, err := in.value()
		version, _ := value.Int()
		if key == "pinVersion" && version > formatVersion {
			const newer = "it has version %d, which is newer than the version %d that this dryfit reads"
			return fmt.Errorf(newer+"; upgrade dryfit", version, formatVersion)
		}
		if key == "pinVersion" && version > 0 {
			lacksVersion = nil
		}
		return err
	})
	return cmp.Or(err, lacksVersion, lacksTargets)
}

func (f *File) decodeTarget(in stream, name string) error {
	target, err := in.value()
	if err != nil {
		return err
	}
	err = checkTarget(target)
	if f.Size(name) > 0 {
		err = errors.New("it is there twice")
	} else if len(name) > maxName {
		err = fmt.Errorf("its name is longer than the limit of %d bytes", maxName)
	}
	if err != nil {
		return damaged(fmt.Errorf("target %s: %w", check.Name(name), err))
	}
	if len(f.targets) == maxTargets {
		return errLargeFile
	}
	return f.store(name, target.Raw())
}

func checkTarget(target jsondoc.Value) error {
	if kind := target.Get(instructionsKey).Kind(); kind != jsondoc.Missing && kind != jsondoc.String {
		return fmt.Errorf("%q is %s, not a string", instructionsKey, kind)
	}
	for _, list := range lists {
		entries := target.Get(list.key)
		isOptional := list == &templateList && !target.Get(erasKey).Exists()
		if entries.Kind() != jsondoc.Array && !isOptional {
			return fmt.Errorf("%q is %s, not an array", list.key, entries.Kind())
		}
		for i, item := range entries.Items() {
			if limit := len(eras) * wire.MaxEntries; i == limit {
				return fmt.Errorf("%q has more than the limit of %d entries", list.key, limit)
			}
			if item.Get("name").Kind() != jsondoc.String {
				return fmt.Errorf("%s[%d] has no name", list.key, i)
			}
		}
	}
	return nil
}

// readSnapshot is the reverse of [Snapshot.marshal], for a target that has been checked.
func readSnapshot(target jsondoc.Value) Snapshot {
	snapshot, held := Snapshot{}, target.Get(erasKey)
	instructions := strings.Clone(target.Get(instructionsKey).Str())
	for _, era := range eras {
		if held.Lists(string(era)) {
			snapshot[era] = &offer{instructions: instructions}
		}
	}
	if len(snapshot) == 0 {
		snapshot[anyEra] = &offer{instructions: instructions}
	}
	if own := target.Get(olderInstructionsKey); own.Exists() && snapshot[initialize] != nil {
		snapshot[initialize].instructions = strings.Clone(own.Str())
	}
	for l, list := range lists {
		for _, item := range target.Get(list.key).Items() {
			captured, only := list.capture(item), era(item.Get(onlyInKey).Str())
			for era, offered := range snapshot {
				if only == anyEra || only == era {
					offered.entries[l] = append(offered.entries[l], captured)
				}
			}
		}
		for _, offered := range snapshot {
			slices.SortFunc(offered.entries[l], entry.compare)
		}
	}
	return snapshot
}
