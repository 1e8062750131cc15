// Package adapter is version 1 of the Adapter Contract. An adapter tells a host
// how to find and start one coding-agent CLI. It returns facts, and the host
// owns every process.
//
// Implement [Adapter] and the interface of each capability, and pass a
// [Definition] to [Define]. Check the result with package adaptertest, and make
// it a program that dryfit can register with [Serve].
package adapter

import (
	"context"
	"regexp"
	"slices"
	"sync"
)

// ContractVersion is the version of the contract that this package implements.
// It is independent of the versions of dryfit and of the conformance kit.
const ContractVersion = 1

const maxIDLength = 64

var kebabCase = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
})

// Capabilities says which methods an adapter has. At least one of the two launch
// kinds is required.
type Capabilities struct {
	// Detection promises [Detector].
	Detection bool `json:"detection"`
	// Configuration promises [ConfigurationValidator].
	Configuration bool `json:"configuration"`
	// OneShotLaunch promises [OneShotLauncher].
	OneShotLaunch bool `json:"oneShotLaunch"`
	// PersistentSession promises [SessionLauncher].
	PersistentSession bool `json:"persistentSession"`
}

// Factory makes an adapter for one configuration, which is its own to keep.
type Factory func(ctx context.Context, config Config) (Adapter, error)

// Definition is a factory with its public metadata, not yet validated.
type Definition struct {
	// ContractVersion must be [ContractVersion].
	ContractVersion int `json:"contractVersion"`
	// ID is lowercase kebab-case, of at most 64 characters.
	ID           string       `json:"id"`
	Capabilities Capabilities `json:"capabilities"`
	Create       Factory      `json:"-"`
}

// Descriptor is a validated [Definition] that can no longer change.
type Descriptor struct{ definition Definition }

// Define validates a definition and freezes it. An error is an [*Error]. Whether
// the id is free depends on the host, which asks [Descriptor.CheckIdentity].
func Define(d Definition) (Descriptor, error) {
	switch {
	case d.ContractVersion != ContractVersion:
		return Descriptor{}, invalid("contractVersion", "is %d, and this host supports only version %d", d.ContractVersion, ContractVersion)
	case len(d.ID) > maxIDLength:
		return Descriptor{}, invalid("id", "is longer than the limit of %d characters", maxIDLength)
	case !kebabCase().MatchString(d.ID):
		return Descriptor{}, invalid("id", "is %q, and must be lowercase kebab-case that starts with a letter, such as my-cli", d.ID)
	case d.Create == nil:
		return Descriptor{}, invalid("create", "is missing, and must be a function that returns the adapter")
	case !d.Capabilities.OneShotLaunch && !d.Capabilities.PersistentSession:
		return Descriptor{}, Errorf(CodeUnsupportedCapability, "capabilities",
			"has no launch kind: oneShotLaunch or persistentSession is required")
	}
	return Descriptor{d}, nil
}

// MustDefine is [Define] for a package-level variable. It panics on an error.
func MustDefine(d Definition) Descriptor {
	descriptor, err := Define(d)
	if err != nil {
		panic(err)
	}
	return descriptor
}

// ID returns the adapter's id.
func (d Descriptor) ID() string { return d.definition.ID }

// Capabilities returns what the adapter declared. A host decides from these, and
// never from [CapabilityReporter].
func (d Descriptor) Capabilities() Capabilities { return d.definition.Capabilities }

// Definition returns a copy of what was defined.
func (d Descriptor) Definition() Definition { return d.definition }

// CheckIdentity returns an [*Error] if the id is one of registered or, unless
// allowReserved is set, of [ReservedIDs].
func (d Descriptor) CheckIdentity(registered []string, allowReserved bool) error {
	switch {
	case !allowReserved && slices.Contains(ReservedIDs(), d.ID()):
		return invalid("id", "%q is reserved for a built-in adapter; choose another id", d.ID())
	case slices.Contains(registered, d.ID()):
		return invalid("id", "%q is already registered; choose another id", d.ID())
	}
	return nil
}

// ReservedIDs returns the ids of the built-in adapters.
func ReservedIDs() []string {
	return []string{"codex-cli", "antigravity-cli", "generic-cli", "claude-code", "gemini-cli", "copilot-cli", "opencode", "qwen-code"}
}
