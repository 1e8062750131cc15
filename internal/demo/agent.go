package demo

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/runtime/task"
)

// AgentRole is the first argument of the demo's agent, which [PlayAgent] runs.
const AgentRole = "--role=demo-agent"

// PlayAgent is a fake agent CLI. "MODEL-URL run [-- PROMPT]" makes it a one-shot.
func PlayAgent(args []string) error {
	switch {
	case len(args) == 0:
		return converse()
	case len(args) == 1:
		_, err := fmt.Println("demo-agent 1.0.0")
		return err
	}
	return askModel(args[0], args[2:])
}

// converse needs, like a real agent, a terminal that has a size and answers, and takes
// its prompt as a bracketed paste. It does no work, and reports every task as done.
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
			if strings.HasSuffix(typed.String(), pasteEnd) {
				fmt.Printf("[Pasted %d lines]", strings.Count(text, "\n")+1)
			}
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

// askModel has a habit of a real CLI's: it quotes a prompt that came as an argument.
func askModel(baseURL string, args []string) error {
	stdin, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	prompt := string(stdin)
	if len(args) > 0 {
		prompt = strconv.Quote(args[len(args)-1])
	}
	body, _ := json.Marshal(map[string]any{"messages": []map[string]string{{"role": "user", "content": prompt}}}) // strings always encode
	request, err := http.NewRequest(http.MethodPost, baseURL+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return err
	}
	reply, err := new(http.Transport).RoundTrip(request)
	if err != nil {
		return err
	}
	return reply.Body.Close()
}
