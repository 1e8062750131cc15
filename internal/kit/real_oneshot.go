package kit

import (
	"context"
	"strings"
	"time"

	"github.com/dryfit/dryfit/internal/rehearsal"
)

// cliExitGrace is how long a one-shot has to read the reply and tidy up, once the verdict is known.
const cliExitGrace = 2 * time.Second

// run starts the CLI, and ends it within limit. An error means that it did not start, or that ctx has ended.
func (l launch) run(ctx context.Context, limit time.Duration) (observation, error) {
	if l.session {
		return l.runSession(ctx, limit)
	}
	return l.runOneShot(ctx, limit)
}

func (l launch) runOneShot(ctx context.Context, limit time.Duration) (observation, error) {
	cmd := l.stage.Command(l.program, l.args...)
	if l.route == onStdin {
		cmd.Stdin = strings.NewReader(l.prompt)
	}
	arrived := func(requests []rehearsal.ModelRequest) bool { return findArrival(l.prompt, requests).intact }
	result, err := l.stage.Run(ctx, cmd, rehearsal.Options{Limit: limit, Until: arrived, Grace: cliExitGrace})
	return observation{launch: l, Result: result, limit: limit}, err
}
