package kit

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/kit/suite"
)

// runKitForModule runs the conformance kit on an adapter that lives in the module's process.
func runKitForModule(ctx context.Context, params jsondoc.Value, call contract.Caller) *suite.Report {
	var descriptor adapter.Descriptor
	// A ConfigFunc cannot fail, so the factory, which runs next, reports its error.
	configErr := make(chan error, 1)
	create := func(ctx context.Context, config adapter.Config) (adapter.Adapter, error) {
		if err := <-configErr; err != nil {
			return nil, err
		}
		instance, err := contract.NewRemote(ctx, call, descriptor.Capabilities(), config)
		if err != nil {
			return nil, withMember(err)
		}
		return instance, nil
	}

	given := contract.ReadObject(params, "")
	options := suite.Options{
		RegisteredIDs: given.Strings("registeredIds"), AllowReserved: given.Bool("allowReserved"),
		NoExecute: given.Bool("noExecute"), Strict: given.Bool("strict"), Prompt: given.String("prompt"), Node: given.String("node"),
		Timeout: time.Duration(given.Positive("timeoutMs")) * time.Millisecond,
		ConfigFunc: func(fixture adapter.Fixture) adapter.Config {
			config, err := askConfig(ctx, call, fixture)
			configErr <- err
			return config
		},
	}

	value := params.Get("descriptor")
	descriptor, err := contract.ReadDescriptor(value, factoryOf(value, create))
	if !value.Exists() {
		err = adapter.Errorf(adapter.CodeInvalidInput, "factory", "needs the options id and capabilities")
	}
	definition := descriptor.Definition()
	if err := cmp.Or(given.Err(), err); err != nil {
		definition.ID, options.LoadError = value.Get("id").Str(), withMember(err)
	}

	report := suite.Run(ctx, definition, options)
	for _, problems := range [][]suite.Problem{report.Failures, report.Warnings, report.Notes} {
		for i := range problems {
			problems[i].Path = check.Name(authorsPath(problems[i].Path.String()))
		}
	}
	for i := range report.Checks {
		report.Checks[i].Path = check.Name(authorsPath(report.Checks[i].Path.String()))
	}
	return report
}

// askConfig returns the author's configuration, as far as JSON can hold it.
func askConfig(ctx context.Context, call contract.Caller, fixture adapter.Fixture) (config adapter.Config, err error) {
	value, err := call(ctx, "config", map[string]any{"fixture": fixture})
	if err == nil {
		err = json.Unmarshal([]byte(value.Raw()), &config)
	}
	if err != nil {
		return adapter.Config{}, adapter.Errorf(adapter.CodeInvalidInput, "config", "%s", asFault(err).Message)
	}
	return config, nil
}
