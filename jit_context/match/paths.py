"""Paths, as patterns see them, and the entries that they fire."""

from jit_context import system
from jit_context.index.pattern import fold, search
from jit_context.index.table import unescape
from jit_context.model.hit import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.index.pattern import Pattern
    from jit_context.index.tree import Tree
    from jit_context.shell.run import Run


class Touch:
    """A path that a call or a prompt touches. `action` is `read`, `write` or ""."""

    content: str | None = None  # the text being written, if it is known
    removed = ""
    run: "Run | None" = None

    def __init__(self, tree: "Tree", path: str, action: str = "") -> None:
        self.tree = tree
        self.path = path
        self.action = action
        self.inside = _in_checkout(tree, path)
        self.forms = _forms(tree, path, self.inside)

    @property
    def shown(self) -> str:
        return self.path if self.inside is None else self.inside or "."

    def for_jev(self) -> dict[str, str]:
        if self.inside is None:
            return {"path": self.path.rpartition("/")[2], "place": "outside the project"}
        return {"path": self.shown}

    def resolved_forms(self) -> list[str]:
        """Also with symlinks resolved, so that a link is no way round a rule."""
        target = self.tree.real(self.path)
        return self.forms if target == self.path else self.forms + Touch(self.tree, target).forms


def _in_checkout(tree: "Tree", path: str) -> str | None:
    """The path from the top of the checkout that holds it: the project, or one of its worktrees."""
    inside = system.relative(path, tree.root)
    if inside is None:
        inside = system.relative(path, tree.real_root)
    folder = system.parent(path)
    while folder and (inside is None or len(folder) > len(path) - len(inside)):
        if tree.exists(f"{folder}/.git"):
            from jit_context.index.checkout import project_of

            if project_of(folder) == project_of(tree.root):
                return system.relative(path, folder)
        folder = system.parent(folder)
    return inside


def _forms(tree: "Tree", path: str, inside: str | None) -> list[str]:
    """Every spelling that a pattern may match. Globs see only the first, and that with a folder's slash."""
    if inside is None:
        at_home = system.relative(path, system.home())
        forms = [path, *([] if at_home is None else [f"~/{at_home}"])]
        if (below := system.relative(tree.root, path)) is not None:
            forms.append("/".join([".."] * (below.count("/") + 1)))
    else:
        forms = [inside, "/" + inside] if inside else ["."]
    return forms + [form + "/" for form in forms if form[-1] != "/"] if system.is_folder(path) else forms


def first_match(patterns: "list[Pattern]", forms: list[str]) -> "Pattern | None":
    """The pattern that takes the path in. As in .gitignore, the last one to match decides."""
    plain = [form for form in forms if form != "." and (form[0] != "/" or form[1:] not in forms)]
    for pattern in reversed(patterns):
        tried = plain if "glob" in pattern else forms
        if "glob" in pattern and pattern["text"].lstrip("!")[:1] == "/":  # `/etc/**`, for a path outside the project
            tried = [form.removeprefix("/") for form in plain]
        if any(search(pattern, form, system.WINDOWS) for form in tried):
            return None if pattern.get("exclude") else pattern
    return None


def match_paths(tree: "Tree", dimension: str, touches: list[Touch]) -> list[Hit]:
    table = tree.table(dimension)
    hits: dict[str, Hit] = {}
    for touch in touches:
        for id in sorted({unescape(row[0]) for row in table.candidates("path", fold(" ".join(touch.forms)))}):
            entry = tree.entry(id)
            if id in hits and not hits[id].held:
                continue
            try:
                pattern = first_match(entry.paths, touch.forms)
            except TimeoutError:
                tree.notices.append(f"{entry.file}: its pattern took too long, so it was skipped. Simplify it.")
                continue
            if pattern:
                hit = hits[id] = Hit(tree, entry, pattern["text"])
                hit.detail, hit.about = touch.shown, touch.for_jev()
                hit.subjects = touch.forms
                if entry.on_write and touch.action != "write":
                    hit.held = "on: write, and this is no edit"
    return list(hits.values())


def mentioned_paths(tree: "Tree", prompt: str, cwd: str) -> list[Touch]:
    """A prompt's `@path` and `@"a path"`."""
    found = []
    pieces = prompt.split("@", 500)
    for before, piece in zip(pieces, pieces[1:], strict=False):  # noqa: RUF007
        if not before[-1:].isalnum() and piece[:1].strip():
            word = piece[1:1024].partition('"')[0] if piece[0] == '"' else piece[:1024].split()[0]
            word = word.partition("#")[0].rstrip(".,;:!?)]'\"`")
            path = system.absolute(system.home() + word[1:] if word.startswith("~/") else word, cwd)
            if word and ("/" in word or system.exists(path)):
                found.append(path)
    return [Touch(tree, path, "read") for path in dict.fromkeys(found)]
