"""Why did nothing fire? The checks on the tree. Those on the hosts are in `wiring`."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jit_context import system
from jit_context.compiler.indexer import build_all
from jit_context.errors import JitError
from jit_context.index.pattern import fold
from jit_context.index.table import unescape
from jit_context.index.tree import DIMENSIONS, Tree
from jit_context.insight.records import Log
from jit_context.insight.wiring import check_hosts
from jit_context.judge.jev.config import BACKENDS, Config
from jit_context.judge.jev.consent import config_path, mode_for
from jit_context.match.paths import first_match
from jit_context.model.finding import Finding
from jit_context.runtime import log


def examine(tree: Tree) -> list[Finding]:
    of_entries = list(_entries(tree))
    return [*check_hosts(tree), *of_entries, *_idle_paths(tree), *_jev(tree), *_folders(tree)]


def _entries(tree: Tree) -> Iterator[Finding]:
    stale = [dimension for dimension in DIMENSIONS if not tree.open_index(dimension)[1]]
    compiled = build_all(tree)
    if stale:
        yield Finding("warning", "indexes", f"Stale or missing: {', '.join(stale)}.", "None: they are rebuilt now.")
    else:
        yield Finding("ok", "indexes", "They are fresh.")
    for result in compiled.values():
        for problem in result.problems:
            if problem.level != "note":
                yield Finding(problem.level, "entries", str(problem), "Edit the file, then run `jit dry-run`.")
    if count := sum(len(result.entries) for result in compiled.values()):
        yield Finding("ok", "entries", f"{count:,} indexed.")
    else:
        yield Finding("warning", "entries", "There are none.", "Write one with `jit new`, or see `jit layers`.")


def _project_files(root: str) -> list[str]:
    if shutil.which("git"):
        asking = ["git", "-c", "core.fsmonitor=", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        listed = subprocess.run(asking, cwd=root, capture_output=True)
        if listed.returncode == 0:
            return os.fsdecode(listed.stdout).split("\0")
    return [Path(folder, name).relative_to(root).as_posix() for folder, _, names in os.walk(root) for name in names]


def _idle_paths(tree: Tree) -> Iterator[Finding]:
    table = tree.table("paths")
    idle = {entry.id: entry for entry in tree.entries("paths")}
    for file in _project_files(tree.root) if idle else []:
        for row in table.candidates("path", fold("/" + file)):
            entry = idle.get(unescape(row[0]))
            with suppress(TimeoutError):
                if entry and first_match(entry.paths, [file, "/" + file]):
                    del idle[entry.id]
    for entry in idle.values():
        patterns = ", ".join(dict.fromkeys(pattern["text"] for pattern in entry.paths))
        mend = "Write it as seen from the project's root, or delete the entry."
        yield Finding("warning", "paths", f"{entry.file}: {patterns} matches no file of the project.", mend)


def _latest_failure(tree: Tree) -> str:
    """Of the last request since the settings changed."""
    since = os.path.getmtime(config_path())
    asked = [record["jev"] for record in Log.of(tree).read() if "jev" in record and record["time"] > since]
    return str(asked[-1].get("error", "")) if asked else ""


def _jev(tree: Tree) -> Iterator[Finding]:
    mode = mode_for(tree)
    asking = [id for dimension in ("tools", "replies") for id in tree.listed(dimension, "asks")]
    try:
        Config.read().modes()
        connection = Config.read().connection()
    except JitError as error:
        yield Finding("error" if asking else "warning", "jev", str(error), "Then run `jit jev status`.")
        return
    failure = _latest_failure(tree) if mode != "off" else ""
    keyless = mode != "off" and not connection.key and connection.url == BACKENDS[connection.backend].url
    if keyless:
        yield Finding("error" if asking else "warning", "jev", "Jev is on, with no key.", "Run `jit jev key`.")
    elif failure:
        message = f"Jev failed when it was last asked ({failure}), and what needs it went unjudged."
        lasting = asking and failure.startswith(("bad key", "no credit", "bad request", "redirect", "settings"))
        yield Finding("error" if lasting else "warning", "jev", message, "Run `jit jev status`.")
    if asking and mode != "enforce":
        message = (
            f"Jev is {'off' if mode == 'off' else 'only observing'}, so these are not in force: {', '.join(asking)}"
        )
        yield Finding("error", "jev", message, "Run `jit jev enforce`, or remove the rules.")
    if mode == "off" and (judged := tree.table("vocabulary").count("judged")):
        message = f"Jev is off, so entries with only a description ({judged}) fire only on that description's words."
        yield Finding("warning", "jev", message, "Give them `keywords`, or run `jit jev enforce`.")
    elif not (keyless or failure) and (mode == "enforce" or not asking):
        yield Finding("ok", "jev", f"Its mode is {mode}.")


def _folders(tree: Tree) -> Iterator[Finding]:
    for check, folder, effect, mend in (
        ("state", system.state_folder(), "`once` and `after` do not work", "Mend it, or set XDG_STATE_HOME."),
        ("log", f"{tree.folder}/{log.FOLDER}", "nothing is logged", "Make it a writable folder."),
    ):
        nearest = next(path for path in (Path(folder), *Path(folder).parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            yield Finding("warning", check, f"{folder} cannot be written, so {effect}.", mend)
