"""What may be stored of a call. Almost any word of a command could be a secret."""

import os

from jit_context import system
from jit_context.model.call import ToolCall
from jit_context.secrets import REDACTED
from jit_context.secrets.values import may_be_secret
from jit_context.shell.expand import resolve
from jit_context.shell.line import Line
from jit_context.shell.programs import look_up
from jit_context.shell.run import Run

_LONGEST_SHOWN = 4000
_SHORTEST_SECRET = 3
_SECRET_SIGNS = ("auth", "login", "passw", "secret", "token", "credential", "openssl")
_BETWEEN_WORDS = str.maketrans(dict.fromkeys("\"'`=:,;|&<>(){}[]@/", " "))


def redacted_call(call: ToolCall, cwd: str) -> str:
    """Give enough of the call for the user to know it again."""
    from jit_context.secrets.search import redacted  # which only a refusal needs

    if call.command:
        runs = Line(call.command, cwd, call.shell).runs
        text = call.command[: 3 * _LONGEST_SHOWN]
        parts = {part for run in runs for part in _free_values(run) + _words_after_secret_sign(run)}
        parts |= _lines_of_input(runs) | _strings_of_queries(runs)
        for part in sorted(parts, key=len, reverse=True):
            if len(part) >= _SHORTEST_SECRET:
                text = _without_whole(part, text)
    else:
        text = "\n".join(f"{key}: {_argument(key, value, call)}" for key, value in call.arguments)
    # A secret that the cut would split is taken out whole first.
    shown = _without_odd_words(redacted(text[: 3 * _LONGEST_SHOWN]), cwd)[:_LONGEST_SHOWN]
    length = len(call.command or text)
    return shown if length <= _LONGEST_SHOWN else f"{shown}\n... ({length:,} characters in all)"


def _argument(key: str, value: object, call: ToolCall) -> str:
    is_text_for_a_file = call.is_file_tool and isinstance(value, str) and "path" not in key.lower()
    return f"({len(str(value)):,} characters)" if is_text_for_a_file else str(value)


def _free_values(run: Run) -> list[str]:
    """Give the values of variables and options, and the words of a program that we do not know. Files are kept."""
    if run.is_query or run.is_prose or run.inside:
        return []
    roles = run.roles
    values = []
    for at, role in enumerate(roles.of):
        value = roles.value(at)
        if role == "any" and look_up(value):
            break  # the rest is a command that this one starts
        if role == "assignment" or ("=" in value and (role in ("any", "flag") or at in roles.operands)):
            values.append(value.partition("=")[2])
        elif role in ("any", "data", "text", "post") or (role == "value" and at not in roles.operands):
            values.append("" if value.startswith("-") else value)
    return [value for value in values if "$" not in value[:1] and not system.exists(resolve(value, run.cwd))]


def _words_after_secret_sign(run: Run) -> list[str]:
    """A known program's operands are kept, but not after a word such as `login`, `AUTH` or `user.password`."""
    signs = [at for at, word in enumerate(run.words) if any(sign in word.lower() for sign in _SECRET_SIGNS)]
    later = range(signs[0] + 1, len(run.words)) if signs else []
    words = [run.words[at] for at in later if run.roles.of[at] not in ("sub", "flag")]
    return [word for word in words if not word.startswith(("-", "$")) and not system.exists(resolve(word, run.cwd))]


def _strings_of_queries(runs: list[Run]) -> set[str]:
    """Give the quoted values in what a database client is given, such as a new password."""
    clients = {run.inside for run in runs if run.is_query and run.inside}
    texts = [text for client in clients for text in (*client.words, client.stdin or "")]
    return {string for text in texts for string in text.split("'")[1::2]}


def _lines_of_input(runs: list[Run]) -> set[str]:
    """Give what programs are fed, but for the lines that are commands or queries."""
    queries = " ".join(str(run) for run in runs if run.is_query)
    lines = set()
    for line in {line.strip() for run in runs for line in (run.stdin or "").splitlines()}:
        first_word, _, rest = line.partition(" ")
        is_query = " ".join(line.split()).rstrip(";") in queries
        if not rest or not (is_query or look_up(first_word)):
            lines.add(line)
    return lines


def _without_whole(part: str, text: str) -> str:
    """Take the part out wherever it is not inside a longer word. `\\n` ends a word too."""
    first, *others = text.split(part)
    for after in others:
        follows_letter = first[-1:].isalnum() and not first.endswith("\\n") and not _ends_in_short_option(first)
        is_inside = follows_letter or first.endswith("-") or after[:1].isalnum()
        first += (part if is_inside else REDACTED) + after
    return first


def _ends_in_short_option(text: str) -> bool:
    return text[-3:-1] == " -"


def _without_odd_words(text: str, cwd: str) -> str:
    """Take out each word that looks like a password or a token, unless it is a program or a file that exists."""
    for word in sorted(set(text.split()), key=len, reverse=True):
        odd_pieces = [piece for piece in word.translate(_BETWEEN_WORDS).split() if may_be_secret(piece)]
        if odd_pieces and not system.exists(resolve(word.strip("\"';"), cwd)) and not look_up(word):
            for piece in odd_pieces:
                text = _without_whole(piece, text)
    return text


def forget_old_refusals() -> None:
    """Delete the calls that release 0.2.0 stored as they were typed, in every project."""
    trees = f"{system.state_folder()}/trees"
    for tree in os.listdir(trees) if system.is_folder(trees) else []:
        for name in ("refused.json", "allowed.json"):
            try:
                os.unlink(f"{trees}/{tree}/{name}")
            except OSError:
                pass  # it is not there
