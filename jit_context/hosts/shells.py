"""Tell which shell may run a line, where the host does not say. Codex and OpenCode call every shell Bash.

A wrong guess here costs only time, because the line is then read in each language that it may be in.
"""

from jit_context import system
from jit_context.model.call import CMD, POSIX, POWERSHELL

_STATEMENTS_AS_LINES = str.maketrans(";|&({=", "\n" * 6)
_CMDLET_VERBS = {"add", "clear", "compress", "copy", "expand", "export", "foreach", "format", "get", "import", "invoke"}
_CMDLET_VERBS |= {"move", "new", "out", "remove", "rename", "select", "set", "start", "stop", "tee", "write"}
_ALIASES = {"ac", "clc", "cpi", "gc", "gci", "iex", "irm", "iwr", "mi", "ni", "ri", "rni", "saps", "sc", "sls"}
_CMD_COMMANDS = {"copy", "del", "erase", "md", "move", "rd", "ren", "type"}  # PowerShell has these too
_CMD_SWITCHES = {"/s", "/q", "/f", "/y", "/d"}


def possible_shells(line: str) -> tuple[str, ...]:
    """Return the languages that the line may be in, with the usual one of this system first."""
    text = line.lower()
    statements = [statement.split(maxsplit=1) for statement in text.translate(_STATEMENTS_AS_LINES).split("\n")]
    programs = {words[0] for words in statements if words}
    if system.WINDOWS:
        shells: tuple[str, ...] = (POWERSHELL, POSIX)
    else:
        shells = (POSIX, POWERSHELL) if _looks_like_powershell(text, programs) else (POSIX,)
    return (*shells, CMD) if _looks_like_cmd(text, programs) else shells


def _looks_like_powershell(text: str, programs: set[str]) -> bool:
    if "$env:" in text or "]::" in text or programs & _ALIASES or programs & _CMD_COMMANDS:
        return True
    if any("-" in program and program.partition("-")[0] in _CMDLET_VERBS for program in programs):
        return True
    return "\\" in text and any(map(_is_windows_path, text.split()))


def _is_windows_path(word: str) -> bool:
    """In a POSIX shell, nobody puts a backslash before a letter outside quotes."""
    folder, _, rest = word.partition("\\")
    return bool(folder) and (rest[:1].isalnum() or rest[:1] in (".", "_", "*")) and not set(word) & set("'\"")


def _looks_like_cmd(text: str, programs: set[str]) -> bool:
    if programs & _CMD_COMMANDS:
        return True
    return bool(programs & {"rmdir", "cd"}) and not _CMD_SWITCHES.isdisjoint(text.split())
