package contract

import (
	"slices"
	"strings"

	"github.com/dryfit/dryfit/adapter"
)

// methodsOf returns the contract's names for the methods that an adapter has.
func methodsOf(a adapter.Adapter) []string {
	methods := []string{"launchPolicy"}
	if _, ok := a.(adapter.Detector); ok {
		methods = append(methods, "detect")
	}
	if _, ok := a.(adapter.ConfigurationValidator); ok {
		methods = append(methods, "validateConfiguration")
	}
	if _, ok := a.(adapter.OneShotLauncher); ok {
		methods = append(methods, "resolveLaunch")
	}
	if _, ok := a.(adapter.SessionLauncher); ok {
		methods = append(methods, "resolveSessionLaunch")
	}
	return methods
}

// MissingMethods is the cause of the error of [RequireMethods].
type MissingMethods struct {
	Names   []string
	reasons []string
}

func (m *MissingMethods) Error() string {
	return "without " + strings.Join(m.reasons, ", and without ")
}

// requirement is a method, and the capability that needs it if that is declared.
type requirement struct {
	method, capability string
	declared           bool
}

func requiredMethods(declared adapter.Capabilities) []requirement {
	return slices.DeleteFunc([]requirement{
		{"detect", "detection", declared.Detection},
		{"validateConfiguration", "configuration", declared.Configuration},
		{"resolveLaunch", "oneShotLaunch", declared.OneShotLaunch},
		{"resolveSessionLaunch", "persistentSession", declared.PersistentSession},
		{"launchPolicy", "every adapter", true},
	}, func(r requirement) bool { return !r.declared })
}

// RequireMethods returns an error that names each method that the capabilities
// call for and that is not among methods.
func RequireMethods(declared adapter.Capabilities, methods []string) error {
	var missing MissingMethods
	for _, required := range requiredMethods(declared) {
		if !slices.Contains(methods, required.method) {
			missing.Names = append(missing.Names, required.method)
			missing.reasons = append(missing.reasons, required.method+", which "+required.capability+" needs")
		}
	}
	if len(missing.Names) > 0 {
		return adapter.Errorf(adapter.CodeUnsupportedCapability, "create", "returned an adapter %w", &missing)
	}
	return nil
}
