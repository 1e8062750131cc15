package lint

import (
	"unicode/utf16"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

func taskRequired(s *search, t *tool) {
	if t.execution.Get("taskSupport").Str() == "required" {
		s.found(at("/execution/taskSupport"), says("is required, so the client refuses an ordinary call"))
	}
}

// The TypeScript SDK 1.x forgets what it knew of tools with each page that it reads.
func taskRequiredOnLastPage(s *search, t *tool) {
	if s.page == len(s.ToolPages)-1 {
		taskRequired(s, t)
	}
}

func listedForOthers(s *search, t *tool) {
	if t.meta.Get("ui", "visibility").Kind() == jsondoc.Array {
		notForTheModel(s, t)
	}
}

func notForTheModel(s *search, t *tool) {
	visibility := t.meta.Get("ui", "visibility")
	if visibility.Exists() && visibility.Kind() != jsondoc.Null && !visibility.Lists("model") {
		const problem = "does not list the model, which is therefore not offered the tool"
		s.found(at("/_meta/ui/visibility"), says(problem))
	}
}

func longDescription(s *search, t *tool) {
	if len(t.description.Str()) <= s.limit {
		return
	}
	if length := jsLength(t.description.Str()); length > s.limit {
		s.found(at("/description"), overLimit("has", length, s.limit))
	}
}

// overLimit says that a text has too many characters, after one of this package's phrases.
func overLimit(start string, length, limit int) message {
	return func() check.Text {
		return check.Textf("%s %d characters, over the limit of %d", check.Line(start), length, limit)
	}
}

// jsLength is the length of a string in JavaScript, which counts UTF-16 units.
func jsLength(text string) (length int) {
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}
