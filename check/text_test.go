package check_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/testenv"
)

const secret = "s3cr3tValue9876543210abcdefgh"

// secretForms hold secret where %s stands.
var secretForms = []string{
	"Authorization: Bearer %s", "authorization=Basic %s", "401 bearer %s", "Basic %s", "Cookie: a=1; sid=%s",
	"token=%s", "API_KEY=%s", "x-api-key: %s", "api key: %s", "AWS_SECRET_ACCESS_KEY = %s", "password: '%s and more'", "key=%s", "DB_PASS=%s",
	`{"apiKey":"%s"}`, `{"client_secret" : "a \" %s"}`, `{\"token\":\"%s\"}`, `{"key": "%s"}`, `{ accessToken: '%s' }`,
	"--token %s", "--api-key=%s", "--token = %s", `--password ="a %s"`, `["--password", "%s"]`,
	"https://me:%s@db.example/x", "postgres://me:p@%s@db/x", "GET https://api.example/v1?k=%s failed",
	"sk-ant-api03-%s", "ghp_%s", "github_pat_%s", "xoxb-%s", "xoxc-%s", "xoxd-%s", "xoxo-123-%s", "AIza%s", "npm_%s",
	"https://a.example/#state=%s", "https://a.example/#%s",
	"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.%s",
	"-----BEGIN EC PRIVATE KEY-----\n%s\n-----END EC PRIVATE KEY-----",
}

func TestRedactHidesCommonForms(t *testing.T) {
	for _, form := range secretForms {
		text := strings.ReplaceAll(form, "%s", secret)
		for _, got := range []string{check.Redact(text), check.Line(text).String()} {
			if strings.Contains(got, secret[:6]) || !strings.Contains(got, "[redacted]") {
				t.Errorf("%q became %q", form, got)
			}
		}
	}
}

func TestRedactKeepsOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"get_token", "sk-learn-predict", "xoxo-greetings", "refresh-token", "unknown key: sesion", "task-management-tools", "PASS: TestX", "max_tokens: 100",
		"https://board.example/api/register", "Basic usage follows", "two\nlines", "me@example.test",
		"https://a.example/docs#section", "https://a.example/#step-2-install", "the keyboard=qwerty",
	} {
		if got := check.Redact(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestNameStripsWhatATerminalWouldObey(t *testing.T) {
	for input, want := range map[string]string{
		"a\x1b[2Jb": "a[2Jb", "a\r\nb\tc": "a  b c", "a\u202eb\u200b\U000e0049\x00\u009b": "ab", "修复 café 🚀": "修复 café 🚀",
		"to\u200bken=" + secret: "token=[redacted]", strings.Repeat("é", 500000): strings.Repeat("é", check.MaxName-1) + "…",
	} {
		if got := check.Name(input).String(); got != want {
			t.Errorf("Name(%.40q) = %.200q, want %.200q", input, got, want)
		}
	}
}

func TestTextfSanitizesItsArguments(t *testing.T) {
	got := check.Textf("%s, %s, %d, %s", "a\x1bb", errors.New("token="+secret), 7, check.Textf("token: as written")).String()
	if want := "ab, token=[redacted], 7, token: as written"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextFromJSONIsSanitized(t *testing.T) {
	var text check.Text
	if err := json.Unmarshal([]byte(`"a\u001bb"`), &text); err != nil || text.String() != "ab" {
		t.Errorf("got %q, %v", text, err)
	}
}

func requireSafe(t interface{ Fatalf(string, ...any) }, text check.Text, limit int) {
	s := text.String()
	if !utf8.ValidString(s) || utf8.RuneCountInString(s) > limit || strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		t.Fatalf("unsafe text %q", s)
	}
}

func TestAnyTextComesOutSafe(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		input := strings.Repeat(rapid.String().Draw(t, "text")+string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")), rapid.IntRange(1, 400).Draw(t, "times"))
		requireSafe(t, check.Name(input), check.MaxName)
		requireSafe(t, check.Line(input), check.MaxText)
	})
}

func TestNoCutExposesPartOfASecret(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		// A long secret in front shrinks, and so pulls distant text into view.
		before := rapid.SampledFrom([]string{"", "token=" + strings.Repeat("x", 16000) + " "}).Draw(t, "before")
		form := rapid.SampledFrom(secretForms).Draw(t, "form")
		input := before + strings.Repeat(".", rapid.IntRange(0, 600).Draw(t, "padding")) + " " + strings.ReplaceAll(form, "%s", secret)
		for _, text := range []check.Text{check.Name(input), check.Line(input)} {
			if strings.Contains(text.String(), secret[:3]) {
				t.Fatalf("got %q", text)
			}
		}
	})
}

func FuzzRedact(f *testing.F) {
	for _, form := range secretForms {
		f.Add(form)
	}
	f.Fuzz(func(t *testing.T, input string) {
		requireSafe(t, check.Line(input), check.MaxText)
		if got := check.Redact(input + "\n\nBearer " + secret); strings.HasSuffix(got, secret) {
			t.Fatalf("the text before a secret kept it in %q", got)
		}
	})
}
