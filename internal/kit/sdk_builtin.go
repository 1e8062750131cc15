package kit

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/kit/contract"
)

// callBuiltin creates a built-in adapter and calls one of its methods. Without a
// method, the result is that of create. A built-in keeps no state between calls.
func callBuiltin(ctx context.Context, params jsondoc.Value) (json.RawMessage, error) {
	descriptor, _ := contract.LookupBuiltin(params.Get("id").Str()) // Serve refuses an empty one
	var calls, replies bytes.Buffer
	encoder := json.NewEncoder(&calls)
	create := map[string]any{"config": json.RawMessage(params.Get("config").Raw())}
	err := encoder.Encode(map[string]any{"id": 1, "method": "create", "params": create})
	method := params.Get("method").Str()
	if err == nil && method != "" {
		request := map[string]any{}
		for key, member := range params.Get("request").Members() {
			request[key] = json.RawMessage(member.Raw())
		}
		request["instance"] = 1
		err = encoder.Encode(map[string]any{"id": 2, "method": method, "params": request})
	}
	if err == nil {
		err = adapter.Serve(ctx, descriptor, &calls, &replies)
	}
	if err != nil {
		return nil, err
	}

	lines := bytes.Split(bytes.TrimSpace(replies.Bytes()), []byte("\n"))
	reply, err := jsondoc.Parse(lines[len(lines)-1])
	if err != nil {
		return nil, err
	}
	result, err := contract.ReplyResult(reply, method)
	return json.RawMessage(result.Raw()), err
}
