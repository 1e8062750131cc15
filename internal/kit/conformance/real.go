package conformance

import (
	"context"
	"slices"

	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/realcli"
	"github.com/dryfit/dryfit/internal/kit/registry"
	"github.com/dryfit/dryfit/internal/kit/sequel"
	"github.com/dryfit/dryfit/internal/result"
)

// Rules returns the rules of the kit and of the check against the real CLI.
func Rules() []check.Rule { return slices.Concat(adaptertest.Rules(), realcli.Rules()) }

func realSubject(loaded *registry.Loaded, options Options) realcli.Subject {
	return realcli.Subject{Adapter: loaded, Config: options.Kit.Config, Timeout: options.Kit.Timeout}
}

// runKit runs the kit and then, if the options ask for it, the real CLI.
func runKit(ctx context.Context, loaded *registry.Loaded, options Options) (report *adaptertest.Report, err error) {
	if options.Real != nil {
		ctx = sequel.Into(ctx, func(ctx context.Context, target *result.Target, scrub func(string) check.Text) {
			err = realSubject(loaded, options).Check(ctx, target, scrub, *options.Real)
		})
	}
	report = adaptertest.Run(ctx, loaded.Descriptor, options.Kit)
	return report, err
}

// requireCLIs looks for every CLI first, so that a missing one does not discard minutes of work on the others.
func requireCLIs(ctx context.Context, subjects []Subject, options Options) error {
	for _, subject := range subjects {
		loaded, err := subject.load(ctx, options)
		if err != nil {
			continue // its own check reports that
		}
		err = realSubject(loaded, options).Installed(ctx, *options.Real)
		loaded.Close()
		if err != nil {
			return err
		}
	}
	return nil
}
