"""The index of a tree's entries, for a reader who has no hooks, and its place in AGENTS.md."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from posixpath import basename, dirname

from jit_context import system
from jit_context.compiler.problems import Broken, shorten
from jit_context.compiler.rows import compile_dimension
from jit_context.compiler.survey import survey
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS, Entry
from jit_context.sources import markdown
from jit_context.sources.instructions import originals
from jit_context.sources.instructions.documents import NAMES, TREE
from jit_context.sources.instructions.drafts import DUTIES, is_duties, is_named_in, name_with_subheadings
from jit_context.sources.instructions.originals import Original
from jit_context.sources.layers import shipped
from jit_context.sources.layers.record import folder_for
from jit_context.sources.project import Project
from jit_context.sources.writing import write_together

MOST_BYTES = 8000
_MOST_HEADINGS = 12  # of one entry
_READY_MADE_FOLDERS = {folder_for(name) for name in shipped.names()}
_HEAD = f"## More instructions\n\njit's hooks deliver these when they apply. Without them, look in `{TREE}/`:"


@dataclass
class Export:
    file: str
    is_changed: bool
    size: int  # of the index, in bytes


def export(tree: Tree, dry_run: bool = False) -> list[Export]:
    """Write the index into AGENTS.md, and into any other instruction file of the root that has one."""
    index = render_index(tree)
    files = dict.fromkeys([_real_file(tree, NAMES[0]), *files_with_index(tree)])
    return [write_index(tree, file, index, dry_run) for file in files]


def refresh(tree: Tree) -> list[str]:
    """Rewrite the index wherever there is one already. Returns the files that changed."""
    files = files_with_index(tree)
    index = render_index(tree) if files else ""
    return [file for file in files if write_index(tree, file, index, dry_run=False).is_changed]


def files_with_index(tree: Tree) -> list[str]:
    found = []
    for name in [*NAMES, *(f".claude/{name}" for name in NAMES)]:
        file = system.relative(system.real(f"{tree.root}/{name}"), system.real(tree.root))
        if file and originals.INDEX_MARK in system.read_text(f"{tree.root}/{file}"):
            found.append(file)
    return list(dict.fromkeys(found))


def _real_file(tree: Tree, name: str) -> str:
    file = system.relative(system.real(f"{tree.root}/{name}"), system.real(tree.root))
    if not file:
        raise JitError(f"{name} is a link out of the project. Make it a file of the project.")
    return file


def write_index(tree: Tree, file: str, index: str, dry_run: bool) -> Export:
    path = Path(tree.root, file)
    try:
        original = Original.read(path) if path.exists() else Original(path, "")
        text = originals.with_index(original.text, index)
    except Broken as fault:
        raise JitError(f"{file}: {fault}") from fault
    if text != original.text and not dry_run:
        write_together({path: original.encoded(text)})
    return Export(file, text != original.text, len(index.encode()))


def render_index(tree: Tree) -> str:
    """As full as fits: each entry with its trigger, then with its name alone, then each folder with a count."""
    bodies = _shared_entries(tree)
    naming = [body for entry, body in bodies.items() if is_duties(entry.file)]
    entries = [entry for entry in bodies if is_duties(entry.file) or not _is_named(naming, entry)]
    of_folders = [entry for entry in entries if _folder_of_duties(entry)]
    ready_made = [entry for entry in entries if _is_ready_made_rule(entry)]
    others = [entry for entry in entries if not (_folder_of_duties(entry) or _is_ready_made_rule(entry))]
    folder_lines = _lines_for_ready_made(ready_made) + _lines_for_folders(of_folders)

    def in_full(entry: Entry) -> str:
        return _line(entry, bodies[entry])

    def in_brief(entry: Entry) -> str:
        return in_full(entry) if entry.always or entry.can_refuse else f"`{basename(entry.file)}`"

    for lines in (_by_folder(others, in_full), _by_folder(others, in_brief)):
        if len((index := _block(lines + folder_lines)).encode()) <= MOST_BYTES:
            return index
    return _block(_counts(entries))


def _is_named(naming: list[str], entry: Entry) -> bool:
    return any(is_named_in(body, entry.file) for body in naming)


def _shared_entries(tree: Tree) -> dict[Entry, str]:
    """Those that take effect and that a teammate will have too, with their bodies. No index is written."""
    project = Project(tree)
    found = {}
    for dimension in DIMENSIONS:
        for entry in compile_dimension(tree, dimension, survey(tree, dimension), lambda: None).entries:
            if not entry.shadow and not project.is_ignored(entry.path):
                found[entry.file] = entry
    return {found[file]: tree.body(found[file]) or "" for file in sorted(found)}


def _block(lines: list[str]) -> str:
    text = "\n".join([_HEAD, "", *lines]) if lines else f"There are no entries in `{TREE}/` yet."
    return f"{originals.INDEX_START}\n{text}\n{originals.INDEX_END}"


def _by_folder(entries: list[Entry], line: Callable[[Entry], str]) -> list[str]:
    folders = defaultdict(list)
    for entry in entries:
        folders[dirname(entry.file)].append(f"  - {line(entry)}")
    return [text for folder, lines in folders.items() for text in (f"- `{_inert(folder)}/`", *lines)]


def _line(entry: Entry, body: str) -> str:
    subheadings = markdown.headings(body)[:_MOST_HEADINGS]
    about = entry.title or shorten(entry.description, 120)
    about = name_with_subheadings(about, [title for title in subheadings if title not in about]) if about else ""
    words = ", ".join(filter(None, [about, shorten(_when(entry), 100)]))
    return _inert(f"`{basename(entry.file)}`: {words}".removesuffix(": "))


def _when(entry: Entry) -> str:
    globs = " ".join(f"`{text}`" for text in dict.fromkeys(pattern["text"] for pattern in entry.paths))
    if entry.always:
        return "always applies"
    if entry.dimension == "replies":
        return "before you finish"
    if entry.dimension == "tools":
        subject = f"`{entry.match['text']}`" if entry.match and "regex" not in entry.match else globs
        return f"{'a rule on' if entry.can_refuse else 'for'} {subject or ', '.join(entry.tools)}"
    if entry.keywords:
        return f"on {', '.join(entry.keywords[:6])}"
    return f"for {globs}" if entry.dimension == "paths" else ""


def _inert(text: str) -> str:
    """A title must not end the block, nor read as an `@` import."""
    pieces = system.printable(text).replace("<!--", "&lt;!--").replace("-->", "--&gt;").split("`")
    pieces[::2] = [re.sub(r"(?<!\S)@[\w~./-]+", r"`\g<0>`", piece) for piece in pieces[::2]]
    return "`".join(pieces)


def _is_ready_made_rule(entry: Entry) -> bool:
    return entry.dimension == "tools" and entry.file.split("/")[1] in _READY_MADE_FOLDERS


def _lines_for_ready_made(rules: list[Entry]) -> list[str]:
    """A line for each layer. Every session pays for the index, and these rules' names say what they stop."""
    names = defaultdict(list)
    for rule in rules:
        names[dirname(rule.file)].append(f"`{basename(rule.file)}`")
    return [_inert(f"- `{folder}/`, rules on tool calls: {', '.join(files)}") for folder, files in names.items()]


def _folder_of_duties(entry: Entry) -> str:
    """The project's folder whose duties the entry holds, if the entry's own place mirrors it."""
    place = "/".join(entry.file.split("/")[2:-1])
    return place if entry.dimension == "paths" and is_duties(entry.file) else ""


def _lines_for_folders(entries: list[Entry]) -> list[str]:
    layers: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        layers["/".join(entry.file.split("/")[:2])].add(_folder_of_duties(entry))
    return [
        _inert(f"- `{layer}/FOLDER/{DUTIES}*.md`, before you work in or below: {_folded(folders)}")
        for layer, folders in layers.items()
    ]


def _folded(folders: set[str]) -> str:
    """`src/{api,web}` for `src/api` and `src/web`."""
    inside = defaultdict(list)
    for folder in sorted(folders):
        inside[dirname(folder)].append(basename(folder))
    top = inside.pop("", [])
    return ", ".join(
        top
        + [
            f"{parent}/{names[0]}" if len(names) == 1 else f"{parent}/{{{','.join(names)}}}"
            for parent, names in inside.items()
        ]
    )


def _counts(entries: list[Entry]) -> list[str]:
    lines = ["- There are too many to name. Search these folders, or run `jit search WORDS`."]
    room = MOST_BYTES - len(_block(lines).encode())
    for layer, count in Counter("/".join(entry.file.split("/")[:2]) for entry in entries).items():
        line = _inert(f"- `{layer}/`: {count:,}")
        room -= len(line.encode()) + 1
        if room >= 0:
            lines.append(line)
    return lines
