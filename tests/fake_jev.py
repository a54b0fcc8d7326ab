"""Jev's wire contract, on loopback. Every request and reply is checked against the official SDK's models."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from jit_context.checkout import project_of
from jit_context.judge.jev.config import Config


class FakeJev(ThreadingHTTPServer):
    """`scores` maps a text in a question to its answer. `faults` are functions that answer the next requests."""

    daemon_threads = True

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.scores, self.choice, self.faults = {}, None, []
        self.requests, self.bodies, self.headers, self.errors = [], [], [], []
        self.released = threading.Event()

    def __enter__(self):
        from typesafe_sdk._schemas import models

        self.models = models
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()
        assert not self.errors

    def switch_on(self, project, mode="enforce", **options):
        Config.read().set_mode(mode, project_of(str(project.root)), {"url": self.url, **options})

    def answer(self, question):
        text = json.dumps(question, ensure_ascii=False)
        score = next((score for mark, score in self.scores.items() if mark in text), 0.02)
        if question["type"] == "noul":
            return {"type": "noul", "noul": score}
        criteria = question["criteria"]
        if question["type"] == "score":
            legend = {str(level): words for level, words in enumerate(criteria)}
            odds = {level: max(0, 1 - abs(int(level) - score)) for level in legend}
            return {"type": "score", "score": score, "confidence": 0.5, "probabilities": odds, "legend": legend}
        chosen = next((name for name, words in criteria.items() if self.choice and self.choice in words), "none")
        odds = {name: 0.9 if name == chosen else 0.1 / (len(criteria) - 1) for name in criteria}
        return {"type": "choice", "choice": chosen, "confidence": 0.8, "probabilities": odds}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = json.loads(body)
        server.bodies.append(body)
        server.requests.append(request)
        server.headers.append(self.headers)
        answers = {id: server.answer(question) for id, question in request["questions"].items()}
        reply = {
            "model": "jev-1.14.0",
            "answers": answers,
            "usage": {"input_tokens": len(body) // 4, "output_tokens": 9},
        }
        try:
            assert self.path.endswith("/v1/systemone") and len(body) < 32_000
            server.models.SystemOneRequest.model_validate(request, extra="forbid")
            server.models.SystemOneResponse.model_validate(reply, extra="forbid")
        except (AssertionError, ValueError) as error:
            server.errors.append(error)
        try:
            server.faults.pop(0)(self) if server.faults else self.reply(200, json.dumps(reply))
        except OSError:
            pass  # the client has given up, as it should

    def do_CONNECT(self):
        self.server.requests.append({"tunnel": self.path})
        self.reply(502, "")

    def reply(self, status, text, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(text.encode()), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
