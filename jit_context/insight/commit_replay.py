"""What the project's last commits would have cost in context: with plain instruction files, and with entries.

Each commit stands for one session. Its subject is the prompt, each of its files is read and then edited, and the work
ends with `git status`, `git commit` and `gh pr create`.
"""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import mean
from typing import Any

from jit_context.compiler.examples import make_event
from jit_context.engine import pipeline
from jit_context.hosts.setups import DEFAULT
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge
from jit_context.model.event import START, Event
from jit_context.model.hit import SUGGESTED
from jit_context.model.limits import COMMIT_FILES
from jit_context.model.session import Session
from jit_context.sources.instructions import undo
from jit_context.sources.instructions.documents import TREE, Document, find_documents, is_within
from jit_context.sources.instructions.repository import Commit, Repository


@dataclass
class Replay:
    """The sizes are in bytes. `before` and `after` hold the instruction files' texts where they are not as on disk."""

    tree: Tree  # it has been loaded
    documents: list[Document]
    before: Mapping[str, str]
    after: Mapping[str, str]
    host: str = DEFAULT.name
    rows: list[dict[str, Any]] = field(default_factory=list)
    bytes_by_entry: Counter[str] = field(default_factory=Counter)
    commits_by_entry: Counter[str] = field(default_factory=Counter)

    def play(self, commit: Commit) -> None:
        changed = [file for file in commit.files if not is_within(file, TREE)]
        files = changed
        if len(changed) > COMMIT_FILES.most:
            files = [changed[step * len(changed) // COMMIT_FILES.most] for step in range(COMMIT_FILES.most)]
        session = Session()
        added = held = 0
        given = set()
        for event in _events(commit.subject, files, self.tree.root):
            event.host = self.host
            verdict = pipeline.run([self.tree], event, session, Judge())
            session.update(verdict.session_changes)
            added += _size(verdict.context + verdict.reason)
            held += verdict.is_pause
            for hit in verdict.hits:
                self.bytes_by_entry[hit.entry.file] += hit.size
                if hit.size and hit.outcome != SUGGESTED:
                    given.add(hit.entry.file)
        self.commits_by_entry.update(given)
        in_files = self._loaded_bytes(files, self.after)
        self.rows.append(
            {
                "commit": commit.id,
                "subject": commit.subject,
                "files": len(changed),
                "files_replayed": len(files),
                "before": self._loaded_bytes(files, self.before),
                "after": in_files + added,
                "in_files": in_files,
                "added": added,
                "held": held,
            }
        )

    def _loaded_bytes(self, files: list[str], texts: Mapping[str, str]) -> int:
        """Count the instruction files that the host loads for work on these files."""
        return sum(
            _size(texts.get(document.file, document.text))
            for document in self.documents
            if self.host in document.hosts
            and (document.is_root or any(is_within(file, folder) for folder in document.folders for file in files))
        )

    def summary(self) -> dict[str, Any]:
        rows = self.rows
        by_share = sorted(rows, key=lambda row: row["after"] / (row["before"] or 1))
        typical: dict[str, Any] = {"share": None}
        if rows:
            before, after = (by_share[len(rows) // 2][key] for key in ("before", "after"))
            typical = {"before": before, "after": after, "share": round(after / before, 3) if before else None}
        return {
            "commits": rows,
            "median": typical,
            "held": round(mean(row["held"] for row in rows), 2) if rows else 0,
            "entries": [{"entry": file, "bytes": size} for file, size in self.bytes_by_entry.most_common() if size],
        }


def replay_commits(tree: Tree, most: int) -> dict[str, Any]:
    """The tree has been loaded. The files count as plain with all their adopted text put back."""
    repository = Repository(tree.root)
    documents = find_documents(repository)[0]
    replay = Replay(tree, documents, before=undo.work_out(tree, repository, documents).texts, after={})
    for commit in repository.commits(most):
        replay.play(commit)
    return replay.summary()


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _events(subject: str, files: list[str], root: str) -> Iterator[Event]:
    start = Event(START)
    start.cwd = root
    yield start
    scenes = [{"prompt": subject}]
    scenes += [{"tool": tool, "file": f"{root}/{file}"} for file in files for tool in ("Read", "Edit")]
    commands = ("git status", f"git commit -m {shlex.quote(subject)}", "gh pr create --fill")
    scenes += [{"command": command} for command in commands]
    yield from filter(None, (make_event(scene, root) for scene in scenes))
