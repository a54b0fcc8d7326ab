"""The index of entries in an instruction file, for an agent that has no hooks or wants to look something up.

Each file lists the entries that were moved out of it. The root's files also list all the tree's other entries.
"""

import os
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from posixpath import basename, dirname

from jit_context import git, system, user_files
from jit_context.compiler.problems import Broken, shorten
from jit_context.compiler.rows import compile_dimension
from jit_context.compiler.survey import survey
from jit_context.errors import JitError
from jit_context.hosts.instruction_files import IN_SETTINGS_FOLDERS, LOADERS, NAMES, SHARED_NAME
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS, Entry
from jit_context.sources.draft import slug
from jit_context.sources.instructions import index_block
from jit_context.sources.instructions.adopted import Adopted, read_adopted
from jit_context.sources.instructions.documents import TREE, imports
from jit_context.sources.layers import shipped
from jit_context.sources.layers.record import folder_for
from jit_context.sources.project import Project

MOST_BYTES = 8000
_ROOM_FOR_MARKERS = 80
_READY_MADE_FOLDERS = {folder_for(name) for name in shipped.names()}
_HEAD = f"## More instructions\n\njit's hooks deliver these when they apply. Without them, look in `{TREE}/`:\n"
_NO_ENTRIES = f"There are no entries in `{TREE}/` yet."
_SOONEST_CUT = min(loader.most_bytes for loader in LOADERS.values() if loader.most_bytes)


@dataclass
class Export:
    file: str
    index: str
    is_changed: bool
    notice: str  # that a host does not read all of the file


def export(tree: Tree, dry_run: bool = False) -> list[Export]:
    """Write the index into the root's files that the hosts load, and into any other file that has one."""
    with user_files.locked(tree.root):
        files = list(dict.fromkeys([*_files_for_hosts(tree), *files_with_index(tree)]))
        return _write_indexes(tree, files, dry_run)


def refresh(tree: Tree) -> list[str]:
    """Rewrite the index wherever there is one already. Returns the files that changed."""
    with user_files.locked(tree.root):
        return [one.file for one in _write_indexes(tree, files_with_index(tree), dry_run=False) if one.is_changed]


def outdated(tree: Tree) -> dict[str, str]:
    """Return what is wrong with each file's index, where something is."""
    found = {}
    for file in files_with_index(tree):
        try:
            if _write_indexes(tree, [file], dry_run=True)[0].is_changed:
                found[file] = "Its index of entries is out of date. Run `jit export`."
        except JitError as error:
            found[file] = str(error).removeprefix(f"{file}: ")
    return found


def _write_indexes(tree: Tree, files: list[str], dry_run: bool) -> list[Export]:
    adopted = read_adopted(tree) if files else []
    exports, as_read, texts = [], [], {}
    for file in files:
        old = user_files.read(Path(tree.root, file), missing_ok=True)
        index = index_for(tree, file, adopted, old.text)
        try:
            text = with_index(old.text, index)
        except Broken as fault:
            raise JitError(f"{file}: {fault}") from fault
        exports.append(Export(file, index, text != old.text, cut_off_notice(tree, file, text)))
        if text != old.text:
            as_read.append(old)
            texts[old.path] = text
    if not dry_run:
        user_files.write(texts, as_read)
    return exports


def with_index(text: str, index: str) -> str:
    """In a file so long that a host cuts it off, a new index goes at the top. Raises Broken."""
    if not index:
        return index_block.without_index(text)
    return index_block.with_index(text, index, at_top=len(f"{text}{index}".encode()) + _ROOM_FOR_MARKERS > _SOONEST_CUT)


def cut_off_notice(tree: Tree, file: str, text: str) -> str:
    """Return what to tell the user if a host reads only a part of this text, or else ""."""
    size = len(text.encode())
    names = root_files(tree)
    for loader in LOADERS.values():
        if 0 < loader.most_bytes < size and file in [names[name] for name in loader.loads(names)]:
            cut = f"{loader.title} reads only the first {loader.most_bytes:,}"
            return f"{file} has {size:,} bytes, and {cut}."
    return ""


def root_files(tree: Tree) -> dict[str, str]:
    """Return the real file behind each instruction file of the root. It is "" for a link out of the project."""
    paths = {name: f"{tree.root}/{name}" for name in (*NAMES, *IN_SETTINGS_FOLDERS)}
    root = system.real(tree.root)
    return {
        name: system.relative(system.real(path), root) or "" for name, path in paths.items() if os.path.lexists(path)
    }


def _files_for_hosts(tree: Tree) -> list[str]:
    """A new file is made only where there is none, since it would hide the one that some host loads today."""
    files = root_files(tree)
    names = list(dict.fromkeys(name for loader in LOADERS.values() for name in loader.loads(files)[:1]))
    for name in names:
        if not files[name]:
            raise JitError(f"{name} is a link out of the project. Make it a file of the project.")
    own = [name for name in names if not _imports_another(user_files.text_or_empty(Path(tree.root, name)))]
    return [files[name] for name in own or names[:1]] or [SHARED_NAME]


def _imports_another(text: str) -> bool:
    return any(basename(target) in NAMES for target in imports(text))


def files_with_index(tree: Tree) -> list[str]:
    """Return the files that have this tree's index, or a broken block that may be it."""
    tracked = git.ask(tree.root, "ls-files", "-z", "--", *(f"*/{name}" for name in NAMES)).split("\0")
    nested = [file for file in tracked if file and not _belongs_to_another_tree(tree, file)]
    moved_from = [file for entry in read_adopted(tree) for file in entry.origin.files]
    root = system.real(tree.root)
    real = (system.relative(system.real(f"{tree.root}/{file}"), root) for file in [*nested, *moved_from])
    files = dict.fromkeys(filter(None, [*root_files(tree).values(), *real]))
    return [file for file in files if _has_index(user_files.text_or_empty(Path(tree.root, file)))]


def _belongs_to_another_tree(tree: Tree, file: str) -> bool:
    return any(Path(tree.root, folder, TREE).is_dir() for folder in Path(file).parents[:-1])


def _has_index(text: str) -> bool:
    try:
        return index_block.find(text) is not None
    except Broken:
        return True


def index_for(tree: Tree, file: str, adopted: list[Adopted], text: str) -> str:
    """Return the index for the file that has this text. It is "" for a subfolder's file from which nothing has moved.

    It is as full as fits: each entry with its trigger, then with its name alone, then each folder with a count.
    """
    is_root = file in root_files(tree).values() or file in NAMES
    listed = listed_in(text)  # the file may have been renamed
    own = {entry.file: _adopted_line(entry) for entry in adopted if file in entry.origin.files or entry.file in listed}
    shared = _shared_entries(tree, {entry.file for entry in adopted}) if is_root and not _imports_another(text) else []
    if not (own or shared):
        return _NO_ENTRIES if is_root else ""
    ready_made = [entry for entry in shared if _is_ready_made_rule(entry)]
    others = [entry for entry in shared if not _is_ready_made_rule(entry)]
    for line_for in (_full_line, _brief_line):
        lines = _by_folder(own | {entry.file: line_for(entry) for entry in others}) + _ready_made_lines(ready_made)
        index = "\n".join([_HEAD, *lines])
        if len(index.encode()) + _ROOM_FOR_MARKERS <= MOST_BYTES:
            return index
    return _counts([*own, *(entry.file for entry in shared)])


def listed_in(text: str) -> set[str]:
    """Return the entries that the text's index names."""
    files = set()
    folder = ""
    for line in text.partition(index_block.MARK)[2].split("\n"):
        if found := re.match(r"- `([^`]+/)`", line):
            folder = found[1]
        elif found := re.match(r"  - `([^`]+)`", line):
            files.add(folder + found[1])
    return files


def _shared_entries(tree: Tree, left_out: set[str]) -> list[Entry]:
    """Return those that take effect, and that a teammate will have too. No index is written."""
    if not system.is_folder(tree.folder):
        return []
    project = Project(tree)
    found = {}
    for dimension in DIMENSIONS:
        for entry in compile_dimension(tree, dimension, survey(tree, dimension), lambda: None).entries:
            if not (entry.file in left_out or entry.shadow or project.is_ignored(entry.path)):
                found[entry.file] = entry
    return [found[file] for file in sorted(found)]


def _by_folder(lines: dict[str, str]) -> list[str]:
    folders = defaultdict(list)
    for file, about in lines.items():
        folders[dirname(file)].append(_inert(f"  - `{basename(file)}`: {about}".removesuffix(": ")))
    return [text for folder, inside in folders.items() for text in (f"- `{_inert(folder)}/`", *inside)]


def _adopted_line(entry: Adopted) -> str:
    """Every session pays for this line. Only reference is described, since the agent must think of reading that."""
    try:
        form = entry.form
        description = "" if "before" in form or "globs" in form else form.text("description")
        return "" if slug(description) == Path(entry.file).stem else shorten(description, 120)
    except Broken:
        return ""


def _full_line(entry: Entry) -> str:
    about = entry.title or shorten(entry.description, 120)
    return ", ".join(filter(None, [about, shorten(_when(entry), 100)]))


def _brief_line(entry: Entry) -> str:
    return _full_line(entry) if entry.always or entry.can_refuse else ""


def _when(entry: Entry) -> str:
    globs = " ".join(f"`{text}`" for text in dict.fromkeys(pattern["text"] for pattern in entry.paths))
    if entry.always:
        return "always applies"
    if entry.dimension == "replies":
        return "before you finish"
    if entry.dimension == "tools":
        subject = f"`{entry.match['text']}`" if entry.match and "regex" not in entry.match else globs
        return f"{'a rule on' if entry.can_refuse else 'for'} {subject or ', '.join(entry.tools)}"
    if entry.before:
        return "before " + " ".join(f"`{pattern['text']}`" for pattern in entry.before)
    if entry.keywords:
        return f"on {', '.join(entry.keywords[:6])}"
    return f"for {globs}" if globs else ""


def _inert(text: str) -> str:
    """A title must not end the block, nor read as an `@` import."""
    pieces = system.printable(text).replace("<!--", "&lt;!--").replace("-->", "--&gt;").split("`")
    pieces[::2] = [re.sub(r"(?<!\S)@[\w~./-]+", r"`\g<0>`", piece) for piece in pieces[::2]]
    return "`".join(pieces)


def _is_ready_made_rule(entry: Entry) -> bool:
    return entry.dimension == "tools" and entry.file.split("/")[1] in _READY_MADE_FOLDERS


def _ready_made_lines(rules: list[Entry]) -> list[str]:
    """Give each layer one line. Every session pays for the index, and these rules' names say what they stop."""
    names = defaultdict(list)
    for rule in rules:
        names[dirname(rule.file)].append(f"`{basename(rule.file)}`")
    return [_inert(f"- `{folder}/`, rules on tool calls: {', '.join(files)}") for folder, files in names.items()]


def _counts(files: list[str]) -> str:
    lines = [_HEAD, "- There are too many to name. Search these folders, or run `jit search WORDS`."]
    room = MOST_BYTES - _ROOM_FOR_MARKERS - len("\n".join(lines).encode())
    for layer, count in Counter("/".join(file.split("/")[:2]) for file in files).items():
        line = _inert(f"- `{layer}/`: {count:,}")
        room -= len(line.encode()) + 1
        if room >= 0:
            lines.append(line)
    return "\n".join(lines)
