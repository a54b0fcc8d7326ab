"""What `replay` and `learn` need of a host's transcripts. Each `HOST_transcripts.py` fits the format."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

Json = dict[str, Any]


class UnknownLine(Exception):
    """Valid JSON, of a kind that the host was not seen to write."""


class Head(NamedTuple):
    """What one of a transcript's first lines says of it."""

    session: str
    agent: str  # a subagent's id, or "" for the main agent
    cwd: str


@dataclass
class Transcript:
    """One agent's side of a session."""

    path: Path
    host: str
    session: str
    agent: str
    cwd: str
    started: float
    size: int
    changed: float


class Reader(Protocol):
    cwd: str  # as of the latest line

    def payloads(self, line: Json, /) -> Iterator[Json]:
        """What the hook would have been given. Raises UnknownLine."""


class TranscriptFormat(Protocol):
    WORKTREES: str  # the part of a path under which the host makes worktrees inside a project, or ""

    def folders(self) -> list[Path]:
        """Where the host keeps transcripts. The first is the usual one."""

    def subagent_files(self, path: Path) -> list[Path]:
        """The transcripts that belong with this one, and are kept apart from it."""

    def read_head(self, line: Json) -> Head | None:
        """Return None unless this line shows the file to be this host's."""

    def reader(self, transcript: Transcript) -> Reader: ...


def text_of(content: Any) -> str:
    """A message is written either as a string or as a list of blocks."""
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in content or [] if "text" in block)
