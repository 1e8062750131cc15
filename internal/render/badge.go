package render

import (
	"fmt"
	"html"
	"time"
)

// Badge is the static picture that a check can leave when it passes.
type Badge struct {
	// Subject and Claim are the two halves of the visible text.
	Subject, Claim string
	// Check names the check in the alternative text.
	Check string
}

// The badge of each check.
var (
	BoardBadge   = Badge{"Common Room", "read-only compatible", "Common Room read-only compatibility check"}
	MCPBadge     = Badge{"MCP", "read-only compatible", "MCP read-only compatibility check"}
	AdapterBadge = Badge{"Adapter Contract v1", "conformant", "Adapter Contract v1 conformance check"}
)

// badgeSVG holds no script, link, font or identifier. The text is one element,
// fitted to the width, so it reads as one phrase in whatever font is at hand.
const badgeSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" viewBox="0 0 %[1]d 20" role="img" aria-label="%[2]s">
  <title>%[2]s</title>
  <rect width="%[1]d" height="20" rx="4" fill="#1a7f37"/>
  <text x="8" y="14" textLength="%[3]d" lengthAdjust="spacingAndGlyphs" fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">%[4]s</text>
</svg>
`

// SVG draws the badge of a check that passed at the given time.
func (b Badge) SVG(passed time.Time) []byte {
	text := b.Subject + " · " + b.Claim
	alt := b.Check + " passed on " + passed.UTC().Format(time.DateOnly)
	textWidth := columns(text) * 6 // the mean advance of Verdana at 11 pixels
	return fmt.Appendf(nil, badgeSVG, textWidth+16, html.EscapeString(alt), textWidth, html.EscapeString(text))
}
