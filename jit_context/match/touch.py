"""A path, as one tree's patterns see it."""

from __future__ import annotations

from jit_context import system
from jit_context.checkout import project_of
from jit_context.index.pattern import search
from jit_context.index.tree import Tree
from jit_context.model.call import NAMES
from jit_context.model.entry import Pattern
from jit_context.shell.files import CallFile


class Touch:
    """A path that a call or a prompt touches."""

    def __init__(self, tree: Tree, file: CallFile, home: str) -> None:
        self.tree = tree
        self.file = file
        self.home = home
        self.path = file.path
        self.action = file.action
        self.run = file.run
        self.inside = _in_checkout(tree, file.path)  # the path from the tree's base; None if it is outside
        self.forms = self._forms()
        self._target = ""

    @property
    def shown(self) -> str:
        return self.path if self.inside is None else self.inside or "."

    def for_jev(self) -> dict[str, str]:
        if self.inside is None:
            return {"path": self.path.rpartition("/")[2], "place": "outside the project"}
        return {"path": self.shown}

    def resolved(self) -> Touch:
        """The same path, with symlinks followed."""
        self._target = self._target or self.tree.real(self.path)
        return self if self._target == self.path else touch_at(self.tree, self._target, self.home, self.action)

    def resolved_forms(self) -> list[str]:
        """Also with symlinks followed, so that a link is no way round a rule."""
        resolved = self.resolved()
        return self.forms if resolved is self else self.forms + resolved.forms

    def _forms(self) -> list[str]:
        """Every spelling that a pattern may match."""
        if self.inside is None:
            forms = self._forms_outside()
        else:
            forms = [self.inside, "/" + self.inside] if self.inside else ["."]
        if system.is_folder(self.path):
            forms += [form + "/" for form in forms if not form.endswith("/")]
        return forms

    def _forms_outside(self) -> list[str]:
        tree = self.tree
        if system.relative(self.path, tree.project) is not None:
            return [_by_way_of_parents(self.path, tree.base)]  # beside a nested tree, and out of reach of its globs
        forms = [self.path]
        from_home = system.relative(self.path, self.home)
        if from_home is not None:
            forms.append(f"~/{from_home}")
        if system.relative(tree.base, self.path) is not None:
            forms.append(_by_way_of_parents(self.path, tree.base))
        return forms


def touch_at(tree: Tree, path: str, home: str, action: str = NAMES) -> Touch:
    """For an absolute path that is not one of a call's files."""
    return Touch(tree, CallFile(path, action), home)


def _by_way_of_parents(path: str, folder: str) -> str:
    """A path that is outside a folder, as `../../name`."""
    steps = []
    while folder and system.relative(path, folder) is None:
        folder = system.parent(folder)
        steps.append("..")
    return "/".join([*steps, system.relative(path, folder) or ""]).rstrip("/")


def _in_checkout(tree: Tree, path: str) -> str | None:
    """The path from the tree's base, or from the top of a worktree of that."""
    inside = system.relative(path, tree.base)
    if inside is None:
        inside = system.relative(path, tree.real(tree.base))
    base_length = 0 if inside is None else len(path) - len(inside)
    folder = system.parent(path)
    while len(folder) > base_length:
        if tree.exists(f"{folder}/.git") and project_of(folder) == project_of(tree.base):
            return system.relative(path, folder)
        folder = system.parent(folder)
    return inside


def deciding_pattern(patterns: list[Pattern], forms: list[str]) -> Pattern | None:
    """The pattern that takes the path in. As in .gitignore, the last one to match decides."""
    for pattern in reversed(patterns):
        tried = _forms_for_glob(pattern, forms) if "glob" in pattern else forms
        if any(search(pattern, form, system.IGNORES_CASE) for form in tried):
            return None if pattern.get("exclude") else pattern
    return None


def _forms_for_glob(glob: Pattern, forms: list[str]) -> list[str]:
    """A glob sees a path inside the project only from the base, without a slash before it."""
    text = glob["text"].lstrip("!")
    plain = [form for form in forms if form != "." and not (form[0] == "/" and form[1:] in forms)]
    if not text.startswith(".."):
        plain = [form for form in plain if form != ".." and not form.startswith("../")]
    if text.startswith("/"):  # `/etc/**`, for a path outside the project
        return [form.removeprefix("/") for form in plain]
    return plain


def is_in_globs(patterns: list[Pattern], touch: Touch) -> bool:
    resolved = touch.resolved()
    for place in [touch] if resolved is touch else [touch, resolved]:
        forms = place.forms
        if place.inside is None:  # so that `../**` is everything outside
            forms = [*forms, f"../{_by_way_of_parents(place.path, place.tree.base).removeprefix('../')}/"]
        if deciding_pattern(patterns, forms):
            return True
    return False
