package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"
)

// machine is a made-up home and project for one client, with what that client makes of
// each server. The files in testdata hold them, and testdata/README.md has the format.
type machine struct {
	client, name string
	cwd, os      string
	env          []string
	// fates holds "loads", "asks", "off" or "lost" for each key.
	fates map[string]string
	// says holds words that the findings of a key have.
	says  map[string]string
	files []txtar.File
}

func machines(t testing.TB) (all []*machine) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if name, isHead := strings.CutPrefix(file.Name, "# "); isHead {
				all = append(all, newMachine(strings.TrimSuffix(filepath.Base(path), ".txtar"), name, string(file.Data)))
				continue
			}
			last := all[len(all)-1]
			last.files = append(last.files, file)
		}
	}
	return all
}

func newMachine(client, name, head string) *machine {
	m := &machine{client: client, name: name, cwd: "project", os: "linux", says: map[string]string{}, fates: map[string]string{}}
	for line := range strings.Lines(head) {
		switch label, rest, _ := strings.Cut(strings.TrimSpace(line), ": "); label {
		case "cwd":
			m.cwd = rest
		case "os":
			m.os = rest
		case "says":
			key, words, _ := strings.Cut(rest, " ")
			m.says[key] = words
		case "env":
			m.env = append(m.env, strings.Fields(rest)...)
		case "loads", "asks", "off", "lost":
			for key := range strings.FieldsSeq(rest) {
				m.fates[key] = label
			}
		}
	}
	return m
}

// build writes the machine under root, and returns its environment. Each key gets the
// program home/bin/mcp-KEY, which runs server with the key as its first argument.
func (m *machine) build(t testing.TB, root, url, server string) []string {
	t.Helper()
	slashed := filepath.ToSlash(root)
	fill := strings.NewReplacer("<root>", slashed, "<home>", slashed+"/home", "<project>", slashed+"/project",
		"<url>", url, "<bom>", "\ufeff").Replace
	for key := range m.fates {
		save(t, root, "home/bin/mcp-"+key, fmt.Sprintf("#!/bin/sh\nexec %s %s \"$@\"\n", server, key))
	}
	save(t, root, m.cwd+"/.keep", "")
	for _, file := range m.files {
		folder, isRepository := strings.CutSuffix(file.Name, "/.git")
		if isRepository && len(strings.TrimSpace(string(file.Data))) == 0 {
			save(t, root, folder+"/.git/HEAD", "ref: refs/heads/main\n")
			save(t, root, folder+"/.git/objects/.keep", "")
			save(t, root, folder+"/.git/refs/.keep", "")
			continue
		}
		text, isWide := strings.CutPrefix(fill(string(file.Data)), "<utf-16>")
		if isWide {
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		}
		save(t, root, file.Name, text)
	}
	_ = os.Chmod(filepath.Join(root, "open"), 0o777) // few machines have it
	env := []string{fill("HOME=<home>"), fill("USERPROFILE=<home>"), fill("PATH=<home>/bin:/usr/bin:/bin")}
	for _, pair := range m.env {
		env = append(env, fill(pair))
	}
	return env
}

func save(t testing.TB, root, name, content string) string {
	t.Helper()
	path, mode := filepath.Join(root, name), os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), mode); err != nil {
		t.Fatal(err)
	}
	return path
}
