package wire

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp/sealed"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const methodCall method = "tools/call"

type callParams struct {
	params
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	headers   map[string]string
}

// CallTool sends a call, one time whatever happens. It returns the whole response, be it a
// result or an error, and how many requests of the server's own it refused while it waited.
func (c *Conn) CallTool(ctx context.Context, call sealed.Call) (response jsondoc.Value, refused int, err error) {
	unsent := call.Open()
	if unsent == nil {
		return response, 0, errors.New("internal error: a call was not sealed, or was sent before")
	}
	c.lastID++
	c.asked, c.step = 0, methodCall.step()
	c.shared.mu.Lock()
	c.shared.answers = 0 // each call may take as many answers as a whole check
	c.shared.mu.Unlock()
	params := callParams{c.params(nil), unsent.Tool, unsent.Arguments, unsent.Headers}
	req, start := request{ID: c.lastID, Method: methodCall, Params: params}, time.Now()
	response, err = c.transport.call(ctx, req)
	err = asFault(err, methodCall)
	if fault, isFault := errors.AsType[*Fault](err); isFault {
		c.abandoned = append(c.abandoned, req.ID)
		fault.Said = "" // it may repeat an argument, and the log would show it
	}
	c.trace(c.label(req), start, err)
	return response, c.asked, err
}

// asCall adds to a POST what a tool call needs, if it is one.
func asCall(req request, out safehttp.Request) safehttp.Request {
	call, isCall := req.Params.(callParams)
	out.Once = isCall
	if !isCall || out.MCPMethod == "" {
		return out
	}
	out.MCPName, out.MCPParams = headerValue(call.Name), map[string]string{}
	for name, value := range call.headers {
		out.MCPParams[name] = headerValue(value)
	}
	return out
}

// headerValue wraps in Base64 what a header cannot carry as it is, as 2026-07-28 says.
func headerValue(text string) string {
	const start, end = "=?base64?", "?="
	looksWrapped := strings.HasPrefix(text, start) && strings.HasSuffix(text, end)
	if IsVisibleASCII(strings.ReplaceAll(text, " ", "")) && strings.TrimSpace(text) == text && !looksWrapped {
		return text
	}
	return start + base64.StdEncoding.EncodeToString([]byte(text)) + end
}
