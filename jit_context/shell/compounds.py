"""Subshells, groups, branches, loops and functions."""

from jit_context.shell.nested import arithmetic
from jit_context.shell.syntax import Command, Cursor, Unparsable, Word

_CLOSERS = {"{": "}", "if": "fi", "while": "done", "until": "done", "for": "done", "select": "done"}


def compound(scanner: Cursor, command: Command, keyword: str) -> None:
    if sum_ := _arithmetic(scanner):
        command.kind, command.words = "((", [sum_]
    elif scanner.take("("):
        command.kind, command.body = "(", scanner.commands(")")
    elif keyword in _CLOSERS:
        command.kind = scanner.take(keyword)
        if keyword in ("for", "select"):
            _loop_header(scanner, command)
        command.body = scanner.commands(_CLOSERS[keyword])
    elif keyword == "case":
        _case(scanner, command)
    elif keyword == "function":
        scanner.take(keyword)
        scanner.skip()
        command.words.append(scanner.word())
        function(scanner, command)
    else:
        raise Unparsable(f'"{keyword}" is out of place')


def _arithmetic(scanner: Cursor) -> Word | None:
    if not scanner.text.startswith("((", scanner.at):
        return None
    part = arithmetic(scanner, scanner.at)
    return Word([part], scanner.source, scanner.at, scanner.at) if part else None


def _loop_header(scanner: Cursor, command: Command) -> None:
    scanner.skip()
    if not _arithmetic(scanner):
        while scanner.peek() not in ("", ";", "\n") and not (len(command.words) == 1 and scanner.keyword() == "do"):
            command.words.append(scanner.word())
            scanner.skip()
    scanner.skip()
    scanner.take(";")


def _case(scanner: Cursor, command: Command) -> None:
    command.kind, command.body = scanner.take("case"), []
    scanner.skip()
    command.words.append(scanner.word())
    scanner.skip(newlines=True)
    if not scanner.take("in"):
        raise Unparsable('"in" is missing')
    while True:
        scanner.skip(newlines=True)
        if scanner.keyword() == "esac":
            scanner.take("esac")
            return
        while not scanner.take(")"):
            scanner.take("(", "|")
            scanner.skip()
            command.words.append(scanner.word())
            scanner.skip()
        command.body += scanner.commands(";;")


def function(scanner: Cursor, command: Command) -> None:
    scanner.skip()
    if scanner.take("("):
        scanner.skip()
        if not scanner.take(")"):
            raise Unparsable('"(" is out of place')
    scanner.skip(newlines=True)
    scanner.deeper()
    command.kind, command.body = "function", [scanner.command()]
    scanner.depth -= 1
