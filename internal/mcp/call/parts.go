package call

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/schema"
)

// maxPreview is how much of a part is kept for --show, in bytes.
const maxPreview = 2 << 10

type traits = []clients.Trait

// form is a kind of part that each client treats alike.
type form struct {
	noun string
	// droppedBy holds the traits that keep it from a model, and inError those that do so in an error.
	droppedBy, inError traits
	// isBinary means that it does not count as text, and isBlob that in some clients it does.
	isBinary, isBlob bool
}

var (
	textBlock    = &form{noun: "text"}
	structured   = &form{noun: "structuredContent", inError: traits{clients.ErrorStructure}}
	ownFields    = &form{noun: "data outside content", droppedBy: traits{clients.OwnFields}}
	errorMessage = &form{noun: "the error's message"}
	errorData    = &form{noun: "the error's data", inError: traits{clients.ErrorData}}
	link         = &form{noun: "a link", droppedBy: traits{clients.Link}}
	audio        = &form{noun: "audio", droppedBy: traits{clients.Audio}, isBinary: true}

	image            = imageForm("an image")
	unreadableImage  = imageForm("an image that is not PNG, JPEG, GIF or WebP", clients.UnreadableImage)
	mislabelledImage = imageForm("an image with the wrong mimeType", clients.MislabelledImage)
	looseImage       = imageForm("an image in loose Base64", clients.LooseImage)

	textResource = &form{
		noun: "a text resource", droppedBy: traits{clients.Resource}, inError: traits{clients.ErrorResource},
	}
	imageBlob = blobForm("an image resource", clients.Image)
	mediaBlob = blobForm("an audio or video resource", clients.MediaBlob)
	pdfBlob   = blobForm("a PDF resource", clients.PDFBlob)
	otherBlob = blobForm("a binary resource", clients.OtherBlob)
)

func imageForm(noun string, more ...clients.Trait) *form {
	return &form{
		noun: noun, isBinary: true,
		droppedBy: append(more, clients.Image), inError: traits{clients.ErrorImage},
	}
}

func blobForm(noun string, trait clients.Trait) *form {
	return &form{
		noun: noun, isBinary: true, isBlob: true,
		droppedBy: traits{clients.Resource, trait}, inError: textResource.inError,
	}
}

// part is all that a result holds of one form.
type part struct {
	*form
	// besides holds the traits that drop it for what else the result holds.
	besides traits
	size
	count int
	// The part says something that the text does not, or that the structured half does not.
	addsToText, addsToStructure bool
	// isHollow marks a structured half with no value in it, such as an empty list.
	isHollow bool
	preview  string
}

// size measures text in the ways that clients do. Characters are JavaScript's.
type size struct{ bytes, characters, lines int }

func (s *size) add(more size) {
	s.bytes, s.characters, s.lines = s.bytes+more.bytes, s.characters+more.characters, s.lines+more.lines
}

func (a *answer) find(f *form) *part {
	if i := slices.IndexFunc(a.parts, func(p *part) bool { return p.form == f }); i >= 0 {
		return a.parts[i]
	}
	return nil
}

func (a *answer) partOf(f *form) *part {
	if a.find(f) == nil {
		a.parts = append(a.parts, &part{form: f})
	}
	return a.find(f)
}

func (p *part) addText(text string) {
	p.count++
	p.add(size{bytes: len(text), lines: strings.Count(text, "\n") + 1})
	for _, r := range text {
		p.characters += utf16.RuneLen(r)
	}
	if room := maxPreview - len(p.preview); room > 0 && !p.isBinary {
		p.preview += text[:min(len(text), room)] + " "
	}
}

// addData adds a part that is JSON, which clients write without spaces.
func (a *answer) addData(f *form, value jsondoc.Value, inText *words) *part {
	p := a.partOf(f)
	p.addText(value.Raw())
	compact, _ := schema.Measure(value)
	p.size = size{bytes: compact, characters: compact - (p.bytes - p.characters), lines: 1}
	p.addsToText = !inText.hasAll(valueWords(value, false))
	p.isHollow = new(words).hasAll(valueWords(value, false))
	p.addsToStructure = true
	return p
}

// readParts sorts what a result holds into parts, and finds which repeat others.
func (a *answer) readParts(result jsondoc.Value) {
	content, structure := result.Get("content"), result.Get("structuredContent")
	inText, inStructure := &words{}, &words{}
	inStructure.addAll(valueWords(structure, true))
	isAllText := true
	for _, block := range content.Items() {
		isAllText = isAllText && block.Get("type").Str() == "text"
	}
	for _, block := range content.Items() {
		if f, body := formOf(block); f == textBlock && (structure.Exists() || !isAllText) {
			inText.addText(body)
		}
	}
	for _, block := range content.Items() {
		f, body := formOf(block)
		if f == nil || strings.TrimSpace(body) == "" {
			continue
		}
		p := a.partOf(f)
		p.addText(body)
		p.addsToText = p.addsToText || (f != textBlock && !inText.hasAll(textWords(body)))
		p.addsToStructure = p.addsToStructure || !inStructure.hasAll(textWords(body))
		p.besides = droppingBlock(f, structure, a.isError)
	}
	if isGiven(structure) && (structure.Kind() != jsondoc.Object || structure.HasMembers()) {
		a.addData(structured, structure, inText).besides = droppingStructure(content, a.isError)
	}
	for name := range result.Members() {
		if len(a.parts) == 0 && !slices.Contains(protocolFields, name) {
			a.addData(ownFields, result, inText)
		}
	}
}

var protocolFields = []string{"content", "structuredContent", "isError", "_meta", "resultType"}

func droppingBlock(f *form, structure jsondoc.Value, isError bool) (dropping traits) {
	if isGiven(structure) {
		dropping = append(dropping, clients.BlocksBesideStructure)
	}
	if structure.Exists() && f == textBlock && !isError {
		dropping = append(dropping, clients.TextBesideStructure)
	}
	return dropping
}

func droppingStructure(content jsondoc.Value, isError bool) (dropping traits) {
	if !isError {
		dropping = append(dropping, clients.Structure)
	}
	if content.Exists() {
		dropping = append(dropping, clients.StructureBesideContent)
	}
	if content.Len() > 0 {
		dropping = append(dropping, clients.StructureBesideBlocks)
	}
	return dropping
}

// formOf returns the form of a block and what it holds, or nil for a block of no known type.
func formOf(block jsondoc.Value) (f *form, body string) {
	switch block.Get("type").Str() {
	case "text":
		return textBlock, block.Get("text").Str()
	case "image":
		data := block.Get("data").Str()
		return formOfImage(data, block.Get("mimeType").Str()), data
	case "audio":
		return audio, block.Get("data").Str()
	case "resource_link":
		return link, block.Get("uri").Str()
	case "resource":
		return formOfResource(block.Get("resource"))
	}
	return nil, ""
}

var readableImages = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// formOfImage goes by the first bytes of the data, as clients do.
func formOfImage(data, label string) *form {
	const enough = 32
	if _, rest, isURL := strings.Cut(data, ";base64,"); isURL {
		data, label = rest, ""
	}
	start, _ := base64.StdEncoding.DecodeString(data[:min(len(data), enough)]) // a fault has its own finding
	switch actual := http.DetectContentType(start); {
	case !slices.Contains(readableImages, actual):
		return unreadableImage
	case base64Form(data) != strictBase64:
		return looseImage
	case actual != label:
		return mislabelledImage
	}
	return image
}

func formOfResource(resource jsondoc.Value) (f *form, body string) {
	if written := resource.Get("text"); written.Kind() == jsondoc.String {
		return textResource, written.Str()
	}
	label, blob := resource.Get("mimeType").Str(), resource.Get("blob").Str()
	switch {
	case slices.Contains(readableImages, label):
		return imageBlob, blob
	case strings.HasPrefix(label, "audio/"), strings.HasPrefix(label, "video/"):
		return mediaBlob, blob
	case label == "application/pdf":
		return pdfBlob, blob
	}
	return otherBlob, blob
}
