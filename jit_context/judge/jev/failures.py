"""Why Jev gave no answer, in words that say what to do."""

import re
from typing import Any

from jit_context.judge.jev.redact import MASK, redact
from jit_context.system import printable

_MESSAGE_BYTES = 200
_CAUSES = {402: "no credit", 403: "forbidden", 408: "timeout", 429: "rate limit", 529: "overloaded"}
_CAUSES_BY_HUNDRED = {3: "redirect", 4: "bad request", 5: "server error"}
_ABOUT_MODERATION = re.compile(r"moderat|flagged|guardrail|content.(?:policy|filter)", re.I)
_ABOUT_THE_KEY = re.compile(r"\bkey\b|api_?key|authenticat|authoriz|credential|bearer", re.I)


class JevError(Exception):
    """`cause` is a short name for the log. The text is for the user, and may quote the server."""

    def __init__(self, cause: str, text: str) -> None:
        super().__init__(text)
        self.cause = cause


def explain(status: int, body: Any, key: str) -> JevError:
    """`body` is the reply's JSON, or None if it had none."""
    if status == 200:
        return JevError("bad reply", "its reply was not a JSON object")
    if status == 403 and body is None:
        return JevError("firewall 403", "its firewall rejected this text (403), as it does with some risky commands")
    message = _message(body)
    said = _quote(message, key)
    if status == 403 and _ABOUT_MODERATION.search(message):
        return JevError("moderation 403", f"its moderation rejected this text (403){said}")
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
