package results

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/rehearsal"
)

type object = map[string]any

// toolCall is a tool as a CLI offered it. Only Codex has namespaces.
type toolCall struct{ name, namespace string }

// id is the name of the stub's tool, with which every CLI's own name for it ends.
func (c toolCall) id() string { return stubTool.FindString(c.name) }

var stubTool = regexp.MustCompile(`t\d{3}$`)

// asker plays a model that asks for some tools in each turn, and keeps what comes back.
type asker struct {
	mu sync.Mutex
	// turns holds the names of the tools still to ask for, and asked those of the latest turn.
	turns [][]string
	asked []string
	seen  map[string]sight
}

func (a *asker) play(w http.ResponseWriter, request rehearsal.ModelRequest) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	body, _ := jsondoc.Parse(request.Body)
	offered := map[string]toolCall{}
	collectOffers(body.Get("tools"), "", offered)
	if len(offered) == 0 {
		return false // a request on the side, such as for a title
	}
	outputs := map[string]string{}
	collectOutputs(body, outputs)
	for _, tool := range a.asked {
		if output, isBack := outputs[tool]; isBack {
			a.seen[tool] = sight{Text: output, around: body.Raw()}
		}
	}
	var calls []toolCall
	for len(calls) == 0 && len(a.turns) > 0 {
		a.asked, a.turns = a.turns[0], a.turns[1:]
		for _, tool := range a.asked {
			if call, isOffered := offered[tool]; isOffered {
				calls = append(calls, call)
			}
		}
	}
	if len(calls) > 0 {
		ask(w, request.API, calls)
	}
	return len(calls) > 0
}

func collectOffers(tools jsondoc.Value, namespace string, into map[string]toolCall) {
	for _, tool := range tools.Items() {
		collectOffers(tool.Get("functionDeclarations"), "", into)
		collectOffers(tool.Get("tools"), tool.Get("name").Str(), into)
		call := toolCall{tool.Get("name").Str() + tool.Get("function", "name").Str(), namespace}
		if call.id() != "" {
			into[call.id()] = call
		}
	}
}

// collectOutputs finds what a request holds in answer to each call, in any of the protocols.
func collectOutputs(value jsondoc.Value, into map[string]string) {
	for _, protocol := range [][2]string{
		{"tool_use_id", "content"}, {"tool_call_id", "content"}, {"call_id", "output"}, {"name", "response"},
	} {
		if output := value.Get(protocol[1]); output.Exists() && value.Get(protocol[0]).Exists() {
			into[stubTool.FindString(value.Get(protocol[0]).Str())] = textIn(output)
			return
		}
	}
	for key, member := range value.Members() {
		if key != "tools" {
			collectOutputs(member, into)
		}
	}
	for _, item := range value.Items() {
		collectOutputs(item, into)
	}
}

// textIn returns every string in a value but the types of its parts, one to a line.
func textIn(value jsondoc.Value) string {
	texts := []string{value.Str()}
	for key, member := range value.Members() {
		if key != "type" {
			texts = append(texts, textIn(member))
		}
	}
	for _, item := range value.Items() {
		texts = append(texts, textIn(item))
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// ask streams an answer that calls the tools, each with no argument.
func ask(w http.ResponseWriter, api rehearsal.API, calls []toolCall) {
	w.Header().Set("Content-Type", "text/event-stream")
	events := map[rehearsal.API]func([]toolCall) []object{
		rehearsal.Anthropic: askAnthropic, rehearsal.OpenAIChat: askChat,
		rehearsal.OpenAIResponses: askResponses, rehearsal.Gemini: askGemini,
	}[api](calls)
	for _, event := range events {
		if name, isNamed := event["type"]; isNamed {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		data, _ := json.Marshal(event) // maps of strings and numbers always encode
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	if api == rehearsal.OpenAIChat {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

func askAnthropic(calls []toolCall) []object {
	usage := object{"input_tokens": 1, "output_tokens": 1}
	events := []object{{"type": "message_start", "message": object{
		"id": "msg_" + calls[0].id(), "type": "message", "role": "assistant", "model": rehearsal.ModelName,
		"content": []object{}, "usage": usage,
	}}}
	for i, call := range calls {
		use := object{"type": "tool_use", "id": "toolu_" + call.id(), "name": call.name, "input": object{}}
		events = append(events,
			object{"type": "content_block_start", "index": i, "content_block": use},
			object{"type": "content_block_stop", "index": i})
	}
	end := object{"type": "message_delta", "delta": object{"stop_reason": "tool_use"}, "usage": usage}
	return append(events, end, object{"type": "message_stop"})
}

func askChat(calls []toolCall) []object {
	var asked []object
	for i, call := range calls {
		function := object{"name": call.name, "arguments": "{}"}
		asked = append(asked, object{"index": i, "id": "call_" + call.id(), "type": "function", "function": function})
	}
	chunk := func(delta object, finish any) object {
		return object{
			"id": "chatcmpl-" + calls[0].id(), "object": "chat.completion.chunk", "created": 1, "model": rehearsal.ModelName,
			"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}},
			"usage":   object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
		}
	}
	return []object{chunk(object{"role": "assistant", "tool_calls": asked}, nil), chunk(object{}, "tool_calls")}
}

func askResponses(calls []toolCall) []object {
	response := object{
		"id": "resp_" + calls[0].id(), "created_at": 1, "model": rehearsal.ModelName,
		"usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2},
	}
	events := []object{{"type": "response.created", "response": response}}
	for i, call := range calls {
		item := object{
			"type": "function_call", "id": "fc_" + call.id(), "call_id": "call_" + call.id(),
			"name": call.name, "arguments": "{}", "status": "completed",
		}
		if call.namespace != "" {
			item["namespace"] = call.namespace
		}
		events = append(events,
			object{"type": "response.output_item.added", "output_index": i, "item": item},
			object{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	return append(events, object{"type": "response.completed", "response": response})
}

func askGemini(calls []toolCall) []object {
	var parts []object
	for _, call := range calls {
		parts = append(parts, object{"functionCall": object{"name": call.name, "args": object{}}})
	}
	return []object{{
		"candidates":    []object{{"index": 0, "content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}}
}
