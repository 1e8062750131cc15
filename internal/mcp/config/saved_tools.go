package config

import (
	"errors"
	"fmt"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/sys"
)

// SavedList is a complete tools/list result from a file.
type SavedList struct {
	// Tools holds the entries of all pages, in order, of any JSON kind.
	Tools []jsondoc.Value
	// Pages holds the number of Tools on each page.
	Pages []int
	// Lines holds the line on which each of Tools starts.
	Lines []int
	// NextCursor is that of the last page. It is missing in a correct list, and
	// never a string: that is an error of [ReadTools].
	NextCursor jsondoc.Value
	// NotArray is the kind of a "tools" member that is no array.
	NotArray jsondoc.Kind
	// OverLimit means that Tools holds only the first [wire.MaxEntries].
	OverLimit bool
}

// ReadTools reads a saved tool list: the array, the result or the whole
// response. It also takes what curl or a stdio server prints: an event stream,
// HTTP headers before the body, and several messages or pages, one a line. A
// saved error, or a list whose last page is not there, is an error.
func ReadTools(path string) (SavedList, error) {
	text, err := sys.ReadText(path, maxFile)
	if err != nil {
		return SavedList{}, err
	}
	list, err := ParseTools(text)
	if err != nil {
		return SavedList{}, fmt.Errorf("cannot use the tools file %s: %w", path, err)
	}
	return list, nil
}

// ParseTools is [ReadTools] for text that is in memory.
func ParseTools(text []byte) (SavedList, error) {
	var p pages
	text = sys.WithLineFeeds(text)
	lineAt := sys.LineFinder(text)
	body, err := skipHeaders(text)
	if err == nil {
		err = eachMessage(body, func(message jsondoc.Value, start int) error {
			p.lineOf = func(tool jsondoc.Value) int { return lineAt(len(text) - len(body) + start + tool.Offset()) }
			return p.add(message)
		})
	}
	switch {
	case err != nil:
		return SavedList{}, err
	case p.refusal != nil:
		return SavedList{}, p.refusal
	case p.count == 0:
		return SavedList{}, errors.New(`it holds no tool list: save the response to tools/list, its result, or the "tools" array`)
	case p.continues():
		return SavedList{}, errors.New("its nextCursor says that the list has a further page; save every page in the file, one response a line")
	}
	return p.SavedList, nil
}

// pages joins the tool lists among a file's messages.
type pages struct {
	SavedList
	count int
	// lineOf gives the line of a tool in the current message.
	lineOf func(tool jsondoc.Value) int
	// refusal is the last saved error that no list follows.
	refusal error
}

func (p *pages) continues() bool { return p.NextCursor.Kind() == jsondoc.String }

func (p *pages) add(message jsondoc.Value) error {
	if message.Kind() == jsondoc.Array {
		return p.addArray(message)
	}
	if refusal := message.Get("error"); refusal.Exists() && refusal.Kind() != jsondoc.Null {
		p.refusal = errors.New("it holds an error response, not a tool list")
		if code, ok := refusal.Get("code").Int(); ok {
			p.refusal = fmt.Errorf("it holds the JSON-RPC error %d, not a tool list", code)
		}
		return nil
	}
	if result := message.Get("result"); result.Exists() {
		message = result
	}
	tools := message.Get("tools")
	switch {
	case !tools.Exists():
		return nil // another message of the session, such as the reply to initialize
	case tools.Kind() != jsondoc.Array:
		p.NotArray = tools.Kind()
	}
	return p.addPage(tools, message.Get("nextCursor"))
}

// addArray takes an array of tools, or else one of messages or results.
func (p *pages) addArray(array jsondoc.Value) error {
	if !startsWithMessage(array) {
		return p.addPage(array, jsondoc.Value{})
	}
	for i, item := range array.Items() {
		if item.Kind() != jsondoc.Object {
			return fmt.Errorf("message %d is %s, not an object", i+1, item.Kind())
		}
		if err := p.add(item); err != nil {
			return err
		}
	}
	return nil
}

func startsWithMessage(array jsondoc.Value) bool {
	for _, first := range array.Items() {
		return !first.Get("name").Exists() && (first.Get("jsonrpc").Exists() || first.Get("tools").Exists())
	}
	return false
}

func (p *pages) addPage(tools, nextCursor jsondoc.Value) error {
	if p.count > 0 && !p.continues() {
		return errors.New("it holds more than one tool list; keep only one")
	}
	if p.count > 0 && p.refusal != nil {
		return p.refusal // a page between the two may be missing
	}
	before := len(p.Tools)
	for _, tool := range tools.Items() {
		if len(p.Tools) == wire.MaxEntries {
			p.OverLimit = true
			break
		}
		p.Tools = append(p.Tools, tool)
		p.Lines = append(p.Lines, p.lineOf(tool))
	}
	p.Pages = append(p.Pages, len(p.Tools)-before)
	p.count, p.NextCursor, p.refusal = p.count+1, nextCursor, nil
	return nil
}
