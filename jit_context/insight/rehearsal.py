"""Try an adoption before anything changes: its entries go into a scratch project, where the last commits are played."""

import tempfile
from pathlib import Path
from typing import Any

from jit_context import system, user_files
from jit_context.compiler.documents import split_source
from jit_context.hosts.setups import DEFAULT
from jit_context.insight.commit_replay import Replay
from jit_context.insight.snapshot import Snapshot
from jit_context.sources.instructions import undo
from jit_context.sources.instructions.adopt import Adoption, Placed, idle_globs
from jit_context.sources.instructions.documents import TREE, find_documents
from jit_context.sources.instructions.survey import COMMITS


def rehearse(adoption: Adoption) -> dict[str, Any]:
    """Return `replay`, as `jit replay --commits` gives it, and a row in `sections` for each entry of the plan."""
    repository = adoption.survey.repository
    documents = find_documents(repository)[0]
    plain = undo.work_out(adoption.survey.tree, repository, documents).texts
    commits = repository.commits(COMMITS)
    planned = [one for one in adoption.placed if one.item]
    with tempfile.TemporaryDirectory(prefix="jit-rehearsal-", ignore_cleanup_errors=True) as scratch:
        tree = _scratch_tree(adoption, system.real(system.absolute(scratch)))
        hosts = {DEFAULT.name, *map(_host_for, planned)}
        replays = {host: Replay(tree, documents, plain, adoption.remains, host) for host in hosts}
        for replay in replays.values():
            for commit in commits:
                replay.play(commit)
    sections = [
        {
            "entry": one.entry.file,
            "from": one.where,
            "place": one.item.place if one.item else "",
            "bytes": len(one.entry.body.encode()) or len(_source_text(adoption, one.entry.origin.source).encode()),
            "commits": replays[_host_for(one)].commits_by_entry[one.entry.file],
            "idle_globs": idle_globs(one, repository.files),
            "dropped": one.dropped,
        }
        for one in planned
    ]
    return {"replay": replays[DEFAULT.name].summary(), "sections": sections}


def _host_for(placed: Placed) -> str:
    return DEFAULT.name if DEFAULT.name in placed.hosts or not placed.hosts else placed.hosts[0]


def _source_text(adoption: Adoption, source: str) -> str:
    path = Path(adoption.survey.tree.root, split_source(source)[0].lstrip("/"))
    return user_files.text_or_empty(path) if source else ""


def _scratch_tree(adoption: Adoption, root: str) -> Snapshot:
    Path(root, TREE).mkdir(parents=True)
    texts = {f"{TREE}/{entry.file}": entry.text for entry in adoption.entries}
    for source in filter(None, (entry.origin.source for entry in adoption.entries)):
        file = split_source(source)[0].lstrip("/")
        texts[file] = adoption.remains.get(file) or _source_text(adoption, source)
    for file, text in texts.items():
        path = Path(system.absolute(file, root))
        if path.is_relative_to(root):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
    return Snapshot(root)
