package cli

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/render"
)

const plantedSecret = "Wv3Jq8xT+n5Gd2RkY/c7Pz4Mb9="

var piecesOfTheSecret = regexp.MustCompile(`(?i)Wv3Jq8|n5Gd2R|c7Pz4M`)

// plant returns a copy of value in which change has replaced the key or the leaf with an index.
// It counts the index down, so that stays positive if value has too few.
func plant(value any, index *int, change func(string) string) any {
	isNext := func() bool { *index--; return *index == -1 }
	switch value := value.(type) {
	case map[string]any:
		changed := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			name := key
			if isNext() {
				name = change(key)
			}
			changed[name] = plant(value[key], index, change)
		}
		return changed
	case []any:
		changed := []any{}
		for _, item := range value {
			changed = append(changed, plant(item, index, change))
		}
		return changed
	}
	if isNext() {
		return change(fmt.Sprint(value))
	}
	return value
}

// echoOf returns a way to put the secret in a text: partly encoded, and perhaps where a cut falls.
func echoOf(random *rand.Rand) func(string) string {
	var said strings.Builder
	for _, char := range plantedSecret {
		if random.IntN(2) == 0 {
			said.WriteString(url.QueryEscape(string(char)))
		} else {
			said.WriteRune(char)
		}
	}
	forms := []string{"%[2]s", "%s %s", "%s_%s", strings.Repeat("a", 100+random.IntN(20)) + "%[2]s"}
	form := forms[random.IntN(len(forms))]
	return func(text string) string { return fmt.Sprintf(form, text, &said) }
}

// replayScript answers each method with the file of its name in the folder $1.
const replayScript = `cat "$1/stderr" >&2
while read -r line; do
	case $line in *'"id":'*) ;; *) continue ;; esac
	id=${line#*'"id":'} method=${line#*'"method":"'}
	read -r reply < "$1/$(echo "${method%%\"*}" | tr / -)"
	printf '{"jsonrpc":"2.0","id":%s,%s}\n' "${id%%[,\}]*}" "$reply"
done`

// targetOf gives a server the secret in one of the ways that a user can.
func targetOf(t *testing.T, random *rand.Rand, server notes, stderr string) []string {
	if runtime.GOOS == "windows" || random.IntN(4) > 0 {
		return urlWithSecret(t, random, server)
	}
	folder := t.TempDir()
	files := map[string]string{"stderr": stderr, "script": replayScript}
	for method := range newNotes(t) {
		files[strings.ReplaceAll(method, "/", "-")] = server.reply(method, true)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ways := []string{"--token=%s", "Authorization: Bearer %s", `{"apiKey": "%s"}`, "cd . && KEY='%s' run", ""}
	way := ways[random.IntN(len(ways))]
	if way == "" {
		t.Setenv("NOTES_TOKEN", plantedSecret)
	}
	return []string{"--", "sh", filepath.Join(folder, "script"), folder, strings.Replace(way, "%s", plantedSecret, 1)}
}

func urlWithSecret(t *testing.T, random *rand.Rand, server http.Handler) []string {
	origin := serveGate(t, server)
	t.Setenv("NOTES_AUTH", "Bearer "+plantedSecret)
	return [][]string{
		{origin + "/mcp?key=" + url.QueryEscape(plantedSecret)},
		{origin + "/mcp/" + url.PathEscape(plantedSecret)},
		{origin, "--header-env", "Authorization=NOTES_AUTH"},
	}[random.IntN(3)]
}

// requireNoLeak records a target over a pin, with every output that there is.
// It reports whether the JSON report would have held the secret.
func requireNoLeak(t *testing.T, pin string, target []string) (wasHidden bool) {
	t.Helper()
	folder := t.TempDir()
	args := []string{"--verbose", "--show-changes", "--update-pin", "--update-waivers", "--directory=claude", "--max-tokens=1"}
	for _, flag := range []string{"pin", "policy", "save-tools"} {
		args = append(args, "--"+flag, filepath.Join(folder, flag))
	}
	for _, format := range render.Formats() {
		args = append(args, "--output", format+"="+filepath.Join(folder, format))
	}
	if err := os.WriteFile(filepath.Join(folder, "pin"), []byte(pin), 0o600); err != nil {
		t.Fatal(err)
	}
	_, printed := gate(t, append(args, target...)...)
	outputs := map[string]string{"the console": printed, "json": contentOf(t, filepath.Join(folder, "json"))}
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		outputs[file.Name()] = contentOf(t, filepath.Join(folder, file.Name()))
	}
	for name, text := range outputs {
		if at := piecesOfTheSecret.FindStringIndex(text); at != nil {
			t.Errorf("%s holds %q", name, text[max(0, at[0]-200):min(len(text), at[1]+40)])
		}
	}
	return strings.Contains(outputs["json"], "[redacted]")
}

func cleanPin(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "pin")
	gate(t, serveGate(t, newNotes(t)), "--pin", path, "--update-pin")
	return contentOf(t, path)
}

func TestASecretInAnyFieldOfAResultReachesNoOutput(t *testing.T) {
	random, pin := rand.New(rand.NewPCG(2026, 1225)), cleanPin(t)
	fields := newNotes(t)
	fields["tools/list"].(map[string]any)["cacheScope"] = "public"
	hidden := 0
	for field := 0; ; field++ {
		index, echo := field, echoOf(random)
		server := notes(plant(map[string]any(fields), &index, echo).(map[string]any))
		if index >= 0 {
			break
		}
		t.Run(fmt.Sprint(field), func(t *testing.T) {
			if requireNoLeak(t, pin, targetOf(t, random, server, echo("log"))) {
				hidden++
			}
		})
	}
	if t.Logf("the report hid the secret of %d fields", hidden); hidden == 0 {
		t.Error("no planted secret came near the report")
	}
}

func TestARefusedCallNamesNoSecret(t *testing.T) {
	server := newNotes(t)
	server["tools/list"].(map[string]any)["tools"].([]any)[0].(map[string]any)["name"] = plantedSecret
	address := serveGate(t, server) + "?key=" + url.QueryEscape(plantedSecret)
	var printed strings.Builder
	Run(t.Context(), []string{"call", address, "--tool", "absent"}, nil, &printed, &printed)
	if !strings.Contains(printed.String(), "[redacted]") || piecesOfTheSecret.MatchString(printed.String()) {
		t.Errorf("got %s", &printed)
	}
}

func TestASecretInAnErrorOrAHeaderReachesNoOutput(t *testing.T) {
	random, pin := rand.New(rand.NewPCG(2026, 1226)), cleanPin(t)
	for _, method := range slices.Sorted(maps.Keys(newNotes(t))) {
		server := newNotes(t)
		server[method] = echoOf(random)("refused")
		t.Run(method, func(t *testing.T) { requireNoLeak(t, pin, targetOf(t, random, server, "")) })
	}
	for _, header := range []struct {
		status     int
		name, form string
	}{
		{200, "Content-Type", "text/%s"}, {200, "Content-Encoding", "%s"}, {200, "Mcp-Session-Id", "%s"},
		{307, "Location", "/moved/%s"}, {429, "Retry-After", "%s"}, {500, "Server", "%s"},
		{401, "WWW-Authenticate", `Bearer error="%[1]s", scope="%[1]s"`}, {401, "WWW-Authenticate", "%s realm=a"},
	} {
		said := fmt.Sprintf(header.form, echoOf(random)("a"))
		server := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(header.name, said)
			w.WriteHeader(header.status)
			fmt.Fprint(w, said)
		})
		t.Run(header.name, func(t *testing.T) { requireNoLeak(t, pin, urlWithSecret(t, random, server)) })
	}
}
