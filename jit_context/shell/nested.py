"""The parts of a word that hold more shell: `$...`, backticks, arithmetic, arrays and heredocs."""

from jit_context.shell.syntax import Cursor, Part, Source, Unparsable, Word

_ANSI = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))


def unescape(text: str) -> str:
    """The escapes of `$'...'`, `printf` and `echo -e`."""
    pieces, at = [], 0
    while (slash := text.find("\\", at)) >= 0 and slash + 1 < len(text):
        pieces.append(text[at:slash])
        char, at = text[slash + 1], slash + 2
        is_hex = char in "xu"
        start = at if is_hex else at - 1
        code = text[start : start + {"x": 2, "u": 4}.get(char, 3)]
        code = code[: len(code) - len(code.lstrip("0123456789abcdefABCDEF" if is_hex else "01234567"))]
        pieces.append(chr(int(code, 16 if is_hex else 8)) if code else _ANSI.get(char, "\\" + char))
        at = start + len(code) if code else at
    return "".join(pieces) + text[at:]


def read_part(scanner: Cursor, quoted: bool) -> Part:
    start = scanner.at
    if scanner.take("<(", ">("):
        return _substitution(scanner, "process", start, quoted)
    if scanner.peek() == "(":
        return _array(scanner)
    if not quoted and scanner.take("$'"):
        return _ansi_quoted(scanner)
    if scanner.text.startswith("$((", start) and (part := arithmetic(scanner, start + 1)):
        return part
    if scanner.take("$("):
        return _substitution(scanner, "command", start, quoted)
    if scanner.take("`"):
        return _backticks(scanner, start, quoted)
    return _variable(scanner, quoted)


def _variable(scanner: Cursor, quoted: bool) -> Part:
    start = scanner.at
    braced = scanner.take("${", "$") == "${"
    name_start = scanner.at
    if not scanner.take(*"@*#?$!-", *(() if braced else "0123456789")):
        while scanner.peek().isalnum() or scanner.peek() == "_":
            scanner.at += 1
    name, default = scanner.text[name_start : scanner.at], []
    if braced:
        scanner.take("[@]", "[*]")
        has_default = scanner.take(":-", ":=", "-", "=")
        scanner.deeper()
        rest = scanner.word(frozenset("}"))
        scanner.depth -= 1
        if not scanner.take("}"):
            raise Unparsable('"}" is missing')
        default = [rest] if rest.parts else []
        name = name if has_default or not default else ""  # `${a%.c}` and its kin are not worked out
    part = Part("variable" if scanner.at > start + 1 else "text", scanner.text[start : scanner.at], quoted)
    part.name, part.words = name, default
    return part


def _substitution(scanner: Cursor, kind: str, start: int, quoted: bool) -> Part:
    outer, scanner.heredocs = scanner.heredocs, []
    commands = scanner.commands(")")
    scanner.heredocs = outer + scanner.heredocs
    part = Part(kind, scanner.text[start : scanner.at], quoted)
    part.commands = commands
    return part


def _backticks(scanner: Cursor, start: int, quoted: bool) -> Part:
    inner = []
    while not scanner.take("`"):
        if not scanner.peek():
            raise Unparsable("a backtick is never closed")
        if not scanner.take("\\\\", "\\`", "\\$", '\\"' if quoted else "\\$"):
            scanner.at += 1
        inner.append(scanner.text[scanner.at - 1])
    part = Part("command", scanner.text[start : scanner.at], quoted)
    inside = scanner.over(Source("".join(inner)), scanner.depth)
    inside.deeper()
    part.commands = inside.commands("")
    return part


def arithmetic(scanner: Cursor, opening: int) -> Part | None:
    """`((...))` with the substitutions in it, or None where the brackets are two subshells."""
    level, at = 0, opening + 1
    while at < scanner.end and (level := level + (scanner.text[at] == "(") - (scanner.text[at] == ")")):
        at += 1
    if not scanner.text.startswith("))", at, scanner.end):
        return None
    inside = scanner.over(scanner.source, scanner.depth)
    inside.deeper()
    inside.at, inside.end = opening + 2, at
    part = Part("variable", scanner.text[scanner.at : at + 2], True)
    part.words = [Word(inside.quoted(""), scanner.source, opening, opening)]
    scanner.at = at + 2
    return part


def _array(scanner: Cursor) -> Part:
    """`a=(x y)`, or a pattern such as `!(x|y)`."""
    start = scanner.at
    scanner.at += 1
    scanner.deeper()
    items = []
    while True:
        scanner.skip(newlines=True)
        if scanner.take(")"):
            break
        if not scanner.take("|"):
            items.append(scanner.word())
    scanner.depth -= 1
    part = Part("array" if scanner.text[start - 1] == "=" else "variable", scanner.text[start : scanner.at], False)
    part.words = items
    return part


def read_heredocs(scanner: Cursor) -> None:
    """Turn each waiting delimiter into the body that it stands for."""
    waiting, scanner.heredocs = scanner.heredocs, []
    for word, strip_tabs in waiting:
        delimiter = "".join(part.text for part in word.parts)
        start = stop = scanner.at
        while scanner.at < scanner.end:
            line = scanner.text[scanner.at : scanner.find("\n")]
            bare = (line.lstrip("\t") if strip_tabs else line).rstrip("\r")
            if scanner.depth and bare.startswith(delimiter + ")"):  # `EOF)"` closes a substitution too
                scanner.at += line.index(delimiter + ")") + len(delimiter)
                break
            scanner.at = min(scanner.at + len(line) + 1, scanner.end)
            if bare == delimiter:
                break
            stop = scanner.at
        if any(part.quoted for part in word.parts):
            word.parts = [Part("text", scanner.text[start:stop], True)]
        else:
            body = scanner.over(scanner.source, scanner.depth + 1)
            body.at, body.end = start, stop
            word.parts = body.quoted("")
        word.start, word.end = start, stop


def _ansi_quoted(scanner: Cursor) -> Part:
    start = scanner.at
    while scanner.peek() not in ("'", ""):
        scanner.at += 1 + (scanner.peek() == "\\")
    if not scanner.take("'"):
        raise Unparsable("a quote is never closed")
    return Part("text", unescape(scanner.text[start : scanner.at - 1]), True)
