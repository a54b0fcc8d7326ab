"""Parse a line of bash into commands, in one pass. Nothing is expanded here."""

from jit_context.match.shell.syntax import DEEPEST, Command, Part, Source, Unparsable, Word

MOST_CHARACTERS = 1_000_000
MOST_WORDS = 50_000

_BLANKS = " \t\r"
_ENDS_WORD = frozenset(" \t\r\n;&|<>()")
_SPECIAL = _ENDS_WORD | frozenset("\\'\"`$")
_SPECIAL_IN_QUOTES = frozenset('\\"`$')
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", ">|", ">&", "<&", "<>", "&>", "<", ">")
_CONNECTORS = (";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|", "\n")
_CLOSERS = {"{": "}", "if": "fi", "while": "done", "until": "done", "for": "done", "select": "done"}
_ANSI = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))


def scan(source: Source, depth: int = 0) -> list[Command]:
    if len(source.text) > MOST_CHARACTERS:
        raise Unparsable("it is longer than 1 MB")
    return _Scanner(source, depth).commands("")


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


class _Scanner:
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

    def skip(self, newlines: bool = False) -> None:
        while char := self.peek():
            if char in _BLANKS:
                self.at += 1
            elif char == "#":
                self.source.hidden.append((self.at, self.find("\n")))
                self.at = self.find("\n")
            elif char == "\n" and newlines:
                self.at += 1
                self.read_heredocs()
            elif not (char == "\\" and self.take("\\\n", "\\\r\n")):
                return

    def keyword(self) -> str:
        """The short unquoted word that comes next, which is not taken."""
        end = self.at
        while end < self.end and end - self.at < 9 and self.text[end] not in _ENDS_WORD:
            end += 1
        return self.text[self.at : end]

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > DEEPEST:
            raise Unparsable(f"it nests more than {DEEPEST} deep")

    def commands(self, closer: str) -> list[Command]:
        """Up to and including `closer`. An arm of a `case` ends at `;;`, or before `esac`."""
        self.depth -= not closer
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
                self.read_heredocs()
        self.depth -= 1
        return found

    def command(self) -> Command:
        command = Command()
        keyword = self.keyword()
        while keyword == "!" or (keyword == "time" and self.text.startswith(("time (", "time {", "time for"), self.at)):
            command.negated |= self.take(keyword) == "!"
            self.skip()
            keyword = self.keyword()
        if self.text.startswith("((", self.at) and (part := self.arithmetic(self.at)):
            command.kind, command.words = "((", [Word([part], self.source, self.at, self.at)]
        elif self.take("("):
            command.kind, command.body = "(", self.commands(")")
        elif keyword in _CLOSERS:
            command.kind = self.take(keyword)
            if keyword in ("for", "select"):
                self.loop_header(command)
            command.body = self.commands(_CLOSERS[keyword])
        elif keyword == "case":
            self.case(command)
        elif keyword == "function":
            self.take(keyword)
            self.skip()
            command.words.append(self.word())
            self.function(command)
        elif keyword in ("fi", "done", "esac", "then", "do", "}"):
            raise Unparsable(f'"{keyword}" is out of place')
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
                self.function(command)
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

    def read_heredocs(self) -> None:
        """Turn each waiting delimiter into the body that it stands for."""
        waiting, self.heredocs = self.heredocs, []
        for word, strip_tabs in waiting:
            delimiter = "".join(part.text for part in word.parts)
            start = stop = self.at
            while self.at < self.end:
                line = self.text[self.at : self.find("\n")]
                bare = (line.lstrip("\t") if strip_tabs else line).rstrip("\r")
                if self.depth and bare.startswith(delimiter + ")"):  # `EOF)"` closes a substitution too
                    self.at += line.index(delimiter + ")") + len(delimiter)
                    break
                self.at = min(self.at + len(line) + 1, self.end)
                if bare == delimiter:
                    break
                stop = self.at
            if any(part.quoted for part in word.parts):
                word.parts = [Part("text", self.text[start:stop], True)]
            else:
                body = _Scanner(self.source, self.depth + 1)
                body.at, body.end = start, stop
                word.parts = body.quoted("")
            word.start, word.end = start, stop

    def loop_header(self, command: Command) -> None:
        self.skip()
        if not (self.text.startswith("((", self.at) and self.arithmetic(self.at)):
            while self.peek() not in ("", ";", "\n") and not (len(command.words) == 1 and self.keyword() == "do"):
                command.words.append(self.word())
                self.skip()
        self.skip()
        self.take(";")

    def case(self, command: Command) -> None:
        command.kind, command.body = self.take("case"), []
        self.skip()
        command.words.append(self.word())
        self.skip(newlines=True)
        if not self.take("in"):
            raise Unparsable('"in" is missing')
        while True:
            self.skip(newlines=True)
            if self.keyword() == "esac":
                self.take("esac")
                return
            while not self.take(")"):
                self.take("(", "|")
                self.skip()
                command.words.append(self.word())
                self.skip()
            command.body += self.commands(";;")

    def function(self, command: Command) -> None:
        self.skip()
        if self.take("("):
            self.skip()
            if not self.take(")"):
                raise Unparsable('"(" is out of place')
        self.skip(newlines=True)
        self.deeper()
        command.kind, command.body = "function", [self.command()]
        self.depth -= 1

    def word(self, ends: frozenset[str] = _ENDS_WORD) -> Word:
        start, text = self.at, self.text
        parts: list[Part] = []
        self.words += 1
        if self.words > MOST_WORDS:
            raise Unparsable(f"it has more than {MOST_WORDS:,} words")
        while char := self.peek():
            here = self.at
            if char in "<>" and ends is _ENDS_WORD and self.take("<(", ">("):
                parts.append(self.substitution("process", here, False))
            elif char == "(" and parts and text[here - 1] in "=@?*+!":
                parts.append(self.array())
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
            elif self.take("$'"):
                while self.peek() not in ("'", ""):
                    self.at += 1 + (text[self.at] == "\\")
                if not self.take("'"):
                    raise Unparsable("a quote is never closed")
                parts.append(Part("text", unescape(text[here + 2 : self.at - 1]), True))
            elif char in "$`":
                parts.append(self.expansion(False))
            else:
                at, end = here + 1, self.end
                while at < end and text[at] not in _SPECIAL and text[at] not in ends:
                    at += 1
                self.at = at
                parts.append(Part("text", text[here:at], False))
        if self.at == start and ends is _ENDS_WORD:
            raise Unparsable("a word is missing")
        return Word(parts, self.source, start, self.at)

    def array(self) -> Part:
        """`a=(x y)`, or a pattern such as `!(x|y)`."""
        start = self.at
        self.at += 1
        self.deeper()
        items = []
        while True:
            self.skip(newlines=True)
            if self.take(")"):
                break
            if not self.take("|"):
                items.append(self.word())
        self.depth -= 1
        part = Part("array" if self.text[start - 1] == "=" else "variable", self.text[start : self.at], False)
        part.words = items
        return part

    def quoted(self, closer: str) -> list[Part]:
        """The inside of double quotes, or with no closer, of a heredoc."""
        parts = [Part("text", "", True)]
        while not (closer and self.take(closer)):
            here, char, text = self.at, self.peek(), self.text
            if not char:
                if closer:
                    raise Unparsable("a quote is never closed")
                break
            if char in "$`":
                parts.append(self.expansion(True))
            elif char == "\\" and (escaped := self.take("\\\n", "\\\\", "\\$", "\\`", "\\" + (closer or "$"))):
                parts.append(Part("text", escaped[1].strip("\n"), True))
            else:
                at, end = here + 1, self.end
                while at < end and text[at] not in _SPECIAL_IN_QUOTES:
                    at += 1
                self.at = at
                parts.append(Part("text", text[here:at], True))
        return parts

    def expansion(self, quoted: bool) -> Part:
        start = self.at
        if self.text.startswith("$((", start) and (part := self.arithmetic(start + 1)):
            return part
        if self.take("$("):
            return self.substitution("command", start, quoted)
        if self.take("`"):
            return self.backticks(start, quoted)
        braced = self.take("${", "$") == "${"
        name_start = self.at
        if not self.take(*"@*#?$!-", *(() if braced else "0123456789")):
            while self.peek().isalnum() or self.peek() == "_":
                self.at += 1
        name, default = self.text[name_start : self.at], []
        if braced:
            self.take("[@]", "[*]")
            has_default = self.take(":-", ":=", "-", "=")
            self.deeper()
            rest = self.word(frozenset("}"))
            self.depth -= 1
            if not self.take("}"):
                raise Unparsable('"}" is missing')
            default = [rest] if rest.parts else []
            name = name if has_default or not default else ""  # `${a%.c}` and its kin are not worked out
        part = Part("variable" if self.at > start + 1 else "text", self.text[start : self.at], quoted)
        part.name, part.words = name, default
        return part

    def substitution(self, kind: str, start: int, quoted: bool) -> Part:
        outer, self.heredocs = self.heredocs, []
        commands = self.commands(")")
        self.heredocs = outer + self.heredocs
        part = Part(kind, self.text[start : self.at], quoted)
        part.commands = commands
        return part

    def backticks(self, start: int, quoted: bool) -> Part:
        inner = []
        while not self.take("`"):
            if not self.peek():
                raise Unparsable("a backtick is never closed")
            if not self.take("\\\\", "\\`", "\\$", '\\"' if quoted else "\\$"):
                self.at += 1
            inner.append(self.text[self.at - 1])
        part = Part("command", self.text[start : self.at], quoted)
        part.commands = _Scanner(Source("".join(inner)), self.depth + 1).commands("")
        return part

    def arithmetic(self, opening: int) -> Part | None:
        """`((...))` with the substitutions in it, or None where the brackets are two subshells."""
        level, at = 0, opening + 1
        while at < self.end and (level := level + (self.text[at] == "(") - (self.text[at] == ")")):
            at += 1
        if not self.text.startswith("))", at, self.end):
            return None
        inside = _Scanner(self.source, self.depth)
        inside.deeper()
        inside.at, inside.end = opening + 2, at
        part = Part("variable", self.text[self.at : at + 2], True)
        part.words = [Word(inside.quoted(""), self.source, opening, opening)]
        self.at = at + 2
        return part
