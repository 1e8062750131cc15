// Package probe holds one ordinary, read-only exchange with an MCP server: it
// finds the server's transport and revision, reads every list that the server
// declares, and ends what it opened. Package lint judges the entries.
package probe

import (
	"context"
	"errors"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/revision"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
	"github.com/dryfit/dryfit/internal/version"
)

// The names of the transports in a report.
const (
	TransportHTTP  = "streamable-http"
	TransportSSE   = "http+sse"
	TransportStdio = "stdio"
)

// Observation is what one exchange showed.
type Observation struct {
	// Transport is empty if the server spoke none.
	Transport string
	// Listing has an empty Revision if the handshake failed. A list that failed
	// holds the entries read until then.
	Listing lint.Listing
	// ToolsRead and PromptsRead mean that the list is whole, or is not declared.
	ToolsRead, PromptsRead bool
	Findings               []check.Finding
}

// exchange is an Observation in the making.
type exchange struct {
	Observation
	conn         *wire.Conn
	capabilities jsondoc.Value
	// lost means that the server has stopped answering.
	lost bool

	findings result.Collector
	recorded map[check.Finding]bool
}

func clientInfo() wire.ClientInfo {
	return wire.ClientInfo{Name: "dryfit", Version: version.String()}
}

// add records findings, but none twice: each page of a list repeats its faults.
func (x *exchange) add(findings ...check.Finding) {
	for _, finding := range findings {
		if finding.Rule == safehttp.RuleCredentials.ID {
			finding.Fix = fixCredentials
		}
		if finding.Entry.IsZero() {
			finding.Entry = finding.Subject // the request, which a waiver may name
		}
		if !x.recorded[finding] {
			x.recorded[finding] = true
			x.findings.Add(finding)
		}
	}
}

// observe holds an exchange by talk, and ends it whatever happens.
func observe(ctx context.Context, talk func(*exchange) error) (seen Observation, err error) {
	x := &exchange{recorded: map[check.Finding]bool{}}
	defer func() {
		x.hangUp(ctx)
		seen = x.Observation
		seen.Findings = x.findings.Findings()
	}()
	return seen, x.absorb(talk(x))
}

// absorb records a fault of the server, and returns any other error.
func (x *exchange) absorb(err error) error {
	fault, ok := errors.AsType[*wire.Fault](err)
	if !ok {
		return err
	}
	if x.conn != nil {
		x.add(x.conn.TakeFindings()...) // these came first, and may be the cause
	}
	x.add(fault.Finding)
	x.lost = x.lost || fault.Lost()
	return nil
}

// hangUp ends the connection, if there is one, and keeps what it saw.
func (x *exchange) hangUp(ctx context.Context) {
	if x.conn != nil {
		x.conn.Close(ctx)
		x.add(x.conn.TakeFindings()...)
		x.conn = nil
	}
}

func (x *exchange) isModern() bool { return x.Listing.Revision == revision.V20260728 }

// survey is all that follows a handshake.
func (x *exchange) survey(ctx context.Context) error {
	if !x.isModern() {
		if err := x.absorb(x.conn.Initialized(ctx)); err != nil {
			return err
		}
	}
	for _, l := range []struct {
		capability string
		list       wire.List
		entries    *[]jsondoc.Value
		read       *bool
	}{
		{"tools", wire.Tools, &x.Listing.Tools, &x.ToolsRead},
		{"prompts", wire.Prompts, &x.Listing.Prompts, &x.PromptsRead},
		{"resources", wire.Resources, &x.Listing.Resources, new(bool)},
		{"resources", wire.Templates, &x.Listing.Templates, new(bool)},
	} {
		switch declared := x.capabilities.Get(l.capability); {
		case declared.Kind() != jsondoc.Object:
			*l.read = x.capabilities.Kind() == jsondoc.Object && !declared.Exists()
		case x.lost:
			x.add(ruleSkipped.At(l.list.Method(), "skipped, because the server had stopped answering"))
		default:
			entries, err := x.list(ctx, l.list)
			*l.entries, *l.read = entries, err == nil
			if err := x.absorb(err); err != nil {
				return err
			}
		}
	}
	if x.isModern() || x.lost {
		return nil
	}
	pong, err := x.conn.Ping(ctx)
	if err == nil {
		x.judge(lint.PlainResult, check.Textf("ping"), pong)
	}
	return x.absorb(err)
}

func (x *exchange) judge(kind lint.ResultKind, method check.Text, reply jsondoc.Value) {
	x.add(lint.JudgeResult(x.Listing.Revision, kind, method, reply)...)
}

func (x *exchange) list(ctx context.Context, list wire.List) ([]jsondoc.Value, error) {
	var scopes []string
	entries, err := x.conn.List(ctx, list, func(page jsondoc.Value) {
		x.judge(lint.PlainResult, list.Method(), page)
		x.add(NullCursor(list, page.Get("nextCursor"))...)
		if scope := page.Get("cacheScope").Str(); x.isModern() && scope != "" {
			scopes = append(scopes, scope)
			if scope != scopes[0] {
				x.add(ruleCacheScope.At(list.Method(), "cacheScope differs from that of the first page"))
			}
		}
	})
	if fault, ok := errors.AsType[*wire.Fault](err); ok && list == wire.Templates && fault.HasCode(wire.CodeMethodNotFound) {
		x.add(ruleNoTemplates.At(list.Method(), "JSON-RPC error -32601 (method not found), taken as no templates"))
		return entries, nil
	}
	return entries, err
}

// NullCursor returns the finding about a nextCursor that is null, or none.
func NullCursor(list wire.List, nextCursor jsondoc.Value) []check.Finding {
	if nextCursor.Kind() != jsondoc.Null {
		return nil
	}
	return []check.Finding{wire.RulePagination.At(list.Method(), "nextCursor is null, and must be a string or be left out")}
}
