package adapter

import (
	"context"
	"slices"
)

// Adapter is an instance that a [Factory] made. It also implements the interface
// of each capability that it declared. A host makes one call at a time, and each
// has a deadline. An error that is an [*Error] keeps its code; any other, like a
// panic, becomes [CodeMethodFailed].
type Adapter interface {
	LaunchPolicy(ctx context.Context) (LaunchPolicy, error)
}

// Detector finds the agent's executable.
type Detector interface {
	Detect(ctx context.Context, request DetectRequest) (Detection, error)
}

// ConfigurationValidator says whether the adapter can work with its [Config].
type ConfigurationValidator interface {
	ValidateConfiguration(ctx context.Context, request ConfigurationRequest) (Compatibility, error)
}

// OneShotLauncher plans a process that handles one prompt and exits.
type OneShotLauncher interface {
	ResolveLaunch(ctx context.Context, request LaunchRequest) (Plan, error)
}

// SessionLauncher plans an interactive process on a terminal.
type SessionLauncher interface {
	ResolveSessionLaunch(ctx context.Context, request LaunchRequest) (Plan, error)
}

// CapabilityReporter is optional. It returns legacy metadata, which must be JSON
// and which decides nothing. A nil map means that there is none.
type CapabilityReporter interface {
	Capabilities(ctx context.Context) (map[string]any, error)
}

// DetectRequest is the input of [Detector].
type DetectRequest struct {
	// Root is the repository that the agent will work in.
	Root string `json:"root"`
	// Version asks for the executable's version, which may take running it.
	Version bool `json:"version"`
}

// Detection is the result of [Detector].
type Detection struct {
	Available bool `json:"available"`
	// Command is the command as it was configured.
	Command string `json:"command,omitempty"`
	// RuntimeCommand is what a plan starts, if that is not Command.
	RuntimeCommand string `json:"runtimeCommand,omitempty"`
	// ResolvedCommand is the file that Command stands for.
	ResolvedCommand string `json:"resolvedCommand,omitempty"`
	// Prefix is the prefix of every plan. Nil means that it is not reported.
	Prefix  []string `json:"prefix,omitzero"`
	Version string   `json:"version,omitempty"`
	// Code and Details are required when the agent is not available.
	Code    string `json:"code,omitempty"`
	Details string `json:"details,omitempty"`
}

// ConfigurationRequest is the input of [ConfigurationValidator].
type ConfigurationRequest struct {
	// Root is the repository that the agent will work in.
	Root string `json:"root"`
	// Setup is true when the configuration is about to be saved.
	Setup bool `json:"setup"`
}

// Compatibility is the result of [ConfigurationValidator].
type Compatibility struct {
	Compatible bool `json:"compatible"`
	// Code and Details are required when the configuration is not compatible.
	Code    string `json:"code,omitempty"`
	Details string `json:"details,omitempty"`
}

// LaunchRequest is the input of both launch kinds.
type LaunchRequest struct {
	// Root is the absolute path of the repository that the agent works in.
	Root string `json:"root"`
	// Prompt must reach the agent once, byte for byte. A session may have none.
	Prompt string `json:"prompt"`
	// Agent is the id that the user gave the agent.
	Agent string `json:"agent"`
	// Language is the language of the conversation, such as "en".
	Language string `json:"language"`
}

// Plan is a process to start: Command, then Prefix, then Args, with no shell.
type Plan struct {
	Command string `json:"command"`
	// Prefix holds the arguments that select the program, such as the script
	// that an interpreter runs.
	Prefix []string `json:"prefix,omitzero"`
	Args   []string `json:"args"`
	// Cwd is empty or the request's root.
	Cwd string `json:"cwd,omitempty"`
	// ResolvedCommand, if set, repeats that of [Detection].
	ResolvedCommand string `json:"resolvedCommand,omitempty"`
	// PromptOnStdin asks the host to write a one-shot's prompt to its stdin.
	PromptOnStdin bool `json:"promptOnStdin,omitempty"`
	// InitialInputConsumed says that Args hold a session's first prompt.
	// Otherwise the host types it.
	InitialInputConsumed bool `json:"initialInputConsumed"`
	// HasEnv is set by a host that has read this plan from JSON with an "env" member.
	// The contract has no such member, so it is never applied.
	HasEnv bool `json:"-"`
}

// Argv returns the command, the prefix and the arguments as one list.
func (p Plan) Argv() []string { return slices.Concat([]string{p.Command}, p.Prefix, p.Args) }

// Mode says how a host supervises an agent.
type Mode string

// The modes of a [LaunchPolicy].
const (
	ModeOneShot       Mode = "one-shot"
	ModeBusSupervised Mode = "bus-supervised"
)

// LaunchPolicy is the result of [Adapter].
type LaunchPolicy struct {
	Mode Mode `json:"mode"`
	// PollIntervalMs is positive, or zero for the host's default.
	PollIntervalMs int `json:"pollIntervalMs,omitempty"`
}
