"""A project's past sessions, streamed as events in the order in which they happened."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any

from jit_context import system
from jit_context.checkout import project_of
from jit_context.errors import JitError
from jit_context.hosts.registry import adapter_named
from jit_context.hosts.setups import TRANSCRIPT_FORMATS
from jit_context.hosts.transcript import Transcript, UnknownLine
from jit_context.insight.transcripts.lines import ODD_SHAPE, Json, read_head, read_lines, time_of
from jit_context.model.event import Event
from jit_context.runtime.stack import stack_at

_WORKTREES = "|".join(re.escape(one.WORKTREES) for one in TRANSCRIPT_FORMATS.values() if one.WORKTREES)


def host_folders() -> list[Path]:
    return [folder for transcript_format in TRANSCRIPT_FORMATS.values() for folder in transcript_format.folders()]


def find_files(given: Sequence[Path]) -> list[Path]:
    """The files at these paths, or else in the hosts' own folders."""
    files: list[Path] = []
    for path in given or host_folders():
        if given and not path.exists():
            raise JitError(f"{path} does not exist. Give a transcript, or a folder of them.")
        files += [*path.rglob("*.jsonl"), *path.rglob("*.jsonl.zst")] if path.is_dir() else [path]
        if path.suffix == ".jsonl":
            for transcript_format in TRANSCRIPT_FORMATS.values():
                files += transcript_format.subagent_files(path)
    return sorted({file.resolve() for file in files if file.is_file()})


class Checkouts:
    """Today's entries are tried as if each session had run in today's checkout."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._project = project_of(root)
        self.top_of = lru_cache(4096)(self._top_of)

    def _top_of(self, cwd: str) -> str:
        """The top of the project, or of its worktree, that holds a folder. "" if it is another project's."""
        folder = system.absolute(cwd)
        its_trees = stack_at(folder).project_trees
        if its_trees and project_of(its_trees[0].root) != self._project:
            return ""
        while folder and project_of(folder) != self._project:
            folder = system.parent(folder)
        return folder

    def guess_top(self, cwd: str) -> str:
        """For a transcript from elsewhere: the folder of this project's name, or else where the session started."""
        folder, name = re.split(_WORKTREES, system.absolute(cwd))[0], "/" + self.root.rpartition("/")[2]
        above, found, _ = f"{folder}/".rpartition(f"{name}/")
        return above + name if found else folder

    def move(self, payload: dict[str, Any], session_top: str) -> None:
        """Rewrite the payload's paths. A worktree's are rewritten too, because most have since been removed."""
        top = self.top_of(payload["cwd"]) or session_top
        if (top != self.root or re.search(_WORKTREES, payload["cwd"])) and top != "/":
            if system.relative(self.root, top):  # such as a session started in the home folder
                return
            old = re.compile(rf"(?<![\w.-]){re.escape(top)}(?:(?:{_WORKTREES})[\w.+-]+)?(?![\w.-])")
            payload["cwd"] = self._moved(system.absolute(payload["cwd"]), old)
            payload["tool_input"] = self._moved(payload.get("tool_input"), old)

    def _moved(self, value: Any, old: re.Pattern[str]) -> Any:
        if isinstance(value, dict):
            return {key: self._moved(item, old) for key, item in value.items()}
        return old.sub(lambda _: self.root, value) if isinstance(value, str) else value


Moments = Iterator[tuple[float, Event]]
Progress = Callable[[int, int], None]  # bytes read so far, and their total
SKIPPED = ("unknown_lines", "broken_lines", "copied_lines", "unread_files", "compressed_files")
_PROGRESS_BYTES = 500_000


class _Seen:
    """A set of ids at eight bytes each. Python's own would take ten times that, for millions of rows."""

    def __init__(self) -> None:
        self._buckets: defaultdict[bytes, bytearray] = defaultdict(bytearray)

    def is_new(self, id: str) -> bool:
        mark = hash(id).to_bytes(8, signed=True)
        bucket = self._buckets[mark[-2:]]
        if mark in bucket:
            return False
        bucket += mark
        return True


class History:
    """Files that are given are taken to be this project's, wherever their sessions ran."""

    def __init__(self, root: str, given: Sequence[Path], since: float, progress: Progress) -> None:
        self.since = since
        self.skipped = Counter(dict.fromkeys(SKIPPED, 0))
        self.wants_results = False
        self._checkouts = Checkouts(root)
        self._progress = progress
        self._seen = _Seen()
        self._adapters = {host: adapter_named(host) for host in TRANSCRIPT_FORMATS}
        self._read = self._shown = 0
        sessions: dict[tuple[str, str], list[Transcript]] = {}
        for transcript in sorted(self._heads(given), key=lambda one: (one.started, one.changed)):
            sessions.setdefault((transcript.host, transcript.session), []).append(transcript)
        self._sessions = [
            files
            for files in sessions.values()
            if any(file.changed >= since for file in files) and (given or self._checkouts.top_of(files[0].cwd))
        ]
        self.files = sum(map(len, self._sessions))
        self.size = sum(file.size for files in self._sessions for file in files)

    def _heads(self, given: Sequence[Path]) -> Iterator[Transcript]:
        for path in find_files(given):
            try:
                if path.suffix == ".zst":
                    self.skipped["compressed_files"] += 1
                elif transcript := read_head(path):
                    yield transcript
                elif given:
                    self.skipped["unread_files"] += 1
            except OSError:
                self.skipped["unread_files"] += 1

    def sessions(self) -> Iterator[Moments]:
        """Subagents are woven in by time, because an edit by one wakes `after` rules for all."""
        for files in self._sessions:
            top = self._checkouts.top_of(files[0].cwd) or self._checkouts.guess_top(files[0].cwd)
            yield heapq.merge(*(self._events(file, top) for file in files), key=itemgetter(0))

    def _events(self, file: Transcript, top: str) -> Moments:
        when = file.started
        # This comes before the file is opened, so only the files of agents that were at work together are open.
        start = {"hook_event_name": "SubagentStart" if file.agent else "SessionStart", "cwd": file.cwd}
        yield from ((when, event) for event in self._as_events([start], file, top))
        reader = TRANSCRIPT_FORMATS[file.host].reader(file)
        try:
            for size, record in read_lines(file.path):
                self._advance(size)
                if record is None:
                    self.skipped["broken_lines"] += 1
                    continue
                try:
                    payloads = [{"cwd": reader.cwd} | payload for payload in reader.payloads(record)]
                    events = self._as_events(payloads, file, top) if payloads else []
                    if events and "uuid" in record and not self._seen.is_new(record["uuid"]):
                        self.skipped["copied_lines"] += 1  # a fork repeats the rows of the session that it left
                        continue
                except UnknownLine:
                    self.skipped["unknown_lines"] += 1
                    continue
                except ODD_SHAPE:
                    self.skipped["broken_lines"] += 1
                    continue
                for event in events:
                    when = time_of(record, when)
                    yield when, event
        except OSError:
            self.skipped["unread_files"] += 1

    def _as_events(self, payloads: list[Json], file: Transcript, top: str) -> list[Event]:
        events = []
        for payload in payloads:
            if self.wants_results or not payload["hook_event_name"].startswith("PostToolUse"):
                self._checkouts.move(payload, top)
                if event := self._adapters[file.host].read_event(payload, system.getenv):
                    event.session, event.agent = file.session, event.agent or file.agent
                    events.append(event)
        return events

    def _advance(self, size: int) -> None:
        self._read += size
        if self._read - self._shown > _PROGRESS_BYTES:
            self._shown = self._read
            self._progress(self._read, self.size)
