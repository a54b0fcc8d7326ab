"""Run today's entries over past sessions, and count what each would have done."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from jit_context.engine import pipeline
from jit_context.errors import JitError
from jit_context.index.tree import Tree, label_of
from jit_context.insight.figures import all_entries, local_time
from jit_context.insight.snapshot import Snapshots
from jit_context.insight.transcripts.history import History
from jit_context.insight.transcripts.lines import ODD_SHAPE
from jit_context.insight.trial import problems_of
from jit_context.judge.jev.redact import redact
from jit_context.judge.judge import Judge
from jit_context.match.parsed_call import ParsedCall
from jit_context.match.touch import Touch
from jit_context.model import held
from jit_context.model.entry import GUARDING_DIMENSIONS, is_named
from jit_context.model.event import Event
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict

OUTCOMES = ("refused", "paused", "asked", "sent back", "for Jev", "delivered", "masked", "listed", "suggested")
_SAMPLE_LENGTH = 200
_MOST_SEARCHED = 20_000  # bytes of a sample's text, for its trigger
_TRIES_PER_SAMPLE = 20  # to find one that differs from the others
_MOST_NOTICES = 20


@dataclass
class _Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    sessions: int = 0
    last_session: Session | None = None
    shadow: bool = False
    only_if: str = ""
    samples: dict[tuple[str, int], dict[str, str]] = field(default_factory=dict)


def replay(project: Snapshots, history: History, name: str = "", samples: int = 3) -> dict[str, Any]:
    """Every entry takes part even when one is named, because entries compete for room and in groups."""
    wanted = _named(project.trees, name)
    tables = [tree.table(dimension) for tree in project.trees for dimension in GUARDING_DIMENSIONS]
    history.wants_results = any(table.count("waits") for table in tables)
    tallies = {file: _Tally() for file in wanted}
    events: Counter[str] = Counter()
    notices: set[str] = set()
    sessions = 0
    for moments in history.sessions():
        session, before = Session(), events.total()
        for when, event in moments:
            try:
                verdict = _run(project, event, session)
            except ODD_SHAPE:
                history.skipped["broken_lines"] += 1
                continue
            if when < history.since:
                continue  # it was run all the same, for what the session had been given by then
            events[event.kind] += 1
            if len(notices) < _MOST_NOTICES:
                notices.update(verdict.for_user)
            for hit in verdict.hits:
                outcome = "for Jev" if hit.held == held.NEEDS_JEV else hit.outcome
                if outcome != "held" and (tally := tallies.get(label_of(hit.tree.prefix) + hit.entry.file)):
                    tally.outcomes[outcome] += 1
                    tally.sessions += tally.last_session is not session
                    tally.last_session = session
                    tally.shadow = hit.shadow
                    tally.only_if = hit.entry.only_if if hit.stops else ""
                    if tally.outcomes[outcome] <= _TRIES_PER_SAMPLE * samples:
                        _sample(project.main, tally, outcome, hit, event, when, samples)
        sessions += events.total() > before
    fired = [_row(file, tally, samples) for file, tally in tallies.items() if tally.outcomes]
    return {
        "transcripts": history.files,
        "bytes": history.size,
        "sessions": sessions,
        "events": dict(events),
        "entries": sorted(fired, key=lambda row: [-row["outcomes"].get(outcome, 0) for outcome in OUTCOMES]),
        "never_fired": [file for file, tally in tallies.items() if tally.outcomes.keys() <= {"suggested"}],
        "not_in_force": [problem for tree in project.trees for problem in problems_of(tree)],
        "notices": [redact(notice, 500) for notice in sorted(notices)],
        "skipped": dict(history.skipped),
    }


def _run(project: Snapshots, event: Event, session: Session) -> Verdict:
    session.agent = event.agent
    if event.forgets:
        session.forget()
    call = ParsedCall(event)
    inputs = pipeline.Inputs(call)
    inputs.assumes_facts = True  # today's disk says nothing of what was at stake then
    verdict = pipeline.run(project.for_event(event, call), event, session, Judge(), inputs)
    session.update(verdict.session_changes)
    return verdict


def _named(trees: list[Tree], name: str) -> list[str]:
    part = name.replace("\\", "/").rpartition(".claude/jit-context/")[2]
    files = [tree.label + file for tree in trees for file in all_entries(tree) if is_named(file, part)]
    if name and not files:
        raise JitError(f'No entry in force is called "{name}". `jit list` shows them, and those that are not.')
    return files


def _sample(tree: Tree, tally: _Tally, outcome: str, hit: Hit, event: Event, when: float, most: int) -> None:
    if sum(kept == outcome for kept, _ in tally.samples) >= most:
        return
    key = outcome, hash(_subject(tree, hit, event))
    if key not in tally.samples:
        tally.samples[key] = {
            "outcome": outcome,
            "time": local_time(when),
            "host": event.host,
            "session": event.session[:100],
            "trigger": hit.why,
            "text": sample_text(tree, hit, event),
        }


def sample_text(tree: Tree, hit: Hit, event: Event) -> str:
    """What an entry fired on, redacted and cut to one line's length."""
    return _excerpt(redact(_subject(tree, hit, event), _MOST_SEARCHED), hit.why)


def _subject(tree: Tree, hit: Hit, event: Event) -> str:
    if hit.entry.dimension == "paths":
        return hit.detail
    if event.kind == "start" or hit.entry.always:
        return "(the start of a context)"
    call = event.call
    if event.kind != "tool" or call is None:
        return event.text
    if call.is_shell:
        return call.command
    paths = [Touch(tree, file, event.home).shown for file in ParsedCall(event).files]
    return " ".join([call.tool, *(paths or call.texts)])


def _excerpt(text: str, trigger: str) -> str:
    """The part of a long text where the trigger stands, if it stands there as it was written."""
    at = text.lower().find(trigger.partition(",")[0].lower())
    start = at - _SAMPLE_LENGTH // 4 if at > _SAMPLE_LENGTH // 2 and len(text) > _SAMPLE_LENGTH else 0
    end = start + _SAMPLE_LENGTH
    before = "…" if start else ""
    after = "…" if end < len(text) else ""
    return before + text[start:end] + after


def _row(file: str, tally: _Tally, most: int) -> dict[str, Any]:
    return {
        "entry": file,
        "shadow": tally.shadow,
        "only_if": tally.only_if,
        "sessions": tally.sessions,
        "outcomes": {outcome: tally.outcomes[outcome] for outcome in OUTCOMES if tally.outcomes[outcome]},
        "samples": sorted(tally.samples.values(), key=lambda sample: OUTCOMES.index(sample["outcome"]))[:most],
    }
