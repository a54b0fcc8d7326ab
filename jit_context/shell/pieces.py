"""Cut text that is not parsed as shell into pieces that rules can be tried on: likely commands, or SQL statements."""

from jit_context.shell.run import Run

_AS_SPACES = str.maketrans(dict.fromkeys("\"'`(),[]", " "))
_AS_NEWLINES = str.maketrans(dict.fromkeys(";|&", "\n"))
_BEFORE_A_COMMAND = ("then", "do", "else", "if", "$", "{", "!")
# Words that sentences have, and that commands and SQL hardly ever do.
_PROSE = frozenset(
    "the we you our your it this that these please never avoid don doesn didn isn won should must was were will "  # noqa: SIM905
    "are has because why how what about instead here anymore banned blocked refused fails failed broke".split()
)
_VERBS_OF_RUNNING = ("EXECUTE", "EXEC", "FORMAT(", "FORMAT (", "IMMEDIATE", "SP_EXECUTESQL", "EXEC(", "EXEC (")


def cut_loosely(text: str, inside: Run, may_be_command: bool) -> list[Run]:
    """Cut text for a program of which nothing is known. It may be shell, SQL, some other code, or prose."""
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
    """Cut text for a database client. Comments go, and strings are emptied."""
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
