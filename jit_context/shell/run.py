"""One command that a line would run, with its words unquoted and explained."""

from jit_context.shell.programs import Roles, base_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from jit_context.shell.syntax import Word

MASK = "…"
MENTIONS = ("text", "post")
NOT_RUN = ("read", "write", "file", "dir", "postfile", "value")
_PHRASE_SIGNS = frozenset(" \n\t'\";")
_AS_SPACES = str.maketrans(dict.fromkeys("\"'`(),[]", " "))
_AS_NEWLINES = str.maketrans(dict.fromkeys(";|&", "\n"))


class Run:
    before = then = ";"  # the connectors around it
    telling = True  # the line's success can show that this command succeeded
    stdin: str | None = None  # what it is fed, where that is spelt out on the line
    output: str | None = None
    on_many = False  # it is run on files that the line does not name
    flows_on = False  # into a program that might run it, so nothing in it is a mere mention
    inside: "Run | None" = None  # the command whose argument or input this was cut from
    loose = ""  # for such a command, its text as it was
    anchors = True  # false for input, where `^` finds no command

    def __init__(self, words: list[str], cwd: str) -> None:
        self.words = words
        self.cwd = cwd
        self.roles = Roles(words)
        self.name = base_name(words[self.roles.starts[-1]]) if self.roles.starts else ""
        self.redirects: list[tuple[str, str]] = []
        self.typed: list[Word] = []  # for each word, where it came from
        self.heredocs: list[Word] = []
        self.fed_by: dict[int, list[Run]] = {}  # whose output is in a word, or under -1, in its input
        self.pieces: list[Run] = []  # what was cut from it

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
        if role in ("script", "inner") or (is_mention and not self.flows_on):
            return self.roles.offsets.get(at, 0)
        return None

    def masked(self, hide: "Callable[[str], str]" = lambda _: MASK) -> list[str]:
        cuts = zip(self.words, map(self.hidden_from, range(len(self.words))), strict=True)
        return [word if cut is None else word[:cut] + hide(word[cut:]) for word, cut in cuts]

    def mentions(self) -> list[str]:
        return [word[cut:] for at, word in enumerate(self.words) if (cut := self.hidden_from(at)) is not None]

    def as_typed(self) -> str:
        return self.typed[0].source.text[self.typed[0].start : self.typed[-1].end] if self.typed else ""

    def with_redirects(self, words: list[str]) -> str:
        return " ".join([*words, *(f"{sign}{'' if sign[-1] == '&' else ' '}{to}" for sign, to in self.redirects)])

    def __str__(self) -> str:
        return self.loose or self.with_redirects(self.words)


def is_phrase(word: str) -> bool:
    """It is more than one word to whoever reads it next."""
    return not _PHRASE_SIGNS.isdisjoint(word)


def cut_loosely(text: str, inside: Run, anchors: bool) -> list[Run]:
    """The commands that text for an unknown program might hold, be it shell, SQL or Python."""
    pieces = []
    for line in text.replace("\\\n", "").translate(_AS_NEWLINES).split("\n"):
        if words := line.translate(_AS_SPACES).split():
            while len(words) > 1 and words[0] in ("then", "do", "else", "if", "$", "{", "!"):
                del words[0]
            piece = Run(words, inside.cwd)
            piece.inside, piece.loose, piece.anchors, piece.telling = inside, " ".join(line.split()), anchors, False
            pieces.append(piece)
    inside.pieces += pieces
    return pieces
