package cli

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/render"
)

// Commands that manage state, unlike the checks, answer programs with --json.

// jsonFlag adds --json to cmd and to the commands below it.
func jsonFlag(cmd *cobra.Command) {
	cmd.PersistentFlags().Bool("json", false, "print the result, or the error, as JSON")
}

// reply prints the result of a command. With --json that is {ok, command} and
// the members of fields, a struct or a map; otherwise forPeople prints it.
func (a *app) reply(cmd *cobra.Command, fields any, forPeople func()) error {
	if asJSON, _ := cmd.Flags().GetBool("json"); !asJSON {
		forPeople()
		return nil
	}
	return a.writeReply(cmd, true, fields)
}

// writeReply joins two objects as text, so that a long reply is encoded only once.
func (a *app) writeReply(cmd *cobra.Command, ok bool, fields any) error {
	var head, members bytes.Buffer
	err := errors.Join(render.JSON(&members, fields), render.JSON(&head, struct {
		OK      bool   `json:"ok"`
		Command string `json:"command"`
	}{ok, strings.Join(strings.Fields(cmd.CommandPath())[1:], ".")}))
	if err != nil {
		return err
	}
	reply := head.Bytes()
	if rest, hasMembers := bytes.CutPrefix(members.Bytes(), []byte("{\n")); hasMembers {
		reply = slices.Concat(bytes.TrimSuffix(reply, []byte("\n}\n")), []byte(",\n"), rest)
	}
	_, err = a.stdout.Write(reply)
	return err
}

// codedError is a fault.Error or an adapter.Error: one with a stable code for --json.
type codedError interface {
	error
	ErrorCode() string
	// Recoverable reports whether the user can put the cause right and try again.
	Recoverable() bool
}

func (a *app) replyFailure(cmd *cobra.Command, err error) {
	detail := struct {
		Code        string `json:"code"`
		Message     string `json:"message"`
		Recoverable bool   `json:"recoverable"`
	}{Code: "COMMAND_FAILED", Message: withoutControls(err.Error())}
	if coded, ok := errors.AsType[codedError](err); ok {
		detail.Code, detail.Recoverable = coded.ErrorCode(), coded.Recoverable()
	} else if errors.Is(err, errInterrupted) {
		detail.Code, detail.Recoverable = "INTERRUPTED", true
	}
	_ = a.writeReply(cmd, false, map[string]any{"error": detail}) // the exit code still tells
}

// wantsJSON looks at the arguments too, since parsing stops at a wrong flag.
func wantsJSON(cmd *cobra.Command, args []string) bool {
	flag := cmd.Flag("json")
	if flag == nil {
		return false
	}
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return flag.Value.String() == "true" || slices.Contains(args, "--json")
}
