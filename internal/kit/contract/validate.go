package contract

import (
	"strings"

	"github.com/dryfit/dryfit/adapter"
)

// CheckDetection validates the result of detect.
func CheckDetection(found adapter.Detection) error {
	if found.Available {
		return nil
	}
	return explained("detect", found.Code, found.Details)
}

// CheckCompatibility validates the result of validateConfiguration.
func CheckCompatibility(verdict adapter.Compatibility) error {
	if verdict.Compatible {
		return nil
	}
	return explained("validateConfiguration", verdict.Code, verdict.Details)
}

// CheckPolicy validates the result of launchPolicy.
func CheckPolicy(policy adapter.LaunchPolicy) error {
	switch {
	case policy.Mode != adapter.ModeOneShot && policy.Mode != adapter.ModeBusSupervised:
		return adapter.Errorf(adapter.CodeInvalidConfig, "launchPolicy.mode",
			"is %q, and must be %q or %q", policy.Mode, adapter.ModeOneShot, adapter.ModeBusSupervised)
	case policy.PollIntervalMs < 0:
		return adapter.Errorf(adapter.CodeInvalidConfig, "launchPolicy.pollIntervalMs",
			"is %d, and must be a positive integer", policy.PollIntervalMs)
	}
	return nil
}

// explained requires the code and the details of a negative result.
func explained(method, code, details string) error {
	for _, member := range [][2]string{{"code", code}, {"details", details}} {
		if strings.TrimSpace(member[1]) == "" {
			return adapter.Errorf(adapter.CodeInvalidConfig, method+"."+member[0],
				"is missing; a negative result needs both code and details")
		}
	}
	return nil
}
