"""Ask Jev about some hits, and give each its score."""

import time

from jit_context.errors import JitError
from jit_context.judge.jev import questions
from jit_context.judge.jev.client import BUDGET_SECONDS, JevError, Reply, Request, send
from jit_context.judge.jev.config import Config, Connection
from jit_context.model import held
from jit_context.model.hit import Hit
from jit_context.model.limits import JEV_REQUEST, Limit

_SURE_WINNER = 0.85
_CLEAR_LEAD = 0.2
_WINS_RUNOFF = 0.7


class Inquiry:
    """A hit that it leaves without a score got no usable answer, and `error` says why."""

    def __init__(self, started: float) -> None:
        self.deadline = started + BUDGET_SECONDS
        self.record: dict[str, object] = {}
        self.error: JevError | None = None
        self.on_error = "pass"
        self.unasked: list[Hit] = []
        self.limits_met: list[Limit] = []
        self._spent: dict[str, float] = {}

    def ask(self, hits: list[Hit]) -> None:
        hits = in_order(hits)
        try:
            connection = Config.read().connection()
            self.on_error, on_rejection = connection.on_error, connection.on_rejection
            self.record = {"backend": connection.backend, "model": connection.model}
            request, ids = questions.build(hits)
            self.unasked = [hit for hit, own in zip(hits, ids, strict=True) if not own]
            self.limits_met = questions.limits_met(request, bool(self.unasked))
            reply = self._send(connection, request)
            for hit, own in zip(hits, ids, strict=True):
                hit.question = " ".join(request.questions[id].instructions for id in own)
                self._score(hit, own, reply)
            self._settle_races(connection, request, hits)
        except JitError as error:
            self.error = JevError("settings", str(error).rstrip("."))
        except JevError as error:
            self.error = error
            if error.is_rejection:
                self.on_error = on_rejection
        except Exception as error:  # or a fault here would take down the refusals that need no Jev
            self.error = JevError("client", f"the client failed ({type(error).__name__})")
        if self.error:
            self.record["error"] = self.error.cause
        self.record |= {name: round(amount, 8) for name, amount in self._spent.items()}

    def _send(self, connection: Connection, request: Request) -> Reply:
        started = time.monotonic()
        usage = {"requests": 1.0}
        try:
            reply = send(connection, request, self.deadline)
            usage |= reply.usage()
            self.record["model"] = str(reply.fields.get("model") or connection.model)[:80]
            return reply
        finally:
            for name, amount in (usage | {"ms": round((time.monotonic() - started) * 1000)}).items():
                self._spent[name] = self._spent.get(name, 0) + amount

    def _score(self, hit: Hit, ids: list[str], reply: Reply) -> None:
        levels = hit.entry.levels
        answers = [
            reply.number("answers", id, "score" if levels else "noul", top=len(levels) - 1 if levels else 1)
            for id in ids
        ]
        best = max((answer for answer in answers if answer is not None), default=None)
        if None in answers:
            self.error = JevError("bad answer", "an answer was missing or out of range")
        elif not ids and hit.action != "remind":
            self.error = JevError("too many questions", "the rules have more questions than fit in one request")
        # Any yes counts, but a no counts only if every question was answered.
        if best is not None and (None not in answers or best >= hit.entry.threshold):
            hit.score = best

    def _settle_races(self, connection: Connection, first: Request, hits: list[Hit]) -> None:
        groups: dict[str, list[Hit]] = {}
        for hit in sorted(hits, key=lambda hit: -(hit.score or 0)):
            if hit.entry.group and hit.score is not None and hit.action == "remind":
                groups.setdefault(hit.entry.group, []).append(hit)
        races = [group[:3] for group in groups.values() if _is_close(group)]
        while races and not questions.fits(questions.runoff(first, races)):
            races.pop()  # its first scores decide it
            self.limits_met.append(JEV_REQUEST)
        if not races:
            return
        reply = self._send(connection, questions.runoff(first, races))
        for number, race in enumerate(races):
            odds = [reply.number("answers", f"race{number}", "probabilities", f"o{n}", top=1) for n in range(len(race))]
            if all(chance is None for chance in odds):
                raise JevError("bad answer", "an answer was missing or out of range")
            for hit in groups[race[0].entry.group]:
                chance = (odds[race.index(hit)] if hit in race else 0) or 0
                if chance >= _WINS_RUNOFF:
                    hit.score = max(chance, hit.score or 0)
                else:
                    hit.hold(held.JEV_PICKED_ANOTHER)


def in_order(hits: list[Hit]) -> list[Hit]:
    """Rules that can refuse first, and judged entries last, because the last may not fit."""
    return sorted(hits, key=lambda hit: (hit.action == "remind", hit.entry.judged))


def _is_close(group: list[Hit]) -> bool:
    best, second = [*(hit.score or 0 for hit in group[:2]), 0][:2]
    if best < group[0].entry.threshold or len(group) < 2:
        return False
    return best - second < _CLEAR_LEAD or (best < _SURE_WINNER and second >= group[1].entry.threshold / 2)
