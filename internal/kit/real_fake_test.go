package kit_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/term"

	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/kit/suite"
	"github.com/dryfit/dryfit/internal/sys"
	"github.com/dryfit/dryfit/internal/testenv"
)

// TestMain makes the test binary an agent CLI when a recipe has given it a habit.
func TestMain(m *testing.M) {
	sys.Roles{kit.HelperRole: kit.ServeHelper}.Play()
	if habit := os.Getenv("FAKE_HABIT"); habit != "" {
		os.Exit(fakeCLI(habit, os.Args[1:]))
	}
	os.Exit(testenv.RunProvingRules(m, kit.Rules(), suite.Rules()))
}

// fakeCLI takes --prompt=P, a prompt on stdin after "-", or "chat" with an optional --first=P.
func fakeCLI(habit string, args []string) int {
	if strings.Contains(strings.Join(os.Environ(), " "), testenv.Secret) {
		_ = os.WriteFile(os.Getenv("FAKE_LOG"), []byte("saw the user's environment"), 0o600)
	}
	first := strings.Join(args[:min(1, len(args))], "")
	switch {
	case habit == "sleeps":
		time.Sleep(time.Hour)
	case first == "--version":
		fmt.Println("1.0.0")
	case first == "chat":
		return chat(habit, args[1:])
	case first == "-":
		prompt, _ := io.ReadAll(os.Stdin)
		return act(habit, string(prompt))
	case strings.HasPrefix(first, "--prompt="):
		return act(habit, strings.TrimPrefix(first, "--prompt="))
	default:
		fmt.Printf("\x1b[31mUnknown option %s\x1b[0m\n%stoken=%s\n", first, strings.Repeat("  --login  Log in\n", 30), testenv.Secret)
		return 2
	}
	return 0
}

func act(habit, prompt string) int {
	switch habit {
	case "quotes":
		return send(strconv.Quote(prompt))
	case "cuts long ones":
		return send(prompt[:min(len(prompt), 64<<10)])
	case "drops":
		return send("Hello.")
	case "wants a login":
		fmt.Println("Not logged in. Run `fake login` first.")
		return 1
	case "crashes":
		fmt.Println("segment 7 is broken")
		return 7
	case "does nothing":
		return 0
	case "calls elsewhere":
		proxy, _ := url.Parse(os.Getenv("HTTPS_PROXY"))
		client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}
		if reply, err := client.Get("https://model.invalid/"); err == nil {
			_ = reply.Body.Close()
		}
		return 1
	case "floods":
		for {
			_, _ = os.Stdout.Write(bytes.Repeat([]byte("flood\n"), 8<<10))
		}
	case "forks":
		leaveDaemon()
	case "stays":
		send(prompt)
		fallthrough
	case "hangs":
		time.Sleep(time.Hour)
	}
	return send(prompt)
}

// leaveDaemon starts a process in a session of its own, which keeps the output open.
func leaveDaemon() {
	daemon := exec.Command(os.Args[0])
	daemon.Env, daemon.Stdout = append(os.Environ(), "FAKE_HABIT=sleeps"), os.Stdout
	sys.Detach(daemon)
	if daemon.Start() == nil {
		_ = os.WriteFile(os.Getenv("FAKE_LOG"), fmt.Append(nil, daemon.Process.Pid), 0o600)
	}
}

func send(prompt string) int {
	body, _ := json.Marshal(map[string]any{"messages": []map[string]string{{"role": "user", "content": prompt}}})
	reply, err := http.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json", bytes.NewReader(body))
	if err != nil {
		return 1
	}
	_ = reply.Body.Close()
	return 0
}

// chat is a session with an input box, which takes a bracketed paste.
func chat(habit string, args []string) int {
	if _, err := term.MakeRaw(int(os.Stdin.Fd())); err != nil {
		return 1
	}
	fmt.Print("\x1b[?2004hfake is ready\r\n")
	var box []byte
	switch first := strings.TrimPrefix(strings.Join(args, ""), "--first="); {
	case habit == "asks":
		fmt.Print("Do you trust this folder? (y/n) ")
		_, _ = os.Stdin.Read(make([]byte, 1))
		_ = os.WriteFile(os.Getenv("FAKE_LOG"), []byte("a key was pressed"), 0o600)
		return 1
	case habit == "only fills the box":
		box = []byte(first)
	case first != "" && habit != "ignores its argument":
		if code := act(habit, first); code != 0 {
			return code
		}
	}
	fmt.Print("> ", strings.ReplaceAll(string(box), "\n", "\r\n"))
	keys, pasting := bufio.NewReader(os.Stdin), false
	for {
		key, err := keys.ReadByte()
		switch {
		case err != nil:
			return 0
		case key == 0x1b:
			sequence, _ := keys.ReadString('~')
			pasting = sequence == "[200~"
		case key != '\r' || pasting:
			box = append(box, key)
			_, _ = os.Stdout.Write(bytes.ReplaceAll([]byte{key}, []byte("\n"), []byte("\r\n")))
		case habit != "ignores Enter" && len(box) > 0:
			fmt.Print("\r\nWorking.\r\n> ")
			if code := act(habit, string(box)); code != 0 {
				return code
			}
			box = nil
		}
	}
}
