package render

import (
	"fmt"
	"html"
	"strings"
	"time"

	"github.com/dryfit/dryfit/internal/result"
)

// badges holds each check's visible text, and its name in the alternative text.
var badges = map[string]struct{ text, name string }{
	"board":   {"Common Room · read-only compatible", "Common Room read-only compatibility check"},
	"mcp":     {"MCP · read-only compatible", "MCP read-only compatibility check"},
	"call":    {"MCP · tool calls compatible", "MCP tool call check"},
	"adapter": {"Adapter Contract v1 · conformant", "Adapter Contract v1 conformance check"},
}

// badgeSVG holds no script, link, font or identifier. The text is one element,
// fitted to the width, so it reads as one phrase in whatever font is at hand.
const badgeSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" viewBox="0 0 %[1]d 20" role="img" aria-label="%[2]s">
  <title>%[2]s</title>
  <rect width="%[1]d" height="20" rx="4" fill="#1a7f37"/>
  <text x="8" y="14" textLength="%[3]d" lengthAdjust="spacingAndGlyphs" fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">%[4]s</text>
</svg>
`

// Badge draws the static picture that a run can leave when it passes.
func Badge(run *result.Run) []byte {
	badge := badges[strings.TrimPrefix(run.Command(), "check ")]
	text := badge.text
	alt := badge.name + " passed on " + run.CheckedAt.UTC().Format(time.DateOnly)
	textWidth := columns(text) * 6 // the mean advance of Verdana at 11 pixels
	return fmt.Appendf(nil, badgeSVG, textWidth+16, html.EscapeString(alt), textWidth, html.EscapeString(text))
}
