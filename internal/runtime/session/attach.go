package session

import (
	"bytes"
	"context"
	"io"
	"net"
	"time"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/runtime/terminal"
)

const (
	// detachKey is Ctrl-], as in telnet. No agent CLI needs it.
	detachKey = 0x1d
	// hintTime lets the user read about that key before the agent's screen covers it.
	hintTime = 800 * time.Millisecond
	// The size is polled, because Windows has no signal for a change.
	resizeInterval = 200 * time.Millisecond
)

// Terminal is the user's own terminal, in raw mode.
type Terminal struct {
	In   io.Reader
	Out  io.Writer
	Size func() (cols, rows int)
}

// Attach joins a terminal to a session until the user presses Ctrl-], the session
// ends or ctx does. A read of own.In may be left waiting.
func Attach(ctx context.Context, b *store.Bus, id string, own Terminal) (Session, error) {
	r, _, err := call(ctx, b, id, request{Operation: opPing}, answerLimit)
	switch {
	case err != nil:
		return r.Session, err
	case r.Ended():
		return r.Session, r.endedError(ctx, b)
	case r.OneShot:
		return r.Session, result.Errorf(result.InvalidInput, "%s is a one-shot, which has no terminal; use `dryfit session read %s`", r.Who(), id)
	}
	_, _ = io.WriteString(own.Out, "Joining "+id+". Press Ctrl-] to leave it running.\r\n")
	time.Sleep(hintTime)
	conn, rest, _, err := r.dial(ctx, request{Operation: opAttach}, answerLimit)
	if err != nil {
		return r.Session, r.unreachable(answerLimit)
	}
	attached, detach := context.WithCancel(ctx)
	defer detach()
	context.AfterFunc(attached, func() { _ = conn.Close() })
	go followSize(attached, conn, own.Size)
	go func() {
		defer detach()
		sendKeys(conn, own.In)
	}()
	_, _ = io.Copy(own.Out, io.MultiReader(rest.Buffered(), conn)) // it ends when either side leaves
	_, _ = io.WriteString(own.Out, terminal.Restore)
	r, err = current(b.View, id)
	return r.Session, err
}

func sendKeys(conn net.Conn, in io.Reader) {
	buffer := make([]byte, chunkSize)
	for {
		n, err := in.Read(buffer)
		keys, _, detached := bytes.Cut(buffer[:n], []byte{detachKey})
		if writeValue(conn, keystrokes{Keys: keys}) != nil || detached || err != nil {
			return
		}
	}
}

func followSize(ctx context.Context, conn net.Conn, size func() (cols, rows int)) {
	for lastCols, lastRows := 0, 0; ctx.Err() == nil; time.Sleep(resizeInterval) {
		if cols, rows := size(); cols != lastCols || rows != lastRows {
			lastCols, lastRows = cols, rows
			_ = writeValue(conn, keystrokes{Cols: cols, Rows: rows}) // Attach notices a lost host
		}
	}
}
