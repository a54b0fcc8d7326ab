"""What the project's last commits would have cost in context: with plain instruction files, and with entries.

Each commit stands for one session, in which its subject is the prompt, and each of its files is read and then edited.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from jit_context.compiler.scenes import make_event
from jit_context.engine import pipeline
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge
from jit_context.model.event import START, Event
from jit_context.model.limits import COMMIT_FILES
from jit_context.model.session import Session
from jit_context.sources.instructions import originals
from jit_context.sources.instructions.documents import TREE, Document, find_documents, folder_of, is_within
from jit_context.sources.instructions.repository import Commit, Repository


class InstructionFiles:
    """The sizes of the files that a host loads by itself, today and before jit first wrote into them."""

    def __init__(self, repository: Repository) -> None:
        self.documents = find_documents(repository)[0]
        self.now: dict[str, int] = {}
        self.before: dict[str, int] = {}
        for document in self.documents:
            data = Path(repository.root, document.file).read_bytes()
            self.now[document.file] = len(data)
            marks = [mark for mark in (originals.POINTER_START, originals.INDEX_MARK) if mark.encode() in data]
            self.before[document.file] = _size_before(repository, document.file, marks[0]) if marks else len(data)

    def above(self, files: list[str]) -> set[str]:
        """A host reads one name in each folder. Where the names are different files, the largest counts."""
        chosen: dict[str, list[str]] = {}
        for document in self.documents:
            for folder in map(folder_of, document.names):
                applies = not folder or any(is_within(file, folder) for file in files)
                if applies and self._size(_loaded_with(document)) >= self._size(chosen.get(folder, [])):
                    chosen[folder] = _loaded_with(document)
        return {file for loaded in chosen.values() for file in loaded}

    def _size(self, files: list[str]) -> int:
        return sum(self.before[file] for file in files)


def _loaded_with(document: Document) -> list[str]:
    return [document.file, *document.imported]


def _size_before(repository: Repository, file: str, mark: str) -> int:
    if mark not in repository.text_at("HEAD", file):
        return repository.size_at("HEAD", file)
    return repository.size_at(f"{repository.last_commit([file], f'-S{mark}')}^", file)


def replay_commits(tree: Tree, most: int) -> dict[str, Any]:
    """The tree has been loaded. Sizes are in bytes."""
    repository = Repository(tree.root)
    instructions = InstructionFiles(repository)
    by_entry: Counter[str] = Counter()
    rows = [_replay(tree, commit, instructions, by_entry) for commit in repository.commits(most)]
    shares = [row["after"] / row["before"] for row in rows if row["before"]]
    typical = {key: round(median(row[key] for row in rows)) for key in ("before", "after")} if rows else {}
    return {
        "commits": rows,
        "median": typical | {"share": round(median(shares), 3) if shares else None},
        "entries": [{"entry": file, "bytes": size} for file, size in by_entry.most_common() if size],
    }


def _replay(tree: Tree, commit: Commit, instructions: InstructionFiles, by_entry: Counter[str]) -> dict[str, Any]:
    changed = [file for file in commit.files if not is_within(file, TREE)]
    files = changed
    if len(changed) > COMMIT_FILES.most:
        files = [changed[step * len(changed) // COMMIT_FILES.most] for step in range(COMMIT_FILES.most)]
    session = Session()
    added = 0
    for event in _events(commit.subject, files, tree.root):
        verdict = pipeline.run([tree], event, session, Judge())
        session.update(verdict.session_changes)
        added += len((verdict.context + verdict.reason).encode(errors="replace"))
        for hit in verdict.hits:
            by_entry[hit.entry.file] += hit.size
    loaded = instructions.above(files)
    in_files = sum(instructions.now[file] for file in loaded)
    return {
        "commit": commit.id,
        "subject": commit.subject,
        "files": len(changed),
        "files_replayed": len(files),
        "before": sum(instructions.before[file] for file in loaded),
        "after": in_files + added,
        "in_files": in_files,
        "added": added,
    }


def _events(subject: str, files: list[str], root: str) -> Iterator[Event]:
    start = Event(START)
    start.cwd = root
    yield start
    scenes = [{"prompt": subject}]
    scenes += [{"tool": tool, "file": f"{root}/{file}"} for file in files for tool in ("Read", "Edit")]
    yield from filter(None, (make_event(scene, root) for scene in scenes))
