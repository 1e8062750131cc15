// Package probe holds one ordinary, read-only exchange with an MCP server: it
// finds the server's transport and revisions, reads every list that the server
// declares, and ends what it opened. Package lint judges the entries.
//
// The protocol has two eras. The modern one, from 2026-07-28, starts with
// server/discover; the others start with the initialize handshake. Each era is
// tried on a connection of its own.
package probe

import (
	"cmp"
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
	oddities []wire.Oddity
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
	if x.modern.support == mcp.Works && x.handshake.support == mcp.Works {
		seen.Older, seen.OlderToolsRead = &x.handshake.listing, x.handshake.toolsRead
		seen.OlderPromptsRead, seen.OlderTemplatesRead = x.handshake.promptsRead, x.handshake.templatesRead
	}
	seen.Findings = x.findings()
	return seen
}

// record adds oddities, but none twice.
func (e *era) record(oddities ...wire.Oddity) {
	for _, oddity := range oddities {
		// The request is the entry that a waiver may name.
		oddity.Finding.Entry = cmp.Or(oddity.Finding.Entry, oddity.Finding.Subject)
		if !slices.Contains(e.oddities, oddity) {
			e.oddities = append(e.oddities, oddity)
		}
	}
}

// add records findings of which the clients' exchange table says nothing.
func (e *era) add(findings ...check.Finding) { e.record(atStep("", findings...)...) }

// note records a trait that breaks no rule.
func (e *era) note(step, trait string) {
	if trait != "" {
		e.record(wire.Oddity{Trait: trait, Step: step})
	}
}

// noteAll records oddities as breaking no rule.
func (e *era) noteAll(oddities []wire.Oddity) {
	for _, oddity := range oddities {
		e.note(oddity.Step, oddity.Trait)
	}
}

// atStep returns findings without a trait. They concern the clients that take the step.
func atStep(step string, findings ...check.Finding) []wire.Oddity {
	oddities := make([]wire.Oddity, len(findings))
	for i, finding := range findings {
		oddities[i] = wire.Oddity{Step: step, Finding: finding}
	}
	return oddities
}

// absorb records a fault of the server, and returns any other error.
func (e *era) absorb(err error) error {
	fault, ok := errors.AsType[*wire.Fault](err)
	if !ok {
		return err
	}
	if e.conn != nil {
		e.record(e.conn.TakeOddities()...) // these came first, and may be the cause
	}
	oddity := fault.Oddity
	oddity.Finding.Fix = e.fixFor(fault)
	if fault.Said != "" && !strings.Contains(oddity.Finding.Fix, "--verbose") {
		oddity.Finding.Fix += " --verbose shows what the server said."
	}
	if fault.Breaks(safehttp.RuleTimeout, wire.RuleSilent) && fault.Step == wire.StepDiscover {
		oddity.Trait = "" // the server has answered nothing, so it may be slow and no more
	}
	e.record(oddity)
	e.lost = e.lost || fault.Lost()
	return nil
}

// fixFor replaces the advice of a shared HTTP rule where the signs do not bear it out.
func (e *era) fixFor(fault *wire.Fault) string {
	// Every request has the same path, so only the first can show that it has no route.
	isUnrouted := hasNoPOST(fault) && e.support != mcp.Works
	switch {
	case fault.Breaks(safehttp.RuleCredentials):
		return fixCredentials
	case fault.Breaks(safehttp.RuleTimeout) && e.support == mcp.Works:
		return fixTimeout
	case fault.Finding.Fix == safehttp.RuleStatus.Fix && !isUnrouted:
		return fixStatus
	}
	return fault.Finding.Fix
}

// fail is [era.absorb] for a fault that keeps the era from starting.
func (e *era) fail(err error) error {
	e.support = mcp.Broken
	return e.absorb(err)
}

// hangUp ends the connection, if there is one. What it saw is a fault only in an era
// that the server has: it may take a request that it does not know in any way.
func (e *era) hangUp(ctx context.Context) {
	if e.conn == nil {
		return
	}
	e.conn.Close(ctx)
	if e.support == mcp.Absent {
		e.noteAll(e.conn.TakeOddities())
	} else {
		e.record(e.conn.TakeOddities()...)
	}
	if e.support == mcp.Works {
		e.add(e.strayNotifications()...)
	}
	e.conn = nil
}

func (e *era) isModern() bool { return e.listing.Revision.Has(mcp.Discover) }

// accept starts an era with the result of its first request, and judges that.
func (e *era) accept(version string, kind lint.ResultKind, step string, first, serverInfo jsondoc.Value) {
	e.support = mcp.Works
	// A report keeps the revision, and must not keep the whole reply.
	e.listing.Revision = mcp.Revision(strings.Clone(version))
	e.listing.ServerName = serverInfo.Get("name").Str()
	e.listing.Instructions = first.Get("instructions").Str()
	e.capabilities = first.Get("capabilities")
	e.record(fieldOddities(e.listing.Revision, kind, step, first)...)
}
