// Package mcpcheck checks that MCP servers are sound and have not drifted. It is
// safe to aim at production: it holds the handshake, reads the lists that a server
// declares, and has no way to call a tool, get a prompt or read a resource.
//
// It speaks Streamable HTTP, HTTP+SSE and stdio, in the revisions from 2024-11-05
// to 2026-07-28, and finds out by itself which of them a server speaks.
//
// If a server asks for a login, it reads the public metadata of that login, which
// may be on another origin. It never registers or logs in, and sends no credential
// but that of [Options.HeaderEnv].
package mcpcheck

import (
	"context"
	"crypto/x509"
	"io"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/result"
)

// Options adjust a [Run]. The zero value is ready to use.
type Options struct {
	// Timeout bounds each attempt at a request. 0 means 20 seconds.
	Timeout time.Duration
	// ExtraCAs are certificates to trust beside those of the system.
	ExtraCAs *x509.CertPool
	// Proxy is the URL of an HTTP proxy, without credentials. Empty means none.
	Proxy string

	// LoginOnly checks how a server advertises its login, and not its lists. A sound
	// login is then compatible, and a server that asks for none needs review.
	LoginOnly bool
	// SameOrigin forbids reading a login's metadata from another origin than the
	// server's. What that leaves unread needs review.
	SameOrigin bool
	// HeaderEnv holds headers to send to the MCP endpoint, each "NAME=VARIABLE". The
	// value comes from that environment variable, and is hidden in every output.
	// All targets with a URL must be on one origin.
	HeaderEnv []string

	// Revision is the only one of [Revisions] to check. If it is empty, a server is
	// checked on 2026-07-28 and on the newest of the others, as far as it has them.
	Revision string
	// Verbose, if set, gets each request with its status and time, the server's error
	// messages, and the end of a stdio server's stderr. Known secrets are hidden,
	// but unlike a report this text is not safe to publish. Writes do not overlap.
	Verbose io.Writer
	// SaveTools is the path of a file to write the tool list to, for [ReadTools].
	// It needs a run of one target.
	SaveTools string

	// Clients are those of [Clients] that matter: a note that harms one is a review, and so
	// is one of them being unknown. With none, a loss in any measured client is a review.
	// "all" names every measured client.
	Clients []string
	// Real asks the installed CLIs that Clients names, in place of their profiles. Each
	// must be one of [RealClients], and on PATH. A CLI is given a replay of the server's
	// lists by this program's own executable, started again, and never reaches the server.
	Real bool
	// Ignore holds waivers, each "RULE" or "RULE:SUBJECT". A subject is a tool, a
	// prompt or a request, such as resources/list. A waived finding stays in the
	// report, as a note. No waiver makes a target pass that was not read.
	Ignore []string

	// MaxTokens is the most tokens that a tool list may take without a review. 0 means any number.
	MaxTokens int
	// Directories are those of [Directories] whose rules the tools must meet.
	Directories []string

	// PinFile is the path of a pin to compare the targets with.
	PinFile string
	// UpdatePin records the targets in PinFile instead. A target that could not be
	// read keeps what was pinned for it.
	UpdatePin bool
	// ShowChanges adds the changed words of descriptions to the formats for people.
	// A [Report] never holds them.
	ShowChanges bool

	// Jobs is how many targets are checked at a time: 32 if it is 0, and never
	// more than 4 on one origin.
	Jobs int
	// Progress, if set, is called after each target with the number that are done.
	// Calls do not overlap.
	Progress func(done int)
}

// Run checks the targets. A server that is broken or cannot be reached gives a
// finding and no error; an error without a report means that nothing was checked.
//
// If the context ends, Run stops every server that it started, leaves the pin
// alone, and returns what it knows together with the context's error. A pin or tool
// list that cannot be written is the other error that comes with a report.
func Run(ctx context.Context, targets []Target, opts Options) (*Report, error) {
	specs := make([]engine.Target, len(targets))
	for i, target := range targets {
		specs[i] = target.spec
	}
	var run result.Run
	err := engine.Check(ctx, &run, specs, engine.Options(opts))
	if len(run.Targets) == 0 {
		return nil, err
	}
	return reportOf(engine.ReportOf(&run)), err
}

// Clients returns the names of the MCP clients and model APIs that have a profile.
func Clients() []string { return engine.Clients() }

// RealClients returns those of [Clients] that [Options.Real] can run.
func RealClients() []string { return engine.RealClients() }

// Directories returns the names of the vendors' directories that have rules.
func Directories() []string { return engine.Directories() }

// Revisions returns the protocol revisions that can be checked, oldest first.
func Revisions() []string { return engine.Revisions() }

// Rules returns every rule that a finding can name.
func Rules() []check.Rule { return engine.Rules() }
