package sys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func save(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func requireError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestReadJSONAsEditorsSaveIt(t *testing.T) {
	for _, content := range []string{
		`["é"]`, "\ufeff[\"é\"]", "// note\r[\"é\",]\r", "/* \" */ [\"é\"] // no line end", "// caf\xe9\n[\"é\"]",
		"\xff\xfe[\x00\"\x00\xe9\x00\"\x00]\x00", "\xfe\xff\x00[\x00\"\x00\xe9\x00\"\x00]",
	} {
		value, err := ReadJSON(save(t, content), 100)
		if err != nil || value.Len() != 1 || !strings.Contains(value.Raw(), `"é"`) {
			t.Errorf("%q gave %q, %v", content, value.Raw(), err)
		}
	}
}

func TestReadJSONRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"[\"\xe9\"]":                           "save the file as UTF-8",
		"[\x001\x00]\x00":                      "save the file as UTF-8",
		"\x00[\x001\x00]":                      "save the file as UTF-8",
		"\ufeff[\"\xe9\"]":                     "save the file as UTF-8",
		"// c\n{\n  \"key\": hunter2\n}":       "invalid at line 3, column 10",
		"// c\n{\"a\": [":                      "ends early",
		"// \"\n" + strings.Repeat("[", 1000):  "limit of 512 levels",
		strings.Repeat(" ", 2048) + "[\"a\"] ": "larger than the limit of 2 KiB",
	} {
		_, err := ReadJSON(save(t, content), 2048)
		requireError(t, err, want)
		if err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error quotes the file: %v", err)
		}
	}
	if _, err := ReadText(filepath.Join(t.TempDir(), "none"), 1); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestWriteReplacesAndLeavesNothingElse(t *testing.T) {
	path := save(t, "old")
	if err := errors.Join(CheckWritable(path), WriteFile(path, []byte("new"), 0o666)); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(content) != "new" || len(entries) != 1 {
		t.Errorf("got %q among %d files", content, len(entries))
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestWriteKeepsALink(t *testing.T) {
	target, link := save(t, "old"), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Skipf("this user cannot make a symbolic link: %v", err)
	}
	if err := WriteFile(link, []byte("new"), 0o666); err != nil {
		t.Fatal(err)
	}
	if content, _ := os.ReadFile(target); string(content) != "new" {
		t.Errorf("the link's target holds %q", content)
	}
}

func TestWriteAddsToAnOpenFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no /dev/fd")
	}
	path := save(t, "earlier ")
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	descriptor := fmt.Sprint("/dev/fd/", log.Fd())
	err = errors.Join(CheckWritable(descriptor), WriteFile(descriptor, []byte("report"), 0o666))
	if content, _ := os.ReadFile(path); err != nil || string(content) != "earlier report" {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestWriteSharesThePositionOfStderr(t *testing.T) {
	path := save(t, "")
	log, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	defer func(original *os.File) { os.Stderr = original }(os.Stderr)
	os.Stderr = log
	fmt.Fprint(log, "before ")
	err = WriteFile(path, []byte("report"), 0o666)
	fmt.Fprint(log, " after")
	if content, _ := os.ReadFile(path); err != nil || string(content) != "before report after" {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestUnwritablePaths(t *testing.T) {
	readOnly := save(t, "old")
	if err := os.Chmod(readOnly, 0o400); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		t.TempDir(): "it is a folder", filepath.Join(t.TempDir(), "no", "file"): "its folder does not exist", readOnly: "read-only", "": "empty",
	} {
		requireError(t, CheckWritable(path), want)
		requireError(t, WriteFile(path, nil, 0o666), want)
	}
}

func FuzzParseJSON(f *testing.F) {
	f.Add([]byte("// c\n{\"a\": [1,],}"))
	f.Add([]byte("\xff\xfe[\x00]\x00"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if value, err := ParseJSON(text); (err == nil) != value.Exists() {
			t.Fatalf("got %q with the error %v", value.Raw(), err)
		}
	})
}
