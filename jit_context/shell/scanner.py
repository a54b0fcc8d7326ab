"""Parse a line of bash into commands, in one pass. Nothing is expanded here."""

from jit_context.model import limits
from jit_context.shell.syntax import Command, Part, PastLimit, Source, Unparsable, Word

_ENDS_WORD = frozenset(" \t\r\n;&|<>()")
_BLANKS = " \t\r"
_SPECIAL = _ENDS_WORD | frozenset("\\'\"`$")
_SPECIAL_IN_QUOTES = frozenset('\\"`$')
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", ">|", ">&", "<&", "<>", "&>", "<", ">")
_CONNECTORS = (";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|", "\n")
_KEYWORDS = ("{", "}", "if", "then", "fi", "while", "until", "for", "select", "do", "done", "case", "esac", "function")
_CLOSERS = {"{": "}", "if": "fi", "while": "done", "until": "done", "for": "done", "select": "done"}
_ANSI = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))


def scan(source: Source, depth: int = 0) -> list[Command]:
    if len(source.text) > limits.COMMAND.most:
        raise PastLimit(limits.COMMAND)
    return Scanner(source, depth).commands("")


class Scanner:
    """A place in some shell text, and the grammar of simple commands. The functions below read the rest."""

    def __init__(self, source: Source, depth: int) -> None:
        self.source = source
        self.text = source.text
        self.at = 0
        self.end = len(source.text)
        self.depth = depth
        self.words = 0
        self.heredocs: list[tuple[Word, bool]] = []  # awaiting their bodies; true where tabs are stripped

    def take(self, *options: str) -> str:
        for option in options:
            if self.text.startswith(option, self.at, self.end):
                self.at += len(option)
                return option
        return ""

    def peek(self) -> str:
        return self.text[self.at] if self.at < self.end else ""

    def find(self, text: str) -> int:
        found = self.text.find(text, self.at, self.end)
        return self.end if found < 0 else found

    def keyword(self) -> str:
        """Return the short unquoted word that comes next, without taking it."""
        end = self.at
        while end < self.end and end - self.at < 9 and self.text[end] not in _ENDS_WORD:
            end += 1
        return self.text[self.at : end]

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > limits.COMMAND_DEPTH.most:
            raise PastLimit(limits.COMMAND_DEPTH)

    def skip(self, newlines: bool = False) -> None:
        while char := self.peek():
            if char in _BLANKS:
                self.at += 1
            elif char == "#":
                self.source.hidden.append((self.at, self.find("\n")))
                self.at = self.find("\n")
            elif char == "\n" and newlines:
                self.at += 1
                self.end_line()
            elif not (char == "\\" and self.take("\\\n", "\\\r\n")):
                return

    def end_line(self) -> None:
        if self.heredocs:
            _read_heredocs(self)

    def commands(self, closer: str) -> list[Command]:
        """Read commands up to and including `closer`. An arm of a `case` ends at `;;`, or before `esac`."""
        if closer:
            self.deeper()
        found: list[Command] = []
        while True:
            self.skip(newlines=True)
            keyword = self.keyword()
            if not self.peek() and not closer:
                break
            if not self.peek():
                raise Unparsable(f'"{closer}" is missing')
            if closer == ";;" and (keyword == "esac" or self.take(";;&", ";;", ";&")):
                break
            if closer and (keyword == closer or closer == ")") and self.take(closer):
                break
            if closer in ("fi", "done") and keyword in ("then", "elif", "else", "do"):
                self.take(keyword)
                continue
            found.append(command := self.command())
            self.skip()
            if not self.text.startswith((";;", ";&"), self.at):
                command.then = self.take(*_CONNECTORS).replace("|&", "|")
            if command.then == "\n":
                command.then = ";"
                self.end_line()
        if closer:
            self.depth -= 1
        return found

    def command(self) -> Command:
        command = Command()
        keyword = self.keyword()
        while keyword == "!" or (keyword == "time" and self.text.startswith(("time (", "time {", "time for"), self.at)):
            command.negated |= self.take(keyword) == "!"
            self.skip()
            keyword = self.keyword()
        if self.peek() == "(" or keyword in _KEYWORDS:
            _compound(self, command, keyword)
        self.arguments(command, in_test=keyword == "[[")
        if not (command.kind or command.words or command.redirects):
            raise Unparsable(f'"{self.peek()}" is out of place')
        return command

    def arguments(self, command: Command, in_test: bool) -> None:
        while True:
            self.skip(newlines=in_test)
            start, char = self.at, self.peek()
            if in_test and char and char in "&|<>()":
                self.at += 1
            elif char and char in "<>&0123456789" and self.redirect(command):
                continue
            elif char == "(" and len(command.words) == 1 and not command.kind:
                _function(self, command)
            elif not char or command.kind or (char in _ENDS_WORD and char not in "<>"):
                return
            else:
                command.words.append(self.word())
                in_test = in_test and self.text[start : self.at] != "]]"

    def redirect(self, command: Command) -> bool:
        start = self.at
        while self.peek().isdigit() and self.at - start < 4:
            self.at += 1
        number = self.text[start : self.at]
        operator = "" if self.text.startswith(("<(", ">("), self.at) else self.take(*_REDIRECTS)
        if not operator:
            self.at = start
            return False
        self.skip()
        target = self.word()
        if operator in ("<<", "<<-"):
            self.heredocs.append((target, operator == "<<-"))
        command.redirects.append((number + operator.rstrip("-"), target))
        return True

    def word(self, ends: frozenset[str] = _ENDS_WORD) -> Word:
        start, text = self.at, self.text
        parts: list[Part] = []
        self.words += 1
        if self.words > limits.COMMAND_WORDS.most:
            raise PastLimit(limits.COMMAND_WORDS)
        while char := self.peek():
            here = self.at
            if char not in _SPECIAL and char not in ends:
                at, end = here + 1, self.end
                while at < end and text[at] not in _SPECIAL and text[at] not in ends:
                    at += 1
                self.at = at
                parts.append(Part("text", text[here:at], False))
                continue
            if char == " " and ends is _ENDS_WORD:
                break
            is_process = ends is _ENDS_WORD and text.startswith(("<(", ">("), here)
            is_list = char == "(" and parts and text[here - 1] in "=@?*+!"
            if is_process or is_list or char == "`" or (char == "$" and not text.startswith('$"', here)):
                parts.append(_read_part(self, quoted=False))
            elif char in ends:
                break
            elif char == "'":
                self.at += 1
                self.at = self.find("'") + 1
                if self.at > self.end:
                    raise Unparsable("a quote is never closed")
                parts.append(Part("text", text[here + 1 : self.at - 1], True))
            elif self.take('"', '$"'):
                parts += self.quoted('"')
            elif char == "\\":
                if not self.take("\\\n", "\\\r\n"):
                    self.at = min(here + 2, self.end)
                    parts.append(Part("text", text[self.at - 1], True))
            else:  # a space or an operator inside `${...}`
                self.at += 1
                parts.append(Part("text", char, False))
        if self.at == start and ends is _ENDS_WORD:
            raise Unparsable("a word is missing")
        return Word(parts, self.source, start, self.at)

    def quoted(self, closer: str) -> list[Part]:
        """Read the inside of double quotes, or with no closer, of a heredoc."""
        parts = [Part("text", "", True)]
        while not (closer and self.take(closer)):
            here, char, text = self.at, self.peek(), self.text
            if not char:
                if closer:
                    raise Unparsable("a quote is never closed")
                break
            if char in "$`":
                parts.append(_read_part(self, quoted=True))
            elif char == "\\" and (escaped := self.take("\\\n", "\\\\", "\\$", "\\`", "\\" + (closer or "$"))):
                parts.append(Part("text", escaped[1].strip("\n"), True))
            else:
                at, end = here + 1, self.end
                while at < end and text[at] not in _SPECIAL_IN_QUOTES:
                    at += 1
                self.at = at
                parts.append(Part("text", text[here:at], True))
        return parts


def _compound(scanner: Scanner, command: Command, keyword: str) -> None:
    if sum_ := _arithmetic_command(scanner):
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
        _function(scanner, command)
    else:
        raise Unparsable(f'"{keyword}" is out of place')


def _arithmetic_command(scanner: Scanner) -> Word | None:
    if not scanner.text.startswith("((", scanner.at):
        return None
    part = _arithmetic(scanner, scanner.at)
    return Word([part], scanner.source, scanner.at, scanner.at) if part else None


def _loop_header(scanner: Scanner, command: Command) -> None:
    scanner.skip()
    if not _arithmetic_command(scanner):
        while scanner.peek() not in ("", ";", "\n") and not (len(command.words) == 1 and scanner.keyword() == "do"):
            command.words.append(scanner.word())
            scanner.skip()
    scanner.skip()
    scanner.take(";")


def _case(scanner: Scanner, command: Command) -> None:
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


def _function(scanner: Scanner, command: Command) -> None:
    scanner.skip()
    if scanner.take("("):
        scanner.skip()
        if not scanner.take(")"):
            raise Unparsable('"(" is out of place')
    scanner.skip(newlines=True)
    scanner.deeper()
    command.kind, command.body = "function", [scanner.command()]
    scanner.depth -= 1


def _read_part(scanner: Scanner, quoted: bool) -> Part:
    start = scanner.at
    if scanner.take("<(", ">("):
        return _substitution(scanner, "process", start, quoted)
    if scanner.peek() == "(":
        return _array(scanner)
    if not quoted and scanner.take("$'"):
        return _ansi_quoted(scanner)
    if scanner.text.startswith("$((", start) and (part := _arithmetic(scanner, start + 1)):
        return part
    if scanner.take("$("):
        return _substitution(scanner, "command", start, quoted)
    if scanner.take("`"):
        return _backticks(scanner, start, quoted)
    return _variable(scanner, quoted)


def _variable(scanner: Scanner, quoted: bool) -> Part:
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


def _substitution(scanner: Scanner, kind: str, start: int, quoted: bool) -> Part:
    outer, scanner.heredocs = scanner.heredocs, []
    commands = scanner.commands(")")
    scanner.heredocs = outer + scanner.heredocs
    part = Part(kind, scanner.text[start : scanner.at], quoted)
    part.commands = commands
    return part


def _backticks(scanner: Scanner, start: int, quoted: bool) -> Part:
    inner = []
    while not scanner.take("`"):
        if not scanner.peek():
            raise Unparsable("a backtick is never closed")
        if not scanner.take("\\\\", "\\`", "\\$", '\\"' if quoted else "\\$"):
            scanner.at += 1
        inner.append(scanner.text[scanner.at - 1])
    part = Part("command", scanner.text[start : scanner.at], quoted)
    inside = Scanner(Source("".join(inner)), scanner.depth)
    inside.deeper()
    part.commands = inside.commands("")
    return part


def _arithmetic(scanner: Scanner, opening: int) -> Part | None:
    """Read `((...))` with the substitutions in it. Return None where the brackets are two subshells."""
    at = _closing_bracket(scanner, opening + 1)
    if not scanner.text.startswith("))", at, scanner.end):
        return None
    inside = Scanner(scanner.source, scanner.depth)
    inside.deeper()
    inside.at, inside.end = opening + 2, at
    part = Part("variable", scanner.text[scanner.at : at + 2], True)
    part.words = [Word(inside.quoted(""), scanner.source, opening, opening)]
    scanner.at = at + 2
    return part


def _closing_bracket(scanner: Scanner, opening: int) -> int:
    """Return where the bracket that opens here is closed, or the end of the text."""
    level = 0
    for at in range(opening, scanner.end):
        if scanner.text[at] == "(":
            level += 1
        elif scanner.text[at] == ")":
            level -= 1
        if level == 0:
            return at
    return scanner.end


def _array(scanner: Scanner) -> Part:
    """Read `a=(x y)`, or a pattern such as `!(x|y)`."""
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


def _read_heredocs(scanner: Scanner) -> None:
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
            body = Scanner(scanner.source, scanner.depth + 1)
            body.at, body.end = start, stop
            word.parts = body.quoted("")
        word.start, word.end = start, stop


def _ansi_quoted(scanner: Scanner) -> Part:
    start = scanner.at
    while scanner.peek() not in ("'", ""):
        scanner.at += 2 if scanner.peek() == "\\" else 1
    if not scanner.take("'"):
        raise Unparsable("a quote is never closed")
    return Part("text", unescape(scanner.text[start : scanner.at - 1]), True)


def unescape(text: str) -> str:
    """Resolve the escapes of `$'...'`, `printf` and `echo -e`."""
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
