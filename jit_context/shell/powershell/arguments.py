"""An argument on its way into POSIX text, and how a cmdlet's arguments bind to its parameters."""

from __future__ import annotations

from jit_context.shell.translation import as_path, quote

_COMMON_PARAMETERS = (
    "WhatIf! Confirm! Verbose! Debug! ErrorAction ea WarningAction wa InformationAction ProgressAction ErrorVariable "
    "ev OutVariable ov Encoding Credential"
)
_SAME_PARAMETERS = {"LiteralPath": "Path", "PSPath": "Path", "lp": "Path", "FilePath": "Path", "Args": "ArgumentList"}


class Word:
    is_literal = False
    is_comma_list = False  # it starts a list such as `a,b`, which a program gets as one word
    parameter = ""  # its name, if it is one
    attached: list[Word] | None = None  # the value in `-Name:value`

    def __init__(self, posix: str, text: str) -> None:
        self.posix = posix  # one word of POSIX shell. It may run commands, so it is written out only once.
        self.text = text  # its value, with a stand-in for each part that is not known


def literal(text: str) -> Word:
    word = Word(quote(text), text)
    word.is_literal = True
    return word


def runs_commands(word: Word) -> bool:
    return not word.is_literal and '"$(' in word.posix


def reusable(word: Word) -> Word:
    """A copy that may be written out again, since it runs nothing."""
    if word.is_literal or runs_commands(word):
        return literal(word.text)
    return Word(word.posix, word.text)


def concatenated(words: list[Word]) -> Word:
    text = "".join(word.text for word in words)
    if all(word.is_literal for word in words):
        return literal(text)
    return Word("".join(word.posix for word in words), text)


def as_posix_path(word: Word) -> Word:
    if word.is_literal:
        return literal(as_path(word.text.replace("\\", "/")))
    # The only backslash that is not the path's own is in the POSIX spelling of a quote.
    posix = "'\\''".join(piece.replace("\\", "/") for piece in word.posix.split("'\\''"))
    return Word(posix, word.text.replace("\\", "/"))


class Bound:
    """A cmdlet's arguments by parameter. In `signature`, a switch ends in `!`. Those in `positions` need no name."""

    def __init__(self, signature: str, positions: str, arguments: list[list[Word]]) -> None:
        self.given: dict[str, list[Word]] = {}
        self.named: set[str] = set()  # the parameters whose name was typed
        self.is_whole = True  # every parameter is one of the cmdlet's
        unnamed: list[list[Word]] = []
        waiting = ""
        for argument in arguments:
            first = argument[0]
            if first.parameter:
                name = _parameter_named(first.parameter, signature)
                self.is_whole = self.is_whole and bool(name)
                name = name or f"{first.parameter}!"
                self.named.add(name.rstrip("!"))
                waiting = "" if name.endswith("!") or first.attached else name
                if not (first.attached and first.attached[0].text.lower() == "$false"):
                    self.given[name.rstrip("!")] = first.attached or []
            elif waiting:
                self.given[waiting], waiting = argument, ""
            else:
                self.is_whole = self.is_whole and not first.text.startswith("--")
                unnamed.append(argument)
        free = [name for name in positions.split() if name not in self.given] or positions.split()[-1:] or [""]
        for at, argument in enumerate(unnamed):
            self.given.setdefault(free[min(at, len(free) - 1)], []).extend(argument)

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def __getitem__(self, name: str) -> list[Word]:
        return self.given.get(name, [])


def _parameter_named(typed: str, signature: str) -> str:
    """Any start of a name will do, in any case. Of several that fit, the first in the signature is taken."""
    names = f"{signature} {_COMMON_PARAMETERS}".split()
    typed = typed.lower()
    fitting = [name for name in names if name.lower().rstrip("!") == typed]
    fitting += [name for name in names if name.lower().startswith(typed)]
    return _SAME_PARAMETERS.get(fitting[0], fitting[0]) if fitting else ""
