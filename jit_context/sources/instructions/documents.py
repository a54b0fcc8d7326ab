"""Find a repository's instruction files, and the folders in which each applies."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import basename, dirname, join, normpath

from jit_context import system
from jit_context.sources import markdown
from jit_context.sources.instructions.repository import Repository

NAMES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
TREE = ".claude/jit-context"
_SETTINGS_FOLDER = re.compile(r"(^|/)\.(claude|codex|gemini|agents)$")
_FOR_PEOPLE = re.compile(r"(readme|contributing)\b", re.I)
_IMPORT = re.compile(r"(?:^|(?<=\s))@([\w~./-]*\w)")
_MOST_LINKS = 8


@dataclass
class Document:
    """One real file, under however many names."""

    file: str
    folders: set[str] = field(default_factory=set)  # where the host loads it; the root is ""
    names: set[str] = field(default_factory=set)  # the instruction files that are it, or link to it
    imported: list[str] = field(default_factory=list)  # the other documents that it takes in

    @property
    def outermost_folders(self) -> list[str]:
        return sorted(one for one in self.folders if not any(is_within(one, other) for other in self.folders - {one}))

    @property
    def is_root(self) -> bool:
        return "" in self.folders

    @property
    def is_named_in_root(self) -> bool:
        return any(not folder_of(name) for name in self.names)

    @property
    def is_for_people(self) -> bool:
        return bool(_FOR_PEOPLE.match(basename(self.file)))


def is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def is_instruction_file(file: str) -> bool:
    return basename(file) in NAMES and not is_within(file, TREE)


def folder_of(file: str) -> str:
    """A file in a host's own folder is about the folder that holds that."""
    return _SETTINGS_FOLDER.sub("", dirname(file))


def find_documents(repository: Repository) -> tuple[list[Document], dict[str, str]]:
    """The documents, and the names that lead to no tracked file, each with the reason."""
    documents: dict[str, Document] = {}
    unusable = {}
    for name in repository.files:
        if not is_instruction_file(name):
            continue
        file = _follow_links(repository, name)
        if file is None:
            unusable[name] = "It is missing, or a link to a file that git does not track here."
            continue
        reached = _with_imports(repository, file)
        for one in reached:
            documents.setdefault(one, Document(one)).folders.add(folder_of(name))
        documents[file].names.add(name)
        documents[file].imported = reached[1:]
    return sorted(documents.values(), key=lambda document: document.file), unusable


def _follow_links(repository: Repository, file: str) -> str | None:
    for _ in range(_MOST_LINKS):
        path = Path(repository.root, file)
        if not repository.tracks(file) or not (path.is_symlink() or path.is_file()):
            return None
        if not (path.is_symlink() or repository.is_link(file)):
            return file if system.relative(system.real(path.as_posix()), system.real(repository.root)) else None
        target = os.readlink(path) if path.is_symlink() else path.read_text("utf-8", "replace").strip()
        file = normpath(join(dirname(file), target))
    return None


def _with_imports(repository: Repository, file: str) -> list[str]:
    """The file, and the instruction files that it takes in. A host loads those wherever it loads this one."""
    found = [file]
    for importer in found:
        for target in imports(Path(repository.root, importer).read_text("utf-8-sig", "replace")):
            path = normpath(join(dirname(importer), target))
            reached = _follow_links(repository, path) if basename(path) in NAMES else None
            if reached and reached not in found:
                found.append(reached)
    return found


def imports(text: str) -> list[str]:
    """Each `@path` that stands outside code."""
    if "@" not in text:
        return []
    nodes = [node for section in markdown.sections(text) for block in section.blocks for node in block.node.walk()]
    return [path for node in nodes if node.type == "text" for path in _IMPORT.findall(node.content)]


def has_import(root: str, file: str, text: str) -> bool:
    """Whether this text of the file takes in another file. `@alice` and `@scope/package` do not."""
    return any(
        target.startswith("~/") or target.endswith(".md") or Path(root, dirname(file), target).is_file()
        for target in imports(text)
    )
