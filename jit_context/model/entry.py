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
    steps: list[Pattern]  # of an `until` that joins commands with `&&`; each must pass
    regex: str  # otherwise: in Python's spelling
    needs: list[list[str]]  # every match contains one literal of each list, folded
    simple: list[list[str]]  # alternatives, each of literals with gaps between; "" leaves that end unanchored
    anchored: bool
    apostrophe: str  # the one that it has in a word, which stands for the others too
    glob: bool
    exclude: bool


class Source(TypedDict):
    """Where the compiler found the text that an entry's `source` names."""

    path: str  # from the tree's root
    encoding: str
    digest: str  # of the whole document; the lines hold only while it is the same
    lines: list[int]  # the first and the last, counted from 1


MOST_BYTES = 1_000_000
CONTEXT_BYTES = 10_000  # what every host passes on whole
REASON_BYTES = 24_000  # of the text that goes with a refusal or a pause
MANUAL = "00-manual"
DIMENSIONS = ("tools", "replies", "paths", "vocabulary")  # in the order of building: what can refuse comes first
GUARDING_DIMENSIONS = ("tools", "replies")  # whose entries can stop the agent

# The folders of jev-rules, another tool, as seen from the tree's folder. They are read in place, as vocabulary.
JEV_RULES = "../jev-rules"
JEV_MAPS = ("../jev-map", "../.codebase-info")
JEV_MAP_INDEX = "../.codebase-info/INDEX.md"  # which only lists the others
JEV_RULES_LAYERS = (JEV_RULES, *JEV_MAPS)

# What an entry does when it fires.
REMIND = "remind"
BLOCK = "block"
ASK = "ask"
MASK = "mask"  # what it matches in a call's output is replaced

# The facts that `only_if` can ask of the disk.
LOSES_WORK = "loses-work"
SHOWS_SECRET = "shows-secret"
NOT_SCRATCH = "not-scratch"
FACTS = (LOSES_WORK, SHOWS_SECRET, NOT_SCRATCH)

MAIN_AGENT = "main"  # as a value of `agent`

# A rule's `scope`, which says what part of a call it is tried on. It is "" for the commands and all their files.
AS_TEXT = "text"
SQL = "sql"
PRINTED = "printed"
NAMED = "named"

# What may stand above frontmatter, and the keys that show it to be frontmatter there.
_MOST_LINES_ABOVE = 3  # besides headings and comments
_COMMENT_ENDS = {"<!--": "-->", "/*": "*/"}
_TELLING_KEYS = ("tool", "match", "globs", "keywords", "always", "description", "before", "after", "within", "paths")


class Entry:
    """The index stores only the fields that differ from these defaults."""

    id = ""  # the file, with a number added when a layer's own index gives one file several rules
    file = ""  # from the tree's folder: `tools/00-manual/no-force.md`
    digest = ""  # of its file and its source's text
    encoding = "utf-8"  # of its file
    source: Source | None = None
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
    agents: list[str] = []  # the kinds of agent that it is for, in lower case
    hosts: list[str] = []  # the hosts that it is for, by the names that `jit init --host` takes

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
    def body_path(self) -> str:
        """The file that holds its text, as seen from the tree's root."""
        return self.source["path"] if self.source else self.path

    @property
    def is_jev_rule(self) -> bool:
        """It is a rule of jev-rules that Jev would choose. Without Jev, that tool gives all of them."""
        return self.judged and self.file.startswith(f"{JEV_RULES}/")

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
    return file.split("/", 2)[1] != MANUAL, is_map_document(file)


def is_map_document(file: str) -> bool:
    return file.startswith(JEV_MAPS)


def split_frontmatter(text: str) -> tuple[list[str] | None, int, str]:
    """Return the frontmatter's lines (None if there is none), the number of its first line, and the body.

    The text's lines end in "\\n". It may be pasted with its indentation or its code fence. A title above the
    frontmatter joins the body, and a comment there is dropped. Raises ValueError if the frontmatter is never closed.
    """
    lines = text.split("\n")
    opening, above, fence = _find_opening(lines)
    if opening is None:
        return None, 1, _tidy(lines)
    closing = _find_closing(lines, opening)
    if closing is None:
        raise ValueError("the frontmatter is never closed")
    margin = _margin(lines[closing])
    body = [line.removeprefix(margin) for line in lines[closing + 1 :]] if margin else lines[closing + 1 :]
    if fence:
        body = _without_closing_fence(body, fence)
    return lines[opening + 1 : closing], opening + 2, _tidy([_tidy(above), "", _tidy(body)])


def _find_opening(lines: list[str]) -> tuple[int | None, list[str], str]:
    """Return the place of the opening dashes, the text above them, and the code fence that they stand in."""
    above: list[str] = []
    fence = comment_end = ""
    is_at_top = True
    prose_lines = 0
    for place, line in enumerate(lines):
        text = line.strip()
        if comment_end or text.startswith(tuple(_COMMENT_ENDS)):
            end = comment_end or _COMMENT_ENDS["/*" if text.startswith("/*") else "<!--"]
            comment_end = "" if end in text else end
        elif _is_dashes(text):
            if (is_at_top and text == "---") or _has_our_keys(lines, place):
                is_an_example = fence and any(above) and (prose_lines > 1 or _tidy(lines).split()[-1] != fence)
                return (None if is_an_example else place), above, fence
            if prose_lines != 1 or not lines[place - 1].strip():  # unless they underline a title
                break
        elif text.startswith(("```", "~~~")):
            fence = "" if fence else text[0] * (len(text) - len(text.lstrip(text[0])))
        elif not text.startswith("//"):
            above.append(text)
            if text and not text.startswith("#"):
                prose_lines += 1
            if prose_lines > _MOST_LINES_ABOVE:
                break
        is_at_top = is_at_top and not text
    return None, [], ""


def _find_closing(lines: list[str], opening: int) -> int | None:
    """Dashes that are indented further than the keys are part of a value."""
    first_key = next((line for line in lines[opening + 1 :] if line.strip()), "")
    widest = max(len(_margin(lines[opening])), len(_margin(first_key)))
    for place in range(opening + 1, len(lines)):
        if _is_dashes(lines[place].strip()) and len(_margin(lines[place])) <= widest:
            return place
    return None


def _is_dashes(text: str) -> bool:
    """A word processor makes one long dash of `---`."""
    return not text.strip("-–—") and (len(text) >= 3 or bool(text.strip("-")))


def _has_our_keys(lines: list[str], opening: int) -> bool:
    """Tell frontmatter from the text between two of a document's horizontal rules."""
    between = [line.strip().lower() for line in lines[opening + 1 : _find_closing(lines, opening) or 0]]
    pairs = [line.partition(":") for line in between if line and not line.startswith("#")]
    return bool(pairs and pairs[0][1]) and any(key.strip() in _TELLING_KEYS for key, _, _ in pairs)


def _without_closing_fence(body: list[str], fence: str) -> list[str]:
    """The fence goes round the frontmatter alone, or else round the whole entry."""
    closings = [place for place, line in enumerate(body) if line.strip() == fence]
    if not closings:
        return body
    place = closings[0] if not _tidy(body[: closings[0]]) else closings[-1]
    return body[:place] + body[place + 1 :]


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _tidy(lines: list[str]) -> str:
    """Join the lines, without the empty ones at either end."""
    first = next((place for place, line in enumerate(lines) if line.strip()), 0)
    return "\n".join(lines[first:]).rstrip()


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
