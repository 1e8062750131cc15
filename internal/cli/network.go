package cli

import (
	"crypto/x509"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/sys"
)

const maxCAFile = 4 << 20

// networkFlags are the flags of the checks that make requests.
type networkFlags struct {
	timeout       time.Duration
	caFile, proxy string
}

func (f *networkFlags) register(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&f.timeout, "timeout", safehttp.DefaultTimeout, "time limit of each request")
	cmd.Flags().StringVar(&f.caFile, "ca-file", "", "also trust the certificates in this `PEM` file")
	cmd.Flags().StringVar(&f.proxy, "proxy", "", "connect through the HTTP proxy at `URL`; proxy variables are not read")
}

// prepare checks the flags and returns the certificates of --ca-file, or nil.
func (f *networkFlags) prepare(cmd *cobra.Command) (*x509.CertPool, error) {
	if f.timeout <= 0 {
		return nil, usageError(cmd, "--timeout must be above 0")
	}
	if f.caFile == "" {
		return nil, nil
	}
	pem, err := sys.Await(cmd.Context(), func() ([]byte, error) { return sys.ReadFile(f.caFile, maxCAFile) })
	if err != nil {
		return nil, fmt.Errorf("--ca-file: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("--ca-file: %s holds no certificate in PEM form (-----BEGIN CERTIFICATE-----)", f.caFile)
	}
	return roots, nil
}
