package contract

import (
	"encoding/json"
	"strings"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// maxMetadata bounds the one result that is decoded into a tree.
const maxMetadata = 4 << 20

// A descriptor is closed. A result may have further members, which are ignored.

// ReadDescriptor reads a descriptor's members and defines it with create.
func ReadDescriptor(value jsondoc.Value, create adapter.Factory) (adapter.Descriptor, error) {
	object := ReadObject(value, "descriptor")
	object.Require("contractVersion")
	definition := adapter.Definition{ContractVersion: object.Positive("contractVersion"), Create: create}
	if definition.ContractVersion > adapter.ContractVersion {
		return adapter.Define(definition) // a later contract may have other keys
	}
	object.Only("contractVersion", "id", "capabilities", "create")
	object.Require("id")
	definition.ID = object.String("id")
	definition.Capabilities = ReadCapabilities(object.Object("capabilities"))
	if err := object.Err(); err != nil {
		return adapter.Descriptor{}, err
	}
	return adapter.Define(definition)
}

// ReadCapabilities reads a descriptor's capabilities.
func ReadCapabilities(object Object) adapter.Capabilities {
	keys := []string{"detection", "configuration", "oneShotLaunch", "persistentSession"}
	object.Only(keys...)
	object.Require(keys...)
	return adapter.Capabilities{
		Detection: object.Bool("detection"), Configuration: object.Bool("configuration"),
		OneShotLaunch: object.Bool("oneShotLaunch"), PersistentSession: object.Bool("persistentSession"),
	}
}

// ReadDetection reads the result of detect.
func ReadDetection(result Object) adapter.Detection {
	result.Require("available")
	return adapter.Detection{
		Available: result.Bool("available"), Command: result.String("command"),
		RuntimeCommand: result.String("runtimeCommand"), ResolvedCommand: result.String("resolvedCommand"),
		Prefix: result.Strings("prefix"), Version: result.String("version"),
		Code: result.String("code"), Details: result.String("details"),
	}
}

// ReadCompatibility reads the result of validateConfiguration.
func ReadCompatibility(result Object) adapter.Compatibility {
	result.Require("compatible")
	return adapter.Compatibility{
		Compatible: result.Bool("compatible"), Code: result.String("code"), Details: result.String("details"),
	}
}

// ReadLaunchPolicy reads the result of launchPolicy.
func ReadLaunchPolicy(result Object) adapter.LaunchPolicy {
	result.Require("mode")
	mode := adapter.Mode(result.String("mode"))
	return adapter.LaunchPolicy{Mode: mode, PollIntervalMs: result.Positive("pollIntervalMs")}
}

// ReadPlan reads the result of resolveLaunch.
func ReadPlan(result Object) adapter.Plan {
	result.Require("command", "args")
	if shell := result.value.Get("shell"); shell.IsTrue() || shell.Str() != "" {
		result.Fail("shell", "is set, but a host never starts a shell")
	}
	return adapter.Plan{
		Command: result.String("command"), Prefix: result.Strings("prefix"), Args: result.Strings("args"),
		Cwd: result.String("cwd"), ResolvedCommand: result.String("resolvedCommand"),
		PromptOnStdin: result.Bool("promptOnStdin"), HasEnv: hasMembers(result.value.Get("env")),
	}
}

func hasMembers(value jsondoc.Value) bool {
	for range value.Members() {
		return true
	}
	return value.Len() > 0
}

// ReadSessionPlan reads the result of resolveSessionLaunch.
func ReadSessionPlan(result Object) adapter.Plan {
	plan := ReadPlan(result)
	result.Require("initialInputConsumed")
	plan.InitialInputConsumed = result.Bool("initialInputConsumed")
	return plan
}

// ReadMetadata reads the result of capabilities.
func ReadMetadata(result Object) (facts map[string]any) {
	if len(result.value.Raw()) > maxMetadata {
		result.Fail("", "is larger than the limit of %s", sys.FormatSize(maxMetadata))
	} else if err := json.Unmarshal([]byte(result.value.Raw()), &facts); err != nil {
		result.Fail("", "holds a number that is out of range")
	}
	return facts
}

// CheckDetection validates the result of detect.
func CheckDetection(found adapter.Detection) error {
	if found.Available {
		return nil
	}
	return requireExplanation("detect", found.Code, found.Details)
}

// CheckCompatibility validates the result of validateConfiguration.
func CheckCompatibility(verdict adapter.Compatibility) error {
	if verdict.Compatible {
		return nil
	}
	return requireExplanation("validateConfiguration", verdict.Code, verdict.Details)
}

// CheckPolicy validates the result of launchPolicy.
func CheckPolicy(policy adapter.LaunchPolicy) error {
	switch {
	case policy.Mode != adapter.ModeOneShot && policy.Mode != adapter.ModeBusSupervised:
		return invalid("launchPolicy.mode",
			"is %q, and must be %q or %q", policy.Mode, adapter.ModeOneShot, adapter.ModeBusSupervised)
	case policy.PollIntervalMs < 0:
		return invalid("launchPolicy.pollIntervalMs", "is %d, and must be a positive integer", policy.PollIntervalMs)
	}
	return nil
}

// requireExplanation asks for the code and the details of a negative result.
func requireExplanation(method, code, details string) error {
	for _, member := range [][2]string{{"code", code}, {"details", details}} {
		if strings.TrimSpace(member[1]) == "" {
			return invalid(method+"."+member[0], "is missing; a negative result needs both code and details")
		}
	}
	return nil
}
