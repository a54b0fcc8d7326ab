"""An entry as the index holds it: checked, compiled, and without its body."""

from __future__ import annotations

from jit_context.hints import Any, TypedDict


class Pattern(TypedDict, total=False):
    text: str  # as its author wrote it
    words: list[str]  # a plain match: its words, unquoted
    command: list[list[str]]  # if it names a known program: each wrapper's words and then its own, as usually spelt
    settings: list[str]  # the assignments before it
    typed: str  # what the program's word must hold, where the pattern is about one path or spelling
    goes_on: bool  # its last word may be the start of a longer one
    fed_by: Pattern  # what stands before a pipe
    any: list[Pattern]  # a list, of which one must match
    regex: str  # otherwise: in Python's spelling
    needs: list[list[str]]  # every match contains one literal of each list, folded
    simple: list[list[str]]  # alternatives, each of literals with gaps between; "" leaves that end unanchored
    anchored: bool
    glob: bool
    exclude: bool


MOST_BYTES = 1_000_000
CONTEXT_BYTES = 10_000  # what every host passes on whole
MANUAL = "00-manual"
DIMENSIONS = ("tools", "replies", "paths", "vocabulary")  # in the order of building: what can refuse comes first
GUARDING_DIMENSIONS = ("tools", "replies")  # whose entries can stop the agent

# What an entry does when it fires.
REMIND = "remind"
BLOCK = "block"
ASK = "ask"
MASK = "mask"  # what it matches in a call's output is replaced

# The facts that `only_if` can ask of the disk.
LOSES_WORK = "loses-work"
SHOWS_SECRET = "shows-secret"
FACTS = (LOSES_WORK, SHOWS_SECRET)

MAIN_AGENT = "main"  # as a value of `agent`

# A rule's `scope`, which says what part of a call it is tried on. It is "" for the commands and all their files.
AS_TEXT = "text"
SQL = "sql"
PRINTED = "printed"
NAMED = "named"


class Entry:
    """The index stores only the fields that differ from these defaults."""

    id = ""  # the file, with a number added when a layer's own index gives one file several rules
    file = ""  # from the tree's folder: `tools/00-manual/no-force.md`
    digest = ""
    title = ""
    description = ""

    action = REMIND
    once = False
    shadow = False

    keywords: list[str] = []
    always = False
    judged = False
    document = False  # a map document: listed, never poured in, when Jev fails
    tools: list[str] = []
    match: Pattern | None = None
    paths: list[Pattern] = []
    require: list[str] = []
    forbid: list[str] = []
    field = "subject"
    scope = ""

    unless: list[Pattern] = []
    within: list[Pattern] = []
    command: list[Pattern] = []
    contains: list[Pattern] = []
    branch: list[str] = []
    after: list[Pattern] = []
    until: list[Pattern] = []
    on_write = False
    only_if = ""  # one of FACTS
    masks_secrets = False  # it masks the secrets that jit knows, as well as what its `match` matches
    agents: list[str] = []  # the kinds of agent that it is for, in lower case

    before: list[Pattern] = []  # the commands that must not run until the agent has this entry
    before_edit = False  # nor an edit of a file in its `paths`

    confirm: list[str] = []
    applies = ""
    does_not_apply = ""
    levels: list[str] = []
    threshold = 0.6
    ask_from = 0.45
    skip_routine = False
    shadow_in_auto = False
    group = ""
    label = ""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = fields
        self.id = self.id or self.file

    @property
    def dimension(self) -> str:
        return dimension_of(self.file)

    @property
    def name(self) -> str:
        """The layer and file: `00-manual/no-force.md`."""
        return self.file.partition("/")[2]

    @property
    def path(self) -> str:
        return project_path(self.file)

    @property
    def can_refuse(self) -> bool:
        return bool(self.tools and (self.action in (BLOCK, ASK) or self.require or self.forbid))

    @property
    def is_guard(self) -> bool:
        """It can refuse a call, mask a call's output, or send a reply back."""
        return self.can_refuse or self.action == MASK or self.dimension == "replies"

    @property
    def needs_regex_engine(self) -> bool:
        patterns = [*self.paths, *self.within, *self.unless, *self.command, *self.contains, *self.after, *self.until]
        patterns += self.before
        if self.match:
            patterns += self.match.get("any", [self.match])
        return any("regex" in pattern and "simple" not in pattern for pattern in patterns)


def dimension_of(file: str) -> str:
    folder = file.partition("/")[0]
    return "vocabulary" if folder == ".." else folder


def project_path(file: str) -> str:
    """A file of the tree, as seen from the project's root."""
    return f".claude/{file[3:]}" if file.startswith("../") else f".claude/jit-context/{file}"


def precedence(file: str) -> tuple[bool, bool]:
    """Sorts the manual layer first, and map documents last."""
    is_map = file.startswith("../") and not file.startswith("../jev-rules/")
    return file.split("/", 2)[1] != MANUAL, is_map


def split_frontmatter(text: str) -> tuple[list[str] | None, int, str]:
    """The frontmatter's lines (None if there is none), the number of its first line, and the body.

    Raises ValueError if the frontmatter is never closed.
    """
    lines = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    top = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if lines[top].strip() != "---":
        return None, 1, "\n".join(lines[top:]).rstrip()
    for end in range(top + 1, len(lines)):
        if lines[end].rstrip() == "---":
            return lines[top + 1 : end], top + 2, "\n".join(lines[end + 1 :]).lstrip("\n").rstrip()
    raise ValueError("the frontmatter is never closed")


def is_named(path: str, name: str) -> bool:
    """A name is a file's, with as many of its folders as it takes, or a folder's. A layer's may leave out its number.

    One that ends in `.md` is only a file's, and one that ends in a slash only a folder's. The empty name stands for
    every entry.
    """
    name = name.replace("\\", "/").removeprefix("./")
    wanted = name.strip("/").removesuffix(".md")
    if not wanted:
        return True
    if not name.endswith("/") and f"/{path.removesuffix('.md')}".endswith(f"/{wanted}"):
        return True
    if name.endswith(".md"):
        return False
    numbered = (folder.partition("-") for folder in path.split("/")[:-1])
    return f"/{wanted}/" in f"/{path}" or any(number.isdecimal() and rest == wanted for number, _, rest in numbered)
