package suite

import (
	"context"

	"github.com/dryfit/dryfit/adapter"
)

func (s *checker) checkDetection(ctx context.Context) string {
	if !s.descriptor.Capabilities().Detection {
		return notDeclared
	}
	found, err := s.instance.Detect(ctx, adapter.DetectRequest{Root: s.fixture.Root, Version: true})
	if !s.passes(err) {
		return ""
	}
	s.report.Observations.Detection = &DetectionObservation{
		found.Available, s.scrubber.name(found.Version), s.scrubber.name(found.Code),
	}
	if found.Available {
		s.detection = &found
	} else {
		s.fail(adapter.Errorf(adapter.CodeMethodFailed, "detect",
			"did not find the fixture's agent (%s): %s", found.Code, found.Details))
	}
	return ""
}

func (s *checker) checkConfiguration(ctx context.Context) string {
	if !s.descriptor.Capabilities().Configuration {
		return notDeclared
	}
	verdict, err := s.instance.ValidateConfiguration(ctx, adapter.ConfigurationRequest{Root: s.fixture.Root, Setup: true})
	if !s.passes(err) {
		return ""
	}
	s.report.Observations.Configuration = &ConfigurationObservation{verdict.Compatible, s.scrubber.name(verdict.Code)}
	if !verdict.Compatible {
		s.fail(adapter.Errorf(adapter.CodeMethodFailed, "validateConfiguration",
			"refused the configuration (%s): %s", verdict.Code, verdict.Details))
	}
	return ""
}

func (s *checker) checkPolicy(ctx context.Context) string {
	if policy, err := s.instance.LaunchPolicy(ctx); s.passes(err) {
		s.report.Observations.LaunchPolicy = &policy
	}
	return ""
}

func (s *checker) checkMetadata(ctx context.Context) string {
	facts, err := s.instance.Capabilities(ctx)
	switch {
	case !s.passes(err):
	case facts == nil:
		return "the adapter does not have this optional method"
	default:
		s.report.Observations.RuntimeCapabilities = s.scrubber.metadata(facts)
	}
	return ""
}
