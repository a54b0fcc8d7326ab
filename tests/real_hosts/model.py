"""A scripted model that speaks every host's API, and records what it is sent.

A step is one reply: `{"text": ...}`, or `{"tool": ..., "input": ...}` for a call. A string as input makes a freeform
call. `"tokens"` is the size of prompt to report, and a large one makes a host compact its conversation. For Claude
Code and Codex, `{"calls": [...]}` is one reply with several calls.
"""

import json
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def _named(name, data):
    return f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n"


def _unnamed(data):
    return f"data: {json.dumps(data)}\n\n"


def _messages_api(step, tokens):
    message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": "mock", "content": []}
    yield _named("message_start", {"message": message | {"usage": {"input_tokens": tokens, "output_tokens": 1}}})
    for index, part in enumerate(step.get("calls", [step])):
        if "tool" in part:
            block = {"type": "tool_use", "id": _new_id("toolu"), "name": part["tool"], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(part["input"])}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": part["text"]}
        yield _named("content_block_start", {"index": index, "content_block": block})
        yield _named("content_block_delta", {"index": index, "delta": delta})
        yield _named("content_block_stop", {"index": index})
    stop = "end_turn" if "text" in step else "tool_use"
    yield _named("message_delta", {"delta": {"stop_reason": stop}, "usage": {"output_tokens": 1}})
    yield _named("message_stop", {})


def _response_item(step):
    call = {"call_id": _new_id("call"), "name": step.get("tool")}
    if "namespace" in step:
        call["namespace"] = step["namespace"]
    if "tool" not in step:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step["text"]}]}
    elif isinstance(step["input"], str):
        item = call | {"type": "custom_tool_call", "input": step["input"]}
    else:
        item = call | {"type": "function_call", "arguments": json.dumps(step["input"])}
    return item


def _responses_api(step, tokens):
    response = {"id": _new_id("resp")}
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    yield _named("response.created", {"response": response})
    for part in step.get("calls", [step]):
        yield _named("response.output_item.done", {"item": _response_item(part)})
    yield _named("response.completed", {"response": response | {"usage": usage}})


def _chat_completion(step, tokens, key):
    message = {"role": "assistant", "content": step.get("text", "")}
    if "tool" in step:
        if isinstance(step["input"], str):
            call = {"type": "custom", "custom": {"name": step["tool"], "input": step["input"]}}
        else:
            call = {"type": "function", "function": {"name": step["tool"], "arguments": json.dumps(step["input"])}}
        message["tool_calls"] = [{"index": 0, "id": _new_id("call"), **call}]
    return {
        "id": _new_id("chatcmpl"),
        "created": 0,
        "model": "mock",
        "object": "chat.completion.chunk" if key == "delta" else "chat.completion",
        "choices": [{"index": 0, key: message, "finish_reason": "tool_calls" if "tool" in step else "stop"}],
        "usage": {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1},
    }


def _generated_content(step, tokens):
    call = {"name": step.get("tool"), "args": step.get("input")}
    part = {"functionCall": call} if "tool" in step else {"text": step["text"]}
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "totalTokenCount": tokens + 1},
    }


def _answer(path, request, step):
    """The events of a stream, or one JSON object."""
    tokens = step.get("tokens", 1)
    if path.endswith("/messages"):
        return list(_messages_api(step, tokens))
    if path.endswith("/responses"):
        return list(_responses_api(step, tokens))
    if path.endswith("/chat/completions") and request.get("stream"):
        return [_unnamed(_chat_completion(step, tokens, "delta")), "data: [DONE]\n\n"]
    if path.endswith("/chat/completions"):
        return _chat_completion(step, tokens, "message")
    if path.endswith(":streamGenerateContent"):
        return [_unnamed(_generated_content(step, tokens))]
    return _generated_content(step, tokens)


_MODEL_PATHS = ("/v1/messages", "/v1/responses", "/chat/completions", ":streamGenerateContent", ":generateContent")


def _opening(conversation):
    """What the model was told before it first spoke."""
    messages = []
    for message in conversation:
        if message.get("role") in ("assistant", "model") or "call_id" in message:
            break
        messages.append(message)
    return json.dumps(messages)


class Model(ThreadingHTTPServer):
    """`lanes` maps a mark in a conversation's opening to its steps, and "" to those of any other conversation."""

    daemon_threads = True

    def __init__(self, port, lanes):
        super().__init__(("127.0.0.1", port), _Handler)
        self.lanes, self.seen = lanes, []

    def next_step(self, request):
        if not request.get("tools"):  # a side request: for a title, a summary or a classifier
            return {"text": "done"}
        conversation = request.get("messages") or request.get("input") or request["contents"]
        lane = next((mark for mark in self.lanes if mark and mark in _opening(conversation)), "")
        self.seen.append({"lane": lane, "text": json.dumps(conversation, ensure_ascii=False)})
        return self.lanes[lane].pop(0) if self.lanes.get(lane) else {"text": "done"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.split("?")[0]
        if path.endswith(":countTokens"):
            self._send({"totalTokens": len(body) // 4})
        elif path.endswith(_MODEL_PATHS):
            request = json.loads(body)
            self._send(_answer(path, request, self.server.next_step(request)))
        else:
            self.send_error(404)

    def _send(self, answer):
        is_stream = isinstance(answer, list)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.end_headers()
        self.wfile.write(("".join(answer) if is_stream else json.dumps(answer)).encode())

    def log_message(self, *_):
        pass
