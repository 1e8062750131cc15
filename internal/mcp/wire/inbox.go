package wire

import (
	"context"
	"fmt"
	"time"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// maxFrames bounds what may precede one response, however small each part is.
const maxFrames = 100_000

// inbox is the one stream on which stdio and HTTP+SSE deliver every message. A
// goroutine reads ahead by one frame, so that a wait can have a deadline.
type inbox struct {
	frames chan event
	// ended is why frames was closed. Read it only after that.
	ended error
	quit  chan struct{}
	// notified means that a notification went out, which a faulty server answers.
	notified bool
}

func newInbox(next func() (event, error)) *inbox {
	in := &inbox{frames: make(chan event), quit: make(chan struct{})}
	go func() {
		defer close(in.frames)
		defer func() {
			if cause := recover(); cause != nil {
				in.ended = fmt.Errorf("internal error while reading from the server: %T", cause)
			}
		}()
		for {
			frame, err := next()
			if err != nil {
				in.ended = err
				return
			}
			select {
			case in.frames <- frame:
			case <-in.quit:
				return
			}
		}
	}()
	return in
}

type frameHandler func(event) (jsondoc.Value, error)

// await passes frames to handle until it returns a value or an error. It returns
// late if that takes longer than timeout, and in.ended if the stream ends.
func (in *inbox) await(ctx context.Context, timeout time.Duration, late error, handle frameHandler) (jsondoc.Value, error) {
	deadline := time.NewTimer(timeout)
	defer deadline.Stop()
	for size, count := 0, 0; size <= safehttp.MaxBody; count++ {
		if count == maxFrames {
			return jsondoc.Value{}, fault(RuleLimit.At(nowhere,
				"the server sent more than the limit of 100,000 lines or events without the response"))
		}
		select {
		case <-ctx.Done():
			return jsondoc.Value{}, ctx.Err()
		case <-deadline.C:
			return jsondoc.Value{}, late
		case frame, open := <-in.frames:
			if !open {
				return jsondoc.Value{}, in.ended
			}
			size += len(frame.data) + 1
			if value, err := handle(frame); err != nil || value.Exists() {
				return value, err
			}
		}
	}
	return jsondoc.Value{}, sizeFault()
}

// deliver is [Conn.receive] for a shared stream, where the answer to a
// notification would otherwise be blamed on the next request.
func (in *inbox) deliver(ctx context.Context, c *Conn, req request, message jsondoc.Value) (jsondoc.Value, error) {
	if in.notified && isUnaddressed(message) {
		in.notified = false
		trait := c.way + "ack-result"
		if message.Get("error").Exists() {
			trait = c.way + "ack-error"
		}
		finding := ruleNotificationReply.At(methodInitialized.subject(), "the server sent a response to this notification")
		c.oddities = append(c.oddities, Oddity{trait, StepInitialized, finding})
		return jsondoc.Value{}, nil
	}
	response, err := c.receive(ctx, req, message)
	in.notified = in.notified && !response.Exists()
	return response, err
}
