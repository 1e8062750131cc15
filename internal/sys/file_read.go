package sys

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding is the error for text that is neither UTF-8 nor UTF-16 with its byte order mark.
var ErrEncoding = errors.New("it is not UTF-8 text; save the file as UTF-8")

// ReadText is [ReadFile] for a file that is used whole, so all of it must be text.
func ReadText(path string, limit int64) ([]byte, error) {
	text, err := ReadFile(path, limit)
	if err == nil && !IsText(text) {
		return nil, pathError("read", path, ErrEncoding)
	}
	return text, err
}

// IsText reports whether a part of what [ReadFile] returned has decoded. UTF-16
// without its mark has not: it is full of NUL bytes.
func IsText(text []byte) bool { return utf8.Valid(text) && !bytes.Contains(text, []byte{0}) }

// IsDecoded is [IsText] for a value from a file whose other parts need not be text.
// It also refuses the replacement character, which stands for a byte that did not decode.
func IsDecoded(value string) bool {
	return !strings.ContainsRune(value, utf8.RuneError) && !strings.ContainsRune(value, 0)
}

// ReadFile returns a file or pipe of at most limit bytes as UTF-8. A byte order mark
// selects UTF-16, which Windows PowerShell writes. Other bytes stay as they are,
// so the caller checks what it uses with [IsDecoded]. An error names the path and the
// cause, and matches [fs.ErrNotExist] when the file is missing.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, pathError("read", path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, pathError("read", path, err)
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("cannot read %s: it is larger than the limit of %s", path, FormatSize(limit))
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, pathError("read", path, err)
	}
	return text, nil
}

// FormatSize words a limit in bytes for a message.
func FormatSize(n int64) string {
	switch {
	case n >= 1<<20 && n%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", n>>20)
	case n >= 1<<10 && n%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", n>>10)
	}
	return fmt.Sprintf("%d bytes", n)
}

// pathError names the path that the user gave, never a temporary one.
func pathError(verb, path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}
