package probe

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// step is a request, or the requests of one list, that needs no other's answer.
type step struct {
	// method is named if the step is skipped. A step without one is skipped silently.
	method check.Text
	// do sends on conn. Its oddities count in the order of the steps, whenever it ran.
	do func(conn *wire.Conn) ([]wire.Oddity, error)
}

// survey is all that follows the first request of an era, on a transport that
// carries one request at a time.
func (e *era) survey(ctx context.Context) error {
	steps := e.listSteps(ctx)
	if !e.isModern() {
		if err := e.absorb(e.conn.Initialized(ctx)); err != nil {
			return err
		}
		if !e.toolsOnly {
			steps = append(steps, e.pingStep(ctx))
		}
	}
	return e.runSteps(nil, steps, func(int) *wire.Conn { return e.conn })
}

// runSteps runs each step on the connection that connFor gives for its index.
// Once the server has stopped answering, later steps count as skipped.
func (e *era) runSteps(workers crew, steps []step, connFor func(int) *wire.Conn) error {
	type outcome struct {
		oddities []wire.Oddity
		err      error
	}
	outcomes, tasks := make([]outcome, len(steps)), make([]func() error, len(steps))
	lost := make([]atomic.Bool, len(steps))
	attempt := func(i int, conn *wire.Conn) outcome {
		oddities, err := steps[i].do(conn)
		return outcome{append(conn.TakeOddities(), oddities...), err}
	}
	// What the first request showed must outlast a second attempt at a step.
	e.record(e.conn.TakeOddities()...)
	conns := make([]*wire.Conn, len(steps))
	for i := range steps {
		conns[i] = connFor(i)
		tasks[i] = func() error {
			if !e.lost && !anySet(lost[:i]) {
				outcomes[i] = attempt(i, conns[i])
				lost[i].Store(endsEra(outcomes[i].err))
			}
			return nil
		}
	}
	_ = workers.run(tasks...) // the errors are in outcomes

	overlapped := cap(workers) > 0 && len(steps) > 1
	for i, s := range steps {
		switch {
		case !e.lost:
			if overlapped && mayComeFromOverlap(outcomes[i].err) {
				outcomes[i] = attempt(i, conns[i]) // alone, so that overlapping changes no verdict
			}
			e.record(outcomes[i].oddities...)
			if err := e.absorb(outcomes[i].err); err != nil {
				return err
			}
		case !s.method.IsZero():
			e.add(ruleSkipped.At(s.method, "skipped, because the server had stopped answering"))
		}
	}
	e.add(lint.JudgeApps(e.listing, e.resourcesRead)...)
	if e.toolsRead && e.promptsRead && e.resourcesRead && e.templatesRead {
		e.add(lint.JudgeEmptiness(e.listing, e.capabilities)...)
	}
	return nil
}

// endsEra reports whether no request is worth sending after an error.
func endsEra(err error) bool {
	fault, isFault := errors.AsType[*wire.Fault](err)
	return err != nil && (!isFault || fault.Lost())
}

// mayComeFromOverlap reports whether an error is one that a server gives when all
// its requests share one transport object, and two of them meet.
func mayComeFromOverlap(err error) bool {
	fault, isFault := errors.AsType[*wire.Fault](err)
	if !isFault || fault.HasCode(wire.CodeMethodNotFound) {
		return false
	}
	return fault.Breaks(safehttp.RuleStatus, wire.RuleError, wire.RuleNoResponse, wire.RuleID)
}

func anySet(flags []atomic.Bool) bool {
	for i := range flags {
		if flags[i].Load() {
			return true
		}
	}
	return false
}

func (e *era) pingStep(ctx context.Context) step {
	return step{do: func(conn *wire.Conn) ([]wire.Oddity, error) {
		pong, err := conn.Ping(ctx)
		if err != nil {
			return nil, err
		}
		faults := lint.JudgeResult(e.listing.Revision, lint.PingResult, check.Textf("ping"), pong)
		return atStep(wire.StepPing, faults...), nil
	}}
}

// strayNotifications returns a finding for each kind of notification that the
// server sent and nothing allowed.
func (e *era) strayNotifications() []check.Finding {
	var findings []check.Finding
	declares := func(list string) bool { return e.capabilities.Get(list, "listChanged").IsTrue() }
	for _, n := range []struct {
		method  wire.Notification
		allowed bool
		lack    string
	}{
		{wire.LogMessage, e.capabilities.Get("logging").Exists(), "it does not declare the logging capability"},
		{wire.Progress, false, "no request had a progress token"},
		{wire.ResourceUpdated, false, "nothing was subscribed to"},
		{wire.ToolsChanged, declares("tools"), "it does not declare tools.listChanged"},
		{wire.PromptsChanged, declares("prompts"), "it does not declare prompts.listChanged"},
		{wire.ResourcesChanged, declares("resources"), "it does not declare resources.listChanged"},
	} {
		if !n.allowed && e.conn.WasNotified(n.method) {
			findings = append(findings, ruleStrayNotification.At(check.Name(string(n.method)), "the server sent this, though %s", n.lack))
		}
	}
	return findings
}
