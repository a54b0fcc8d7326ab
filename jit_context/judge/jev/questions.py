"""Put all of an event's questions to Jev in one request, and give each hit its score."""

import time

from jit_context import system
from jit_context.errors import JitError
from jit_context.judge.jev.client import BUDGET_SECONDS, JevError, Question, Reply, Request, send
from jit_context.judge.jev.config import Config, Connection
from jit_context.judge.jev.redact import CUT, Redacted, redact
from jit_context.model import held, limits
from jit_context.model.hit import Hit
from jit_context.model.limits import JEV_REQUEST, Limit

_STATE_BYTES = {
    "request": limits.JEV_TEXT.most,
    "command": limits.JEV_TEXT.most,
    "reply": 6000,
    "text": 6000,
    "input": 4000,
    "content": 3000,
    "removed": 2000,
    "output": 3000,
}
_OTHER_STATE_BYTES = 1000
_ROOM_FOR_MODEL = "m" * 200
NONE = "none"

# When the best entries of a group score so closely that Jev is asked again, and what the winner then needs.
_SURE_WINNER = 0.85
_CLEAR_LEAD = 0.2
_WINS_RUNOFF = 0.7


class Inquiry:
    """One event's exchange with Jev. A hit that is left without a score got no usable answer, and `error` says why."""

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
            request, ids = build(hits)
            self.unasked = [hit for hit, own in zip(hits, ids, strict=True) if not own]
            self.limits_met = _limits_met(request, bool(self.unasked))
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
        while races and not _is_small_enough(_runoff(first, races)):
            races.pop()  # its first scores decide it
            self.limits_met.append(JEV_REQUEST)
        if not races:
            return
        reply = self._send(connection, _runoff(first, races))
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
    """Put rules that can refuse first, and entries with only a description last, because the last may not fit."""
    return sorted(hits, key=lambda hit: (hit.action == "remind", hit.entry.judged))


def _is_close(group: list[Hit]) -> bool:
    if len(group) < 2:
        return False
    best, second = group[0].score or 0, group[1].score or 0
    if best < group[0].entry.threshold:
        return False
    return best - second < _CLEAR_LEAD or (best < _SURE_WINNER and second >= group[1].entry.threshold / 2)


def build(hits: list[Hit]) -> tuple[Request, list[list[str]]]:
    """Return the request, and each hit's question ids. Wording shrinks to fit, and then the last hits go unasked."""
    state, fields = _state(hits)
    for wording_bytes in (limits.JEV_QUESTION.most, 400, 200):
        asked = [
            _questions(hit, names, wording_bytes) if names else [] for hit, names in zip(hits, fields, strict=True)
        ]
        request = Request(state, {f"q{n}_{m}": one for n, some in enumerate(asked) for m, one in enumerate(some)})
        if _is_small_enough(request):
            break
    while request.questions and not _is_small_enough(request):
        request.questions.popitem()
    ids = [[f"q{n}_{m}" for m in range(len(some))] for n, some in enumerate(asked)]
    return request, [some if set(some) <= request.questions.keys() else [] for some in ids]


def _is_small_enough(request: Request) -> bool:
    return len(request.body(_ROOM_FOR_MODEL)) < limits.JEV_REQUEST.most


def _limits_met(request: Request, has_unasked: bool) -> list[limits.Limit]:
    """Return each limit that has kept something out of this request."""
    met = []
    if has_unasked:
        met.append(limits.JEV_TEXTS if len(request.state) == limits.JEV_TEXTS.most else limits.JEV_REQUEST)
    if any(CUT in text for text in request.state.values()):
        met.append(limits.JEV_TEXT)
    if CUT.encode() in Request({}, request.questions).body(""):
        met.append(limits.JEV_QUESTION)
    return met


def _state(hits: list[Hit]) -> tuple[dict[str, Redacted], list[str]]:
    """Return what Jev is shown, and for each hit, the fields of it that its question names."""
    names: dict[tuple[str, str], str] = {}
    fields = []
    for hit in hits:
        for key, text in hit.about.items():
            if (key, text) not in names and len(names) < limits.JEV_TEXTS.most:
                count = sum(other == key for other, _ in names)
                names[key, text] = f"{key}_{count + 1}" if count else key
        shown = [f"`{names[item]}`" for item in hit.about.items() if item in names and item[0] != "tool"]
        is_whole = all(item in names for item in hit.about.items())
        fields.append(" and ".join(shown) if is_whole else "")
    root, home = hits[0].tree.project, system.home()
    for share in (1, 2, 4, 16):  # JSON spells a control character in six bytes
        state = {
            name: redact(
                _without_places(text, root, home) if key in ("command", "input") else text,
                _STATE_BYTES.get(key, _OTHER_STATE_BYTES) // share,
            )
            for (key, text), name in names.items()
        }
        if len(Request(state).body("")) < limits.JEV_REQUEST.most // 2:
            break
    return state, fields


def _without_places(text: str, root: str, home: str) -> str:
    text = text.replace(root + "/", "./")
    return text.replace(home + "/", "~/") if home != "/" else text


def topic(hit: Hit) -> str:
    return hit.entry.description or hit.entry.title or (hit.why if hit.entry.keywords else "this rule")


def _questions(hit: Hit, fields: str, most_bytes: int) -> list[Question]:
    entry = hit.entry
    criteria: dict[str, Redacted] | list[Redacted] | None = None
    if entry.levels:
        criteria = [redact(level, most_bytes) for level in entry.levels]
    elif entry.applies or entry.does_not_apply:  # both, because some servers refuse one alone
        sides = {"true": entry.applies or "It does", "false": entry.does_not_apply or "It does not"}
        criteria = {side: redact(text, most_bytes) for side, text in sides.items()}
    if "edited_path" in hit.about or list(hit.about) == ["path"]:
        fields += " (only a file path)"
    about_topic = f"Is {fields} about this? {topic(hit)}"
    texts = [f"Judge {fields}. {text}" if text else about_topic for text in entry.confirm or [""]]
    return [Question("score" if entry.levels else "noul", redact(text, most_bytes), criteria) for text in texts]


def _runoff(first: Request, races: list[list[Hit]]) -> Request:
    """Ask about the entries of each close race side by side. Jev favours a first option, so that is "none"."""
    request = Request(first.state)
    fields = " and ".join(f"`{name}`" for name in first.state)
    for number, race in enumerate(races):
        options = {NONE: redact("None of these fits", 100)} | {
            f"o{n}": redact(topic(hit), 1000) for n, hit in enumerate(race)
        }
        request.questions[f"race{number}"] = Question(
            "choice", redact(f"Which of these best fits {fields}?", 400), options
        )
    return request
