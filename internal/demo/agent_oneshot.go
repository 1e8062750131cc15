package demo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"syscall"
)

// modelArgument is the first argument that makes this executable a one-shot agent.
// The base URL of a model follows, then "run" and, unless it is on stdin, "--" and the prompt.
const modelArgument = "__dryfit-demo-agent-model"

func init() {
	if len(os.Args) < 4 || os.Args[1] != modelArgument {
		return
	}
	if err := askModel(os.Args[2], os.Args[4:]); err != nil {
		fmt.Printf("demo-agent: %v\n", err)
		syscall.Exit(1)
	}
	syscall.Exit(0)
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
