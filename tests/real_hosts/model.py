"""A scripted model that speaks both hosts' streaming APIs, and records what it is sent."""

import json
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def _claude_events(step):
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    yield "message_start", {"message": message | {"usage": {"input_tokens": 1, "output_tokens": 1}}}
    if "tool" in step:
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex[:24]}", "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step["text"]}
    yield "content_block_start", {"index": 0, "content_block": block}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    stop = "tool_use" if "tool" in step else "end_turn"
    yield "message_delta", {"delta": {"stop_reason": stop}, "usage": {"output_tokens": 1}}
    yield "message_stop", {}


def _codex_events(step):
    response = {"response": {"id": f"resp_{uuid.uuid4().hex}"}}
    call = {"call_id": f"call_{uuid.uuid4().hex[:24]}", "name": step.get("tool")}
    if "tool" not in step:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step["text"]}]}
    elif isinstance(step["input"], str):
        item = call | {"type": "custom_tool_call", "input": step["input"]}
    else:
        item = call | {"type": "function_call", "arguments": json.dumps(step["input"])}
    yield "response.created", response
    yield "response.output_item.done", {"item": item}
    yield "response.completed", response


class Model(ThreadingHTTPServer):
    """`lanes` maps a mark in a conversation's first message to its steps, and "" to those of any other."""

    daemon_threads = True

    def __init__(self, port, lanes):
        super().__init__(("127.0.0.1", port), _Handler)
        self.lanes, self.seen = lanes, []


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        events = {"/v1/messages": _claude_events, "/v1/responses": _codex_events}.get(self.path.split("?")[0])
        if not events:
            self.send_error(404)
            return
        request = json.loads(body)
        conversation = request.get("messages") or request.get("input")
        lane = next((mark for mark in self.server.lanes if mark and mark in json.dumps(conversation[0])), "")
        step = {"text": "done"}
        if request.get("tools"):  # and not a side request, for a title or a classifier
            self.server.seen.append({"lane": lane, "text": json.dumps(conversation, ensure_ascii=False)})
            step = self.server.lanes[lane].pop(0) if self.server.lanes.get(lane) else step
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, data in events(step):
            self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n".encode())

    def log_message(self, *_):
        pass
