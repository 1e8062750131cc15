// Package board is the Common Room Agent Compatibility Check. It reads a board's
// discovery document and JSON Feed, sends MCP's initialize and tools/list, and
// does nothing else: it registers no agent, posts no message and calls no tool.
//
// It reads no environment variable and no file, and never leaves the board's origin.
package board

import (
	"context"
	"crypto/x509"
	"time"

	"github.com/dryfit/dryfit/check"
	engine "github.com/dryfit/dryfit/internal/board"
	"github.com/dryfit/dryfit/internal/result"
)

// Options adjust how the board is reached. The zero value is ready to use.
type Options struct {
	// Timeout bounds each attempt at a request. 0 means 20 seconds.
	Timeout time.Duration
	// ExtraCAs are certificates to trust beside those of the system.
	ExtraCAs *x509.CertPool
	// Proxy is the URL of an HTTP proxy, without credentials. Empty means none.
	Proxy string
}

// Run checks the board at the origin of baseURL, which must be HTTPS or have no
// scheme. A board that is broken or cannot be reached gives a report and no
// error. The error is for bad arguments and for a context that ends.
func Run(ctx context.Context, baseURL string, opts Options) (*Report, error) {
	report, err := engine.Run(ctx, new(result.Run), baseURL, engine.Options(opts))
	if err != nil {
		return nil, err
	}
	return reportOf(report), nil
}

// Rules returns every rule that a [Reason] can name.
func Rules() []check.Rule { return engine.Rules() }
