"""Walk a dimension's layers: the files to read, and the paths whose change would make the index stale."""

import os
import re
from dataclasses import dataclass, field

from jit_context import system, user_files
from jit_context.compiler import settings
from jit_context.compiler.problems import Problem
from jit_context.index import stamp
from jit_context.index.tree import Tree
from jit_context.model import limits
from jit_context.model.entry import DIMENSIONS, GUARDING_DIMENSIONS, JEV_RULES_LAYERS, MANUAL

# Each call checks the folders. It also checks the files, as far as that is quick; the others wait for a prompt.
_WATCHED_RULES = 1000
_SMALL_TREE = 48  # files of knowledge, which are watched only if all can be
_DEEPEST = limits.FOLDER_DEPTH.most
_NEARLY_ENTRIES = (".markdown", ".mdc", ".mdx", ".md.txt")
_SET_ASIDE = ("~", ".bak", ".old", ".orig", ".rej", ".tmp", ".off", ".disabled", ".example", ".sample", ".template")
_STARTS_WITH_KEYS = re.compile(
    r"""\s*+(?:---|\{)?\s*+(?:["#\w].*\n\s*+)*?"?(?:tool|match|globs|keywords|always)"?\s*[:=]""", re.I
)


def is_readme(file: str) -> bool:
    return file.rpartition("/")[2].lower().lstrip("0123456789-_") == "readme.md"


def _is_hidden(name: str) -> bool:
    """`.env.md` is an entry. `._a.md` and `.#a.md` are an editor's or a file system's."""
    return name[0] == "." and not (name[1:2].isalpha() and name.endswith(".md"))


@dataclass
class Survey:
    layers: dict[str, list[str]] = field(default_factory=dict)  # a layer's folder -> its Markdown files
    linked: set[str] = field(default_factory=set)  # files that are symlinks, or under one
    problems: list[Problem] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)  # the watched ones first
    signatures: list[str] = field(default_factory=list)
    watched: int = 0

    @property
    def size(self) -> int:
        return sum(map(len, self.layers.values()))

    def watch(self, folder: str, path: str) -> None:
        """Add a document that an entry's `source` names, before it is read."""
        if path not in self.paths[: self.watched]:
            self.paths.insert(0, path)
            self.signatures.insert(0, stamp.signature_at(folder, path))
            self.watched += 1


class _Walk:
    """Each signature is taken before its file is read, so an edit during the build leaves the index stale."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.survey = Survey()
        self.seen: dict[str, tuple[int, str]] = {}  # path -> how urgently it is watched, and its signature
        self.visited: set[str] = set()

    def note(self, path: str, rank: int) -> None:
        self.seen[path] = rank, stamp.signature_at(self.tree.folder, path)

    def complain(self, file: str, message: str) -> None:
        self.survey.problems.append(Problem("error", file, 1, message))

    def dangling(self, link: str) -> None:
        mend = "If it leads into a submodule, run `git submodule update --init`."
        self.complain(link, f"It is a symlink to something that is not there. {mend} Its entries are not in force.")

    def listing(self, folder: str) -> list[os.DirEntry[str]]:
        path = system.absolute(folder, self.tree.folder)
        target = system.real(path)
        if os.path.islink(path) and not system.exists(target):
            self.dangling(folder)
        if not system.exists(target) or target in self.visited:
            return []
        if system.relative(target, self.tree.real_root) is None:
            self.complain(folder, "It is a symlink out of the project. Copy the files in. They are not in force.")
            return []
        self.visited.add(target)
        try:
            with os.scandir(target) as found:
                return sorted((item for item in found if not _is_hidden(item.name)), key=lambda item: item.name)
        except OSError as error:
            self.complain(folder, f"{error.strerror}. Make it a readable folder. Its entries are not in force.")
            return []

    def layer(self, layer: str, folder: str, depth: int = 0, linked: bool = False) -> None:
        manual = layer.endswith("/" + MANUAL)
        self.note(folder, 0 if not depth else 1 if manual else 3)
        files = self.survey.layers.setdefault(layer, [])
        for item in self.listing(folder):
            path = f"{folder}/{item.name}"
            if layer in JEV_RULES_LAYERS and item.name.startswith("."):
                continue  # as jev-rules does
            if item.name.encode(errors="replace").decode() != item.name:
                self.complain(ascii(path)[1:-1], "Its name is not UTF-8. Rename it. It is not in force.")
            elif item.is_symlink() and not os.path.exists(item) and not is_readme(path):
                self.note(path, 0)
                self.dangling(path)
            elif os.path.isdir(item) if item.is_symlink() else item.is_dir():
                if depth < _DEEPEST:
                    self.layer(layer, path, depth + 1, linked or item.is_symlink())
                else:
                    self.complain(path, f"It is over {_DEEPEST} folders deep. Move it up. It is not in force.")
            elif item.name.lower().endswith(".md"):
                self.note(path, 2 if manual else 4)
                files.append(path)
                if linked or item.is_symlink():
                    self.survey.linked.add(path)
            elif item.name == stamp.INDEX and not depth:
                self.note(path, 0)
            elif not item.name.lower().endswith(_SET_ASIDE):
                self.note(path, 2 if manual else 4)
                if item.name.lower().endswith(_NEARLY_ENTRIES) or _reads_like_entry(item):
                    self.complain(path, "An entry's name ends in .md. Rename it. It is not in force.")

    def strays(self) -> None:
        """What lies in the tree's own folder, where no hook would look."""
        self.note("./", 0)
        for path in (".claude", ".claude/jit-context"):
            if os.path.islink(f"{self.tree.root}/{path}") and not system.exists(f"{self.tree.root}/{path}"):
                self.dangling(path)
                return
        for item in self.listing("."):
            if item.name not in DIMENSIONS and _holds_entry(item):
                mend = f"Move it to a layer of {', '.join(DIMENSIONS)}, such as tools/{MANUAL}/"
                self.complain(item.name, f"It is outside any dimension. {mend}. It is not in force.")


def _holds_entry(item: os.DirEntry[str]) -> bool:
    if item.is_dir(follow_symlinks=False):
        return any(name.endswith(".md") and not is_readme(name) for *_, names in os.walk(item) for name in names)
    if item.name.endswith(".md"):
        return not is_readme(item.name) and _start_of(item).lstrip().startswith("---")
    return _reads_like_entry(item)


def _reads_like_entry(item: os.DirEntry[str]) -> bool:
    """It has another name than an entry, but starts with an entry's keys."""
    if item.name.lower().endswith(_SET_ASIDE) or is_readme(item.name):
        return False
    return bool(_STARTS_WITH_KEYS.match(_start_of(item)))


def _start_of(item: os.DirEntry[str]) -> str:
    """A link is not followed, since it may lead out of the project."""
    return user_files.text_or_empty(item.path, limits.ENTRY.most)[:4096] if item.is_file(follow_symlinks=False) else ""


def survey(tree: Tree, dimension: str) -> Survey:
    walk = _Walk(tree)
    walk.note(f"{dimension}/", 0)
    if dimension == "tools":
        walk.strays()
    elif dimension != "replies":
        walk.note(settings.FILE, 0)
    for item in walk.listing(dimension):
        path = f"{dimension}/{item.name}"
        if os.path.isdir(item) or not os.path.exists(item):  # a link's target may be still to come
            walk.layer(path, path, linked=item.is_symlink())
        elif (item.name.lower().endswith(".md") and not is_readme(path)) or _reads_like_entry(item):
            walk.complain(path, f"It is outside any layer. Move it to {dimension}/{MANUAL}/. It is not in force.")
    for layer in JEV_RULES_LAYERS if dimension == "vocabulary" else ():
        walk.layer(layer, layer, linked=True)
    result = walk.survey
    result.paths = sorted(walk.seen, key=lambda path: walk.seen[path][0])
    result.signatures = [walk.seen[path][1] for path in result.paths]
    must = sum(rank == 0 for rank, _ in walk.seen.values())
    if dimension in GUARDING_DIMENSIONS:
        result.watched = min(len(result.paths), must + _WATCHED_RULES)
    else:
        result.watched = len(result.paths) if len(result.paths) <= must + _SMALL_TREE else must
    return result
