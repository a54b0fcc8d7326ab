"""The Jev settings in effect, and one test call with a fixed text."""

import time

from jit_context import system
from jit_context.index.tree import Tree
from jit_context.judge.jev.client import BUDGET_SECONDS, JevError, Question, Request, send
from jit_context.judge.jev.config import Config, Connection
from jit_context.judge.jev.consent import mode_for
from jit_context.judge.jev.place import config_path
from jit_context.judge.jev.redact import redact


def read_status(tree: Tree | None) -> dict[str, str | bool]:
    connection = Config.read().connection()
    mode = mode_for(tree or Tree(system.absolute(".")))
    ok, test = (True, "none, because Jev is off") if mode == "off" else _test(connection)
    return {
        "mode": mode,
        "backend": connection.backend,
        "url": connection.url,
        "model": connection.model,
        "key": f"from {connection.key_source}" if connection.key else "none for this URL",
        "on_error": connection.on_error,
        "config": config_path(),
        "test": test,
        "ok": ok,
    }


def _test(connection: Connection) -> tuple[bool, str]:
    question = Question("noul", redact("Is `request` about releasing software?", 100))
    started = time.monotonic()
    try:
        reply = send(
            connection, Request({"request": redact("ship it", 100)}, {"test": question}), started + BUDGET_SECONDS
        )
    except JevError as error:
        return False, f"failed: {error}."
    if reply.number("answers", "test", "noul", top=1) is None:
        return False, "failed: the reply held no usable answer."
    return True, f"answered in {(time.monotonic() - started) * 1000:.0f} ms"
