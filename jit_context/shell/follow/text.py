"""Text that reaches a program which may run it: as shell code, as queries, or in some way that is not known."""

from jit_context import system
from jit_context.model import limits
from jit_context.shell.expand import Flow, Scope
from jit_context.shell.follow.follower import Follower
from jit_context.shell.run import MENTIONS, Run
from jit_context.shell.syntax import WORK_PER_COMMAND, PastLimit, Unparsable

_AS_SPACES = str.maketrans(dict.fromkeys("\"'`(),[]", " "))
_AS_NEWLINES = str.maketrans(dict.fromkeys(";|&", "\n"))
_BEFORE_A_COMMAND = ("then", "do", "else", "if", "$", "{", "!")
# Words that sentences have, and that commands and SQL hardly ever do.
_PROSE = frozenset(
    "the we you our your it this that these please never avoid don doesn didn isn won should must was were will "  # noqa: SIM905
    "are has because why how what about instead here anymore banned blocked refused fails failed broke".split()
)
_VERBS_OF_RUNNING = ("EXECUTE", "EXEC", "FORMAT(", "FORMAT (", "IMMEDIATE", "SP_EXECUTESQL", "EXEC(", "EXEC (")


def read_as_text(line: str, cwd: str, error: Unparsable) -> tuple[list[Run], list[str]]:
    """For a line that cannot be followed: its pieces, and the notices of the limits that it met."""
    notices = [error.limit.notice()] if isinstance(error, PastLimit) else []
    if len(line) > limits.COMMAND_AS_TEXT.most:
        notices.append(limits.COMMAND_AS_TEXT.notice())
        half = limits.COMMAND_AS_TEXT.most // 2
        line = f"{line[:half]}\n{line[-half:]}"
    pieces = cut_loosely(line, Run([], cwd), may_be_command=True)
    for piece in pieces:
        piece.is_prose = False
    return pieces, notices


def cut_loosely(text: str, inside: Run, may_be_command: bool) -> list[Run]:
    """For a program of which nothing is known, so that the text may be shell, SQL, some other code, or prose."""
    pieces = []
    for line in text.replace("\\\n", "").translate(_AS_NEWLINES).split("\n"):
        words = line.translate(_AS_SPACES).split()
        first = 0
        while first < len(words) - 1 and words[first] in _BEFORE_A_COMMAND:
            first += 1
        if words:
            piece = _piece(words[first:], line, inside)
            piece.may_be_command = may_be_command
            piece.is_prose = _is_prose(line)
            pieces.append(piece)
    return pieces


def _is_prose(line: str) -> bool:
    words = [word.strip(".,:!?").partition("'")[0] for word in line.lower().split() if word[0] not in "'\""]
    has_copula = "is" in words and "null" not in words
    return has_copula or not _PROSE.isdisjoint(words)


def cut_into_statements(text: str, inside: Run) -> list[Run]:
    """For a database client. Comments go, and strings are emptied."""
    statements = []
    runs_its_strings = "\\gexec" in text
    one_to_a_line = inside.roles.last.has("one-query") or inside.tool == "mongosh"
    code = _without_comments_and_strings(text, runs_its_strings, keeps_double_quotes=not one_to_a_line)
    for statement in (code.replace("\n", ";") if one_to_a_line else code).split(";"):
        words = statement.split()
        if words:
            statements.append(_piece(words, statement, inside))
            statements[-1].is_query = True
    return statements


def _without_comments_and_strings(text: str, runs_its_strings: bool, keeps_double_quotes: bool) -> str:
    """In SQL, double quotes hold a name. A string that is run is kept, as a statement of its own."""
    kept = []
    at = start = 0
    while at < len(text):
        char = text[at]
        if char == "'" or (char == '"' and not keeps_double_quotes):
            end = _find(text, char, at + 1)
            is_run = runs_its_strings or text[max(start, at - 20) : at].rstrip().upper().endswith(_VERBS_OF_RUNNING)
            kept += [text[start:at], f";{text[at + 1 : end]}" if is_run else "''"]
            at = start = end + 1
        elif text.startswith(("--", "/*"), at):
            closer = "\n" if char == "-" else "*/"
            kept += [text[start:at], " "]
            at = start = _find(text, closer, at + 2) + len(closer)
        elif char in "\\." and text[at - 1 : at] in ("", "\n"):  # the client's own command, which ends with its line
            end = _find(text, "\n", at)
            kept += [text[start:at], f";{text[at:end]};" if char == "\\" or keeps_double_quotes else text[at:end]]
            at = start = end
        else:
            at += 1
    return "".join(kept) + text[start:]


def _find(text: str, wanted: str, start: int) -> int:
    found = text.find(wanted, start)
    return len(text) if found < 0 else found


def _piece(words: list[str], text: str, inside: Run) -> Run:
    piece = Run(words, inside.cwd)
    piece.inside = inside
    piece.piece_text = " ".join(text.split())
    piece.status_counts = False
    inside.pieces.append(piece)
    return piece


def follow_script(follower: Follower, text: str, run: Run, scope: Scope, stdin: Flow) -> Flow:
    """Shell code that the command runs, as `sh -c`, `eval` and `ssh` do."""
    roles = run.roles
    arguments = [run.words[at] for at in roles.operands if roles.of[at] == "any"]
    inner = scope.with_arguments(arguments) if arguments else scope.nested(shared=run.tool == "eval")
    for at in roles.having("assignment"):
        inner.variables[run.words[at].partition("=")[0]] = [Flow(roles.value(at))]
    inner.cwd = system.home() if roles.last.has("remote") else run.cwd
    inner.mounts = run.mounts
    inner.is_cwd_guessed = run.is_cwd_guessed and not roles.last.has("remote")
    run.status_counts = False
    return follower.script(text, inner, stdin)


def run_as_shell(follower: Follower, flow: Flow, run: Run, scope: Scope) -> None:
    if flow.text is None:
        expose(follower, flow.sources, may_be_command=True)
    elif flow.text.startswith("#!") and "sh" not in flow.text.partition("\n")[0]:
        add_pieces(follower, flow.text, run, may_be_command=False)
    else:
        follow_script(follower, flow.text, run, scope, Flow())


def add_queries(follower: Follower, flow: Flow, run: Run) -> None:
    texts = [flow.text] if flow.text is not None else [_given_text(source) for source in flow.sources]
    for text in texts:
        follower.spend(len(text) + WORK_PER_COMMAND * text.count(";"))
        follower.runs += cut_into_statements(text, run)


def add_pieces(follower: Follower, text: str, run: Run, may_be_command: bool) -> None:
    """Nothing is known of what the command does with this text."""
    if text.strip():
        follower.spend(len(text) + WORK_PER_COMMAND * sum(map(text.count, "\n;|&")))
        follower.runs += cut_loosely(text, run, may_be_command)


def expose(follower: Follower, sources: list[Run], may_be_command: bool) -> None:
    """What these commands were given reaches a program that might run it, so it is a mention no more."""
    for source in sources:
        if not source.is_exposed and not source.roles.last.has("mute"):
            source.is_exposed = True
            add_pieces(follower, _given_text(source), source, may_be_command)


def _given_text(run: Run) -> str:
    """What the command prints, or else all the text that it could print."""
    given = " ".join(map(run.roles.value, run.roles.having(*MENTIONS)))
    return run.output or f"{given}\n{run.stdin or ''}"
