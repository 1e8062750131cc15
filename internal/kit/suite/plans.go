package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit/contract"
)

// launchKind is what the suite has learnt of one-shot or of session plans.
type launchKind struct {
	isSession, declared bool
	// hasSoundPlan means that at least one plan was sound enough to look for its prompt.
	hasSoundPlan bool
	// valid is the plan for the fixture's prompt, if the validator accepted it.
	valid       *adapter.Plan
	observation *LaunchObservation
	// notExecuted says why that plan was not started, and processErr how it failed.
	notExecuted string
	processErr  error
}

func (k *launchKind) method() string {
	if k.isSession {
		return "resolveSessionLaunch"
	}
	return "resolveLaunch"
}

// planFault is one fault, with every prompt that showed it. rule is set for a warning.
type planFault struct {
	adapter.Error
	rule   string
	labels []string
}

// checkPlans resolves and validates a plan for each of the trial prompts.
func (s *checker) checkPlans(ctx context.Context, kind *launchKind) string {
	if !kind.declared {
		return notDeclared
	}
	var faults []*planFault
	trials := trialPrompts(kind.isSession)
	if s.fixture.Prompt != DefaultPrompt {
		trials[0] = trial{prompt: s.fixture.Prompt} // no tag, since it may occur in any plan
	}
	for _, t := range trials {
		failures, warnings := s.tryPrompt(ctx, kind, t)
		for _, failure := range failures {
			faults = mergeFault(faults, planFault{Error: *failure}, t.label)
		}
		for _, w := range warnings {
			problem := adapter.Error{Code: w.Code, Path: w.Path, Message: w.Message}
			faults = mergeFault(faults, planFault{Error: problem, rule: w.Rule}, t.label)
		}
		if s.blocked != "" {
			faults = append(s.deliveryFaults, faults...) // initial-input will not run
			break
		}
	}
	for _, fault := range faults {
		if fault.Code == adapter.CodeInputMismatch && s.blocked == "" {
			s.deliveryFaults = append(s.deliveryFaults, fault)
		} else {
			s.reportFault(fault)
		}
	}
	return ""
}

// checkOversizedPrompt notes a one-shot that cannot take a prompt which fits in no argument.
func (s *checker) checkOversizedPrompt(ctx context.Context) {
	request := s.request(oversizedPrompt())
	plan, err := s.instance.Resolve(ctx, request, false)
	if errors.Is(err, contract.ErrUnusable) {
		s.fail(err)
		return
	}
	if err == nil {
		failures, _ := adapter.ValidatePlan(plan, adapter.Expectation{Request: request})
		if len(failures) == 0 {
			return
		}
	}
	s.add(ruleByID(ruleLongPrompt), adapter.CodeInvalidInput, "resolveLaunch",
		"has no route for a prompt over 128 KiB, such as stdin")
}

func (s *checker) request(prompt string) adapter.LaunchRequest {
	return adapter.LaunchRequest{Root: s.fixture.Root, Prompt: prompt, Agent: "conformance-agent", Language: "en"}
}

func (s *checker) tryPrompt(ctx context.Context, kind *launchKind, t trial) ([]*adapter.Error, []adapter.Warning) {
	request := s.request(t.prompt)
	plan, err := s.instance.Resolve(ctx, request, kind.isSession)
	if t.tag != "" {
		s.sentTags = append(s.sentTags, t.tag)
	}
	if fault, ok := errors.AsType[*adapter.Error](err); ok {
		s.blockIfUnusable(err)
		return []*adapter.Error{fault}, nil
	}
	failures, warnings := adapter.ValidatePlan(plan, adapter.Expectation{
		Request: request, Session: kind.isSession, Detection: s.detection, Fixture: &s.fixture.Fixture,
	})
	others := slices.DeleteFunc(slices.Clone(failures), func(f *adapter.Error) bool {
		return f.Code == adapter.CodeInputMismatch
	})
	if len(others) == 0 {
		kind.hasSoundPlan = true
	}
	// A stale prompt explains whatever else is wrong with this one's delivery.
	if slices.ContainsFunc(s.sentTags, func(tag string) bool { return tag != t.tag && anyContains(plan.Args, tag) }) {
		stale := adapter.Errorf(adapter.CodeInputMismatch, kind.method()+".args",
			"holds a prompt that is left over from an earlier call")
		failures, warnings = slices.Concat(others, []*adapter.Error{stale}), nil
	}
	if t.label == "" {
		s.observe(kind, plan)
		if len(failures) == 0 {
			kind.valid = &plan
		}
	}
	return failures, warnings
}

func anyContains(args []string, text string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, text) })
}

// mergeFault adds a fault unless an earlier prompt showed the same one.
func mergeFault(faults []*planFault, fault planFault, label string) []*planFault {
	member := func(path string) string { name, _, _ := strings.Cut(path, "["); return name }
	i := slices.IndexFunc(faults, func(known *planFault) bool {
		// Other messages may quote the prompt, and so differ each time.
		return known.Code == fault.Code && known.rule == fault.rule && member(known.Path) == member(fault.Path) &&
			(fault.Code != adapter.CodeInputMismatch || known.Message == fault.Message || known.labels[0] == "")
	})
	if i < 0 {
		i, faults = len(faults), append(faults, &fault)
	}
	faults[i].labels = append(faults[i].labels, label)
	return faults
}

// reportFault names the prompts behind a fault, unless even the plain one shows it.
func (s *checker) reportFault(fault *planFault) {
	const named = 3
	switch labels := fault.labels; {
	case labels[0] == "" || fault.rule == adapter.RulePromptReadAsFlag:
	case len(labels) > named:
		fault.Message = fmt.Sprintf("for %d of the prompts, %s", len(labels), fault.Message)
	default:
		fault.Message = "for a prompt with " + strings.Join(labels, " or ") + ", " + fault.Message
	}
	if fault.rule != "" {
		s.add(ruleByID(fault.rule), fault.Code, fault.Path, fault.Message)
	} else {
		s.fail(&fault.Error)
	}
}

func (s *checker) checkInitialInput(ctx context.Context) string {
	for _, fault := range s.deliveryFaults {
		s.reportFault(fault)
	}
	if !s.oneShot.hasSoundPlan && !s.session.hasSoundPlan {
		return "no plan is sound"
	}
	// This comes last, so that a prompt that the adapter keeps cannot spoil the other plans.
	if plan := s.oneShot.valid; plan != nil && !plan.PromptOnStdin {
		s.checkOversizedPrompt(ctx)
	}
	return ""
}

func (s *checker) observe(kind *launchKind, plan adapter.Plan) {
	quoted := make([]string, len(plan.Args))
	for i, arg := range plan.Args {
		quoted[i] = strconv.Quote(arg)
	}
	kind.observation = &LaunchObservation{
		ArgumentCount: len(plan.Args), PromptDelivery: "argument",
		Arguments: s.scrubber.line("[" + strings.Join(quoted, ", ") + "]"),
	}
	if kind.isSession {
		s.report.Observations.PersistentSession = kind.observation
		kind.observation.InitialInputConsumed = &plan.InitialInputConsumed
		if !plan.InitialInputConsumed {
			kind.observation.PromptDelivery = "typed"
		}
		return
	}
	s.report.Observations.OneShotLaunch = kind.observation
	if plan.PromptOnStdin {
		kind.observation.PromptDelivery = "stdin"
	}
}
