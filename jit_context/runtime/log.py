"""One line per event in `events.jsonl`, for programs, and in `hooks.log`, for people.

They hold paths, program names, triggers and scores: never a prompt, a reply, a URL or a command's other arguments.
"""

import os
import time

from jit_context import system
from jit_context.hints import Any, Iterable, Sequence
from jit_context.index.tree import Tree
from jit_context.match.parsed_call import ParsedCall
from jit_context.match.touch import Touch
from jit_context.model import held
from jit_context.model.call import WRITES
from jit_context.model.event import DENIED, Event
from jit_context.model.hit import DELIVERED, Hit
from jit_context.model.verdict import Verdict
from jit_context.runtime.folders import own_folder
from jit_context.secrets.values import may_be_secret
from jit_context.shell.expand import resolve
from jit_context.shell.files import CallFile
from jit_context.shell.programs import look_up
from jit_context.shell.run import Run

VERSION = 1
FOLDER = ".discovery/logs"
ROTATE_BYTES = 5_000_000
KEPT = 3  # older files, as `.1` (the newest) to `.3`
ALLOW, OFF, ON = OVERRIDES = ("allow", "off", "on")  # events that are a user's commands, not a host's
_MOST_HITS = 150
_MOST_PATHS = 20
_MOST_PROGRAMS = 8
_PROGRAM_ENDINGS = ("", ".exe", ".cmd") if system.WINDOWS else ("",)
_LABELS = {"tool": "pre-tool", "result": "post-tool", "reply": "stop"}


def write(tree: Tree, event: Event, verdict: Verdict, call: ParsedCall | None, seconds: float, kind: str = "") -> None:
    now = time.time()
    record: dict[str, Any] = {"v": VERSION, "time": round(now, 3), "event": kind or event.kind, "host": event.host}
    triggered = [hit for hit in verdict.hits if hit.held != held.NOT_TRIGGERED]
    hits = sorted(triggered, key=lambda hit: bool(hit.held))[:_MOST_HITS]
    optional = {
        "session": event.session[:100],
        "agent": event.agent[:100],
        "call": event.call_id[:100],
        "tool": event.call and event.call.tool[:100],
        "programs": call and _programs(call),
        "paths": call and _paths(tree, call, event.home),
        "routine": call and call.is_routine,
        "auto_mode": event.auto_mode,
        "forgets": event.forgets,
        "label": event.kind == DENIED and _label(event.text, call.command if call else ""),
        "decision": verdict.decision,
        "bytes": len((verdict.context + verdict.reason).encode(errors="replace")),
        "hits": [_hit(hit) for hit in hits],
        "jev": verdict.jev,
    }
    record |= {key: value for key, value in optional.items() if value}
    record["ms"] = round(seconds * 1000, 1)
    _write_both(tree, record, _line(record, hits, now))


def write_override(tree: Tree, command: str, entries: Iterable[Sequence[str]], name: str = "") -> None:
    """Each entry is its tree's prefix and its file. `name` is what the user typed."""
    now = time.time()
    hits = [{"entry": file, "tree": prefix, "outcome": command} for prefix, file in entries][:_MOST_HITS]
    record = {"v": VERSION, "time": round(now, 3), "event": command, "name": name[:300], "hits": hits}
    subject = name or ", ".join(hit["entry"] for hit in hits) or "everything"
    _write_both(tree, record, f"[{_clock(now)}] jit {command} | {subject}")


def _write_both(tree: Tree, record: dict[str, Any], line: str) -> None:
    try:
        folder = own_folder(tree, FOLDER)
        _append(f"{folder}/events.jsonl", system.to_json(record))
        _append(f"{folder}/hooks.log", system.printable(line))
    except OSError:
        pass  # a rule does not depend on its log; `jit doctor` reports one that cannot be written


def _hit(hit: Hit) -> dict[str, object]:
    record: dict[str, object] = {"entry": hit.entry.file, "why": hit.why[:100], "outcome": hit.outcome}
    if hit.score is not None:
        record |= {"score": round(hit.score, 3), "top": max(1, len(hit.entry.levels) - 1)}
    optional = {
        "tree": hit.tree.prefix,
        "held": hit.held_by[:100],
        "shadow": hit.shadow,
        "bytes": hit.size,
        "label": hit.entry.label,
    }
    return record | {key: value for key, value in optional.items() if value}


def _programs(call: ParsedCall) -> list[str]:
    """Name the programs that exist. The log holds no other word of a command, but for real paths."""
    runs = {run.name: run for run in call.line.runs if not run.inside}
    return [name for name, run in list(runs.items())[: 2 * _MOST_PROGRAMS] if _is_real_command(run)][:_MOST_PROGRAMS]


def _is_real_command(run: Run) -> bool:
    """A line of input, such as a password for `su`, is read as a command too. It names no program that exists."""
    word = run.roles.last.word
    if "/" in word:
        return bool(look_up(run.name)) or system.exists(resolve(word, run.cwd))
    if not word or look_up(word):
        return bool(word)
    folders = system.getenv("PATH").split(os.pathsep)
    return any(system.exists(f"{folder}/{word}{ending}") for folder in folders for ending in _PROGRAM_ENDINGS)


def _paths(tree: Tree, call: ParsedCall, home: str) -> list[str]:
    files = call.files[:_MOST_PATHS] if call.is_shell or call.is_file_tool else []
    real = [file for file in files if not call.is_shell or _is_on_disk(file)]
    return list(dict.fromkeys(Touch(tree, file, home).shown[:300] for file in real))


def _is_on_disk(file: CallFile) -> bool:
    """In a command, a word with a slash may be a secret. One that names a real place, or a plain new file, is not."""
    if system.exists(file.path):
        return True
    folder, _, name = file.path.rpartition("/")
    is_new_file = file.action == WRITES and system.exists(folder) and not may_be_secret(name)
    return is_new_file and (file.run is None or _is_real_command(file.run))


def _label(reason: str, command: str) -> str:
    """Give the classifier's label. The rest of its reason may quote the command."""
    label = reason.partition("[")[2].partition("]")[0] or reason.partition(":")[0].partition(".")[0]
    is_words = len(label) < 50 and label.replace(" ", "").replace("-", "").isalpha()
    return label.strip() if is_words and set(label.split()).isdisjoint(command.split()) else "(no label)"


def _clock(now: float) -> str:
    return f"{time.strftime('%H:%M:%S', time.localtime(now))}.{int(now % 1 * 1000):03}"


def _line(record: dict[str, Any], hits: list[Hit], now: float) -> str:
    event = _LABELS.get(record["event"], record["event"]) + (f" ({record['tool']})" if "tool" in record else "")
    fired = [hit for hit in hits if not hit.held]
    line = f"[{_clock(now)}] {event} {record['ms']:.0f}ms | {', '.join(map(_name, fired)) or '(none)'}"
    shown = sum(hit.outcome == DELIVERED and not hit.shadow for hit in fired)
    if shown:
        line += f" [shown:{shown}]"
    if record.get("jev", {}).get("error"):
        line += f" [jev: {record['jev']['error']}]"
    subjects = record.get("paths") or record.get("programs")
    if subjects:
        line += f" << {' '.join(subjects)}"
    return line


def _name(hit: Hit) -> str:
    name = f"{hit.entry.name}({hit.why[:40]})"
    if hit.score is not None:
        name += f"={hit.score:.2f}"
    if hit.shadow:
        return f"{name} [shadow: {hit.outcome}]"
    return name if hit.outcome == DELIVERED else f"{name} [{hit.outcome}]"


def _append(path: str, line: str) -> None:
    """One write to a file opened for appending, so that parallel hooks tear no line."""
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
