"""One request to Jev, inside a wall-clock budget."""

import http.client
import json
import math
import threading
import time
import urllib.request
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from jit_context.judge.jev.config import BACKENDS, Connection, is_loopback
from jit_context.judge.jev.redact import Redacted
from jit_context.version import VERSION

BUDGET_SECONDS = 2.0
MOST_REQUEST_BYTES = 32_000
_MOST_REPLY_BYTES = 1_000_000
_TIME_FOR_A_RETRY = 0.4


class JevError(Exception):
    """`cause` is a short name for the log. The text is for the user."""

    def __init__(self, cause: str, text: str) -> None:
        super().__init__(text)
        self.cause = cause


@dataclass
class Question:
    type: str  # noul, score or choice
    instructions: Redacted
    criteria: dict[str, Redacted] | list[Redacted] | None = None


@dataclass
class Request:
    state: dict[str, Redacted] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)

    def body(self, model: str) -> bytes:
        questions = {id: {k: v for k, v in vars(question).items() if v} for id, question in self.questions.items()}
        whole = {"model": model, "state": self.state, "questions": questions}
        return json.dumps(whole, ensure_ascii=False, separators=(",", ":")).encode()


class Reply:
    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields

    def number(self, *path: str, top: float = math.inf) -> float | None:
        """None if it is missing, or is not a number from 0 to `top`."""
        value: Any = self.fields
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        if path[-1] == "cost" and isinstance(value, str) and value.replace(".", "", 1).isdecimal():
            value = float(value)
        return float(value) if type(value) in (int, float) and 0 <= value <= min(top, 1e12) else None

    def usage(self) -> dict[str, float]:
        cost = self.number("usage", "cost") or self.number("provider_metadata", "gateway", "cost")
        counts = {"tokens": self.number("usage", "input_tokens"), "cost": cost}
        return {name: count for name, count in counts.items() if count is not None}


def send(connection: Connection, request: Request, deadline: float) -> Reply:
    """A socket's time-out covers neither a name look-up nor a slowly sent reply, so a thread does the waiting."""
    if not connection.key and connection.url == BACKENDS[connection.backend].url:
        raise JevError("no key", "there is no key. Run `jit jev key`")
    outcome: list[Reply | JevError] = []

    def attempt() -> None:
        try:
            outcome.append(_post(connection, request.body(connection.model), deadline))
        except JevError as error:
            outcome.append(error)
        except (OSError, ValueError, http.client.HTTPException) as error:
            reason = getattr(error, "reason", error)
            cause = "timeout" if isinstance(reason, TimeoutError) else "network"
            outcome.append(
                JevError(cause, f"it could not be reached ({getattr(reason, 'strerror', '') or type(reason).__name__})")
            )

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(max(0, deadline - time.monotonic()))
    result = outcome[0] if outcome else JevError("timeout", f"it took more than {BUDGET_SECONDS:g} s")
    if isinstance(result, JevError):
        raise result
    return result


def _opener(url: str) -> urllib.request.OpenerDirector:
    """With no handler for redirects, so that neither the key nor the text follows one."""
    proxies = urllib.request.getproxies()
    if is_loopback(urlsplit(url).hostname):  # which another machine's proxy could not reach, but could read
        proxies = {scheme: proxy for scheme, proxy in proxies.items() if is_loopback(urlsplit(proxy).hostname)}
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler(proxies))
    opener.add_handler(urllib.request.HTTPHandler())
    if url.startswith("https:") or any(proxy.startswith("https:") for proxy in proxies.values()):
        opener.add_handler(urllib.request.HTTPSHandler())
    return opener


def _post(connection: Connection, body: bytes, deadline: float, may_retry: bool = True) -> Reply:
    headers = {"Content-Type": "application/json", "User-Agent": f"jit-context/{VERSION}"}
    if connection.key:
        headers["Authorization"] = f"Bearer {connection.key}"
    request = urllib.request.Request(f"{connection.url}/v1/systemone", body, headers)
    with _opener(connection.url).open(request, timeout=max(0.05, deadline - time.monotonic())) as response:
        status, data = response.status, response.read(_MOST_REPLY_BYTES)
        wait = _retry_after(response.headers)
    if status in (429, 529) and may_retry and time.monotonic() + wait + _TIME_FOR_A_RETRY < deadline:
        time.sleep(wait)
        return _post(connection, body, deadline, may_retry=False)
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError):
        fields = None
    if status == 200 and isinstance(fields, dict):
        return Reply(fields)
    raise _error(status, is_json=fields is not None)


def _retry_after(headers: http.client.HTTPMessage) -> float:
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if (value := headers.get(name, "")).replace(".", "", 1).isdecimal():
            return float(value) * scale
    return 0.2


def _error(status: int, is_json: bool) -> JevError:
    if status == 403 and not is_json:
        return JevError(
            "firewall 403", "its firewall refused to pass this text on (403), as it does with some risky commands"
        )
    if status in (401, 403):
        return JevError(f"bad key {status}", f"it refused the key ({status}). Run `jit jev key`")
    if status == 200:
        return JevError("bad reply", "its reply was not a JSON object")
    causes = {3: "redirect", 4: "bad request", 5: "server error"}
    cause = {402: "no credit", 429: "rate limit", 529: "overloaded"}.get(status) or causes.get(status // 100, "status")
    return JevError(f"{cause} {status}", f"it answered {status} ({cause})")
