package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// FileState says what a client does with a file.
type FileState string

// The states of a file.
const (
	FileRead FileState = "read"
	Refused  FileState = "refused"
	Ignored  FileState = "ignored"
)

// File is a file that a client reads, or that holds servers which were meant for it.
type File struct {
	// Shown is Path as a report spells it.
	Path, Shown string
	State       FileState
	// Findings holds what concerns no entry, as when the file does not parse.
	Findings []check.Finding

	place *clients.Place
	// name is the one of the place's names that it has, and base the folder which that starts at.
	name, base string
	// real is Path without its links.
	real string
	// plugin names the plugin that it belongs to, if any.
	plugin string
	// extension and options are the name and the "user_config" in an extension's manifest.
	extension string
	options   jsondoc.Value
	doc       *document
	// whole is the same file under an earlier place, if it is read in two parts.
	whole *File

	// cause is why the client takes nothing from the file, barred why it takes no server,
	// and spoiled what one malformed entry costs the others.
	cause, barred, spoiled *check.Finding
	// waits means that the client reads the file only once its folder is trusted.
	waits      bool
	hasEntries bool
	// findingCount counts those of its entries.
	findingCount int
}

// isRead reports whether the client opens the file.
func (f *File) isRead() bool { return !f.place.Unread && (f.cause == nil || f.State == Refused) }

// counts reports whether the file's settings are in force.
func (f *File) counts() bool { return f.isRead() && f.cause == nil && !f.waits }

func (f *File) isFatal() bool {
	return f.place.Fatal && f.State == Refused && f.cause != nil && f.isRead()
}

// giveUp leaves a file unread, for a cause that lies in dryfit's limits.
func (f *File) giveUp(cause error) {
	f.State, f.cause, f.doc = Refused, nil, &document{err: cause}
	f.Findings = []check.Finding{ruleUnreadable.At(nowhere, "%s: %s", errUnread, check.Line(cause.Error()))}
}

func placeOf(file *File, line int) string {
	if line == 0 {
		return file.Shown
	}
	return fmt.Sprintf("%s:%d", file.Shown, line)
}

// document reads a file once.
func (s *survey) document(path string) *document {
	if s.documents[path] == nil {
		s.documents[path], s.inputs = readDocument(path, s.readCounted), append(s.inputs, path)
	}
	return s.documents[path]
}

// readCounted bounds the files of one client together, since they all stay in memory. A small
// one is always read, so that a project's large files cannot hide the user's switches.
func (s *survey) readCounted(path string, limit int64) ([]byte, error) {
	text, err := readRegular(path, limit)
	if len(text) > maxEntry && s.bytesRead+len(text) > maxTogether {
		return nil, fmt.Errorf("this client's files together pass the limit of %s", sys.FormatSize(maxTogether))
	}
	s.bytesRead += len(text)
	return text, err
}

// addFile reads a file, and works out whether the client takes it.
func (s *survey) addFile(f *File) {
	s.files = append(s.files, f)
	f.doc, f.real, f.State = s.document(f.Path), realPath(f.Path), FileRead
	title := s.client.Title
	if f.place.Guarded && f.cause == nil && s.isOpenToOthers(f.real) {
		finding := ruleUnread.At(nowhere, "%s skips a system file if others can write to it or to a folder above it", title)
		f.cause = new(withFix(finding, "Move the file to a folder that only root can change."))
	}
	if !f.isRead() {
		f.State = Ignored
		return
	}
	s.inUse = s.inUse || !f.place.Borrowed
	if f.place.Scope == clients.Extension {
		f.extension, f.options = f.doc.root.Get("name").Str(), f.doc.root.Get("user_config")
	}
	switch doc := f.doc; {
	case doc.isEmpty && (!f.place.Fatal || f.place.Takes&clients.EmptyFile != 0):
	case errors.Is(doc.err, errUnread):
		f.State, f.Findings = Refused, []check.Finding{ruleUnreadable.At(nowhere, "%s", check.Line(doc.err.Error()))}
	case doc.err != nil:
		f.State, f.cause = Refused, new(ruleRefused.At(nowhere, "%s", check.Line(doc.err.Error())))
	case doc.root.Kind() != jsondoc.Object:
		f.State, f.cause = Refused, new(ruleRefused.At(nowhere, "it holds %s, not an object", doc.root.Kind()))
	default:
		if f.cause = doc.refusal(title, f.place.Takes); f.cause != nil {
			f.State = Refused
		}
	}
}

func (s *survey) isOpenToOthers(path string) bool {
	const othersWrite = 0o022
	for ; s.OS != "windows" && path != s.Root && path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.Mode()&othersWrite != 0 {
			return true
		}
	}
	return false
}

// reportedFiles leaves out the files that the client ignores and that hold no server.
func (s *survey) reportedFiles() []*File {
	for _, f := range s.files {
		if f.whole != nil && f.hasEntries {
			f.whole.hasEntries = true
		}
	}
	for _, f := range s.files {
		if f.State == Refused && f.cause != nil && !f.hasEntries {
			finding := *f.cause
			if f.waits {
				finding.Level = check.Note
			}
			f.Findings = append(f.Findings, finding)
		}
		if f.waits || (f.State != Refused && f.cause != nil) {
			f.State = Ignored
		}
	}
	return slices.DeleteFunc(slices.Clone(s.files), func(f *File) bool {
		return f.whole != nil || (f.State == Ignored && !f.hasEntries && len(f.Findings) == 0)
	})
}

// moveAdvice names the files in which the client would find an entry.
func (s *survey) moveAdvice() string {
	var usual []string
	for _, place := range s.config.Places {
		if place.Usual != "" && place.Scope == clients.Project {
			usual = append(usual, place.Usual)
		} else if place.Usual != "" {
			usual = append(usual, place.In[len(place.In)-1]+"/"+place.Usual)
		}
	}
	if s.named == "" {
		usual = s.tried
	}
	return fmt.Sprintf("Move the entry to %s, under %q.", strings.Join(usual, " or "), s.usualList())
}

func (s *survey) usualList() string {
	i := slices.IndexFunc(s.config.Places, func(place clients.Place) bool { return place.Usual != "" })
	return s.config.Places[i].Lists[0]
}
