package adapter

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// ProtocolVersion is the version of the protocol that [Serve] speaks.
const ProtocolVersion = 1

const maxRequest = 16 << 20

// The error codes of JSON-RPC 2.0.
const (
	rpcParseError     = -32700
	rpcMethodNotFound = -32601
	rpcInvalidParams  = -32602
	rpcAdapterError   = -32000
)

type rpcError struct {
	Code    int               `json:"code"`
	Message string            `json:"message"`
	Data    map[string]string `json:"data,omitempty"`
}

func (e *rpcError) Error() string { return e.Message }

// Serve answers a host's calls until in ends, which makes a program an adapter
// for `dryfit check adapter --exec` and `dryfit adapter register --exec`. Pass it
// os.Stdin and os.Stdout, and log to os.Stderr. Each method is given ctx; the host
// ends the program if one overruns its deadline.
func Serve(ctx context.Context, descriptor Descriptor, in io.Reader, out io.Writer) error {
	if _, err := Define(descriptor.definition); err != nil {
		return err
	}
	s := server{definition: descriptor.definition}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxRequest)
	for lines.Scan() {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		if reply := s.answer(ctx, lines.Bytes()); reply != nil {
			if _, err := fmt.Fprintf(out, "\n%s\n", reply); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a request is larger than the limit of %d MiB", maxRequest>>20)
	}
	return lines.Err()
}

type server struct {
	definition Definition
	instances  []map[string]handler
}

// answer returns the reply to one line, or nil for a notification.
func (s *server) answer(ctx context.Context, line []byte) []byte {
	var request struct {
		ID     json.RawMessage `json:"id"`
		Method string          `json:"method"`
		Params json.RawMessage `json:"params"`
	}
	reply := struct {
		JSONRPC string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Result  json.RawMessage `json:"result,omitempty"`
		Error   *rpcError       `json:"error,omitempty"`
	}{JSONRPC: "2.0"}
	switch {
	case json.Unmarshal(line, &request) != nil:
		reply.Error = &rpcError{Code: rpcParseError, Message: "the line is not a JSON-RPC request"}
	case request.ID == nil:
		return nil
	default:
		reply.ID = request.ID
		reply.Result, reply.Error = s.guard(ctx, request.Method, request.Params)
	}
	encoded, _ := json.Marshal(reply) // it holds only strings and valid JSON
	return encoded
}

func (s *server) guard(ctx context.Context, method string, params []byte) (result []byte, failure *rpcError) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = &rpcError{Code: rpcAdapterError, Message: fmt.Sprint("panic: ", cause)}
		}
	}()
	value, err := s.dispatch(ctx, method, params)
	if err == nil {
		result, err = json.Marshal(value)
		if err == nil {
			return result, nil
		}
		err = invalid(method, "returned something that is not JSON: %w", err)
	}
	if own, ok := errors.AsType[*rpcError](err); ok {
		return nil, own
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return nil, &rpcError{rpcAdapterError, coded.Message, map[string]string{"code": string(coded.Code), "path": coded.Path}}
	}
	return nil, &rpcError{Code: rpcAdapterError, Message: err.Error()}
}

func (s *server) dispatch(ctx context.Context, method string, params []byte) (any, error) {
	if method == "describe" {
		return map[string]any{"protocolVersion": ProtocolVersion, "descriptor": s.definition}, nil
	}
	var common struct {
		Config   Config `json:"config"`
		Instance int    `json:"instance"`
	}
	if err := json.Unmarshal(params, &common); err != nil {
		return nil, &rpcError{Code: rpcInvalidParams, Message: err.Error()}
	}
	if method == "create" {
		return s.create(ctx, common.Config)
	}
	if common.Instance < 1 || common.Instance > len(s.instances) {
		return nil, &rpcError{Code: rpcInvalidParams, Message: "no such instance"}
	}
	if call, ok := s.instances[common.Instance-1][method]; ok {
		return call(ctx, params)
	}
	return nil, &rpcError{Code: rpcMethodNotFound, Message: "no such method"}
}

func (s *server) create(ctx context.Context, config Config) (any, error) {
	instance, err := s.definition.Create(ctx, config)
	if err != nil {
		return nil, err
	}
	if instance == nil {
		return nil, invalid("create", "returned nil, and must return the adapter")
	}
	methods := handlers(instance)
	s.instances = append(s.instances, methods)
	return map[string]any{"instance": len(s.instances), "methods": slices.Sorted(maps.Keys(methods))}, nil
}

type handler func(ctx context.Context, params []byte) (any, error)

func handlers(instance Adapter) map[string]handler {
	methods := map[string]handler{
		"launchPolicy": func(ctx context.Context, _ []byte) (any, error) { return instance.LaunchPolicy(ctx) },
	}
	if a, ok := instance.(CapabilityReporter); ok {
		methods["capabilities"] = func(ctx context.Context, _ []byte) (any, error) {
			facts, err := a.Capabilities(ctx)
			if facts == nil {
				facts = map[string]any{}
			}
			return facts, err
		}
	}
	if a, ok := instance.(Detector); ok {
		methods["detect"] = handle(a.Detect)
	}
	if a, ok := instance.(ConfigurationValidator); ok {
		methods["validateConfiguration"] = handle(a.ValidateConfiguration)
	}
	if a, ok := instance.(OneShotLauncher); ok {
		methods["resolveLaunch"] = handleLaunch(a.ResolveLaunch)
	}
	if a, ok := instance.(SessionLauncher); ok {
		methods["resolveSessionLaunch"] = handleLaunch(a.ResolveSessionLaunch)
	}
	return methods
}

func handle[Request, Result any](method func(context.Context, Request) (Result, error)) handler {
	return func(ctx context.Context, params []byte) (any, error) {
		var request Request
		if err := json.Unmarshal(params, &request); err != nil {
			return nil, &rpcError{Code: rpcInvalidParams, Message: err.Error()}
		}
		return method(ctx, request)
	}
}

func handleLaunch(method func(context.Context, LaunchRequest) (Plan, error)) handler {
	type params struct {
		LaunchRequest
		InitialPrompt string `json:"initialPrompt"`
	}
	return handle(func(ctx context.Context, request params) (Plan, error) {
		request.Prompt += request.InitialPrompt // each launch kind has one of the two
		plan, err := method(ctx, request.LaunchRequest)
		if plan.Args == nil {
			plan.Args = []string{}
		}
		return plan, err
	})
}
