// Package probe holds one ordinary, read-only exchange with an MCP server: it
// finds the server's transport and revisions, reads every list that the server
// declares, and ends what it opened. Package lint judges the entries.
//
// The protocol has two eras. The modern one, from 2026-07-28, starts with
// server/discover; the others start with the initialize handshake. Each era is
// tried on a connection of its own.
package probe

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// exchange is an [Observation] in the making.
type exchange struct {
	opts              Options
	transport         string
	modern, handshake era
	// renegotiated means that the first offer failed and a later one worked.
	renegotiated bool
	// wasHandedOver means that [Options.Calling] has had its connection.
	wasHandedOver bool
}

// era is the part of an exchange that one era's clients would hold.
type era struct {
	support      mcp.Support
	conn         *wire.Conn
	capabilities jsondoc.Value

	listing                                              mcp.Listing
	toolsRead, promptsRead, resourcesRead, templatesRead bool
	// pages is nil unless Options.KeepPages is set.
	pages   map[string][]json.RawMessage
	pagesMu sync.Mutex
	// toolsOnly leaves out the other lists and the ping.
	toolsOnly bool
	// lost means that the server has stopped answering.
	lost     bool
	findings []check.Finding
}

func clientInfo() wire.ClientInfo {
	return wire.ClientInfo{Name: "dryfit", Version: result.Version()}
}

// observe holds an exchange by talk, and ends it whatever happens.
func observe(ctx context.Context, opts Options, talk func(*exchange) error) (seen mcp.Observation, err error) {
	x := &exchange{opts: opts}
	x.modern.toolsOnly, x.handshake.toolsOnly = opts.Calling != nil, opts.Calling != nil
	if opts.KeepPages {
		x.modern.pages = map[string][]json.RawMessage{}
		x.handshake.pages = map[string][]json.RawMessage{}
	}
	defer func() {
		x.modern.hangUp(ctx)
		x.handshake.hangUp(ctx)
		seen = x.observation()
		seen.ModernPages, seen.HandshakePages = x.modern.pages, x.handshake.pages
	}()
	return seen, talk(x)
}

func (x *exchange) triesModern() bool {
	return x.opts.Revision == "" || mcp.Revision(x.opts.Revision).Has(mcp.Discover)
}

func (x *exchange) triesHandshake() bool { return mcp.Revision(x.opts.Revision).Has(mcp.Handshake) }

func (x *exchange) observation() mcp.Observation {
	newest := &x.modern
	if x.modern.support != mcp.Works {
		newest = &x.handshake
	}
	seen := mcp.Observation{
		Transport: x.transport, Modern: x.modern.support, Handshake: x.handshake.support,
		Listing: newest.listing, ToolsRead: newest.toolsRead, PromptsRead: newest.promptsRead,
		TemplatesRead: newest.templatesRead,
	}
	var findings result.Collector
	findings.Add(x.modern.findings...)
	if x.modern.support != mcp.Works || x.handshake.support != mcp.Works {
		findings.Add(x.newInHandshake()...)
	} else {
		seen.Older, seen.OlderToolsRead = &x.handshake.listing, x.handshake.toolsRead
		seen.OlderPromptsRead, seen.OlderTemplatesRead = x.handshake.promptsRead, x.handshake.templatesRead
		for _, finding := range x.newInHandshake() {
			findings.Add(lint.OnlyUnder(seen.Older.Revision, finding))
		}
	}
	seen.Findings = findings.Findings()
	return seen
}

// newInHandshake returns the findings of the handshake era that the modern one lacks.
func (x *exchange) newInHandshake() []check.Finding {
	return slices.DeleteFunc(slices.Clone(x.handshake.findings), func(older check.Finding) bool {
		return slices.ContainsFunc(x.modern.findings, func(newer check.Finding) bool { return isSameFault(newer, older) })
	})
}

// isSameFault compares a finding of the modern era with one of the other, whose
// first request has another name.
func isSameFault(a, b check.Finding) bool {
	isSameField := !a.Pointer.IsZero() && a.Pointer == b.Pointer && a.Entry == discoverSubject()
	isSamePlace := a.Subject == b.Subject || isSameField || wire.RecursInEveryReply(a)
	return a.Rule == b.Rule && a.Message == b.Message && isSamePlace
}

// add records findings, but none twice.
func (e *era) add(findings ...check.Finding) {
	for _, finding := range findings {
		if finding.Entry.IsZero() {
			finding.Entry = finding.Subject // the request, which a waiver may name
		}
		if !slices.ContainsFunc(e.findings, func(known check.Finding) bool { return repeats(known, finding) }) {
			e.findings = append(e.findings, finding)
		}
	}
}

// repeats also counts a fault of the transport as one, however many requests meet it.
func repeats(known, finding check.Finding) bool {
	return known == finding || (known.Message == finding.Message && known.Rule == finding.Rule && wire.RecursInEveryReply(finding))
}

// absorb records a fault of the server, and returns any other error.
func (e *era) absorb(err error) error {
	fault, ok := errors.AsType[*wire.Fault](err)
	if !ok {
		return err
	}
	if e.conn != nil {
		e.add(e.conn.TakeFindings()...) // these came first, and may be the cause
	}
	finding := fault.Finding
	if fault.Breaks(safehttp.RuleCredentials) {
		finding.Fix = fixCredentials
	}
	if fault.Said != "" && !strings.Contains(finding.Fix, "--verbose") {
		finding.Fix += " --verbose shows what the server said."
	}
	e.add(finding)
	e.lost = e.lost || fault.Lost()
	return nil
}

// fail is [era.absorb] for a fault that keeps the era from starting.
func (e *era) fail(err error) error {
	e.support = mcp.Broken
	return e.absorb(err)
}

// hangUp ends the connection, if there is one. What it saw counts only in an era
// that the server has: how a server takes a request that it does not know is no fault.
func (e *era) hangUp(ctx context.Context) {
	if e.conn == nil {
		return
	}
	e.conn.Close(ctx)
	if e.support != mcp.Absent {
		e.add(e.conn.TakeFindings()...)
	}
	if e.support == mcp.Works {
		e.add(e.strayNotifications()...)
	}
	e.conn = nil
}

func (e *era) isModern() bool { return e.listing.Revision.Has(mcp.Discover) }

// accept starts an era with the result of its first request, and judges that.
func (e *era) accept(version string, kind lint.ResultKind, method check.Text, first, serverInfo jsondoc.Value) {
	e.support = mcp.Works
	// A report keeps the revision, and must not keep the whole reply.
	e.listing.Revision = mcp.Revision(strings.Clone(version))
	e.listing.ServerName = serverInfo.Get("name").Str()
	e.listing.Instructions = first.Get("instructions").Str()
	e.capabilities = first.Get("capabilities")
	e.add(lint.JudgeResult(e.listing.Revision, kind, method, first)...)
	if e.capabilities.Kind() == jsondoc.Object && !e.capabilities.HasMembers() {
		finding := ruleNoCapabilities.At(method, "the server declares no capability, so clients will offer nothing of it")
		finding.Pointer = check.Textf("/capabilities")
		finding.Entry, finding.Subject = method, check.Textf("%s: %s", method, finding.Pointer)
		e.add(finding)
	}
}
