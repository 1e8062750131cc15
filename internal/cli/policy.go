package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

// policyFlags are the flags of the checks that take a policy file.
type policyFlags struct {
	path          string
	updateWaivers bool
	cmd           *cobra.Command
	// file is empty until it is read, and if no file is named.
	file policyFile
}

func (f *policyFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().StringVar(&f.path, "policy", "", "take waivers and settings from `FILE`; flags win over it")
	cmd.Flags().BoolVar(&f.updateWaivers, "update-waivers", false, "add a waiver to the --policy file for each present finding")
}

// read reads the file, if one is named. With --update-waivers it may be missing.
func (f *policyFlags) read(cmd *cobra.Command) error {
	if f.path == "" {
		if cmd.Flags().Changed("policy") || f.updateWaivers { // an unset variable must not turn the gate off
			return usageError(cmd, "--policy needs the path of a file")
		}
		return nil
	}
	file, err := sys.Await(cmd.Context(), func() (policyFile, error) {
		return readPolicyFile(f.path, knownNames())
	})
	if err != nil && (!f.updateWaivers || !errors.Is(err, fs.ErrNotExist)) {
		return fmt.Errorf("--policy: %w", err)
	}
	f.file = file
	return nil
}

func knownNames() policyFileNames {
	return policyFileNames{catalogue(), engine.Clients(), engine.Directories()}
}

// fillOptions gives the options that no flag has set their values from the file.
func (f *policyFlags) fillOptions(cmd *cobra.Command, options *engine.Options) {
	if !cmd.Flags().Changed("client") {
		options.Clients = f.file.Clients
	}
	if !cmd.Flags().Changed("directory") {
		options.Directories = f.file.Directories
	}
	if !cmd.Flags().Changed("max-tokens") {
		options.MaxTokens = f.file.MaxTokens
	}
}

func (f *policyFlags) applyTo(cmd *cobra.Command, policy *result.Policy) {
	policy.Waivers, policy.Record = f.file.Waivers, f.updateWaivers
	if !cmd.Flags().Changed("fail-on") {
		policy.FailOn = f.file.FailOn
	}
}

// recordWaivers writes the waivers that a finished run has made.
func (a *app) recordWaivers(f policyFlags, run *result.Run) error {
	waivers := run.Recorded()
	err := sys.WithLock(f.cmd.Context(), f.path, func() error {
		// Another run may have recorded the same since this one began.
		latest, _ := readPolicyFile(f.path, knownNames())
		isThere := map[result.Waiver]bool{}
		for _, waiver := range latest.Waivers {
			isThere[waiver] = true
		}
		waivers = slices.DeleteFunc(waivers, func(w result.Waiver) bool { return isThere[w] })
		return recordWaivers(f.path, waivers)
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "Recorded %s in %s.\n", result.Count(len(waivers), "new waiver"), withoutControls(f.path))
	if run.Fails() {
		fmt.Fprintf(a.stderr, "None is made for drift, for a target that was not checked whole, in place of a waiver that has ended, "+
			"or past the limit of %d findings for one rule.\n", result.MaxRecorded)
	}
	return nil
}
