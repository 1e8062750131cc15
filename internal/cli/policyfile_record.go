package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

const emptyFile = "{\n  \"version\": 1,\n  \"waivers\": []\n}\n"

// recordWaivers adds waivers to the end of the file's list, and leaves every other byte as
// it is. It makes the file if there is none.
func recordWaivers(path string, waivers []result.Waiver) error {
	text, err := sys.ReadText(path, maxFileSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		text = []byte(emptyFile)
	case err != nil:
		return err
	case len(waivers) == 0:
		return nil
	}
	text, err = withWaivers(text, waivers)
	if err != nil {
		return fmt.Errorf("cannot record waivers in %s: %w", path, err)
	}
	return sys.WriteFile(path, text, 0o666)
}

func withWaivers(text []byte, waivers []result.Waiver) ([]byte, error) {
	usesCRLF := bytes.Contains(text, []byte("\r\n"))
	text = append(bytes.TrimRight(sys.WithLineFeeds(text), "\n"), '\n') // a final comment needs its line feed
	// This bounds the nesting, which hujson does not.
	if _, err := sys.ParseJSON(text); err != nil {
		return nil, err
	}
	document, err := hujson.Parse(text)
	if err != nil {
		return nil, err
	}
	list := waiverList(&document)
	if list == nil {
		return nil, errors.New("it has changed since it was read")
	}
	for _, waiver := range waivers {
		list.Elements = append(list.Elements, hujson.Value{BeforeExtra: lineAfter(list.AfterExtra, "    "), Value: entryOf(waiver)})
		list.AfterExtra = hujson.Extra("\n  ")
	}
	text = document.Pack()
	if len(list.Elements) > maxWaivers || len(text) > maxFileSize {
		return nil, fmt.Errorf("it would pass the limit of %d waivers or %s; use globs", maxWaivers, sys.FormatSize(maxFileSize))
	}
	if usesCRLF {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text, nil
}

// waiverList returns the document's list of waivers, which it adds if there is none.
func waiverList(document *hujson.Value) *hujson.Array {
	if found := document.Find("/waivers"); found != nil {
		list, _ := found.Value.(*hujson.Array)
		return list
	}
	root, isObject := document.Value.(*hujson.Object)
	if !isObject {
		return nil
	}
	list := new(hujson.Array)
	root.Members = append(root.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: lineAfter(root.AfterExtra, "  "), Value: hujson.String("waivers")},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: list},
	})
	root.AfterExtra = hujson.Extra("\n")
	return list
}

// lineAfter starts a new line after the comments that end a list or an object, so
// that they stay beside what they are about.
func lineAfter(comments hujson.Extra, indent string) hujson.Extra {
	return hujson.Extra(strings.TrimRight(string(comments), " \t\n") + "\n" + indent)
}

// entryOf words a waiver on one line, which is packed as it is.
func entryOf(waiver result.Waiver) hujson.Literal {
	var members []string
	add := func(key, value string) {
		if value != "" {
			quoted, _ := json.Marshal(value) // a string always encodes
			members = append(members, fmt.Sprintf("%q: %s", key, quoted))
		}
	}
	add("rule", waiver.Rule)
	add("subject", string(waiver.Subject))
	add("place", string(waiver.Place))
	add("target", string(waiver.Target))
	add("reason", "Already there on "+time.Now().UTC().Format(time.DateOnly))
	return hujson.Literal("{" + strings.Join(members, ", ") + "}")
}
