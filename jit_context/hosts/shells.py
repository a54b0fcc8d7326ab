"""Tell which shell may run a line, where the host does not say. Codex and OpenCode call every shell Bash.

In doubt a line gets more languages and not fewer, and is then read in each.
"""

from jit_context import system
from jit_context.model.call import CMD, POSIX, POWERSHELL

_STATEMENTS_AS_LINES = str.maketrans(";|&({=", "\n" * 6)
_CMDLET_VERBS = {"add", "clear", "compress", "copy", "expand", "export", "foreach", "format", "get", "import", "invoke"}
_CMDLET_VERBS |= {"move", "new", "out", "remove", "rename", "select", "set", "start", "stop", "tee", "write"}
_ALIASES = {"ac", "clc", "cpi", "gc", "gci", "iex", "irm", "iwr", "mi", "ni", "ri", "rni", "saps", "sc", "sls"}
_CMD_COMMANDS = {"copy", "del", "erase", "md", "move", "rd", "ren", "type"}  # PowerShell has these too
_WINDOWS_PROGRAMS = {"findstr", "robocopy", "xcopy"}
_CMD_SWITCHES = {"/s", "/q", "/f", "/y", "/d"}
_MOST_QUOTES = 100  # on one line, which keeps the time in step with its length


def possible_shells(line: str) -> tuple[str, ...]:
    """Return the languages that the line may be in, with the usual one of this system first."""
    text = "\n".join(map(_without_quoted_text, line.lower().split("\n")))
    statements = [statement.split(maxsplit=1) for statement in text.translate(_STATEMENTS_AS_LINES).split("\n")]
    programs = {words[0] for words in statements if words}
    if system.WINDOWS:
        shells: tuple[str, ...] = (POWERSHELL, POSIX)
    elif _looks_like_powershell(line, text, programs):
        shells = (POSIX, POWERSHELL)
    else:
        shells = (POSIX,)
    return (*shells, CMD) if _looks_like_cmd(text, programs) else shells


def _without_quoted_text(line: str) -> str:
    """A quote that is not closed on its line hides nothing, because it may be an apostrophe."""
    kept = []
    for _ in range(_MOST_QUOTES):
        start = min((place for place in map(line.find, "'\"") if place >= 0), default=-1)
        end = line.find(line[start], start + 1) if start >= 0 else -1
        if end < 0:
            break
        kept.append(line[:start])
        line = line[end + 1 :]
    return "''".join([*kept, line])


def _looks_like_powershell(line: str, text: str, programs: set[str]) -> bool:
    """`text` is the line in lower case, without what is quoted."""
    if "$env:" in line.lower() or "]::" in text or " `\n" in text or text.lstrip().startswith("& "):
        return True
    if programs & (_ALIASES | _CMD_COMMANDS | _WINDOWS_PROGRAMS):
        return True
    if any("-" in program and program.partition("-")[0] in _CMDLET_VERBS for program in programs):
        return True
    return "\\" in text and any(map(_is_windows_path, text.split()))


def _is_windows_path(word: str) -> bool:
    """In a POSIX shell, nobody puts a backslash before a letter outside quotes."""
    folder, _, rest = word.partition("\\")
    return bool(folder) and (rest[:1].isalnum() or rest[:1] in (".", "_", "*"))


def _looks_like_cmd(text: str, programs: set[str]) -> bool:
    """Without a switch or a variable of cmd's, its commands mean what they mean in PowerShell."""
    has_switch = not _CMD_SWITCHES.isdisjoint(text.split())
    return bool(programs & (_CMD_COMMANDS | {"rmdir", "cd"})) and (has_switch or text.count("%") >= 2)
