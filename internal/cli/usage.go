package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// Usage errors never repeat a value from the command line: it may be a secret,
// and CI logs are often public. cobra's own errors do repeat them.

// usageError is a wrong command line. It points to the command's help.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return result.Errorf(result.InvalidInput, "%w\nSee: %s --help", fmt.Errorf(format, args...), cmd.CommandPath())
}

// flagOfOption holds the flag for each option that a [result.OptionError] names.
var flagOfOption = map[string]string{
	"Call.AllowWrites":    `--allow-writes, or "allowWrites": true in a calls file`,
	"Call.ExpectError":    `--expect-error, or "expectError": true in a calls file`,
	"Options.PinFile":     "--pin",
	"Options.UpdatePin":   "--update-pin",
	"Trust.AllowHTTP":     "--allow-http",
	"mcpcheck.ReadConfig": "--config",
}

// messageOf words an error for the command line, where options are flags.
func messageOf(err error) string {
	fix, ok := errors.AsType[*result.OptionError](err)
	if !ok {
		return err.Error()
	}
	return strings.ReplaceAll(err.Error(), fix.Error(), fix.Advice+" "+flagOfOption[fix.Option])
}

// group returns a command that only holds others. Run by itself it fails, so
// that a mistyped command cannot pass for a check that succeeded.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.ArbitraryArgs, RunE: unknownCommand}
	cmd.AddCommand(commands...)
	return cmd
}

func unknownCommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			names = append(names, sub.Name())
		}
	}
	if len(args) == 0 {
		return usageError(cmd, "%s needs a command: %s", cmd.Name(), strings.Join(names, ", "))
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return usageError(cmd, "unknown command %q; did you mean %q?", check.Name(args[0]), near[0])
	}
	return usageError(cmd, "unknown command; %s has: %s", cmd.Name(), strings.Join(names, ", "))
}

// exactArgs requires one argument for each of the names, such as "ID".
func exactArgs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return usageError(cmd, "%s is missing", names[len(args)])
		case len(args) > len(names) && len(names) == 0:
			return usageError(cmd, "%s takes no arguments, only flags", cmd.Name())
		case len(args) > len(names):
			return usageError(cmd, "too many arguments: %s takes %s; put quotes around one that has spaces",
				cmd.Name(), strings.Join(names, " "))
		}
		return nil
	}
}

func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		dashes := "--"
		if unknown.GetSpecifiedShortnames() != "" {
			dashes = "-"
		}
		name, _, _ := strings.Cut(unknown.GetSpecifiedName(), " ")
		return usageError(cmd, "unknown flag %s%s", dashes, check.Name(name))
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return usageError(cmd, "--%s needs a value", missing.GetFlag().Name)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return usageError(cmd, "--%s must be %s", invalid.GetFlag().Name, expected(invalid.GetFlag().Value))
	}
	return usageError(cmd, "a flag is malformed; write it as --name VALUE or --name=VALUE")
}

func expected(value pflag.Value) string {
	if c, ok := value.(choice); ok {
		return "one of " + strings.Join(c.allowed, ", ")
	}
	switch value.Type() {
	case "duration":
		return "a time with its unit, such as 500ms, 20s or 2m"
	case "bool":
		return "given without a value"
	}
	return "a whole number"
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

// choiceFlag adds a flag whose default is the first of the allowed words.
func choiceFlag(cmd *cobra.Command, flags *pflag.FlagSet, value *string, name, usage string, allowed ...string) {
	*value = allowed[0]
	flags.Var(choice{value, allowed}, name, usage+": "+strings.Join(allowed, ", "))
	completeWith(cmd, name, allowed)
}

func completeWith(cmd *cobra.Command, flag string, words []string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "string" }

func (c choice) Set(word string) error {
	word = strings.ToLower(word)
	if !slices.Contains(c.allowed, word) {
		return errors.New("not an allowed word")
	}
	*c.value = word
	return nil
}
