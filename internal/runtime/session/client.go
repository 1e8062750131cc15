package session

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	answerLimit = 5 * time.Second
	// endLimit covers the graces of a close, and the recording of its result.
	endLimit = 10 * time.Second
)

// Settle gives a new session a moment to draw or to end, and returns it. That it
// has failed is an error.
func Settle(ctx context.Context, b *store.Bus, id string) (Session, error) {
	r, _, err := call(ctx, b, id, request{Operation: opSettle}, settleLimit+answerLimit)
	if err == nil && r.State == Failed {
		err = result.Errorf(result.AgentExited, "%s; check the command with `dryfit setup show`", Obituary(ctx, b, r.Session))
	}
	return r.Session, err
}

// Close ends a session and all that its agent started, and returns when they are
// gone. Closing an ended session changes nothing.
func Close(ctx context.Context, b *store.Bus, id string) (Session, error) {
	r, _, err := call(ctx, b, id, request{Operation: opClose}, answerLimit)
	if err != nil && (ctx.Err() != nil || r.State == "") {
		return r.Session, err
	}
	if !r.Ended() && b.Claimed(hostClaim(id)) {
		sys.KillSession(r.HostPID, r.mark()) // the guard does the rest
	}
	gone := poll(ctx, endLimit, func() bool { return !b.Claimed(hostClaim(id)) && !b.Claimed(guardClaim(id)) })
	r, err = current(b.Observe, id)
	if err == nil && !gone && !r.Ended() {
		err = result.Errorf(result.SessionFailed,
			"%s did not end within the limit of %s; kill its host, process %d", r.Who(), endLimit, r.HostPID)
	}
	return r.Session, err
}

// LostOutput reports whether an ended session ran, and left no saved output.
func LostOutput(b *store.Bus, s Session) bool {
	_, found, _ := loadOutput(b, s.ID) // output that cannot be read is lost too
	return s.Ended() && s.PID != 0 && !found
}

// Obituary says how an ended session ended, with the last of its output.
func Obituary(ctx context.Context, b *store.Bus, s Session) string {
	const lastLines = 3
	reading, _ := read(ctx, b, s.ID, 0) // the cause matters more than the output
	lines := strings.Split(strings.TrimSpace(reading.Output.Output), "\n")
	last := strings.Join(strings.Fields(strings.Join(lines[max(0, len(lines)-lastLines):], " ")), " ")
	if last == "" {
		return s.Who() + " " + s.Reason
	}
	return fmt.Sprintf("%s %s, after printing %q (`dryfit session read %s` shows more)", s.Who(), s.Reason, check.Line(last), s.ID)
}

func (r *record) endedError(ctx context.Context, b *store.Bus) error {
	return result.Errorf(result.SessionEnded,
		"%s; start another with `dryfit session open --agent %s`", Obituary(ctx, b, r.Session), r.AgentID)
}

// call sends a request to a session's host. If the session ends before the host has
// carried it out, call returns the ended record and no error.
func call(ctx context.Context, b *store.Bus, id string, req request, limit time.Duration) (record, response, error) {
	r, err := started(ctx, b, id)
	if err != nil {
		return record{}, response{}, err
	}
	if r.Ended() {
		return r, response{}, nil
	}
	answer, err := r.exchange(ctx, req, limit)
	switch {
	case err == nil && answer.Error != nil:
		return r, answer, result.Errorf(answer.Error.Code, "%s: %s", r.Who(), answer.Error.Message)
	case err == nil && !answer.Ending:
		return r, answer, nil
	}
	wait := endLimit
	if err != nil {
		wait = time.Second // a host that has died is noticed at once
	}
	ended := poll(ctx, wait, func() bool {
		if now, err := current(b.View, id); err == nil {
			r = now
		}
		return r.Ended()
	})
	switch {
	case ended:
		return r, response{}, nil
	case ctx.Err() != nil:
		return r, response{}, ctx.Err()
	}
	return r, response{}, r.unreachable(limit)
}

func (r *record) unreachable(limit time.Duration) error {
	return result.Errorf(result.SessionFailed,
		"the host of %s cannot be reached, or did not answer within the limit of %s; end it with `dryfit session close %s`",
		r.Who(), limit, r.ID)
}

func (r *record) exchange(ctx context.Context, req request, limit time.Duration) (response, error) {
	conn, _, answer, err := r.dial(ctx, req, limit)
	if err == nil {
		_ = conn.Close()
	}
	return answer, err
}

// dial makes one exchange, and leaves the connection open for what may follow.
func (r *record) dial(ctx context.Context, req request, limit time.Duration) (net.Conn, *json.Decoder, response, error) {
	var answer response
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "unix", r.Socket)
	if err != nil {
		return nil, nil, answer, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	req.Version = req.Operation.version()
	rest := json.NewDecoder(conn)
	err = writeValue(conn, req)
	if err == nil {
		err = rest.Decode(&answer)
	}
	if err != nil {
		_ = conn.Close()
	}
	return conn, rest, answer, err
}
