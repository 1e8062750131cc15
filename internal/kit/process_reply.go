package kit

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// maxOutput is the limit on what a program writes during one call, reply included.
const maxOutput = 16 << 20

var errFlood = fmt.Errorf("wrote more than the limit of %s in one call", sys.FormatSize(maxOutput))

// readReply returns the reply with an id, and how many other lines came first.
func readReply(from *bufio.Reader, id string) (reply jsondoc.Value, stray int, err error) {
	var line []byte
	for total := 0; ; {
		part, err := from.ReadSlice('\n')
		if total += len(part); total > maxOutput {
			return reply, stray, errFlood
		}
		line = append(line, part...)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if bytes.Contains(line, []byte(id)) {
			// A logged request has the id too.
			message, err := jsondoc.Parse(bytes.Clone(line))
			if err == nil && message.Get("id").Str() == id && !message.Get("method").Exists() {
				return message, stray, nil
			}
		}
		if len(bytes.TrimSpace(line)) > 0 {
			stray++
		}
		if err != nil {
			return reply, stray, err
		}
		line = line[:0]
	}
}
