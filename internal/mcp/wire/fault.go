package wire

import (
	"cmp"
	"errors"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// The error codes that decide what is sent next. The last three are those of 2026-07-28.
const (
	CodeMethodNotFound     = -32601
	CodeInternal           = -32603
	CodeHeaderMismatch     = -32020
	CodeMissingCapability  = -32021
	CodeUnsupportedVersion = -32022
)

// Fault is a request that failed through the server or the way to it.
type Fault struct {
	// The Finding of the Oddity has the request's method as its subject.
	Oddity
	// RPCError is the error member of the server's response, if there was one.
	// Its message is body text, and must not be shown.
	RPCError jsondoc.Value
	// Status is the HTTP status of the reply, or 0.
	Status int
	// Said is the error message or the start of the body that came with the fault.
	// It is untrusted, and must not enter a finding.
	Said string
	// OldTransport means that the reply was the stream of an HTTP+SSE server.
	OldTransport bool
}

func (f *Fault) Error() string { return f.Finding.String() }

// Breaks reports whether the fault is a finding of one of the rules.
func (f *Fault) Breaks(rules ...check.Rule) bool {
	for _, rule := range rules {
		if f.Finding.Rule == rule.ID {
			return true
		}
	}
	return false
}

// HasCode reports whether the server answered with this JSON-RPC error code.
func (f *Fault) HasCode(code int64) bool {
	got, ok := f.RPCError.Get("code").Int()
	return ok && got == code
}

// Lost reports whether the server has stopped answering, so that further
// requests would only repeat the fault and its wait.
func (f *Fault) Lost() bool {
	return strings.HasPrefix(f.Finding.Rule, "net.") ||
		f.Breaks(safehttp.RuleUnavailable, RuleExited, RuleSilent, RuleSessionLost, RuleSSEEndpoint)
}

// nowhere is the subject of a finding until asFault names the method.
var nowhere check.Text

// NewFault returns the fault of a finding. The trait may be empty.
func NewFault(trait string, finding check.Finding) *Fault {
	return &Fault{Oddity: Oddity{Trait: trait, Finding: finding}}
}

// fault is for a failure that no client was tried on.
func fault(finding check.Finding) *Fault { return NewFault("", finding) }

// asFault turns a transport's error into a Fault about the method. Any other
// error, nil included, is returned as it is.
func asFault(err error, m method) error {
	if refused, ok := errors.AsType[*safehttp.Fault](err); ok {
		err = &Fault{Oddity: Oddity{Finding: refused.Finding}, Said: string(refused.Excerpt)}
	}
	if f, ok := errors.AsType[*Fault](err); ok {
		f.Step, f.Finding.Subject = cmp.Or(f.Step, m.step()), cmp.Or(f.Finding.Subject, m.subject())
	}
	return err
}

// errorFault is the fault for a JSON-RPC error. It shows the code alone.
func errorFault(rpcError jsondoc.Value, status int) *Fault {
	what := check.Textf("a JSON-RPC error without an integer code")
	if code, ok := rpcError.Get("code").Int(); ok {
		what = check.Join([]check.Text{check.Textf("JSON-RPC error %d", code), codeMeaning(code)}, " ")
		what = check.Join([]check.Text{what, knownCause(rpcError.Get("message").Str())}, ", since ")
	}
	if status/100 > 2 {
		what = check.Textf("HTTP %d with %s", status, what)
	}
	failed := NewFault(errorTrait(rpcError, status), RuleError.At(nowhere, "%s", what))
	failed.RPCError, failed.Status, failed.Said = rpcError, status, rpcError.Get("message").Str()
	return failed
}

func codeMeaning(code int64) check.Text {
	return check.Name(map[int64]string{
		-32700: "(parse error)", -32600: "(invalid request)", CodeMethodNotFound: "(method not found)",
		-32602: "(invalid params)", -32603: "(internal error)", -32020: "(header mismatch)",
		-32021: "(missing client capability)", -32022: "(unsupported protocol version)",
	}[code])
}
