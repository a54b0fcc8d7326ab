"""Recognise and undo what release 0.2 adopted.

It dealt a file's lines out to "duties" and "topics", and kept no record of their order. Git still has the file as it
was, so each entry is laid over that, and what has been added, changed or deleted since is carried along.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from posixpath import basename, dirname

from jit_context.index.tree import Tree
from jit_context.model.entry import GUARDING_DIMENSIONS, project_path
from jit_context.sources.instructions import index_block
from jit_context.sources.instructions.adopted import LAYER, body_of, layer_texts, unstamped
from jit_context.sources.instructions.documents import Document
from jit_context.sources.instructions.repository import Repository

PROBLEM = "These instruction files were adopted by jit 0.2, after which many instructions arrive too late, or never."
ADVICE = "Run `jit adopt --undo`, commit the result, and run `jit adopt` again."

_POINTER_START = "Moved to `.claude/jit-context/"
_POINTER = re.compile(rf"^{re.escape(_POINTER_START)}[^`\n]*`\.( Read it unless jit's hooks deliver it\.)? *", re.M)
_LIST_OF_TOPICS = re.compile(r"^More in `[^`\n]+`, a file each:\n((?:- .*(?:\n|\Z))+)", re.M)
_CONTINUED = re.compile(r"^#{1,6} .* \(continued\)\n", re.M)
_IN_SHADOW = re.compile(r"^mode: (block, )?shadow$", re.M)


def is_in_use(tree: Tree) -> bool:
    return bool(unstamped(tree))


def restore(tree: Tree, repository: Repository, documents: list[Document]) -> tuple[dict[str, str], list[str]]:
    """Return each instruction file's text with its entries put back, and the entries that are then not needed."""
    entries = unstamped(tree)
    texts: dict[str, str] = {}
    used: list[str] = []
    for place in sorted({dirname(file).partition("/")[2] for file in entries}):
        here = {file: text for file, text in entries.items() if dirname(file).partition("/")[2] == place}
        candidates = [one for one in documents if _place_of(one) == place]
        if candidates:
            texts |= _restore_folder(repository, candidates, _bodies(here))
            used += here
    return texts, [*used, *_unused_drafts(tree, repository, texts)] if used else []


def _place_of(document: Document) -> str:
    first, *others = document.outermost_folders
    name = f"{first}+{len(others)}" if others else first
    return f"{LAYER}/{re.sub(r'(?<![^/])[.]', '_', name)}".rstrip("/")


def _bodies(entries: dict[str, str]) -> list[str]:
    """Return the entries' own texts, the duties first."""
    files = sorted(entries, key=lambda file: not basename(file).startswith("duties"))
    return [own_text(entries[file]) for file in files]


def own_text(entry: str) -> str:
    """Return an entry's body without the lines that release 0.2 added to it."""
    return _LIST_OF_TOPICS.sub("", _CONTINUED.sub("", body_of(entry)))


def _restore_folder(repository: Repository, documents: list[Document], bodies: list[str]) -> dict[str, str]:
    in_history = {document.file: _before_adoption(repository, document) for document in documents}
    originals = {file: _without_our_lines(text) for file, text in in_history.items()}
    known = {line for text in originals.values() for line in text.split("\n")}
    # An entry's home is a file that has lost some of its lines. Where history cannot tell, every host gets the text.
    lost = {one.file: _telling_lines(originals[one.file]) - _telling_lines(one.text) for one in documents}
    usual_homes = [file for file in lost if lost[file]] or [one.file for one in documents if not one.imported]
    texts: dict[str, str] = {}
    for document in documents:
        own = []
        for body in bodies:
            homes = [file for file, lines in lost.items() if lines & _telling_lines(body)]
            if document.file in (homes or usual_homes or lost):
                own.append(body)
        text = _lay_over(originals[document.file], [_without_our_lines(document.text), *own], known)
        if index_block.find(in_history[document.file]):  # it did not come with the adoption, and is filled afterwards
            text = index_block.with_index(text, "")
        texts |= dict.fromkeys(document.files, text)
    return texts


def _without_our_lines(text: str) -> str:
    return _POINTER.sub("", index_block.without_index(text))


def _telling_lines(text: str) -> set[str]:
    return {line for line in text.split("\n") if re.search(r"\w", line) and not line.startswith(("#", "```"))}


def _before_adoption(repository: Repository, document: Document) -> str:
    """Return the file as it was before its text was moved, or "" if git does not have that."""
    layers = [project_path(f"{dimension}/{LAYER}") for dimension in ("vocabulary", "paths")]
    adoption = repository.first_commit_since_absent(layers)
    return repository.text_at(f"{adoption}^" if adoption else "HEAD", document.file)


def _lay_over(original: str, texts: list[str], known: set[str]) -> str:
    """Return the original's lines that one of the texts still has, and each new run of lines beside its neighbour."""
    lines = original.split("\n")
    present = {line for text in texts for line in text.split("\n")}
    added: dict[int, list[str]] = defaultdict(list)  # by the line before which they go
    for text in texts:
        for place, run in _new_runs(lines, text.split("\n"), known, present):
            added[place] += run
    merged: list[str] = []
    has_dropped = False
    for number, line in enumerate([*lines, ""]):
        merged += added[number]
        if line.strip() and line not in present:
            has_dropped = True
        elif number < len(lines) and (line.strip() or not (has_dropped and merged[-1:] in ([], [""]))):
            merged.append(line)
            has_dropped = False
    return "\n".join(merged if original else merged[1:])


def _new_runs(lines: list[str], text: list[str], known: set[str], present: set[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield each run of the text's lines that holds something new, with the original's line before which it goes."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    own = [number for number, line in enumerate(text) if line.strip()]
    matcher = SequenceMatcher(None, [lines[number] for number in filled], [text[one] for one in own], autojunk=False)
    for kind, start, end, own_start, own_end in matcher.get_opcodes():
        if kind == "equal" or all(text[number] in known for number in own[own_start:own_end]):
            continue
        first, last = own[own_start], own[own_end - 1]
        if replaced := [number for number in filled[start:end] if lines[number] not in present]:
            yield replaced[0], text[first : last + 1]
        elif own_start:
            yield filled[start - 1] + 1, text[own[own_start - 1] + 1 : last + 1]
        elif own_end < len(own):
            yield filled[end], text[first : own[own_end]]
        else:
            yield len(lines), [*text[first : last + 1], ""]


def _unused_drafts(tree: Tree, repository: Repository, texts: dict[str, str]) -> list[str]:
    """Return the drafted rules that still only log, and whose words are all in the instruction files."""
    words = " ".join(" ".join(texts.values()).split())
    return [
        file
        for file, text in layer_texts(tree, GUARDING_DIMENSIONS)
        if _IN_SHADOW.search(text)
        and all(" ".join(line.split()) in words for line in body_of(text).split("\n"))
        and not repository.was_modified(project_path(file))
    ]
