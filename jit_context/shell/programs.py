"""Look programs up in the table, `programs.txt`. A line names few of them, so the table is searched and not parsed."""

from __future__ import annotations

with open(__file__.removesuffix(".py") + ".txt", "rb") as _file:
    TABLE = _file.read().decode()

ALWAYS = "always"

# Fields that give the role of an option's value. Every other field is a trait.
_ROLES = frozenset(
    "text post postfile read write file dir into glob value data download mount package "  # noqa: SIM905
    "script run code query queries patch".split()
)
_INHERITED_TRAITS = ("help", "dry-run", "one-dash", "abbreviates", "any-order")
_NOT_FLAGS = ("implies", "as-flag", "prefixes", "runs")  # their items may start with a dash all the same

_parsed: dict[str, Program] = {}  # only rows of the table, so it is the same for every event


class Program:
    """A program or one of its subcommands."""

    is_listed = True  # false for a subcommand that the table does not name

    def __init__(self, path: list[str], row: str, parent: Program | None = None) -> None:
        self.path = path  # in the usual spelling: `["docker", "compose", "down"]`
        self.root: Program = parent.root if parent else self
        self.options: dict[str, str] = {}  # the role of each option's value, by the option's usual spelling
        self.usual: dict[str, str] = {}  # the usual spelling of each flag, by every spelling
        self.traits: dict[str, list[str]] = {}
        if parent:
            self._inherit(parent)
        self._read(row)
        self.operands = self.traits.get("operands", ["any"])
        # What its subcommands' rows start with. `podman` also has those of `docker`.
        if parent:
            self.row_names: list[str] = [f"{name} {path[-1]}" for name in parent.row_names]
        else:
            self.row_names = path + self.traits.get("like", [])

    def _inherit(self, parent: Program) -> None:
        if "own-options" not in parent.traits:
            self.options = dict(parent.options)
            self.usual = dict(parent.usual)
        self.traits = {name: parent.traits[name] for name in _INHERITED_TRAITS if name in parent.traits}

    def _read(self, row: str) -> None:
        fields: dict[str, list[str]] = {}
        for field in row.replace("\n", "; ").split("; "):
            name, colon, text = field.strip().partition(": ")
            if colon and not name.startswith("#"):
                fields.setdefault(name, []).extend(text.split())
        for name, items in fields.items():
            if name not in _NOT_FLAGS:
                items = [self._declare(item) if item[0] == "-" else item for item in items]
            if name in _ROLES:
                self.options.update(dict.fromkeys(items, name))
            else:
                self.traits[name] = items
        for other in fields.get("like", []):
            self._read(_row(other))

    def _declare(self, flag: str) -> str:
        """`-f/--force` is one flag, whose usual spelling is the last."""
        spellings = flag.split("/")
        for spelling in spellings:
            self.usual[spelling] = spellings[-1]
        return spellings[-1]

    def has(self, trait: str, flags: set[str]) -> bool:
        """The trait holds always, or one of these flags brings it on."""
        items = self.traits.get(trait)
        if not items or not (ALWAYS in items or not flags.isdisjoint(items)):
            return False
        can_be_undone = trait in ("inert", "mute", "rewrites")
        return not (can_be_undone and self.has("despite", flags))

    def usual_flags(self, flag: str) -> list[str]:
        """Return what one flag stands for: `--force` for `-f` and perhaps `--forc`, and two flags for git's `-D`."""
        if flag in self.usual:
            return [self.usual[flag]]
        for item in self.traits.get("implies", ()):
            spelling, _, meant = item.partition("=")
            if spelling == flag:
                return meant.split(",")
        if "abbreviates" in self.traits and flag.startswith("--") and len(flag) > 2:
            fitting = {usual for spelling, usual in self.usual.items() if spelling.startswith(flag)}
            if len(fitting) == 1:
                return list(fitting)
        return [flag]

    def subcommand(self, word: str) -> Program | None:
        """Return a subcommand that the table names."""
        key = " ".join([*self.path, word])
        if key in _parsed:
            return _parsed[key]
        if not _could_be_name(word):
            return None
        row = self._row_under(word)
        if not row and word in self.traits.get("subcommands", ()):
            row = self._row_under("*") or "operands: any"
        if not row:
            return None
        program = Program([*self.path, word], row, self)
        if "means" in program.traits:
            program = self.root.descend(program.traits["means"])
        _parsed[key] = program
        return program

    def other_subcommand(self, word: str) -> Program:
        """Return what is taken for granted of a subcommand that the table does not name."""
        if "otherwise" in self.traits:  # `pnpm dev` is `pnpm run dev`
            return self.descend([*self.traits["otherwise"], word])
        program = Program([*self.path, word], self._row_under("*"), self)
        program.is_listed = False
        return program

    def descend(self, words: list[str]) -> Program:
        program = self
        for word in words:
            program = program.subcommand(word) or program.other_subcommand(word)
        return program

    def _row_under(self, word: str) -> str:
        for name in self.row_names:
            if row := _row(f"{name} {word}"):
                return row
        return ""


def look_up(word: str) -> Program | None:
    """Return the program that a command's first word names."""
    name = base_name(word)
    if name in _parsed and " " not in name:
        return _parsed[name]
    row = _row(name) if _could_be_name(name) else ""
    if not row:
        return None
    program = Program([name], row)
    if "means" in program.traits:
        first, *rest = program.traits["means"]
        program = (look_up(first) or Program([first], "")).descend(rest)
    _parsed[name] = program
    return program


def any_program() -> Program:
    """Return what is taken for granted of a program that has no row."""
    if " " not in _parsed:
        _parsed[" "] = Program([], _row("*"))
    return _parsed[" "]


def _could_be_name(word: str) -> bool:
    return 0 < len(word) < 40 and " " not in word and "]" not in word and word != "*"


def _row(name: str) -> str:
    """Return the fields of the row that has this name, or ""."""
    at = TABLE.find(f"[{name}]")
    if at < 0:
        return ""
    start = TABLE.rfind(" ", at, TABLE.find(": ", at))
    end = TABLE.find("\n[", start)
    return TABLE[start:end] if end >= 0 else TABLE[start:]


def base_name(word: str) -> str:
    """Drop a program's folder and version: `cdk` for `cdk@2`, and `python3` for `bin/python3.12`."""
    name = word.rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")
    if name.startswith(("python3.", "pip3.")):
        return name.partition(".")[0]
    if "/" in word:
        name = name.partition(":")[0]  # an image's tag
    return name.partition("@")[0] or name
