// Package userfile reads the files that people write, in the forms that their
// editors save them, and replaces files whole or not at all.
package userfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// ReadText returns a file of at most limit bytes as UTF-8, as [DecodeText] makes
// it. An error names the path and the cause, and matches [fs.ErrNotExist] when
// the file is missing.
func ReadText(path string, limit int64) ([]byte, error) {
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
		return nil, fmt.Errorf("cannot read %s: it is larger than the limit of %s", path, Size(limit))
	}
	text, err := DecodeText(data)
	if err != nil {
		return nil, pathError("read", path, err)
	}
	return text, nil
}

// ErrEncoding is the error for a file that is neither UTF-8 nor UTF-16.
var ErrEncoding = errors.New("it is not UTF-8 text; save it as UTF-8")

// DecodeText turns UTF-8 or UTF-16, with or without a byte order mark, into
// plain UTF-8. Windows PowerShell writes UTF-16 by default. It guesses at no
// legacy code page, because a wrong guess would alter a command or a name.
func DecodeText(data []byte) ([]byte, error) {
	if order, ok := utf16Order(data); ok {
		return unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	if !utf8.Valid(data) {
		return nil, ErrEncoding
	}
	return bytes.TrimLeft(data, "\ufeff"), nil
}

func utf16Order(data []byte) (order unicode.Endianness, ok bool) {
	switch {
	case len(data) < 2:
		return order, false
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		return unicode.LittleEndian, true
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		return unicode.BigEndian, true
	}
	return order, false
}

// Size words a limit in bytes for a message.
func Size(n int64) string {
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
