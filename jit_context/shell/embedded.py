"""Find the code that a command hands to an interpreter, and have that language's reader translate it."""

from jit_context.shell.expand import Flow, resolve
from jit_context.shell.roles import STDIN
from jit_context.shell.run import Run
from jit_context.shell.trace import Trace
from jit_context.shell.translation import Translation

_SCRIPT_LANGUAGES = ("python", "node", "perl", "ruby")
_LOOP_OVER_FILES = ("-n", "-p", "-a", "-F")  # in Perl and Ruby
_POWERSHELL_VALUE_OPTIONS = (
    "executionpolicy ep windowstyle workingdirectory wd inputformat outputformat of if configurationname "
    "settingsfile version psconsolefile custompipename"
)


def translate(run: Run, trace: Trace) -> Translation | None:
    """Return None unless the line spells out code for the command. Its words get the roles that the code gives them."""
    language = "".join(run.roles.last.trait("language"))
    if not language or run.roles.last.has("inert"):
        return None
    if language == "powershell":
        translation = _powershell(run, trace)
    elif language == "cmd":
        translation = _cmd(run, trace)
    else:
        translation = _script(language, run, trace) if language in _SCRIPT_LANGUAGES else None
    if translation:
        for at, role in translation.roles.items():
            run.roles.of[at] = role
    return translation


def _written(word: str, run: Run, trace: Trace) -> str | None:
    """Return the text of a file that the line itself wrote."""
    return trace.files.get(resolve(word, run.cwd), Flow()).text


def _script(language: str, run: Run, trace: Trace) -> Translation | None:
    words, flags = run.words, run.roles.flags
    given = run.roles.having("code")
    operands = [at for at in run.roles.operands if at not in given]
    roles = dict.fromkeys(given, "text")
    reads_stdin = not given and (not operands or words[operands[0]] in STDIN)
    code: str | None
    if given:
        code = "\n".join(map(run.roles.value, given))
    elif reads_stdin:
        code, operands = run.stdin, operands[1:]
    else:
        roles[operands[0]] = "file"
        code, operands = _written(words[operands[0]], run, trace), operands[1:]
    if code is None or _is_unknown(code):
        return None
    from jit_context.shell.scripts.reader import read

    prints_result = language == "node" and "--print" in flags
    program = "\n".join([*_imports(language, run), code])
    translation = read(language, program, [words[at] for at in operands], prints_result, trace.spend)
    if translation is None:
        return None
    reads_operands = not flags.isdisjoint(_LOOP_OVER_FILES) or "<>" in code or "ARGF" in code
    if run.roles.last.has("inplace"):
        roles |= dict.fromkeys(operands, "write")
    elif language in ("perl", "ruby") and reads_operands:
        roles |= dict.fromkeys(operands, "read")
    else:  # the reader has followed them through the code
        roles |= {at: "text" if " " in words[at] else "file" for at in operands}
    translation.roles, translation.reads_stdin = roles, reads_stdin
    return translation


def _imports(language: str, run: Run) -> list[str]:
    """Return statements that do what Perl's `-M` and Ruby's `-r` do."""
    values = run.roles.last.values
    if language == "perl":
        return [f"use {module.partition('=')[0]};" for module in values.get("-M", [])]
    if language == "ruby":
        return [f"require {module!r};" for module in values.get("-r", [])]
    return []


def _is_unknown(code: str) -> bool:
    """It is a substitution or a variable whose value the line does not give."""
    return code.startswith("$(") or (code.startswith("$") and code.strip("${}").isidentifier())


def _powershell(run: Run, trace: Trace) -> Translation | None:
    words = run.words
    option, at = _powershell_option(words, run.roles.last.start + 1)
    rest = words[at:]
    reads_stdin = rest in ([], ["-"])
    roles = dict.fromkeys(range(at, len(words)), "inner")
    code: str | None
    if reads_stdin:
        code = run.stdin
    elif option == "encodedcommand":
        code, roles = _decoded(rest[0]), {at: "inner"}
    elif option == "file" or (not option and rest[0].lower().endswith(".ps1")):
        code, roles = _written(rest[0], run, trace), {at: "file"}
    else:
        code = " ".join(rest)
    if code is None or code.startswith(("$(curl", "$(wget")):
        return None
    from jit_context.shell.powershell.translator import to_posix

    translation = Translation(to_posix(code, trace.spend))
    translation.roles, translation.reads_stdin, translation.is_shell = roles, reads_stdin, True
    return translation


def _powershell_option(words: list[str], at: int) -> tuple[str, int]:
    """Return the option that gives the code, which may be abbreviated or left out, and where its value starts."""
    while at < len(words) and words[at][:1] in ("-", "/") and "/" not in words[at][1:]:
        name = words[at].lstrip("-/").lower()
        if not name:
            break
        for option in ("command", "commandwithargs", "file", "encodedcommand"):
            if option.startswith({"ec": "enc", "cwa": "command"}.get(name, name)):
                return option, at + 1
        takes_value = any(option.startswith(name) for option in _POWERSHELL_VALUE_OPTIONS.split())
        at += 2 if takes_value and name != "i" else 1
    return "", at


def _decoded(encoded: str) -> str | None:
    import binascii  # which loads zlib, and only PowerShell needs it

    try:
        return binascii.a2b_base64(encoded, strict_mode=True).decode("utf-16-le")
    except ValueError:
        return None


def _cmd(run: Run, trace: Trace) -> Translation | None:
    words = run.words
    for at in range(run.roles.last.start + 1, len(words)):
        switch = words[at].lstrip("/")  # Git Bash needs `//c`
        if switch == words[at]:
            break
        if switch[:1].lower() in ("c", "k", "r"):
            from jit_context.shell.cmd import joined, to_posix

            given = [word for word in [switch[1:], *words[at + 1 :]] if word]
            translation = Translation(to_posix(joined(given), trace.spend))
            translation.roles, translation.is_shell = dict.fromkeys(range(at + 1, len(words)), "inner"), True
            translation.roles[at] = "inner" if switch[1:] else "flag"
            return translation
    return None
