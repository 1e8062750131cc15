package demo

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/runtime/task"
)

// agentArgument is the first argument that makes this executable the agent.
const agentArgument = "__dryfit-demo-agent"

func init() {
	if len(os.Args) < 2 || os.Args[1] != agentArgument {
		return
	}
	if len(os.Args) > 2 && os.Args[2] == "--version" {
		fmt.Println("demo-agent 1.0.0")
	} else if err := converse(); err != nil {
		fmt.Printf("demo-agent: %v\r\n", err)
		syscall.Exit(1)
	}
	syscall.Exit(0)
}

func converse() error {
	const interrupt, pasteStart, pasteEnd = 0x03, "\x1b[200~", "\x1b[201~"
	if cols, _, _ := term.GetSize(int(os.Stdout.Fd())); cols == 0 {
		return errors.New("it needs a terminal with a size")
	}
	if _, err := term.MakeRaw(int(os.Stdin.Fd())); err != nil {
		return err
	}
	keys := bufio.NewReader(os.Stdin)
	fmt.Print("\x1b[6n")
	if _, err := keys.ReadString('R'); err != nil {
		return err
	}
	fmt.Print("\x1b[?2004h\x1b[1mdemo-agent\x1b[0m is ready\r\n> ")
	var typed strings.Builder
	for {
		key, err := keys.ReadByte()
		if err != nil || key == interrupt {
			return err
		}
		if text := typed.String(); key != '\r' || strings.Count(text, pasteStart) > strings.Count(text, pasteEnd) {
			typed.WriteByte(key)
			continue
		}
		text := strings.NewReplacer(pasteStart, "", pasteEnd, "", "\r", "\n").Replace(typed.String())
		typed.Reset()
		if err := answer(text); err != nil {
			return err
		}
		fmt.Print("\r\n> ")
	}
}

func answer(text string) error {
	heading := regexp.MustCompile(`^Task ID: (\S+)\nRound: (\d+)\n\n.*\n(.*)`).FindStringSubmatch(text)
	if heading == nil {
		fmt.Printf("You said %q.", text)
		return nil
	}
	round, _ := strconv.Atoi(heading[2]) // the pattern allows only digits
	fmt.Printf("Working on %s, round %d: %s", heading[1], round, heading[3])
	b, err := store.Open(".")
	if err == nil {
		_, err = task.Done(b, heading[1], round, fmt.Sprint("c0ffee", round))
	}
	return err
}
