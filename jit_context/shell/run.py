"""One command that a line would run, with its words unquoted and explained."""

from __future__ import annotations

from jit_context.hints import Callable
from jit_context.model.call import POSIX
from jit_context.shell.invocation import is_assignment
from jit_context.shell.programs import base_name
from jit_context.shell.roles import Roles
from jit_context.shell.syntax import Command, Word

MASK = "…"
MENTIONS = ("text", "post")
NOT_RUN = (
    *("read", "write", "file", "dir", "postfile", "copy", "move", "into", "checkout", "revision", "glob"),
    *("value", "package", "download", "mount", "patch", "queries"),
)
ERREXIT = "errexit"
PIPEFAIL = "pipefail"
INPUT = -1  # in `fed_by`, beside the places of words
_PHRASE_SIGNS = frozenset(" \n\t'\";")


class Run:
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
        self.patches: list[str] = []  # those that the line spells out
        self._assignments: list[str] | None = None

        # Its place in the line.
        self.shell = POSIX  # the language that the line was read in; where that is in doubt, it is read in several
        self.before = self.then = ";"  # the connectors around it
        self.options: frozenset[str] = frozenset()  # ERREXIT and PIPEFAIL, if they hold at the connector after it
        self.status_counts = True  # towards the line's, so that the line's success can show its own
        self.loop: Command | None = None  # the outermost one that repeats it

        # Where it runs.
        self.is_cwd_guessed = False  # in a folder that the line does not spell out
        self.is_elsewhere = False  # on another machine, or in a container
        self.mounts: list[str] = []  # `HOST:CONTAINER`

        # What flows through it.
        self.stdin: str | None = None  # what it is fed, where that is spelt out on the line
        self.output: str | None = None
        self.is_exposed = False  # its output reaches a program that might run it, so nothing in it is a mere mention
        self.code_from: list[Run] = []  # whose output it runs as code

        # For a command that is given its files by `find` or another lister.
        self.has_listed_files = False
        self.left_out: list[str] = []  # patterns of the paths that the lister leaves out

        # For a piece: a command that was cut from another's argument or input.
        self.inside: Run | None = None
        self.piece_text = ""  # as it was, but for spacing
        self.may_be_command = True  # false for an unknown program's input, where `^` finds no command
        self.is_query = False  # a statement that a database client runs
        self.is_prose = False

    @property
    def subcommand(self) -> str:
        """This is `stash drop` for `git stash drop`, in the usual spelling, and "" if there is none."""
        return " ".join(self.roles.program.path[1:]) if self.roles.program else ""

    @property
    def operands(self) -> list[str]:
        return [self.words[at] for at in self.roles.operands]

    def assignments(self) -> list[str]:
        """Return the assignments, also those among an unknown wrapper's arguments. They are sought only once."""
        if self._assignments is None:
            self._assignments = [word for word in self.words if is_assignment(word)]
        return self._assignments

    def hands_on(self, at: int) -> bool:
        """This assignment's value goes to a program that may act on it, as git does on its own variables."""
        word = self.words[at]
        return bool(self.roles.starts) and (not self.roles.known or word.startswith("GIT_") or not is_phrase(word))

    def hidden_from(self, at: int) -> int | None:
        """Return where in this word a mention starts. A script is hidden too, as its commands are judged apart."""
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
