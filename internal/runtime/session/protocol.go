package session

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
)

// A connection to a host carries one request and one response, both in
// JSON. After "attach", keystrokes follow in one direction and the raw display in
// the other.

// protocolVersion matters because a host can be older than the dryfit that calls it.
const protocolVersion = 2

type operation string

const (
	opPing   operation = "ping"
	opSettle operation = "settle"
	opWrite  operation = "write"
	opRead   operation = "read"
	opLook   operation = "look"
	opAttach operation = "attach"
	opClose  operation = "close"
)

// version returns the version of the protocol that an operation needs. Those that have
// never changed reach any host, so that its session can always be read and closed.
func (o operation) version() int {
	if o == opRead || o == opAttach || o == opClose {
		return 1
	}
	return protocolVersion
}

type request struct {
	Version   int       `json:"version"`
	Operation operation `json:"operation"`
	Text      string    `json:"text,omitempty"`
	Cursor    int64     `json:"cursor,omitempty"`
	// IsPrompt means that Text must not answer a question.
	IsPrompt bool `json:"isPrompt,omitempty"`
	// Keys are the names of keys to press, in place of a text.
	Keys []string `json:"keys,omitempty"`
	// Signs add to those that the host started with.
	Signs contract.Signs `json:"signs,omitzero"`
}

type response struct {
	Error *result.Error `json:"error,omitempty"`
	// Ending means that the agent is gone or going, so the record will tell the rest.
	Ending bool `json:"ending,omitempty"`
	Output
	// KeyOnly means that a character was sent as a key, with no Enter.
	KeyOnly bool `json:"keyOnly,omitempty"`
	// Withheld means that Error left the prompt unsubmitted, and that it can be sent again.
	Withheld bool   `json:"withheld,omitempty"`
	Sight    *sight `json:"sight,omitempty"`
}

// sight is what a look at the screen shows.
type sight struct {
	// Text is the screen, redacted.
	Text string `json:"text"`
	// Cursor is where a read goes on from this moment.
	Cursor int64 `json:"cursor"`
	Dialog bool  `json:"dialog"`
	// Boxless means that the agent takes single keys, and shows no sign of an input box.
	Boxless bool `json:"boxless"`
	// ReadsLines means that it waits for a line in canonical mode.
	ReadsLines bool `json:"readsLines"`
	// Calm is how long the screen's words have stood, and Idle how long of that it has not computed.
	Calm time.Duration `json:"calm"`
	Idle time.Duration `json:"idle"`
}

// keystrokes is input from an attached terminal, or its new size.
type keystrokes struct {
	Keys []byte `json:"keys,omitempty"`
	Cols int    `json:"cols,omitempty"`
	Rows int    `json:"rows,omitempty"`
}

// order is what a new host reads on its stdin.
type order struct {
	Launch
	Socket string
	// Avoid lists sessions that are recorded as running but do not answer.
	Avoid []string
}

// greeting is what a new host answers on its stdout.
type greeting struct {
	Error *result.Error
	// Redundant means that another host got there first, and this one has left.
	Redundant bool
}

// writeValue sends a value with no line feed after it, which a decoder would leave
// in front of the raw display.
func writeValue(to io.Writer, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = to.Write(data)
	}
	return err
}

func socketFolderName(id string) string { return "dryfit-" + id }

// socketPath is outside the project, because an address holds only about a hundred
// bytes and not every file system can hold a socket.
func socketPath(id string) string {
	const maxAddress = 100
	temp, _ := filepath.Abs(os.TempDir()) // the Stat fails too
	path := filepath.Join(temp, socketFolderName(id), "host")
	if _, err := os.Stat(temp); (err != nil || len(path) > maxAddress) && runtime.GOOS != "windows" {
		return filepath.Join("/tmp", socketFolderName(id), "host")
	}
	return path
}
