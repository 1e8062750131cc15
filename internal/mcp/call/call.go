// Package call makes the tool calls that a user wrote, each one time, and judges each
// result: by the protocol, by the tool's outputSchema, and by what each client gives its
// model. It is the only package that can make a call; see package sealed.
package call

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/mcp/sealed"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const (
	// MaxCalls bounds the calls of one run.
	MaxCalls = 1000
	// DefaultTimeout bounds each call, and each request before the calls.
	DefaultTimeout = 60 * time.Second
)

// Call is one call to make.
type Call struct {
	Tool string
	// Args is a JSON object.
	Args []byte
	// AllowWrites permits a tool that lacks readOnlyHint: true.
	AllowWrites bool
	// ExpectError means that the server must refuse the call.
	ExpectError bool
}

// made is a call and what came of it.
type made struct {
	Call
	args   jsondoc.Value
	tool   *tool
	sealed sealed.Call

	wasSent bool
	elapsed time.Duration
	// answer is nil if none came.
	answer *answer
	// findings are those about the exchange, and not about the answer.
	findings []check.Finding
}

// session is the calls of one run.
type session struct {
	calls  []made
	policy *result.Policy
	// revision is the one in which the calls are made.
	revision mcp.Revision
	// show, if set, gets what each client gives its model.
	show io.Writer
}

// Run makes the calls on the target, and adds it to the run. After an error that added no
// target, no tool was called. If show is not nil, it gets what each client gives its model.
func Run(
	ctx context.Context, run *result.Run, target engine.Target,
	calls []Call, opts engine.Options, show io.Writer,
) error {
	if err := checkCount(len(calls)); err != nil {
		return err
	}
	s := &session{policy: &run.Policy, show: show}
	for i, c := range calls {
		args, err := jsondoc.Parse(c.Args)
		if err == nil && args.Kind() != jsondoc.Object {
			err = fmt.Errorf("they are %s", args.Kind())
		}
		if err != nil {
			return fmt.Errorf("the arguments of call %d must be a JSON object: %w", i+1, err)
		}
		s.calls = append(s.calls, made{Call: c, args: args})
	}
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	run.IsCall = true
	caller := engine.Caller{Rules: Rules(), Count: len(calls), Shows: show != nil, Make: s.makeAll, Enter: s.enter}
	err := engine.Call(ctx, run, target, opts, &caller)
	if len(run.Targets) > 0 {
		run.Reports = []any{ReportOf(run)}
	}
	return err
}

// makeAll checks every call, and then makes each in turn.
func (s *session) makeAll(ctx context.Context, conn *wire.Conn, listing mcp.Listing) error {
	s.revision = listing.Revision
	if err := plan(s.calls, listing); err != nil {
		return err
	}
	for i := range s.calls {
		goesOn, err := s.calls[i].send(ctx, conn, listing.Revision)
		if err != nil || !goesOn {
			return err
		}
	}
	return nil
}

// undelivered holds the codes with which the SDKs turn away a message or its session, under an
// HTTP error status or without an id. No tool has seen such a call, so it is no refusal.
var undelivered = []int64{-32700, -32600, -32000, -32001}

// send makes the call, and reports whether the next may follow. None does if the
// connection is gone, or if the server may still be at work on this one.
func (c *made) send(ctx context.Context, conn *wire.Conn, revision mcp.Revision) (goesOn bool, err error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	start := time.Now()
	response, refused, err := conn.CallTool(ctx, c.sealed)
	c.wasSent, c.elapsed, c.findings = true, time.Since(start), conn.TakeFindings()
	if refused > 0 {
		c.findings = append(c.findings, ruleAskedBack.At(nowhere,
			"the server sent %s of its own, which dryfit refused", result.Count(refused, "request")))
	}
	fault, isFault := errors.AsType[*wire.Fault](err)
	switch {
	case err == nil:
		c.answer = read(response, c.tool.output, revision)
	case !isFault:
		c.findings = append(c.findings, ruleUnfinished.At(nowhere, "the run was stopped meanwhile"))
		return false, err
	case fault.Breaks(wire.RuleError) && !slices.ContainsFunc(undelivered, fault.HasCode):
		c.answer = &answer{revision: revision}
		c.answer.readError(fault.RPCError)
		c.answer.doubt(ruleUnmeasured.At(nowhere,
			"no client was measured on an error with an HTTP error status, or without an id"))
	default:
		c.findings = append(c.findings, fault.Finding)
		return !fault.Lost() || fault.Breaks(safehttp.RuleUnavailable), nil
	}
	return true, nil
}
