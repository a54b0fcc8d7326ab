"""One request to Jev, inside a wall-clock budget."""

import http.client
import json
import math
import re
import ssl
import threading
import time
import urllib.request
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.parse import urlsplit

from jit_context.judge.jev.config import BACKENDS, Connection, is_loopback
from jit_context.judge.jev.redact import MASK, Redacted, redact
from jit_context.model import limits
from jit_context.system import printable
from jit_context.version import VERSION

BUDGET_SECONDS = limits.JEV_TIME.most
_TIME_FOR_A_RETRY = 0.4
_USUAL_WAIT = 0.2

_MESSAGE_BYTES = 200
_FIREWALL, _MODERATION = "firewall 403", "moderation 403"
_CAUSES = {402: "no credit", 403: "forbidden", 408: "timeout", 429: "rate limit", 529: "overloaded"}
_CAUSES_BY_HUNDRED = {3: "redirect", 4: "bad request", 5: "server error"}
_ABOUT_MODERATION = re.compile(r"moderat|flagged|guardrail|content.(?:policy|filter)", re.I)
_ABOUT_THE_KEY = re.compile(r"\bkey\b|api_?key|authenticat|authoriz|credential|bearer", re.I)


class JevError(Exception):
    """`cause` is a short name for the log. The text is for the user, and may quote the server."""

    def __init__(self, cause: str, text: str) -> None:
        super().__init__(text)
        self.cause = cause

    @property
    def is_rejection(self) -> bool:
        """Jev works, but would not look at this text."""
        return self.cause in (_FIREWALL, _MODERATION)


def explain(status: int, body: Any, key: str) -> JevError:
    """`body` is the reply's JSON, or None if it had none."""
    if status == 200:
        return JevError("bad reply", "its reply was not a JSON object")
    if status == 403 and body is None:
        return JevError(_FIREWALL, "its firewall rejected this text (403), as it does with some risky commands")
    message = _message(body)
    said = _quote(message, key)
    if status == 403 and _ABOUT_MODERATION.search(message):
        return JevError(_MODERATION, f"its moderation rejected this text (403){said}")
    if status == 401 or (status == 403 and (not message or _ABOUT_THE_KEY.search(message))):
        return JevError(f"bad key {status}", f"it rejected the key ({status}){said}. Run `jit jev key`")
    cause = _CAUSES.get(status) or _CAUSES_BY_HUNDRED.get(status // 100, "status")
    return JevError(f"{cause} {status}", f"it answered {status} ({cause}){said}")


def _message(body: Any, depth: int = 0) -> str:
    """Each backend has its own place for it: under `error`, under `detail`, or in a list of invalid fields."""
    if isinstance(body, str):
        return body
    if isinstance(body, list) and depth < 3:
        return "; ".join(filter(None, (_message(item, depth + 1) for item in body)))
    if isinstance(body, dict) and depth < 3:
        places = ("error", "message", "detail", "msg", "error_type")
        return next(filter(None, (_message(body.get(place), depth + 1) for place in places)), "")
    return ""


def _quote(message: str, key: str) -> str:
    """A server may repeat the key, or any text of the request."""
    if not message:
        return ""
    without_key = message.replace(key, MASK) if key else message
    one_line = " ".join(without_key.split())
    return f': "{printable(redact(one_line, _MESSAGE_BYTES))}"'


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
        return _escape_unprintable(json.dumps(whole, ensure_ascii=False, separators=(",", ":"))).encode()


def _escape_unprintable(text: str) -> str:
    """JSON may hold control and direction characters raw. Escaped, a request can be shown exactly as it is sent."""
    if text.isprintable():
        return text
    return text.translate({ord(char): json.dumps(char)[1:-1] for char in set(text) if not char.isprintable()})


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
        except (OSError, ValueError, OverflowError, http.client.HTTPException) as error:
            reason = getattr(error, "reason", error)
            cause = "timeout" if isinstance(reason, TimeoutError) else "network"
            why = getattr(reason, "strerror", "") or type(reason).__name__
            outcome.append(JevError(cause, f"it could not be reached ({why})"))

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(max(0, deadline - time.monotonic()))
    result = outcome[0] if outcome else JevError("timeout", f"it took more than {BUDGET_SECONDS:g} s")
    if isinstance(result, JevError):
        raise result
    return result


def try_connection(connection: Connection) -> tuple[bool, str]:
    """Make one call with a fixed text. Return whether it was answered, and the words for that."""
    question = Question("noul", redact("Is `request` about releasing software?", 100))
    request = Request({"request": redact("ship it", 100)}, {"test": question})
    started = time.monotonic()
    try:
        reply = send(connection, request, started + BUDGET_SECONDS)
    except JevError as error:
        return False, f"failed: {error}."
    if reply.number("answers", "test", "noul", top=1) is None:
        return False, "failed: the reply held no usable answer."
    return True, f"answered in {(time.monotonic() - started) * 1000:.0f} ms"


def _opener(url: str) -> urllib.request.OpenerDirector:
    """With no handler for redirects, so that neither the key nor the text follows one."""
    scheme, proxy = urlsplit(url).scheme, _proxy_for(url)
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler({scheme: proxy} if proxy else {}))
    opener.add_handler(urllib.request.HTTPHandler())
    if scheme == "https" or proxy.startswith("https:"):
        import truststore  # the system's certificates: some builds of Python bring none

        opener.add_handler(urllib.request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)))
    return opener


def _proxy_for(url: str) -> str:
    target = urlsplit(url)
    proxies = urllib.request.getproxies()
    proxy = proxies.get(target.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(target.netloc):
        return ""
    if "://" not in proxy:
        proxy = f"http://{proxy}"
    if is_loopback(target.hostname) and not is_loopback(urlsplit(proxy).hostname):
        return ""  # another machine's proxy could not reach it, but could read the request
    if urlsplit(proxy).scheme not in ("http", "https"):
        mend = f"Set {target.scheme.upper()}_PROXY to one that is, or add {target.hostname} to NO_PROXY"
        raise JevError("settings", f"your proxy is not an HTTP proxy, so nothing was sent. {mend}")
    return proxy


def _post(connection: Connection, body: bytes, deadline: float, may_retry: bool = True) -> Reply:
    headers = {"Content-Type": "application/json", "User-Agent": f"jit-context/{VERSION}"}
    if connection.key:
        headers["Authorization"] = f"Bearer {connection.key}"
    request = urllib.request.Request(f"{connection.url}/v1/systemone", body, headers)
    try:
        with _opener(connection.url).open(request, timeout=max(0.05, deadline - time.monotonic())) as response:
            status, data = response.status, response.read(limits.JEV_REPLY.most + 1)
            wait = _retry_after(response.headers)
    except ConnectionResetError:  # the server hung up without an answer
        if not may_retry or time.monotonic() + _TIME_FOR_A_RETRY >= deadline:
            raise
        return _post(connection, body, deadline, may_retry=False)
    may_pass = status in (408, 429) or status >= 500
    if may_pass and may_retry and time.monotonic() + wait + _TIME_FOR_A_RETRY < deadline:
        time.sleep(wait)
        return _post(connection, body, deadline, may_retry=False)
    if len(data) > limits.JEV_REPLY.most:
        raise JevError("bad reply", f"its reply was longer than {limits.JEV_REPLY.most:,} bytes")
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError):
        fields = None
    if status == 200 and isinstance(fields, dict):
        return Reply(fields)
    raise explain(status, fields, connection.key)


def _retry_after(headers: http.client.HTTPMessage) -> float:
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if (value := headers.get(name, "")).replace(".", "", 1).isdecimal():
            return float(value) * scale
    if date := parsedate_tz(headers.get("retry-after", "")):
        return max(0, mktime_tz(date) - time.time())
    return _USUAL_WAIT
