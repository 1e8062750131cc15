package adaptertest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/invoke"
	"github.com/dryfit/dryfit/internal/kit/sequel"
	"github.com/dryfit/dryfit/internal/result"
)

// step is one check. run reports problems through the suite, and returns a reason
// if it had nothing to check.
type step struct {
	name string
	// blocking means that its failure leaves nothing for the later checks.
	blocking bool
	run      func(*suite, context.Context) (skipReason string)
}

// Every plan is resolved and validated before any is started.
var steps = []step{
	{"options", true, (*suite).checkOptions},
	{"descriptor", true, (*suite).checkDescriptor},
	{"capabilities", true, (*suite).checkCapabilities},
	{"fixture", true, (*suite).makeFixture},
	{"instance", true, (*suite).createInstance},
	{"detection-result", false, (*suite).checkDetection},
	{"configuration-result", false, (*suite).checkConfiguration},
	{"launch-policy-result", false, (*suite).checkPolicy},
	{"runtime-capabilities-result", false, (*suite).checkMetadata},
	{"one-shot-launch-result", false, func(s *suite, ctx context.Context) string { return s.checkPlans(ctx, &s.oneShot) }},
	{"persistent-launch-result", false, func(s *suite, ctx context.Context) string { return s.checkPlans(ctx, &s.session) }},
	{"initial-input", false, (*suite).checkInitialInput},
	{"one-shot-process", false, func(s *suite, ctx context.Context) string { return s.checkProcess(ctx, &s.oneShot) }},
	{"persistent-process", false, func(s *suite, ctx context.Context) string { return s.checkProcess(ctx, &s.session) }},
}

const notDeclared = "the capability is not declared"

// suite is the state of one run.
type suite struct {
	options    Options
	descriptor adapter.Descriptor
	defineErr  error
	report     *Report
	scrubber   *scrubber

	// target holds the finished checks, and findings those of the running one.
	target   result.Target
	findings result.Collector
	// current is the running check, and blocked is why the rest are skipped.
	current, blocked string
	// unsafe means that some plan must not be started.
	unsafe bool

	fixture          *Fixture
	instance         *invoke.Instance
	detection        *adapter.Detection
	oneShot, session launchKind
	// sent holds the tag of each prompt that the instance has been given.
	sent []string
	// deliveryFaults wait for the check initial-input.
	deliveryFaults []*planFault
	executeOnce    sync.Once
}

func newSuite(id string, options Options) *suite {
	s := &suite{options: options, defineErr: options.LoadError, scrubber: newScrubber(), session: launchKind{session: true}}
	s.report = &Report{
		KitVersion: KitVersion, ContractVersion: adapter.ContractVersion, AdapterID: s.scrubber.name(id),
		Failures: []Problem{}, Warnings: []Problem{}, Diagnostics: []check.Text{},
	}
	return s
}

func (s *suite) run(ctx context.Context) *Report {
	run := result.Begin(ctx, "adapter", Rules())
	run.Policy.Strict = s.options.Strict
	s.runSteps(ctx)

	s.target.Name = s.report.AdapterID
	if s.blocked != "" || s.unsafe {
		s.target.Unchecked = check.Textf("the rest of the kit")
	}
	if addSteps := sequel.From(ctx); addSteps != nil {
		addSteps(ctx, &s.target, s.scrubber.line)
	}
	run.Add(&s.target)
	s.report.project(&s.target)
	s.target.Facts = []check.Text{
		check.Textf("%s passed", result.Count(s.report.Summary.Passed, "check")),
		check.Textf("%s run", result.Count(s.report.Fixture.Spawned, "plan")),
	}
	run.Reports = append(run.Reports, s.report)
	return s.report
}

func (s *suite) runSteps(ctx context.Context) {
	defer s.cleanUp()
	for _, step := range steps {
		s.current = step.name
		if s.blocked == "" && ctx.Err() != nil {
			s.fail(invoke.Unusable(adapter.Errorf(adapter.CodeInvalidInput, "", "the run was interrupted: %w", ctx.Err())))
		}
		skipReason := s.blocked
		if skipReason == "" {
			skipReason = step.run(s, ctx)
		}
		failed := s.endStep(skipReason)
		if failed && step.blocking {
			s.blocked = step.name + " failed"
		}
	}
}

// endStep moves the running check's findings to the target.
func (s *suite) endStep(skipReason string) (failed bool) {
	step := result.Step{Name: s.current, Findings: s.findings.Findings()}
	s.findings = result.Collector{}
	failed = slices.ContainsFunc(step.Findings, isFailure)
	if skipReason != "" && !failed {
		step.Status, step.Detail = check.StatusSkipped, check.Line(skipReason)
	}
	s.target.Steps = append(s.target.Steps, step)
	return failed
}

// cleanUp is the last check. It runs on every path out of a run.
func (s *suite) cleanUp() {
	s.current = "cleanup"
	if s.instance != nil && s.instance.StrayLines() > 0 {
		s.warn(adapter.Warning{
			Rule: ruleStrayOutput, Code: adapter.CodeInvalidConfig, Path: "stdout",
			Message: check.Textf("held %d line(s) besides the replies, which were skipped", s.instance.StrayLines()).String(),
		})
	}
	if s.fixture == nil {
		s.report.Fixture.Cleaned = true
		s.endStep("no fixture was made")
		return
	}
	s.report.Fixture.Cleaned = s.passes(s.fixture.Cleanup())
	s.endStep("")
}

// passes records err, if there is one, as a failure of the running check.
func (s *suite) passes(err error) bool {
	if err != nil {
		s.fail(err)
	}
	return err == nil
}

func (s *suite) fail(err error) {
	fault, ok := errors.AsType[*adapter.Error](err)
	if !ok {
		fault = adapter.Errorf(adapter.CodeInvalidConfig, "", "%w", err)
	}
	s.blockIfUnusable(err)
	s.unsafe = s.unsafe || fault.Code == adapter.CodeUnsafeLaunch
	s.add(ruleFor(s.current, fault.Code), fault.Code, fault.Path, fault.Message)
}

func (s *suite) blockIfUnusable(err error) {
	if errors.Is(err, invoke.ErrUnusable) {
		s.blocked = "the adapter stopped answering in " + s.current
	}
}

func (s *suite) warn(warning adapter.Warning) {
	s.add(ruleByID(warning.Rule), warning.Code, warning.Path, warning.Message)
}

func (s *suite) add(rule check.Rule, code adapter.Code, path, message string) {
	finding := rule.At(s.scrubber.name(path), "%s", s.scrubber.line(message))
	finding.Code = string(code)
	s.findings.Add(finding)
}

func (s *suite) checkOptions(context.Context) string {
	o := s.options
	if o.Timeout < 0 {
		s.fail(adapter.Errorf(adapter.CodeInvalidInput, "Timeout", "is negative"))
	}
	if o.ConfigFunc != nil && (o.Config.Command != "" || o.Config.Args != nil || o.Config.Options != nil) {
		s.fail(adapter.Errorf(adapter.CodeInvalidInput, "ConfigFunc", "is set, and so is Config; give one of the two"))
	}
	s.options.Timeout = cmp.Or(o.Timeout, invoke.DefaultTimeout)
	return ""
}

// faultyCapabilities reports whether the descriptor's fault is in its capabilities.
func (s *suite) faultyCapabilities() bool {
	fault, ok := errors.AsType[*adapter.Error](s.defineErr)
	return ok && (fault.Code == adapter.CodeUnsupportedCapability || strings.HasPrefix(fault.Path, "descriptor.capabilities"))
}

func (s *suite) checkDescriptor(context.Context) string {
	if !s.faultyCapabilities() && s.passes(s.defineErr) {
		s.passes(s.descriptor.CheckIdentity(s.options.RegisteredIDs, s.options.AllowReserved))
	}
	return ""
}

func (s *suite) checkCapabilities(context.Context) string {
	if s.passes(s.defineErr) {
		declared := s.descriptor.Capabilities()
		s.report.Observations.Capabilities = &declared
		s.oneShot.declared, s.session.declared = declared.OneShotLaunch, declared.PersistentSession
	}
	return ""
}

func (s *suite) makeFixture(context.Context) string {
	var err error
	s.fixture, err = newFixture(s.options.Node)
	if !s.passes(err) {
		return ""
	}
	s.fixture.Prompt = cmp.Or(s.options.Prompt, DefaultPrompt)
	s.scrubber.hidePath(s.fixture.base, "<fixture>")
	s.scrubber.hidePath(s.fixture.Root, "<root>")
	s.scrubber.hidePath(s.fixture.Script, "<fake agent>")
	s.report.Fixture = FixtureFacts{
		Isolated: true, Repository: s.fixture.Repository,
		PathContainsSpaces:              strings.Contains(s.fixture.Root, " "),
		PathContainsShellMetacharacters: strings.ContainsAny(s.fixture.Root, "&$;[("),
	}
	return ""
}

func (s *suite) createInstance(ctx context.Context) string {
	config, err := s.config(ctx)
	if s.passes(err) {
		s.instance, err = invoke.New(ctx, s.descriptor, config, s.options.Timeout)
		s.passes(err)
	}
	return ""
}

// config returns the caller's configuration with the fixture in it.
func (s *suite) config(ctx context.Context) (config adapter.Config, err error) {
	config = s.options.Config
	if s.options.ConfigFunc != nil {
		own := s.fixture.Fixture
		own.Prefix = slices.Clone(own.Prefix)
		config, err = invoke.Call(ctx, s.options.Timeout, "ConfigFunc", func(context.Context) (adapter.Config, error) {
			return s.options.ConfigFunc(own), nil
		})
		if fault, ok := errors.AsType[*adapter.Error](err); ok {
			return config, adapter.Errorf(adapter.CodeInvalidInput, fault.Path, "%s", fault.Message)
		}
	}
	if config.Command != "" && config.Command != s.fixture.Command {
		return config, adapter.Errorf(adapter.CodeUnsafeLaunch, "config.command",
			"is not the fixture's command, and the kit starts no other; leave it out")
	}
	var tree any
	if data, err := json.Marshal(config); err == nil && json.Unmarshal(data, &tree) == nil { // invoke.New reports an error
		s.scrubber.hideSecrets(tree, false)
	}
	config.Command, config.Fixture = s.fixture.Command, &s.fixture.Fixture
	return config, nil
}
