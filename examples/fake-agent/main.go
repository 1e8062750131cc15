// Command fake-agent stands in for a coding-agent CLI, offline. It changes no
// file. It acknowledges each prompt, and runs the `dryfit task done` command that a
// task's prompt ends with, reporting the commit abc1234.
//
//	fake-agent --version
//	fake-agent run [-- PROMPT]     one prompt, from stdin if it is not given
//	fake-agent chat [-- PROMPT]    a session, which Ctrl-C or Ctrl-D ends
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

const (
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	ctrlC, ctrlD         = 3, 4
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "fake-agent:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	if len(args) == 1 && args[0] == "--version" {
		fmt.Println("fake-agent 1.0.0")
		return nil
	}
	if len(args) == 0 || args[0] != "run" && args[0] != "chat" {
		return errors.New("usage: fake-agent (run | chat) [--model NAME] [-- PROMPT]")
	}
	// Like a real CLI, it takes a prompt that starts with a dash for a flag.
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	flags.String("model", "", "has no effect")
	_ = flags.Parse(args[1:]) // it exits on an error
	prompt := flags.Arg(0)
	if args[0] == "chat" {
		return chat(prompt)
	}
	if flags.NArg() == 0 {
		input, err := io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
		prompt = string(input)
	}
	fmt.Println(answer(prompt))
	return nil
}

func chat(first string) error {
	// A terminal in its usual mode cuts a long line.
	if fd := int(os.Stdin.Fd()); term.IsTerminal(fd) {
		usual, err := term.MakeRaw(fd)
		if err != nil {
			return err
		}
		defer func() { _ = term.Restore(fd, usual) }()
		fmt.Print("\x1b[?2004h") // ask for bracketed pastes
		defer fmt.Print("\x1b[?2004l")
	}
	keys := bufio.NewReader(os.Stdin)
	for prompt, more := first, true; more; prompt, more = readPrompt(keys) {
		if prompt != "" {
			fmt.Print("\r\n", strings.ReplaceAll(answer(prompt), "\n", "\r\n"), "\r\n")
		}
		fmt.Print("ready> ")
	}
	return nil
}

// readPrompt reads up to an Enter that is outside a paste.
func readPrompt(keys *bufio.Reader) (prompt string, more bool) {
	var typed strings.Builder
	pasting := false
	for {
		key, err := keys.ReadByte()
		switch {
		case err != nil || key == ctrlC || key == ctrlD:
			return "", false
		case !pasting && (key == '\r' || key == '\n'):
			return strings.NewReplacer(pasteStart, "", pasteEnd, "", "\r", "\n").Replace(typed.String()), true
		}
		typed.WriteByte(key)
		// Enter is pressed only for an agent that shows what it was sent.
		switch text := typed.String(); {
		case strings.HasSuffix(text, pasteStart):
			pasting = true
		case strings.HasSuffix(text, pasteEnd):
			pasting = false
			fmt.Printf("[Pasted %d lines]", strings.Count(text, "\n")+1)
		case !pasting && !strings.Contains(text, "\x1b"):
			_, _ = os.Stdout.Write([]byte{key})
		}
	}
}
