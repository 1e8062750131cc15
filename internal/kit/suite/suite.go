// Package suite is the conformance suite of Adapter Contract v1: it checks an adapter
// against a temporary repository and a fake agent. Package adaptertest is its public face.
package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
)

const (
	// Version is that of the checks and of their report.
	Version = 1
	// DefaultPrompt is the prompt of the plans that are executed.
	DefaultPrompt = "Fix the failing test & report back."
)

// Options adjust a run. Package adaptertest documents each field.
type Options struct {
	Config        adapter.Config
	ConfigFunc    func(adapter.Fixture) adapter.Config
	RegisteredIDs []string
	AllowReserved bool
	NoExecute     bool
	Prompt        string
	Strict        bool
	Timeout       time.Duration
	Node          string
	LoadError     error
}

// step is one check. run reports problems through the checker, and returns a reason
// if it had nothing to check.
type step struct {
	name string
	// blocking means that its failure leaves nothing for the later checks.
	blocking bool
	run      func(context.Context) (skipReason string)
}

// steps resolves and validates every plan before it starts any.
func (s *checker) steps() []step {
	forKind := func(kind *launchKind, check func(context.Context, *launchKind) string) func(context.Context) string {
		return func(ctx context.Context) string { return check(ctx, kind) }
	}
	return []step{
		{"options", true, s.checkOptions},
		{"descriptor", true, s.checkDescriptor},
		{"capabilities", true, s.checkCapabilities},
		{"fixture", true, s.makeFixture},
		{"instance", true, s.createInstance},
		{"detection-result", false, s.checkDetection},
		{"configuration-result", false, s.checkConfiguration},
		{"launch-policy-result", false, s.checkPolicy},
		{"runtime-capabilities-result", false, s.checkMetadata},
		{"one-shot-launch-result", false, forKind(&s.oneShot, s.checkPlans)},
		{"persistent-launch-result", false, forKind(&s.session, s.checkPlans)},
		{"initial-input", false, s.checkInitialInput},
		{"one-shot-process", false, forKind(&s.oneShot, s.checkProcess)},
		{"persistent-process", false, forKind(&s.session, s.checkProcess)},
	}
}

const notDeclared = "the capability is not declared"

// checker is the state of one run.
type checker struct {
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
	instance         *contract.Instance
	detection        *adapter.Detection
	oneShot, session launchKind
	// sentTags holds the tag of each prompt that the instance has been given.
	sentTags []string
	// deliveryFaults wait for the check initial-input.
	deliveryFaults []*planFault
	executeOnce    sync.Once
}

// Run checks an adapter, in a run of its own.
func Run(ctx context.Context, definition adapter.Definition, options Options) *Report {
	return Examine(ctx, definition, options).AddTo(new(result.Run))
}

// Examined is a checked adapter that has no verdict yet, so more steps can be added.
type Examined struct {
	Target *result.Target
	// Scrub makes the adapter's text fit for a report.
	Scrub  func(string) check.Text
	report *Report
	strict bool
}

// Examine runs every check. Whatever goes wrong is a finding, and the fixture is
// removed, also when ctx is cancelled.
func Examine(ctx context.Context, definition adapter.Definition, options Options) Examined {
	s := &checker{options: options, defineErr: options.LoadError, scrubber: newScrubber()}
	s.session.isSession = true
	s.target.Name = s.scrubber.name(definition.ID)
	s.report = &Report{
		KitVersion: Version, ContractVersion: adapter.ContractVersion, AdapterID: s.target.Name,
		Failures: []Problem{}, Warnings: []Problem{}, Diagnostics: []check.Text{},
	}
	if s.defineErr == nil {
		s.descriptor, s.defineErr = adapter.Define(definition)
	}
	s.runSteps(ctx)
	if s.blocked != "" || s.unsafe {
		s.target.Unchecked = check.Textf("the rest of the kit")
	}
	return Examined{&s.target, s.scrubber.line, s.report, options.Strict}
}

// AddTo puts the target in a run, whose policy decides the outcome, and returns its report.
func (e Examined) AddTo(run *result.Run) *Report {
	run.Policy.Strict = e.strict
	run.Add(e.Target)
	e.report.project(e.Target)
	e.Target.Facts = []check.Text{
		check.Textf("%s passed", result.Count(e.report.Summary.Passed, "check")),
		check.Textf("%s run", result.Count(e.report.Fixture.Spawned, "plan")),
	}
	run.Reports = append(run.Reports, e.report)
	return e.report
}

func (s *checker) runSteps(ctx context.Context) {
	defer s.cleanUp()
	for _, step := range s.steps() {
		s.current = step.name
		if s.blocked == "" && ctx.Err() != nil {
			interrupted := adapter.Errorf(adapter.CodeInvalidInput, "", "the run was interrupted: %w", ctx.Err())
			s.fail(contract.Unusable(interrupted))
		}
		skipReason := s.blocked
		if skipReason == "" {
			skipReason = step.run(ctx)
		}
		failed := s.endStep(skipReason)
		if failed && step.blocking {
			s.blocked = step.name + " failed"
		}
	}
}

// endStep moves the running check's findings to the target.
func (s *checker) endStep(skipReason string) (failed bool) {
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
func (s *checker) cleanUp() {
	s.current = "cleanup"
	if s.instance != nil && s.instance.StrayLines() > 0 {
		message := fmt.Sprintf("held %d line(s) besides the replies, which were skipped", s.instance.StrayLines())
		s.add(ruleByID(ruleStrayOutput), adapter.CodeInvalidConfig, "stdout", message)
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
func (s *checker) passes(err error) bool {
	if err != nil {
		s.fail(err)
	}
	return err == nil
}

func (s *checker) fail(err error) {
	fault, ok := errors.AsType[*adapter.Error](err)
	if !ok {
		fault = adapter.Errorf(adapter.CodeInvalidConfig, "", "%w", err)
	}
	s.blockIfUnusable(err)
	s.unsafe = s.unsafe || fault.Code == adapter.CodeUnsafeLaunch
	s.add(ruleFor(s.current, fault.Code), fault.Code, fault.Path, fault.Message)
}

func (s *checker) blockIfUnusable(err error) {
	if errors.Is(err, contract.ErrUnusable) {
		s.blocked = "the adapter stopped answering in " + s.current
	}
}

func (s *checker) add(rule check.Rule, code adapter.Code, path, message string) {
	finding := rule.At(s.scrubber.name(path), "%s", s.scrubber.line(message))
	finding.Code = string(code)
	s.findings.Add(finding)
}

func (s *checker) checkOptions(context.Context) string {
	o := s.options
	if o.Timeout < 0 {
		s.fail(adapter.Errorf(adapter.CodeInvalidInput, "Timeout", "is negative"))
	}
	if o.ConfigFunc != nil && (o.Config.Command != "" || o.Config.Args != nil || o.Config.Options != nil) {
		s.fail(adapter.Errorf(adapter.CodeInvalidInput, "ConfigFunc", "is set, and so is Config; give one of the two"))
	}
	return ""
}

// faultyCapabilities reports whether the descriptor's fault is in its capabilities.
func (s *checker) faultyCapabilities() bool {
	fault, ok := errors.AsType[*adapter.Error](s.defineErr)
	return ok && (fault.Code == adapter.CodeUnsupportedCapability ||
		strings.HasPrefix(fault.Path, "descriptor.capabilities"))
}

func (s *checker) checkDescriptor(context.Context) string {
	if !s.faultyCapabilities() && s.passes(s.defineErr) {
		s.passes(s.descriptor.CheckIdentity(s.options.RegisteredIDs, s.options.AllowReserved))
	}
	return ""
}

func (s *checker) checkCapabilities(context.Context) string {
	if s.passes(s.defineErr) {
		declared := s.descriptor.Capabilities()
		s.report.Observations.Capabilities = &declared
		s.oneShot.declared, s.session.declared = declared.OneShotLaunch, declared.PersistentSession
	}
	return ""
}

func (s *checker) makeFixture(context.Context) string {
	var err error
	s.fixture, err = NewFixture(s.options.Node)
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

func (s *checker) createInstance(ctx context.Context) string {
	config, err := s.config(ctx)
	if s.passes(err) {
		s.instance, err = contract.NewInstance(ctx, s.descriptor, config, s.options.Timeout)
		s.passes(err)
	}
	return ""
}

// config returns the caller's configuration with the fixture in it.
func (s *checker) config(ctx context.Context) (config adapter.Config, err error) {
	config = s.options.Config
	if s.options.ConfigFunc != nil {
		copied := s.fixture.Fixture
		copied.Prefix = slices.Clone(copied.Prefix)
		configure := func(context.Context) (adapter.Config, error) { return s.options.ConfigFunc(copied), nil }
		config, err = contract.Call(ctx, s.options.Timeout, "ConfigFunc", configure)
		if fault, ok := errors.AsType[*adapter.Error](err); ok {
			return config, adapter.Errorf(adapter.CodeInvalidInput, fault.Path, "%s", fault.Message)
		}
	}
	if config.Command != "" && config.Command != s.fixture.Command {
		return config, adapter.Errorf(adapter.CodeUnsafeLaunch, "config.command",
			"is not the fixture's command, and the kit starts no other; leave it out")
	}
	var tree any
	data, _ := json.Marshal(config) // contract.NewInstance reports an error
	if json.Unmarshal(data, &tree) == nil {
		s.scrubber.hideSecrets(tree, false)
	}
	config.Command, config.Fixture = s.fixture.Command, &s.fixture.Fixture
	return config, nil
}
