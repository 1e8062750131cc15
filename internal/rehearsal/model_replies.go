package rehearsal

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
)

// ModelName is the model's name in replies. The stand-in answers to any name.
const ModelName = "stand-in"

type object = map[string]any

// with returns a copy of base with more members.
func with(base, more object) object {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}

func answerAnthropic(w http.ResponseWriter, streamed bool) {
	usage := object{"input_tokens": 1, "output_tokens": 1}
	end := object{"stop_reason": "end_turn", "stop_sequence": nil}
	message := object{"id": "msg_1", "type": "message", "role": "assistant", "model": ModelName, "content": []object{}, "usage": usage}
	if !streamed {
		writeJSON(w, with(with(message, end), object{"content": []object{{"type": "text", "text": ModelReply}}}))
		return
	}
	writeEvents(w,
		object{"type": "message_start", "message": message},
		object{"type": "content_block_start", "index": 0, "content_block": object{"type": "text", "text": ""}},
		object{"type": "content_block_delta", "index": 0, "delta": object{"type": "text_delta", "text": ModelReply}},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": end, "usage": usage},
		object{"type": "message_stop"},
	)
}

func answerChat(w http.ResponseWriter, streamed bool) {
	usage := object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
	message := object{"role": "assistant", "content": ModelReply}
	whole := object{"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": ModelName}
	if !streamed {
		writeJSON(w, with(whole, object{"choices": []object{{"index": 0, "message": message, "finish_reason": "stop"}}, "usage": usage}))
		return
	}
	chunk := with(whole, object{"object": "chat.completion.chunk"})
	writeEvents(w,
		with(chunk, object{"choices": []object{{"index": 0, "delta": message, "finish_reason": nil}}}),
		with(chunk, object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": "stop"}}, "usage": usage}),
	)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func answerResponses(w http.ResponseWriter, streamed bool) {
	part := object{"type": "output_text", "text": ModelReply, "annotations": []object{}}
	item := object{"id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": []object{part}}
	response := object{
		"id": "resp_1", "object": "response", "created_at": 1, "model": ModelName, "status": "completed", "output": []object{item},
		"usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2},
	}
	if !streamed {
		writeJSON(w, response)
		return
	}
	place := object{"item_id": "msg_1", "output_index": 0, "content_index": 0}
	events := []object{
		{"type": "response.created", "response": with(response, object{"status": "in_progress", "output": []object{}})},
		{"type": "response.output_item.added", "output_index": 0, "item": with(item, object{"status": "in_progress", "content": []object{}})},
		with(place, object{"type": "response.content_part.added", "part": with(part, object{"text": ""})}),
		with(place, object{"type": "response.output_text.delta", "delta": ModelReply}),
		with(place, object{"type": "response.output_text.done", "text": ModelReply}),
		with(place, object{"type": "response.content_part.done", "part": part}),
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": response},
	}
	for i, event := range events {
		event["sequence_number"] = i
	}
	writeEvents(w, events...)
}

func answerGemini(w http.ResponseWriter, r *http.Request) {
	content := object{"role": "model", "parts": []object{{"text": ModelReply}}}
	response := object{
		"candidates": []object{{"index": 0, "content": content, "finishReason": "STOP"}}, "modelVersion": ModelName,
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}
	switch {
	case !strings.Contains(r.URL.Path, ":streamGenerateContent"):
		writeJSON(w, response)
	case r.URL.Query().Get("alt") == "sse":
		writeEvents(w, response)
	default:
		writeJSON(w, []object{response})
	}
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // the client may have gone
}

func writeError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	writeJSON(w, object{"type": "error", "error": object{"type": "invalid_request_error", "code": status, "message": message}})
}

// writeEvents sends an event stream. An event is named after its type, if it has one.
func writeEvents(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		data, _ := json.Marshal(event) // maps of strings and numbers always encode
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
}
