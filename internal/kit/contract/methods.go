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

// RequireMethods returns an error that names each method that the capabilities
// call for and that is not among methods.
func RequireMethods(declared adapter.Capabilities, methods []string) error {
	var missing MissingMethods
	for _, method := range []struct {
		required     bool
		name, reason string
	}{
		{declared.Detection, "detect", "detection"},
		{declared.Configuration, "validateConfiguration", "configuration"},
		{declared.OneShotLaunch, "resolveLaunch", "oneShotLaunch"},
		{declared.PersistentSession, "resolveSessionLaunch", "persistentSession"},
		{true, "launchPolicy", "every adapter"},
	} {
		if method.required && !slices.Contains(methods, method.name) {
			missing.Names = append(missing.Names, method.name)
			missing.reasons = append(missing.reasons, method.name+", which "+method.reason+" needs")
		}
	}
	if len(missing.Names) > 0 {
		return adapter.Errorf(adapter.CodeUnsupportedCapability, "create", "returned an adapter %w", &missing)
	}
	return nil
}
