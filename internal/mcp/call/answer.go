package call

import (
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
)

const (
	// maxSigns bounds the findings about the fields of one result.
	maxSigns = 20
	// largestMeasured is the size of the largest result that the real clients were given.
	largestMeasured = 4 << 20
)

// answer is all that is kept of the response to a call, which may itself be 16 MiB.
type answer struct {
	revision mcp.Revision
	isError  bool
	// refusal says how the server refused the call, if it did.
	refusal check.Text
	// isUnfinished means that the server wants input before it gives a result.
	isUnfinished bool
	// depth and bytes are those of the JSON.
	depth, bytes int
	signs        []sign
	parts        []*part
}

// sign is a finding about a result, with the traits by which it can harm clients.
type sign struct {
	finding check.Finding
	traits  []clients.Trait
	// isDoubt makes the clients with the traits unknown, or all of them if there is no trait.
	isDoubt bool
	// sameEraOnly means that a server would answer a client of the other era in another way.
	sameEraOnly bool
	// source says which structured half the sign is about, where there are two.
	source source
}

// read judges a response, under the revision in use.
func read(response jsondoc.Value, output *promise, revision mcp.Revision) *answer {
	a := &answer{revision: revision, depth: response.Depth() - 1, bytes: len(response.Raw())}
	result, rpcError := response.Get("result"), response.Get("error")
	switch {
	case rpcError.Exists() && rpcError.Kind() != jsondoc.Null:
		a.readError(rpcError)
	case result.Kind() != jsondoc.Object:
		finding := ruleField.At(nowhere, "the result is %s, and must be an object", result.Kind())
		a.add(finding, clients.ResultField, clients.ResultMainField)
	case revision.Has(mcp.ResultTypes) && result.Get("resultType").Str() == "input_required":
		a.isUnfinished = true
	default:
		a.readResult(result, output)
	}
	if lint.HasLoneSurrogate(response.Raw()) {
		finding := ruleClientRefuses.At(nowhere, "a string holds half of a surrogate pair")
		finding.Fix = "Cut text between characters, and not inside an emoji."
		a.add(finding, clients.ResultSurrogate)
	}
	return a
}

func (a *answer) readError(rpcError jsondoc.Value) {
	a.isError, a.refusal = true, check.Textf("a JSON-RPC error")
	if code, isInteger := rpcError.Get("code").Int(); isInteger {
		a.refusal = check.Textf("JSON-RPC error %d", code)
	} else {
		a.doubt(ruleField.At(nowhere, "the error has no integer code"))
	}
	message := rpcError.Get("message")
	if message.Kind() != jsondoc.String {
		finding := ruleField.At(nowhere, "the error has no message string")
		a.add(finding, clients.ResultField, clients.ResultMainField)
	}
	a.partOf(errorMessage).addText(message.Str())
	if data := rpcError.Get("data"); data.Exists() {
		a.addData(errorData, data, wordsOf(message.Str()))
	}
}

func (a *answer) readResult(result jsondoc.Value, output *promise) {
	a.isError = result.Get("isError").IsTrue()
	if a.isError {
		a.refusal = check.Textf("a result with isError: true")
	}
	a.checkFields(result)
	a.checkStructures(result, output)
	a.readParts(result)
	switch {
	case a.isError:
	case len(a.parts) == 0:
		a.add(ruleEmpty.At(nowhere, "the result is empty"))
	case looksLikeError(firstText(result), result.Get("structuredContent")):
		a.add(ruleUnmarkedError.At(nowhere, "the result looks like an error, and lacks isError: true"))
	}
}

var errorOpening = sync.OnceValue(func() *regexp.Regexp {
	const named = `\w*(error|exception)(:| -| \d{3}\b| (while|executing|calling|fetching)\b)`
	const phrases = `failed to |traceback \(most recent|an error occurred`
	return regexp.MustCompile(`(?i)^\W{0,4}(` + named + `|` + phrases + `)`)
})

func looksLikeError(text string, structure jsondoc.Value) bool {
	if !structure.Exists() {
		structure = asJSON(text)
	}
	problem := structure.Get("error")
	hasProblem := problem.Str() != "" || problem.HasMembers() || problem.IsTrue()
	isDenied := structure.Get("success").Raw() == "false" || structure.Get("ok").Raw() == "false"
	hasStatus := structure.Get("status").Str() == "error"
	return hasProblem || isDenied || hasStatus || errorOpening().MatchString(text)
}

// firstText returns the text of the first block, if that is a text.
func firstText(result jsondoc.Value) string {
	for _, block := range result.Get("content").Items() {
		if block.Get("type").Str() == "text" {
			return block.Get("text").Str()
		}
		break
	}
	return ""
}

// nowhere is the subject of a finding about a whole result, until the tool's name is added.
var nowhere check.Text

func (a *answer) add(finding check.Finding, traits ...clients.Trait) {
	a.addSign(sign{finding: finding, traits: traits})
}

func (a *answer) doubt(finding check.Finding) {
	a.addSign(sign{finding: finding, isDoubt: true})
}

// addSign keeps, past the limit, only a sign that can harm in a new way.
func (a *answer) addSign(s sign) {
	isAlike := func(known sign) bool {
		isSameRule := known.finding.Rule == s.finding.Rule && known.isDoubt == s.isDoubt
		return isSameRule && slices.Equal(known.traits, s.traits)
	}
	if len(a.signs) < maxSigns || !slices.ContainsFunc(a.signs, isAlike) {
		a.signs = append(a.signs, s)
	}
}

// blockPointer returns the JSON Pointer to a block.
func blockPointer(index int) string { return "/content/" + strconv.Itoa(index) }
