// Package sealed holds the one type by which a credential enters an HTTP client.
// The compiler lets only safehttp and the packages below it import this one, so
// code that does not link safehttp/credential has no way to fill the type.
package sealed

import (
	"maps"
	"net/http"
)

// Headers are request headers that hold credentials. The zero Headers is empty.
type Headers struct{ header http.Header }

// Seal returns a copy of header that cannot be read or changed.
func Seal(header http.Header) Headers { return Headers{header.Clone()} }

// AddTo puts the headers on a request.
func (h Headers) AddTo(request *http.Request) { maps.Copy(request.Header, h.header) }
