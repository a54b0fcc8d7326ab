"""One line per event in `events.jsonl`, for programs, and in `hooks.log`, for people.

They hold paths, program names, triggers and scores: never a prompt, a reply, a URL or a command's other arguments.
"""

import time

from jit_context import system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from jit_context.engine import Verdict
    from jit_context.index.tree import Tree
    from jit_context.match.call import Call
    from jit_context.model.event import Event
    from jit_context.model.hit import Hit

VERSION = 1
FOLDER = ".discovery/logs"
ROTATE_BYTES = 5_000_000
KEPT = 3  # older files, as `.1` (the newest) to `.3`
_MOST_HITS = 150
_LABELS = {"tool": "pre-tool", "result": "post-tool", "reply": "stop"}


def write(tree: "Tree", event: "Event", verdict: "Verdict", seconds: float, kind: str = "") -> None:
    now = time.time()
    record: dict[str, Any] = {"v": VERSION, "time": round(now, 3), "event": kind or event.kind, "host": event.host}
    hits = sorted(verdict.hits, key=lambda hit: bool(hit.held))[:_MOST_HITS]
    optional = {
        "session": event.session[:100],
        "agent": event.agent[:100],
        "call": event.call_id[:100],
        "tool": event.tool[:100],
        "programs": verdict.call and verdict.call.is_shell and verdict.call.programs(),
        "paths": verdict.call and _paths(verdict.call),
        "routine": verdict.call and verdict.call.routine,
        "auto_mode": event.auto_mode,
        "forgets": event.forgets,
        "label": event.kind == "denied" and _label(event.text),
        "decision": verdict.decision,
        "bytes": len((verdict.context + verdict.reason).encode(errors="replace")),
        "hits": [_hit(hit) for hit in hits],
        "jev": verdict.jev,
    }
    record |= {key: value for key, value in optional.items() if value} | {"ms": round(seconds * 1000, 1)}
    try:
        folder = tree.own_folder(FOLDER)
        _append(f"{folder}/events.jsonl", system.to_json(record))
        _append(f"{folder}/hooks.log", system.printable(_line(record, hits, now)))
    except OSError:
        pass  # a rule does not depend on its log; `jit doctor` reports one that cannot be written


def _hit(hit: "Hit") -> dict[str, object]:
    optional = {"held": hit.held[:100], "shadow": hit.shadow, "bytes": hit.size, "label": hit.entry.label}
    record: dict[str, object] = {"entry": hit.entry.file, "why": hit.why[:100], "outcome": hit.outcome}
    if hit.score is not None:
        record |= {"score": round(hit.score, 3), "top": max(1, len(hit.entry.levels) - 1)}
    return record | {key: value for key, value in optional.items() if value}


def _paths(call: "Call") -> list[str]:
    touches = call.touches if call.is_about_files else call.touched or []
    # In a command, a word with a slash may be a secret. One whose folder is on disk is not.
    real = [
        t
        for t in touches[:20]
        if not call.is_shell or system.exists(t.path) or (t.action == "write" and system.exists(system.parent(t.path)))
    ]
    return list(dict.fromkeys(touch.shown[:300] for touch in real))


def _label(reason: str) -> str:
    """The classifier's label. The rest of its reason may quote the command."""
    label = reason.partition("[")[2].partition("]")[0] or reason.partition(":")[0].partition(".")[0]
    return label.strip() if len(label) < 50 and label.replace(" ", "").replace("-", "").isalpha() else "(no label)"


def _line(record: "dict[str, Any]", hits: "list[Hit]", now: float) -> str:
    clock = time.strftime("%H:%M:%S", time.localtime(now)) + f"{now % 1:.3f}"[1:]
    event = _LABELS.get(record["event"], record["event"]) + (f" ({record['tool']})" if "tool" in record else "")
    fired = [hit for hit in hits if not hit.held]
    names = [
        f"{hit.entry.name}({hit.why[:40]})"
        + ("" if hit.score is None else f"={hit.score:.2f}")
        + ("" if hit.outcome == "delivered" and not hit.shadow else f" [{'shadow: ' * hit.shadow}{hit.outcome}]")
        for hit in fired
    ]
    shown = sum(hit.outcome == "delivered" and not hit.shadow for hit in fired)
    tail = f" [shown:{shown}]" * bool(shown) + (
        f" [jev: {error}]" if (error := record.get("jev", {}).get("error")) else ""
    )
    subject = " ".join(record.get("paths") or record.get("programs") or [])
    tail += f" << {subject}" * bool(subject)
    return f"[{clock}] {event} {record['ms']:.0f}ms | {', '.join(names) or '(none)'}{tail}"


def _append(path: str, line: str) -> None:
    """One write to a file opened for appending, so that parallel hooks tear no line."""
    os = system.os
    descriptor = system.open_file(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    try:
        os.write(descriptor, line.encode(errors="replace") + b"\n")
        if os.fstat(descriptor).st_size > ROTATE_BYTES:
            system.lock(descriptor)
            if os.stat(path).st_size > ROTATE_BYTES:  # or another hook has just done it
                for number in range(KEPT, 0, -1):
                    older = f"{path}.{number - 1}" if number > 1 else path
                    if system.exists(older):
                        os.replace(older, f"{path}.{number}")
    finally:
        os.close(descriptor)
