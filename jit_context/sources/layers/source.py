"""A layer's source: what the user's words for it mean, and how it is fetched. Nothing of a source is run."""

import os
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path, PurePosixPath

from jit_context import checkout, git, system
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.sources.layers import contents, shipped
from jit_context.sources.layers.contents import Contents
from jit_context.sources.layers.record import FOLDER, GIT, NAME, READY_MADE, Layer
from jit_context.sources.project import Project

# A source's address comes from a committed file, and some of git's other transports run a command.
_PROTOCOLS = "file:git:http:https:ssh"
# These outrank the source's own .gitattributes, which could otherwise start a filter program.
_PLAIN_FILES = "* -filter -ident -text -working-tree-encoding\n"
_URL = re.compile(r"[A-Za-z][\w+.-]*://|[^/\\:]{2,}:")  # the second is ssh's short form, `git@host:path`
_NUMBERED_TAG = re.compile(r"(\D*)\d.*")
_PASSWORD = re.compile(r"\w+://[^/@]*:[^/@]*@|https?://[^/@]{20,}@")  # a long user name is a token


def describe(source: str, tree: Tree, added: dict[str, Layer], revision: str, subfolder: str, name: str) -> Layer:
    """Return the layer that `jit layers add SOURCE` means. It may be one that is added already. Raises JitError."""
    subfolder = PurePosixPath(subfolder.replace("\\", "/").strip("/")).as_posix()
    subfolder = "" if subfolder == "." else subfolder
    if source in added:
        known = added[source]
        layer = Layer(source, known.kind, known.source, subfolder or known.subfolder, revision or known.revision)
    elif source in shipped.names():
        layer = Layer(source, READY_MADE, source, subfolder, revision)
    else:
        kind, address, last_name = _locate(source, tree.root)
        layer = Layer(_as_name(PurePosixPath(subfolder).name or last_name), kind, address, subfolder, revision)
    if layer.kind == READY_MADE and (revision or subfolder):
        raise JitError(f"{source} is a ready-made layer, with no revision or subfolder. For a folder, put ./ first.")
    if revision:
        layer.kind = GIT
    layer.name = name or layer.name
    if not NAME.fullmatch(layer.name):
        raise JitError(f'"{layer.name}" cannot name a layer. Give --name one of letters, digits, dots and dashes.')
    other = added.get(layer.name)
    if other and not name and (other.source, other.subfolder) != (layer.source, layer.subfolder):
        raise JitError(
            f'The layer "{other.name}" is here already, from {other.source}. '
            f"Give this one another --name, or replace it with --name {other.name}."
        )
    layer.private = other.private if other else _is_private(layer, tree)
    if other and other.source != layer.source and _is_private(layer, tree) != other.private:
        raise JitError(f"Git ignores only one of {other.source} and {layer.source}. Remove {other.name} first.")
    return layer


def _is_private(layer: Layer, tree: Tree) -> bool:
    """A folder that git ignores is the user's own, unless it is an installed package."""
    folder = PurePosixPath(layer.source, layer.subfolder)
    is_inside = layer.kind == FOLDER and layer.source.startswith("./")
    return is_inside and checkout.DEPENDENCY_FOLDERS.isdisjoint(folder.parts) and Project(tree).is_ignored(f"{folder}/")


def _locate(source: str, root: str) -> tuple[str, str, str]:
    """Return a source's kind, the address to record, and the last name in that address."""
    if _URL.match(source) and not os.path.isdir(source):
        if _PASSWORD.match(source):
            raise JitError("The URL holds a password or token, and would be committed. Use git's credential helper.")
        return GIT, source, re.split(r"[/:]", source.rstrip("/").removesuffix("/.git"))[-1]
    folder = Path(system.absolute(os.path.expanduser(source)))
    if not (source and folder.is_dir()):
        raise JitError(
            f'"{source}" is not a folder, a git URL or a ready-made layer. The layers are {", ".join(shipped.names())}.'
        )
    is_bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
    kind = GIT if is_bare else FOLDER
    if system.is_absolute(os.path.expanduser(source)) and not folder.is_relative_to(root):
        return kind, folder.as_posix(), folder.name
    # A path from the tree's root means the same in a teammate's clone.
    from_root = Path(os.path.relpath(folder, root)).as_posix()
    return kind, from_root if from_root.startswith("..") else f"./{from_root}", folder.name


def _as_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text.removesuffix(".git")).strip(".-")


def fetch(layer: Layer, root: str, move_pin: bool = False) -> tuple[Layer, Contents]:
    """Return the layer with its revision and commit as they are now, and its contents. Raises JitError."""
    try:
        if PurePosixPath(layer.subfolder).is_absolute() or ".." in PurePosixPath(layer.subfolder).parts:
            raise JitError(f'The subfolder "{layer.subfolder}" is not inside it.')
        if layer.kind == GIT:
            with tempfile.TemporaryDirectory(prefix="jit-layer-", ignore_cleanup_errors=True) as scratch:
                return _from_git(layer, root, Path(scratch), move_pin)
        if layer.kind == FOLDER:
            return _from_folder(layer, root)
        return layer, contents.read(shipped.folder_of(layer.source))
    except git.GitError as error:
        raise JitError(f"{layer.source} could not be fetched: {error}. Nothing of it was changed.") from error
    except OSError as error:
        raise JitError(f"{layer.source} could not be read: {error.strerror}. Nothing of it was changed.") from error
    except JitError as error:
        raise JitError(f"{layer.source}: {error} Nothing of it was changed.") from error


def _from_folder(layer: Layer, root: str) -> tuple[Layer, Contents]:
    source = Path(system.real(system.absolute(layer.source, root)))
    folder = Path(os.path.realpath(source / layer.subfolder))
    if not folder.is_relative_to(source):
        raise JitError(f'The subfolder "{layer.subfolder}" is a link out of it.')
    if not folder.is_dir():
        raise JitError(f"There is no folder {folder}.")
    # The project's own commit would say nothing of the layer, and change with every update.
    is_elsewhere = checkout.top_of(folder.as_posix()) != checkout.top_of(system.real(root))
    commit = git.ask(str(folder), "rev-parse", "--verify", "HEAD") if is_elsewhere else ""
    return replace(layer, commit=commit), contents.read(folder, frozenset() if layer.private else _ignored_in(folder))


def _ignored_in(folder: Path) -> frozenset[Path]:
    """Return what git ignores in a source. Of one that it ignores as a whole, as it does a package, nothing counts."""
    if git.ask(str(folder), "check-ignore", "."):
        return frozenset()
    listed = git.ask(str(folder), "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return frozenset(folder / name for name in listed.split("\0") if name)


def _from_git(layer: Layer, root: str, scratch: Path, move_pin: bool) -> tuple[Layer, Contents]:
    clone, files = scratch / "clone", scratch / "files"
    env = {"GIT_ALLOW_PROTOCOL": os.environ.get("GIT_ALLOW_PROTOCOL", _PROTOCOLS)}
    if not sys.stdin.isatty():
        env["GIT_TERMINAL_PROMPT"] = "0"
    git.run(root, "clone", "--bare", "--template=", "--filter=blob:none", "--", layer.source, str(clone), env=env)
    repository = _Repository(clone, env)
    revision = repository.successor(layer.revision) if move_pin else layer.revision
    commit = repository.resolve(f"{revision or 'HEAD'}^{{commit}}")
    if not commit:
        missing = f'branch, tag or commit "{revision}"' if revision else "default branch"
        raise JitError(f"It has no {missing}. Name one with `jit layers add SOURCE --rev REVISION`.")
    tree = repository.resolve(f"{commit}:{layer.subfolder}")
    if not (tree and repository.resolve(f"{tree}^{{tree}}")):
        raise JitError(f'It has no folder "{layer.subfolder}" at {revision or commit[:12]}.')
    repository.write_out(tree, files)
    return replace(layer, revision=revision, commit=commit), contents.read(files)


class _Repository:
    """A bare clone."""

    def __init__(self, path: Path, env: dict[str, str]) -> None:
        self._path = path
        self._env = env | {"GIT_DIR": str(path)}

    def _ask(self, *arguments: str) -> str:
        return git.ask(str(self._path), *arguments, env=self._env)

    def resolve(self, name: str) -> str:
        return self._ask("rev-parse", "--verify", "--end-of-options", name)

    def successor(self, revision: str) -> str:
        """Return a pin's next revision. A branch stays, a tag goes to the highest of its series, and a commit to ""."""
        if self.resolve(f"refs/tags/{revision}"):
            numbered = _NUMBERED_TAG.fullmatch(revision)
            if not numbered:
                return revision
            release = re.compile(re.escape(numbered[1]) + r"\d[\d.-]*")
            tags = self._ask("-c", "versionsort.suffix=-", "tag", "--no-column", "--sort=-version:refname").split("\n")
            return next(tag for tag in tags if tag == revision or release.fullmatch(tag))
        is_commit = re.fullmatch(r"[0-9a-f]{4,64}", revision) and not self.resolve(f"refs/heads/{revision}")
        return "" if is_commit else revision

    def write_out(self, tree: str, folder: Path) -> None:
        folder.mkdir()
        (self._path / "info").mkdir(exist_ok=True)
        (self._path / "info/attributes").write_text(_PLAIN_FILES)
        command = ("read-tree", "--reset", "-u", "--no-recurse-submodules", "--no-sparse-checkout", tree)
        git.run(str(folder), "--work-tree=.", *command, env=self._env)
