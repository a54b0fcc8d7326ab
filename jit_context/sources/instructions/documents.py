"""Find a repository's instruction files: the folders in which each applies, the hosts that load it, and which are
not ours to change.
"""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import basename, dirname, join, normpath

from jit_context import system, user_files
from jit_context.hosts.instruction_files import IN_SETTINGS_FOLDERS, LOADERS, NAMES, PERSONAL_NAMES, SHARED_NAME
from jit_context.sources import markdown
from jit_context.sources.instructions.repository import Repository

TREE = ".claude/jit-context"
_MOST_LINKS = 8
_SHARED_BY_VERSIONS = 1 / 3  # of a file's lines
_IMPORT = re.compile(r"(?:^|(?<=\s))@([\w~./-]*\w)")
_FOR_PEOPLE = re.compile(r"(readme|contributing)\b", re.I)
# A file directly in `fixtures/` is about that folder. One that lies deeper is a fixture itself.
_FIXTURE = re.compile(r"(^|/)(_*fixtures?_*|test[-_]?(data|fixtures)|__snapshots__)/.+/", re.I)
_VENDORED = re.compile(r"(^|/)(_?vendor|third[-_]party|node_modules|site-packages)/.+/|(^|/)\.[\w-]+/skills/.+/")
_GENERATORS_SOURCE = re.compile(r"(^|/)\.(ruler|rulesync|ai-rulez)/")
_GENERATED = re.compile(
    r"\s*<!--[^>]*(generated (by|from|file)|auto-?generated|@generated|do not edit|source: \.)", re.I
)


@dataclass
class Document:
    """One real file, under however many names."""

    file: str
    text: str
    folders: set[str] = field(default_factory=set)  # where a host loads it; the root is ""
    names: set[str] = field(default_factory=set)  # the instruction files that are it, or link to it
    imported: list[str] = field(default_factory=list)  # the other documents that it takes in
    copies: list[str] = field(default_factory=list)  # files beside it with the very same text, which change with it
    hosts: list[str] = field(default_factory=list)  # those whose agents follow it
    not_for: list[str] = field(default_factory=list)  # the hosts that must not be given its entries
    left_alone: str = ""  # why nothing may be moved out of it

    @property
    def files(self) -> list[str]:
        return [self.file, *self.copies]

    @property
    def outermost_folders(self) -> list[str]:
        return sorted(one for one in self.folders if not any(is_within(one, other) for other in self.folders - {one}))

    @property
    def is_root(self) -> bool:
        return "" in self.folders


def is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def is_instruction_file(file: str) -> bool:
    return (basename(file) in NAMES or file in IN_SETTINGS_FOLDERS) and not is_within(file, TREE)


def folder_of(file: str) -> str:
    """Return the folder that an instruction file is about."""
    is_in_settings_folder = any(f"/{file}".endswith(f"/{one}") for one in IN_SETTINGS_FOLDERS)
    return dirname(dirname(file)) if is_in_settings_folder else dirname(file)


def find_documents(repository: Repository) -> tuple[list[Document], dict[str, str]]:
    """Return the documents that git tracks, the root's first, and the reason for each other file that it is not one."""
    documents: dict[str, Document] = {}
    unusable = {}
    for name in filter(is_instruction_file, repository.files):
        file = _follow_links(repository, name)
        if file is None:
            unusable[name] = "It is missing, or a link to a file that git does not track here."
            continue
        try:
            reached = _with_imports(repository, file)
        except user_files.Unreadable as error:
            unusable[name] = error.reason
            continue
        for one, text in reached.items():
            documents.setdefault(one, Document(one, text)).folders.add(folder_of(name))
        documents[file].names.add(name)
        documents[file].imported = list(reached)[1:]
    found = sorted(documents.values(), key=lambda document: (not document.is_root, document.file))
    for document in found:
        document.left_alone = _why_left_alone(repository, document)
    _assign_hosts(found)
    return _without_copies(found), unusable


def unshared_files(repository: Repository) -> dict[str, str]:
    """Return the instruction files that git does not track, each with the reason why it is left alone."""
    untracked = filter(is_instruction_file, repository.untracked_files())
    reasons = dict.fromkeys(untracked, "Git does not track it. Commit it, and run this again.")
    for name in (*NAMES, *IN_SETTINGS_FOLDERS, *PERSONAL_NAMES):
        if name not in reasons and not repository.tracks(name) and Path(repository.root, name).exists():
            reasons[name] = "It is private to this checkout, and entries are shared."
    return reasons


def _why_left_alone(repository: Repository, document: Document) -> str:
    file, folder = document.file, dirname(document.file)
    if _FOR_PEOPLE.match(basename(file)):
        return "An instruction file links to it, but people read it too."
    if _GENERATORS_SOURCE.search(file):
        return "Another tool generates instruction files from it."
    if _GENERATED.match(document.text) and not markdown.foreign_blocks(document.text):
        return "Another tool generates it."
    if document.is_root:
        return ""
    if _FIXTURE.search(file):
        return "It is a fixture of a test."
    if _VENDORED.search(file) or repository.tracks(f"{folder}/SKILL.md"):
        return "It is part of a skill, or of other people's code."
    if Path(repository.root, folder, TREE).is_dir():
        return f"Its folder has entries of its own. Run `jit adopt --base {folder}`."
    return ""


def _assign_hosts(documents: list[Document]) -> None:
    """A host follows what it loads, and what that names. One that finds no file of its own is given the first."""
    for folder in {folder for document in documents for folder in document.folders}:
        here = [document for document in documents if folder in document.folders]
        by_name = {
            name.removeprefix(folder).lstrip("/"): document
            for document in here
            for name in sorted(document.names)
            if folder_of(name) == folder
        }
        for host, loader in LOADERS.items():
            loaded = [by_name[name] for name in loader.loads(by_name) or sorted(by_name, key=basename)[:1]]
            for document in here:
                if host not in document.hosts and any(_leads_to(one, document) for one in loaded):
                    document.hosts.append(host)
                elif _is_foreign(document, loaded) and host not in document.not_for:
                    document.not_for.append(host)
    for document in documents:
        document.not_for = [host for host in document.not_for if host not in document.hosts]


def _is_foreign(document: Document, loaded: list[Document]) -> bool:
    """Say whether the document is another host's own, or one of the loaded files is a version of it.

    Any host may come to read AGENTS.md, through a setting or a private file that we cannot see.
    """
    lines = {line for line in document.text.split("\n") if line.strip()}
    has_version = any(
        len(lines.intersection(one.text.split("\n"))) > len(lines) * _SHARED_BY_VERSIONS for one in loaded
    )
    return has_version or SHARED_NAME not in map(basename, document.names)


def _leads_to(loaded: Document, other: Document) -> bool:
    is_named = any(basename(name) in loaded.text for name in other.names)
    return loaded is other or other.file in loaded.imported or is_named


def _without_copies(documents: list[Document]) -> list[Document]:
    kept: dict[tuple[frozenset[str], str, str], Document] = {}
    for document in documents:
        first = kept.setdefault((frozenset(document.folders), document.text, document.left_alone), document)
        if first is not document:
            first.copies.append(document.file)
            first.names |= document.names
            first.hosts += [host for host in document.hosts if host not in first.hosts]
            first.not_for = [host for host in first.not_for if host in document.not_for]
    return list(kept.values())


def _follow_links(repository: Repository, file: str) -> str | None:
    for _ in range(_MOST_LINKS):
        path = Path(repository.root, file)
        if not repository.tracks(file) or not (path.is_symlink() or path.is_file()):
            return None
        if not (path.is_symlink() or repository.is_link(file)):
            return file if system.relative(system.real(path.as_posix()), system.real(repository.root)) else None
        target = os.readlink(path) if path.is_symlink() else user_files.text_or_empty(path).strip()
        file = normpath(join(dirname(file), target))
    return None


def _with_imports(repository: Repository, file: str) -> dict[str, str]:
    """Return the texts of the file and of the instruction files that it takes in, even by way of other files."""
    found = [file]
    texts = {}
    wanted = {file}
    for importer in found:
        path = Path(repository.root, importer)
        texts[importer] = user_files.read(path).text if importer in wanted else user_files.text_or_empty(path)
        for target in imports(texts[importer]):
            reached = _follow_links(repository, normpath(join(dirname(importer), target)))
            if reached and basename(target) in NAMES:
                wanted.add(reached)
            if reached and reached not in found:
                found.append(reached)
    return {one: text for one, text in texts.items() if one in wanted}


def imports(text: str) -> list[str]:
    """Return each `@path` that stands outside code."""
    if "@" not in text:
        return []
    nodes = [node for section in markdown.sections(text) for block in section.blocks for node in block.node.walk()]
    return [path for node in nodes if node.type == "text" for path in _IMPORT.findall(node.content)]


def has_import(root: str, file: str, text: str) -> bool:
    """Say whether this text of the file takes in another file. `@alice` and `@scope/package` do not."""
    return any(
        target.startswith("~/") or target.endswith(".md") or os.path.isfile(Path(root, dirname(file), target))
        for target in imports(text)
    )
