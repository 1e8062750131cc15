package task

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/store"
)

const projectRecord = "config"

// Source is where an agent's command comes from.
type Source string

// The sources, from the strongest to the weakest.
const (
	Project        Source = "project"
	User           Source = "user"
	AdapterDefault Source = "adapter-default"
)

// Agent is the effective set-up of one agent.
type Agent struct {
	ID      string `json:"id"`
	Adapter string `json:"adapter"`
	// Command is as it was typed.
	Command       string `json:"command"`
	CommandSource Source `json:"commandSource"`
	// Version is what the adapter detected, if anything.
	Version *check.Text `json:"version"`
	// Error says why the agent cannot be started now.
	Error string `json:"error,omitempty"`

	args    []string
	options json.RawMessage
	signs   contract.Signs
}

type project struct {
	Agents map[string]projectAgent `json:"agents"`
}

type projectAgent struct {
	Adapter string `json:"adapter"`
	Command string `json:"command,omitempty"`
	// Args is nil if it is not set, which differs from an empty list.
	Args []string `json:"args,omitzero"`
	// Options is a JSON object, or nil if it is not set.
	Options json.RawMessage `json:"options,omitzero"`
	// Signs is nil if it is not set.
	Signs *contract.Signs `json:"signs,omitzero"`
}

func loadProject(tx *store.Tx) (p project, err error) {
	_, err = tx.Get(projectRecord, &p)
	if p.Agents == nil {
		p.Agents = map[string]projectAgent{}
	}
	return p, err
}

// readSetup returns the two configurations.
func readSetup(b *store.Bus) (p project, user *kit.Config, err error) {
	err = b.View(func(tx *store.Tx) (err error) {
		p, err = loadProject(tx)
		return err
	})
	if err == nil {
		user, err = kit.ReadConfig()
	}
	return p, user, err
}

// requireAgent fails unless the project has set up an agent.
func requireAgent(tx *store.Tx, id string) error {
	p, err := loadProject(tx)
	return cmp.Or(err, p.require(id))
}

func (p project) require(id string) error {
	if _, ok := p.Agents[id]; ok {
		return nil
	}
	return result.Errorf(result.AgentNotFound,
		"agent %q is not set up in this project; run `dryfit setup configure --agent %[1]s --adapter ID`", check.Name(id))
}

// effective applies the precedence, to the command, the arguments, the options and the signs apart.
func effective(id string, project projectAgent, user kit.Agent) Agent {
	agent := Agent{ID: id, Adapter: project.Adapter, CommandSource: AdapterDefault, args: project.Args, options: project.Options}
	if project.Command != "" {
		agent.Command, agent.CommandSource = project.Command, Project
	} else if user.Command != "" {
		agent.Command, agent.CommandSource = user.Command, User
	}
	if agent.args == nil {
		agent.args = user.Args
	}
	if agent.options == nil {
		agent.options = user.Options
	}
	agent.signs = *cmp.Or(project.Signs, user.Signs, &contract.Signs{})
	return agent
}

// SignsOf returns the signs that are set up for the agent of a session.
func SignsOf(b *store.Bus, sessionID string) (contract.Signs, error) {
	var s session.Session
	if err := b.View(func(tx *store.Tx) (err error) {
		s, err = session.Get(tx, sessionID)
		return err
	}); err != nil {
		return contract.Signs{}, err
	}
	p, user, err := readSetup(b)
	if err != nil {
		return contract.Signs{}, err
	}
	return effective(s.AgentID, p.Agents[s.AgentID], user.Agents[s.AgentID]).signs, nil
}

// Agents returns each agent of the project, as its adapter finds it now. One that
// cannot be started has an Error, and affects no other.
func Agents(ctx context.Context, b *store.Bus) ([]Agent, error) {
	p, user, err := readSetup(b)
	if err != nil {
		return nil, err
	}
	agents := []Agent{}
	for _, id := range slices.Sorted(maps.Keys(p.Agents)) {
		agent := effective(id, p.Agents[id], user.Agents[id])
		if err := agent.detect(ctx, b.Root(), false); err != nil {
			agent.Error = err.Error()
		}
		agents = append(agents, agent)
	}
	return agents, ctx.Err()
}

// withInstance loads the agent's adapter for the length of use. Its error names the agent.
func (a *Agent) withInstance(ctx context.Context, use func(*contract.Instance, *kit.Loaded) error) (err error) {
	defer func() {
		if err != nil {
			err = cmp.Or(ctx.Err(), fmt.Errorf("agent %s (%s): %w", a.ID, a.describe(), err))
		}
	}()
	config, err := a.config()
	if err != nil {
		return err
	}
	loaded, err := kit.Load(ctx, a.Adapter, 0)
	if err != nil {
		return err
	}
	defer loaded.Close()
	instance, err := contract.NewInstance(ctx, loaded.Descriptor, config, 0)
	if err == nil {
		err = use(instance, loaded)
	}
	if err != nil {
		return fmt.Errorf(
			"%w\nChange the command with `dryfit setup configure`, or test the adapter with `dryfit check adapter %s`",
			err, check.Name(a.Adapter))
	}
	return nil
}

// config returns what the adapter is created with.
func (a *Agent) config() (adapter.Config, error) {
	config := adapter.Config{Command: a.Command, Args: a.args}
	if a.options != nil && json.Unmarshal(a.options, &config.Options) != nil {
		return config, result.Errorf(result.InvalidInput, "its options must be a JSON object whose numbers fit a float64")
	}
	for _, reserved := range []string{"command", "args", "conformanceFixture"} {
		if _, found := config.Options[reserved]; found {
			return config, result.Errorf(result.InvalidInput, "%q cannot be one of its options, since dryfit sets that member itself", reserved)
		}
	}
	return config, nil
}

func (a *Agent) describe() string {
	parts := []string{"adapter " + check.Name(a.Adapter).String()}
	if a.Command != "" {
		parts = append(parts, "command "+check.Line(a.Command).String())
	}
	return strings.Join(parts, ", ")
}
