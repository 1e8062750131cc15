package sys

import "bytes"

// WithLineFeeds returns a copy of text in which every line ends with a line feed alone.
func WithLineFeeds(text []byte) []byte {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	for i, c := range text {
		if c == '\r' {
			text[i] = '\n'
		}
	}
	return text
}

// LineFinder returns a function that gives the line, counted from 1, of an offset
// in text. It counts on from the last offset, so visiting them in order takes one pass.
func LineFinder(text []byte) func(offset int) int {
	last, line := 0, 1
	return func(offset int) int {
		offset = min(offset, len(text))
		if offset >= last {
			line += bytes.Count(text[last:offset], []byte("\n"))
		} else {
			line -= bytes.Count(text[offset:last], []byte("\n"))
		}
		last = offset
		return line
	}
}
