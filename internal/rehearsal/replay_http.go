package rehearsal

import (
	"bytes"
	"net/http"
	"net/http/httptest"
)

// Listen serves the recording over Streamable HTTP on loopback. The caller must close the server.
func (s Stub) Listen() *httptest.Server {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /{$}", func(w http.ResponseWriter, r *http.Request) {
		var reply bytes.Buffer
		switch err := s.recording.serve(r.Body, &reply, s.path+modernMark); {
		case err != nil:
			w.WriteHeader(http.StatusBadRequest)
		case reply.Len() == 0:
			w.WriteHeader(http.StatusAccepted)
		default:
			w.Header().Set("Content-Type", "application/json")
			_, _ = reply.WriteTo(w) // a client that has gone needs no reply
		}
	})
	return httptest.NewServer(routes)
}
