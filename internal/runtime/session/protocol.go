package session

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dryfit/dryfit/internal/result"
)

// A connection to a host carries one request and one response, both in
// JSON. After "attach", keystrokes follow in one direction and the raw display in
// the other.

// protocolVersion matters because a host can be older than the dryfit that calls it.
const protocolVersion = 1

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

type request struct {
	Version   int       `json:"version"`
	Operation operation `json:"operation"`
	Text      string    `json:"text,omitempty"`
	Cursor    int64     `json:"cursor,omitempty"`
	// IsPrompt means that Text must not answer a question.
	IsPrompt bool `json:"isPrompt,omitempty"`
	// Dialogs are the adapter's patterns, which may have changed since the host started.
	Dialogs []string `json:"dialogs,omitempty"`
}

type response struct {
	Error *result.Error `json:"error,omitempty"`
	// Ending means that the agent is gone or going, so the record will tell the rest.
	Ending bool `json:"ending,omitempty"`
	Output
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
	// Ready means that the agent has drawn and gone quiet, or that the wait for that is over.
	Ready bool `json:"ready"`
	// Working means that it is computing, and Loading that it has not taken over its terminal either.
	Working bool `json:"working"`
	Loading bool `json:"loading"`
	// ReadsLines means that it waits for a line in canonical mode.
	ReadsLines bool `json:"readsLines"`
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
