"""One command that a line would run, with its words unquoted and explained."""

from __future__ import annotations

from jit_context.hints import Callable
from jit_context.shell.flags import is_assignment
from jit_context.shell.programs import base_name
from jit_context.shell.roles import Roles
from jit_context.shell.syntax import Word

MASK = "…"
MENTIONS = ("text", "post")
NOT_RUN = (
    *("read", "write", "file", "dir", "postfile", "copy", "move", "into", "checkout", "revision", "glob"),
    *("value", "package", "download", "mount", "patch", "queries"),
)
INPUT = -1  # in `fed_by`, beside the places of words
_PHRASE_SIGNS = frozenset(" \n\t'\";")


class Run:
    before = then = ";"  # the connectors around it
    status_counts = True  # towards the line's, so that the line's success can show its own
    stdin: str | None = None  # what it is fed, where that is spelt out on the line
    output: str | None = None
    is_exposed = False  # its output reaches a program that might run it, so nothing in it is a mere mention
    code_from: list[Run] = []  # whose output it runs as code
    mounts: list[str] = []  # `HOST:CONTAINER`, if it runs in a container
    is_cwd_guessed = False  # it works in a folder that the line does not spell out
    patches: list[str] = []  # those that the line spells out

    # For a command that is given its files by `find` or another lister.
    has_listed_files = False
    left_out: list[str] = []  # patterns of the paths that the lister leaves out

    # For a piece: a command that was cut from another's argument or input.
    inside: Run | None = None
    piece_text = ""  # as it was, but for spacing
    may_be_command = True  # false for an unknown program's input, where `^` finds no command
    is_query = False  # a statement that a database client runs
    is_prose = False

    def __init__(self, words: list[str], cwd: str) -> None:
        self.words = words
        self.cwd = cwd
        self.roles = Roles(words)
        self.name = base_name(self.roles.last.word)  # as it is typed; `tool` is its usual spelling
        self.tool = self.roles.last.name
        self.redirects: list[tuple[str, str]] = []
        self.typed: list[Word] = []  # for each word, where it came from
        self.heredocs: list[Word] = []
        self.fed_by: dict[int, list[Run]] = {}  # whose output is in a word, or in its input
        self.pieces: list[Run] = []  # what was cut from it
        self._assignments: list[str] | None = None

    def assignments(self) -> list[str]:
        """Also among an unknown wrapper's arguments. They are found once, however many commands start there."""
        if self._assignments is None:
            self._assignments = [word for word in self.words if is_assignment(word)]
        return self._assignments

    def hands_on(self, at: int) -> bool:
        """This assignment's value goes to a program that may act on it, as git does on its own variables."""
        word = self.words[at]
        return bool(self.roles.starts) and (not self.roles.known or word.startswith("GIT_") or not is_phrase(word))

    def hidden_from(self, at: int) -> int | None:
        """Where in this word a mention starts. A script is hidden too, because its commands are judged themselves."""
        role = self.roles.of[at]
        if self.inside:
            return None
        is_mention = role in MENTIONS or (role == "assignment" and not self.hands_on(at))
        if role in ("script", "inner") or (is_mention and not self.is_exposed):
            return self.roles.offsets.get(at, 0)
        return None

    def masked(self, hide: Callable[[str], str] = lambda _: MASK) -> list[str]:
        words = []
        for at, word in enumerate(self.words):
            cut = self.hidden_from(at)
            words.append(word if cut is None else word[:cut] + hide(word[cut:]))
        return words

    def mentions(self) -> list[str]:
        return [word[cut:] for at, word in enumerate(self.words) if (cut := self.hidden_from(at)) is not None]

    def as_typed(self) -> str:
        return self.typed[0].source.text[self.typed[0].start : self.typed[-1].end] if self.typed else ""

    def with_redirects(self, words: list[str]) -> str:
        redirects = [sign + target if sign.endswith("&") else f"{sign} {target}" for sign, target in self.redirects]
        return " ".join(words + redirects)

    def __str__(self) -> str:
        return self.piece_text or self.with_redirects(self.words)


def is_phrase(word: str) -> bool:
    """It is more than one word to whoever reads it next."""
    return not _PHRASE_SIGNS.isdisjoint(word)
