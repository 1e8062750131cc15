package session

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"
)

const (
	chunkSize = 1 << 10
	// stallLimit is how long an agent may leave its input unread.
	stallLimit = 5 * time.Second
)

var errStalled = errors.New("the input was not read")

// keyboard writes to a terminal without ever hanging. A write to a full terminal
// blocks and cannot be cancelled, so one goroutine does them all, a chunk at a time.
type keyboard struct {
	chunks chan []byte
	// sending has room for one, which keeps the answer to a query out of a paste.
	sending chan struct{}
}

func newKeyboard(device io.Writer) *keyboard {
	k := &keyboard{chunks: make(chan []byte), sending: make(chan struct{}, 1)}
	go func() {
		for chunk := range k.chunks {
			if len(chunk) > 0 {
				_, _ = device.Write(chunk) // it fails only when the agent is gone, which the host sees
			}
		}
	}()
	return k
}

// send returns when the terminal has taken all the keys.
func (k *keyboard) send(ctx context.Context, keys []byte) error {
	select {
	case k.sending <- struct{}{}:
		defer func() { <-k.sending }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// The empty chunk at the end is taken only once the one before it is written.
	for _, chunk := range append(slices.Collect(slices.Chunk(keys, chunkSize)), nil) {
		select {
		case k.chunks <- chunk:
		case <-time.After(stallLimit):
			return errStalled
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
