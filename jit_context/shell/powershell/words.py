"""The parts of a PowerShell statement: words, strings, variables and what is in brackets."""

from jit_context.model import limits
from jit_context.shell.powershell import syntax
from jit_context.shell.powershell.syntax import Node
from jit_context.shell.syntax import PastLimit, Unparsable

BLANKS = " \t\r\xa0\ufeff"
ENDS_WORD = frozenset(BLANKS + "\n;|&(){},")
DASHES = ("-", "–", "—")
_SINGLE_QUOTES = frozenset("'‘’")
_DOUBLE_QUOTES = frozenset('"“”')
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "v": "\v"}


class WordReader:
    def __init__(self, text: str, depth: int = 0) -> None:
        self.text = text
        self.at = 0
        self.depth = depth

    def statements(self, closer: str) -> list[Node]:
        """Up to and including `closer`."""
        raise NotImplementedError

    def table(self) -> Node:
        """What follows `@{`."""
        raise NotImplementedError

    def peek(self, ahead: int = 0) -> str:
        return self.text[self.at + ahead : self.at + ahead + 1]

    def take(self, *options: str) -> str:
        for option in options:
            if self.text.startswith(option, self.at):
                self.at += len(option)
                return option
        return ""

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > limits.COMMAND_DEPTH.most:
            raise PastLimit(limits.COMMAND_DEPTH)

    def skip(self, newlines: bool = False) -> None:
        """Blanks, comments and line continuations."""
        while char := self.peek():
            if char in BLANKS or (newlines and char == "\n"):
                self.at += 1
            elif char == "#":
                self.rest_of_line()
            elif self.take("<#"):
                self._up_to("#>", "a comment")
            elif not self.take("`\n", "`\r\n", "` "):
                return

    def rest_of_line(self, ends: str = "\n") -> str:
        start = self.at
        while self.peek() and self.peek() not in ends:
            self.at += 1
        return self.text[start : self.at]

    def _up_to(self, closer: str, what: str) -> str:
        start, end = self.at, self.text.find(closer, self.at)
        if end < 0:
            raise Unparsable(f"{what} is never closed")
        self.at = end + len(closer)
        return self.text[start:end]

    def name(self, signs: str = "_") -> str:
        start = self.at
        while (char := self.peek()) and (char.isalnum() or char in signs):
            self.at += 1
        return self.text[start : self.at]

    def argument(self) -> Node:
        """One of a command's words. A quoted string ends with its quote, but a quote in a bare word does not."""
        starts_with_variable = self.peek() == "$" and self.peek(1) != "("
        value = self.value()
        if value is None:
            return self._bare([])
        if value.kind == syntax.BLOCK:
            return value
        value = self.accessed(value)
        if starts_with_variable and value.kind == syntax.VARIABLE and self.peek() and self.peek() not in ENDS_WORD:
            return value if self.peek() == ">" else self._bare([value])
        return value

    def value(self) -> Node | None:
        """A string, a variable or something in brackets, if one comes next."""
        char = self.peek()
        if char in _SINGLE_QUOTES:
            return Node(syntax.TEXT, self._single_quoted())
        if char in _DOUBLE_QUOTES:
            self.at += 1
            return _joined(self._expandable(_DOUBLE_QUOTES))
        if opener := self.take("(", "@("):
            return Node(syntax.GROUP, opener, self.statements(")"))
        if self.take("{"):
            return Node(syntax.BLOCK, "", self.statements("}"))
        if self.take("@{"):
            return self.table()
        if self.take("@'", '@"'):
            return self._here_string(self.text[self.at - 1])
        if char == "@" and (self.peek(1).isalnum() or self.peek(1) == "_"):
            self.at += 1
            return Node(syntax.SPLAT, self.name())
        return self._dollar() if char == "$" else None

    def accessed(self, value: Node) -> Node:
        """With the members, calls and indexes that follow it."""
        steps = [value]
        while True:
            start = self.at
            if self.take("["):
                steps.append(Node(syntax.GROUP, "", self.statements("]")))
            elif self.take("::", ".", "?.") and (member := self.name()):
                if self.take("("):
                    steps.append(Node(syntax.METHOD, member, self.statements(")")))
                elif self.take("{"):
                    steps.append(Node(syntax.METHOD, member, self.statements("}")))
                else:
                    steps.append(Node(syntax.MEMBER, member))
            else:
                self.at = start
                return Node(syntax.ACCESS, "", steps) if len(steps) > 1 else value

    def _dollar(self) -> Node | None:
        if self.take("$("):
            return Node(syntax.GROUP, "", self.statements(")"))
        if self.take("${"):
            return Node(syntax.VARIABLE, self._up_to("}", "a variable's name"))
        if self.take("$?", "$$", "$^"):
            return Node(syntax.VARIABLE, self.text[self.at - 1])
        if not (self.peek(1).isalnum() or self.peek(1) == "_"):
            return None
        self.at += 1
        name = self.name()
        if self.peek() == ":" and (self.peek(1).isalnum() or self.peek(1) == "_"):
            self.at += 1
            name += ":" + self.name()
        return Node(syntax.VARIABLE, name)

    def _single_quoted(self) -> str:
        chars: list[str] = []
        while True:
            self.at += 1
            if not self.peek():
                raise Unparsable("a quote is never closed")
            if self.peek() in _SINGLE_QUOTES:
                self.at += 1
                if self.peek() not in _SINGLE_QUOTES:
                    return "".join(chars)
            chars.append(self.peek())

    def _expandable(self, closers: frozenset[str]) -> list[Node]:
        """The inside of double quotes, or with no closers, all that is left."""
        parts: list[Node] = []
        chars: list[str] = []
        while char := self.peek():
            if char == "$" and (part := self._dollar()):
                parts += [Node(syntax.TEXT, "".join(chars)), part]
                chars = []
                continue
            self.at += 1
            if char == "`":
                chars.append(self._escaped())
            elif char not in closers:
                chars.append(char)
            elif self.peek() in closers:  # a doubled quote stands for itself
                chars.append(self.peek())
                self.at += 1
            else:
                break
        else:
            if closers:
                raise Unparsable("a quote is never closed")
        return [*parts, Node(syntax.TEXT, "".join(chars))]

    def _escaped(self) -> str:
        self.at += 1
        return _ESCAPES.get(self.peek(-1), self.peek(-1))

    def _here_string(self, mark: str) -> Node:
        if self.rest_of_line().strip(BLANKS):
            raise Unparsable("a here-string's text must start on the next line")
        body = self._up_to(f"\n{mark}@", "a here-string")[1:].removesuffix("\r")
        if mark == "'":
            return Node(syntax.TEXT, body)
        return _joined(type(self)(body, self.depth)._expandable(frozenset()))

    def _bare(self, parts: list[Node]) -> Node:
        chars: list[str] = []
        start, is_quoted = self.at, False
        while (char := self.peek()) and char not in ENDS_WORD:
            is_quote = char in _SINGLE_QUOTES or char in _DOUBLE_QUOTES
            if (is_quote or char == "$") and (part := self.value()):
                parts += [Node(syntax.TEXT, "".join(chars)), part]
                chars = []
            else:
                self.at += 1
                chars.append(self._escaped() if char == "`" else char)
                is_quoted = is_quoted or char == "`"
        if self.at == start:
            raise Unparsable(f'"{self.peek()}" is out of place' if self.peek() else "a word is missing")
        last = Node(syntax.TEXT if parts or is_quoted else syntax.BARE, "".join(chars))
        return _joined([*parts, last]) if parts else last


def _joined(parts: list[Node]) -> Node:
    flat = [piece for part in parts for piece in (part.children if part.kind == syntax.JOINED else [part])]
    if all(part.kind == syntax.TEXT for part in flat):
        return Node(syntax.TEXT, "".join(part.text for part in flat))
    return Node(syntax.JOINED, "", [part for part in flat if part.kind != syntax.TEXT or part.text])
