"""Find the code that a command hands to an interpreter, and have that language's reader translate it."""

import binascii

from jit_context.hints import Callable
from jit_context.shell.translation import Translation

Spend = Callable[[int], None]

Written = Callable[[str], str | None]

# For each language: the letters and long options that take code, and those that take another value.
_CODE_OPTIONS = {"python": "-c", "node": "-e -p --eval --print", "perl": "-e -E", "ruby": "-e"}
_VALUE_OPTIONS = {
    "python": "-W -X --check-hash-based-pycs",
    "node": "-r -C --require --import --loader --input-type --env-file --conditions",
    "perl": "-I",
    "ruby": "-I -r -C -E",
}
_TAKE_REST_OF_WORD = {"perl": "iMmFxCdD", "ruby": "iFxWK"}
_POWERSHELL_VALUE_OPTIONS = (
    "executionpolicy ep windowstyle workingdirectory wd inputformat outputformat of if configurationname "
    "settingsfile version psconsolefile custompipename"
)


class Invocation:
    """An interpreter's arguments. Places are indexes into the command's words."""

    def __init__(self, language: str, words: list[str], start: int) -> None:
        self.language = language
        self.words = words
        self.code: dict[int, str] = {}
        self.letters: set[str] = set()
        self.imports: list[str] = []  # statements that do what Perl's `-M` and Ruby's `-r` do
        at = start + 1
        if language == "node" and words[at : at + 1] == ["eval"] and at + 1 < len(words):  # Deno's spelling
            self.code[len(words) - 1] = words[-1]
            at = len(words)
        while at < len(words) and words[at].startswith("-") and words[at] != "-":
            if words[at] == "--":
                at += 1
                break
            at = self._option(at) + 1
            if self.code and language == "python":
                break
        self.operands = list(range(at, len(words)))

    def _option(self, at: int) -> int:
        """Returns the last word that belongs to the option."""
        word = self.words[at]
        if word.startswith("--"):
            name, _, attached = word.partition("=")
            return self._value(name, attached, at)
        if self.language == "node":
            is_print_flag = word == "-p" and self.words[at + 1 : at + 2] in (["-e"], ["--eval"])
            return at if is_print_flag else self._value("-p" if word == "-pe" else word, "", at)
        takes_value = f"{_CODE_OPTIONS[self.language]} {_VALUE_OPTIONS[self.language]}".split()
        for place, letter in enumerate(word[1:], 2):
            self.letters.add(letter)
            if (self.language, letter) == ("perl", "M"):
                self.imports.append(f"use {word[place:].partition('=')[0]};")
            elif (self.language, letter) == ("ruby", "r"):
                module = word[place:] or "".join(self.words[at + 1 : at + 2])
                self.imports.append(f"require {module!r};")
            if "-" + letter in takes_value:
                return self._value("-" + letter, word[place:], at)
            if letter in _TAKE_REST_OF_WORD.get(self.language, ""):
                break
        return at

    def _value(self, option: str, attached: str, at: int) -> int:
        is_code = option in _CODE_OPTIONS[self.language].split()
        if not is_code and option not in _VALUE_OPTIONS[self.language].split():
            return at
        if option in ("-p", "--print"):
            self.letters.add("p")
        last = at if attached else at + 1
        if is_code and last < len(self.words):
            self.code[last] = attached or self.words[last]
        return last


def translate(
    language: str, words: list[str], start: int, stdin: str | None, written: Written, spend: Spend
) -> Translation | None:
    """None where the line does not spell the code out. `written` gives the text of a file that the line wrote."""
    if language == "powershell":
        return _powershell(words, start, stdin, written, spend)
    if language == "cmd":
        return _cmd(words, start, spend)
    return _script(Invocation(language, words, start), stdin, written, spend)


def _script(given: Invocation, stdin: str | None, written: Written, spend: Spend) -> Translation | None:
    words, operands = given.words, given.operands
    roles = dict.fromkeys(given.code, "text")
    reads_stdin = not given.code and (not operands or words[operands[0]] in ("-", "/dev/stdin"))
    code: str | None
    if given.code:
        code = "\n".join(given.code.values())
    elif reads_stdin:
        code, operands = stdin, operands[1:]
    else:
        roles[operands[0]] = "file"
        code, operands = written(words[operands[0]]), operands[1:]
    if code is None or _is_unknown(code):
        return None
    from jit_context.shell.scripts.reader import read

    prints_result = given.language == "node" and "p" in given.letters
    program = "\n".join([*given.imports, code])
    translation = read(given.language, program, [words[at] for at in operands], prints_result, spend)
    if translation is None:
        return None
    if given.language in ("perl", "ruby") and "i" in given.letters:
        roles |= dict.fromkeys(operands, "write")
    elif given.language in ("perl", "ruby") and (given.letters & set("npaF") or "<>" in code or "ARGF" in code):
        roles |= dict.fromkeys(operands, "read")
    else:  # the reader has followed them through the code
        roles |= {at: "text" if " " in words[at] else "file" for at in operands}
    translation.roles, translation.reads_stdin = roles, reads_stdin
    return translation


def _is_unknown(code: str) -> bool:
    """It is a substitution or a variable whose value the line does not give."""
    return code.startswith("$(") or (code.startswith("$") and code.strip("${}").isidentifier())


def _powershell(words: list[str], start: int, stdin: str | None, written: Written, spend: Spend) -> Translation | None:
    option, at = _powershell_option(words, start + 1)
    rest = words[at:]
    reads_stdin = rest in ([], ["-"])
    roles = dict.fromkeys(range(at, len(words)), "inner")
    code: str | None
    if reads_stdin:
        code = stdin
    elif option == "encodedcommand":
        code, roles = _decoded(rest[0]), {at: "inner"}
    elif option == "file" or (not option and rest[0].lower().endswith(".ps1")):
        code, roles = written(rest[0]), {at: "file"}
    else:
        code = " ".join(rest)
    if code is None or code.startswith(("$(curl", "$(wget")):
        return None
    from jit_context.shell.powershell.translator import to_posix

    translation = Translation(to_posix(code, spend))
    translation.roles, translation.reads_stdin, translation.is_shell = roles, reads_stdin, True
    return translation


def _powershell_option(words: list[str], at: int) -> tuple[str, int]:
    """The option that gives the code, which may be abbreviated or left out, and where its value starts."""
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
    try:
        return binascii.a2b_base64(encoded, strict_mode=True).decode("utf-16-le")
    except ValueError:
        return None


def _cmd(words: list[str], start: int, spend: Spend) -> Translation | None:
    for at in range(start + 1, len(words)):
        switch = words[at].lstrip("/")  # Git Bash needs `//c`
        if switch == words[at]:
            break
        if switch[:1].lower() in ("c", "k", "r"):
            from jit_context.shell.cmd import joined, to_posix

            given = [word for word in [switch[1:], *words[at + 1 :]] if word]
            translation = Translation(to_posix(joined(given), spend))
            translation.roles, translation.is_shell = dict.fromkeys(range(at + 1, len(words)), "inner"), True
            translation.roles[at] = "inner" if switch[1:] else "flag"
            return translation
    return None
