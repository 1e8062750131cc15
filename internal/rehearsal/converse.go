package rehearsal

import (
	"context"
	"net/http"
	"strings"
)

// Player answers a request in the stand-in's place, as a model that asks for tools
// does. If it returns false, it has written nothing, and the stand-in answers.
type Player func(http.ResponseWriter, ModelRequest) bool

// Converse starts the CLI with stdio servers, whose commands are given by key, and lets
// player speak for the model until the CLI ends. args follow the CLI's own.
func (c *CLI) Converse(ctx context.Context, servers map[string][]string, args []string, player Player) (Result, error) {
	var ended Result
	err := c.onStage(func(stage *Stage) error {
		stage.Model.player.Store(&player)
		entries := map[string]string{}
		for key, command := range servers {
			entries[key] = fillEntry(c.record.CLI.Replay.Entry, key, command)
		}
		err := c.configure(stage, entries)
		if err != nil {
			return err
		}
		cmd := stage.Command(c.command, c.record.CLI.Replay.Args...)
		cmd.Args = append(cmd.Args, args...)
		cmd.Stdin = strings.NewReader("Call the tools.")
		ended, err = stage.Run(ctx, cmd, Options{Limit: 3 * runLimit})
		return err
	})
	return ended, err
}
