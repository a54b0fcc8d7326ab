"""`jit allow`: the call that was last refused in a project, and the user's leave for it to run once.

Both are kept in the user's state folder, and not in the log, which holds no command.
"""

import os
import time

from jit_context import system
from jit_context.checkout import project_of
from jit_context.hints import Any
from jit_context.index.places import cache_path
from jit_context.model import held
from jit_context.model.call import ToolCall
from jit_context.model.event import Event
from jit_context.model.hit import REFUSED, Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict
from jit_context.runtime.stack import Stack

Refusal = dict[str, Any]

ALLOWED_MINUTES = 10
_TWIN_SECONDS = 30
_LONGEST_SHOWN = 4000


def _path(project: str, name: str) -> str:
    return cache_path(project_of(project), f"{name}.json")


def _read(path: str) -> Refusal | None:
    try:
        found = system.from_json(system.read_text(path))
    except ValueError:
        return None
    return found if isinstance(found, dict) and {"call", "rules", "time"} <= found.keys() else None


def _overwrite(path: str, data: bytes) -> None:
    """In place, because some file systems wait for the disk when one file is renamed over another."""
    descriptor = system.create_file(path, os.O_WRONLY)
    try:
        os.write(descriptor, data)
        os.ftruncate(descriptor, len(data))
    finally:
        os.close(descriptor)


def last_refusal(project: str) -> Refusal | None:
    return _read(_path(project, "refused"))


def allow(project: str, refusal: Refusal) -> None:
    allowed = refusal | {"until": time.time() + 60 * ALLOWED_MINUTES}
    system.replace(_path(project, "allowed"), system.to_json(allowed).encode())


class Allowance:
    """For one call that some rule stops."""

    def __init__(self, stack: Stack, event: Event, call: ToolCall) -> None:
        # A user's terminal is in the project where the session started, or in the one where the agent is now.
        self._projects = {project_of(top) for top in {stack.top, stack.starting_top}}
        self._event = event
        self._call = call
        arguments = sorted(call.arguments, key=lambda argument: argument[0])
        self._fingerprint = system.digest(system.to_json([call.tool, event.cwd, call.command, arguments]))

    def use(self, verdict: Verdict, session: Session, via: str) -> None:
        """Hold the rules that the user has overridden for this call."""
        rules = self._allowed_to_twin(session, via) or self._take(session, via)
        overridden = [hit for hit in verdict.hits if hit.stops and not hit.held and _rule_of(hit) in rules]
        for hit in overridden:
            hit.hold(held.ALLOWED)
        if overridden:
            verdict.tell_user("let this call through, as you allowed. The next one like it will be refused again.")

    def _take(self, session: Session, via: str) -> list[list[str]]:
        for project in self._projects:
            path = cache_path(project, "allowed.json")
            allowed = _read(path) if system.exists(path) else None
            if allowed and allowed["call"] == self._fingerprint and time.time() < allowed.get("until", 0):
                try:
                    os.unlink(path)  # of parallel calls, only one can
                except OSError:
                    continue
                session.set(f"allowed {self._fingerprint}", system.to_json([via, time.time(), allowed["rules"]]))
                return list(allowed["rules"])
        return []

    def _allowed_to_twin(self, session: Session, via: str) -> list[list[str]]:
        """The same call may be arriving a second time, through another registration."""
        used = session.get(f"allowed {self._fingerprint}")
        if not used:
            return []
        first_via, when, rules = system.from_json(used)
        if first_via == via or time.time() - when > _TWIN_SECONDS:
            return []
        session.set(f"allowed {self._fingerprint}", "")
        return list(rules)

    def note_refusal(self, verdict: Verdict) -> None:
        """Keep the call for `jit allow`, and tell the user of that."""
        refusing = [hit for hit in verdict.hits if hit.outcome == REFUSED and not hit.shadow]
        lasting = [hit for hit in refusing if hit.violation or not hit.entry.once]  # a `once` rule passes a retry
        if not lasting:
            return
        refusal = {
            "time": time.time(),
            "call": self._fingerprint,
            "tool": self._call.tool,
            "shown": self._shown(),
            "cwd": self._event.cwd,
            "rules": [_rule_of(hit) for hit in refusing],
        }
        names = ", ".join(dict.fromkeys(hit.entry.file.rpartition("/")[2] for hit in lasting[:8]))
        try:
            for project in self._projects:
                _overwrite(cache_path(project, "refused.json"), system.to_json(refusal).encode())
        except OSError as error:
            verdict.tell_user(f"refused a call ({names}). `jit allow` cannot let it through: {error.strerror}.")
        else:
            verdict.tell_user(f"refused a call ({names}). To let it through once, run `jit allow` in a terminal.")

    def _shown(self) -> str:
        call = self._call
        text = call.command or "\n".join(f"{key}: {value}" for key, value in call.arguments)
        if len(text) <= _LONGEST_SHOWN:
            return text
        return f"{text[:_LONGEST_SHOWN]}\n... and {len(text) - _LONGEST_SHOWN:,} more characters"


def _rule_of(hit: Hit) -> list[str]:
    return [hit.tree.prefix, hit.entry.file]
