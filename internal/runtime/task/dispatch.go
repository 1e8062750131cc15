package task

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/store"
)

const (
	// claimLimit bounds the wait for another dispatch of the same task.
	claimLimit   = time.Minute
	waitInterval = 25 * time.Millisecond
	// dispatchSteps counts the transactions of a dispatch and of its session, with one to spare.
	dispatchSteps = 6
)

// Options are the choices of one dispatch.
type Options struct {
	// OneShot asks for a one-shot even if the adapter offers a session.
	OneShot bool
	// Wait is how long to wait for the round to be done.
	Wait time.Duration
	// Warn takes what does not stop the dispatch.
	Warn func(string)
}

// Dispatch delivers the round's prompt to the task's agent, once. If the plan is
// refused, or the agent shows no input box, the task stays ready to dispatch. Any
// other failure puts it in error.
func Dispatch(ctx context.Context, b *store.Bus, id string, options Options) (Task, error) {
	t, fresh, err := deliver(ctx, b, id, options)
	switch {
	case err != nil:
		return t, err
	case options.Wait > 0:
		return await(ctx, b, t, options)
	case !fresh:
		return t, nil
	}
	s, err := session.Settle(ctx, b, string(t.SessionID))
	if s.State == session.Failed {
		return await(ctx, b, t, options)
	}
	if err != nil {
		return t, err
	}
	// The prompt was delivered. If the agent has left, the next look at the task decides.
	t, err = updateStored(b, id, func(*store.Tx, *record) error { return nil })
	if s.Ended() && t.Status == WaitingImplementer {
		end := session.Obituary(ctx, b, s)
		options.Warn(fmt.Sprintf("%s without reporting the round as done; see `dryfit task status %s`", end, id))
	}
	return t, err
}

// seize takes a task's claim, which makes every dispatch before it a thing of the past.
func seize(ctx context.Context, b *store.Bus, id string) (r record, claim store.Claim, err error) {
	r, err = refresh(b, id)
	if err != nil { // only the id of a task may name a claim
		return r, claim, err
	}
	claim, err = b.Claim(ctx, dispatchClaim(id), claimLimit)
	if err != nil {
		return r, claim, err
	}
	err = b.Update(func(tx *store.Tx) (err error) {
		r, err = load(tx, id)
		if err == nil && r.Delivering {
			return r.abandon(tx)
		}
		return err
	})
	if err != nil {
		claim.Release()
	}
	return r, claim, err
}

// deliver also reports whether the prompt went with a new process, unseen by us.
func deliver(ctx context.Context, b *store.Bus, id string, options Options) (t Task, fresh bool, err error) {
	r, claim, err := seize(ctx, b, id)
	if err != nil {
		return t, false, err
	}
	defer claim.Release()
	if err := r.allows(dispatch); err != nil {
		return t, false, err
	}
	kind := Either
	if options.OneShot {
		kind = AsOneShot
	}
	plan, err := Prepare(ctx, b, r.AgentID, r.prompt(b.Root(), true), kind)
	if err != nil {
		return t, false, err
	}
	for _, warning := range plan.Warnings {
		options.Warn(warning)
	}
	encoded, err := json.Marshal(r)
	if err != nil {
		return t, false, err
	}
	if err := b.RequireRoom(dispatchSteps, len(encoded)); err != nil {
		return t, false, err
	}
	// The task waits before the agent can know of it, so no report comes too early.
	// No lock is held from here on, so the agent can always make one.
	if _, err := updateStored(b, id, func(tx *store.Tx, now *record) error {
		return errors.Join(now.apply(tx, dispatch, map[string]any{"oneShot": plan.OneShot}), now.tell(tx, "IMPLEMENT", now.Title))
	}); err != nil {
		return t, false, err
	}

	s, reused, failure := session.Open(ctx, b, plan.Launch)
	fresh = plan.CarriesPrompt && !reused
	carried := failure == nil && (fresh || s.ID == r.Carrier)
	if failure == nil && !plan.OneShot {
		failure = r.handOver(ctx, b, s.ID, carried, plan.AllSigns)
	}
	_, withheld := errors.AsType[*session.Withheld](failure)
	t, err = updateStored(b, id, func(tx *store.Tx, now *record) error {
		now.SessionID = Optional(s.ID)
		switch {
		case failure == nil || now.DoneRound == r.Round:
			failure = nil
			now.Briefed, now.Carrier, now.Delivering = s.ID, "", false
			return now.save(tx, "PROMPT_DELIVERED", map[string]any{"reused": reused})
		case withheld:
			if carried {
				now.Carrier = s.ID
			}
			return now.apply(tx, withhold, nil)
		case ctx.Err() != nil:
			return now.abandon(tx)
		}
		return now.fail(tx, check.Line(failure.Error()).String())
	})
	if err == nil && failure != nil {
		err = withNextStep(t, failure)
	}
	return t, fresh, err
}

// handOver types the prompt into a session, unless that has carried it in its arguments.
func (r *record) handOver(ctx context.Context, b *store.Bus, id string, carried bool, signs contract.Signs) error {
	if carried {
		return session.AwaitCarried(ctx, b, id, r.heading(), signs, func() bool {
			now, err := refresh(b, r.ID)
			return err == nil && now.DoneRound == r.Round
		})
	}
	after, err := session.Deliver(ctx, b, id, r.prompt(b.Root(), id != r.Briefed), signs)
	if after.Ended() {
		return result.Errorf(result.AgentExited, "%s", session.Obituary(ctx, b, after))
	}
	return err
}

func withNextStep(t Task, cause error) error {
	if strings.HasSuffix(t.Error, quietCause) {
		return fmt.Errorf("%w; %s\n%s is now %s; %s", cause, quietCause, t.ID, t.Status, t.NextStep())
	}
	return fmt.Errorf("%w\n%s is now %s; once that is put right, %s", cause, t.ID, t.Status, t.NextStep())
}

// await returns when the round is no longer waiting, or when options.Wait is over.
func await(ctx context.Context, b *store.Bus, t Task, options Options) (Task, error) {
	for deadline := time.Now().Add(options.Wait); ; time.Sleep(waitInterval) {
		r, err := refresh(b, t.ID)
		switch {
		case err != nil || r.DoneRound >= t.Round:
			return r.Task, err
		case r.Status == Error:
			return r.Task, withNextStep(r.Task, exitError(ctx, b, r))
		case r.Status != WaitingImplementer:
			return r.Task, result.Errorf(result.TaskConflict,
				"%s of agent %s became %s before round %d was done; %s", r.ID, r.AgentID, r.Status, t.Round, r.NextStep())
		case ctx.Err() != nil:
			return r.Task, ctx.Err()
		case time.Now().After(deadline):
			options.Warn(fmt.Sprintf(
				"agent %s has not reported round %d within the --wait limit of %s, and goes on; see what it shows with `dryfit session read %s`",
				r.AgentID, r.Round, options.Wait, r.SessionID))
			return r.Task, nil
		}
	}
}

func exitError(ctx context.Context, b *store.Bus, r record) error {
	var s session.Session
	_ = b.View(func(tx *store.Tx) (err error) { // without the session, the task's own account will do
		s, err = session.Get(tx, string(r.SessionID))
		return err
	})
	if !s.Ended() {
		return result.Errorf(result.AgentExited, "%s", r.Error)
	}
	return result.Errorf(result.AgentExited, "round %d was not reported as done: %s", r.Round, session.Obituary(ctx, b, s))
}
