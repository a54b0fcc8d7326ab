"""Parse PowerShell's statements in one pass. It finds every command, and keeps of an expression only its operands."""

from __future__ import annotations

from jit_context.model import limits
from jit_context.shell.syntax import PastLimit, Unparsable

# Statements
PIPELINE = "pipeline"  # of COMMANDs, of which the first may be an EXPRESSION. Its text is the `&&` or `||` before it.
COMMAND = "command"  # its name, then its arguments and REDIRECTs
EXPRESSION = "expression"  # operands, OPERATORs and REDIRECTs
ASSIGNMENT = "assignment"  # the target and a statement. Its text is the operator.
FOREACH = "foreach"  # the list and the body. Its text is the variable.
CONTROL = "control"  # `if`, `try` and their kin, with their conditions and bodies. Its text is the keyword.

# Their parts
BARE = "bare"  # text without quotes
TEXT = "text"
PARAMETER = "parameter"  # its text has no dash. `-Name:value` has the value as a child.
VARIABLE = "variable"
SPLAT = "splat"  # `@name`, which passes a list or a table as arguments
JOINED = "joined"  # a string or word of several parts
LIST = "list"
TABLE = "table"  # its keys and statements, in turn
GROUP = "group"  # statements in `(...)`, `$(...)` or `@(...)`
BLOCK = "block"  # statements in `{...}`
TYPE = "type"
ACCESS = "access"  # an operand, then each MEMBER, METHOD and index (a GROUP) that is applied to it
MEMBER = "member"
METHOD = "method"  # its children are the statements in its brackets
OPERATOR = "operator"
REDIRECT = "redirect"  # with its target, unless it merges two streams


class Node:
    def __init__(self, kind: str, text: str = "", children: list[Node] | None = None) -> None:
        self.kind = kind
        self.text = text
        self.children = children or []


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
        """Read up to and including `closer`."""
        raise NotImplementedError

    def table(self) -> Node:
        """Read what follows `@{`."""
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
        """Skip blanks, comments and line continuations."""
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
        """Read one of a command's words. A quoted string ends with its quote, but a bare word goes on."""
        starts_with_variable = self.peek() == "$" and self.peek(1) != "("
        value = self.value()
        if value is None:
            return self._bare([])
        if value.kind == BLOCK:
            return value
        value = self.accessed(value)
        if starts_with_variable and value.kind == VARIABLE and self.peek() and self.peek() not in ENDS_WORD:
            return value if self.peek() == ">" else self._bare([value])
        return value

    def value(self) -> Node | None:
        """Read a string, a variable or something in brackets, if one comes next."""
        char = self.peek()
        if char in _SINGLE_QUOTES:
            return Node(TEXT, self._single_quoted())
        if char in _DOUBLE_QUOTES:
            self.at += 1
            return _joined(self._expandable(_DOUBLE_QUOTES))
        if opener := self.take("(", "@("):
            return Node(GROUP, opener, self.statements(")"))
        if self.take("{"):
            return Node(BLOCK, "", self.statements("}"))
        if self.take("@{"):
            return self.table()
        if self.take("@'", '@"'):
            return self._here_string(self.text[self.at - 1])
        if char == "@" and (self.peek(1).isalnum() or self.peek(1) == "_"):
            self.at += 1
            return Node(SPLAT, self.name())
        return self._dollar() if char == "$" else None

    def accessed(self, value: Node) -> Node:
        """Read a value with the members, calls and indexes that follow it."""
        steps = [value]
        while True:
            start = self.at
            if self.take("["):
                steps.append(Node(GROUP, "", self.statements("]")))
            elif self.take("::", ".", "?.") and (member := self.name()):
                if self.take("("):
                    steps.append(Node(METHOD, member, self.statements(")")))
                elif self.take("{"):
                    steps.append(Node(METHOD, member, self.statements("}")))
                else:
                    steps.append(Node(MEMBER, member))
            else:
                self.at = start
                return Node(ACCESS, "", steps) if len(steps) > 1 else value

    def _dollar(self) -> Node | None:
        if self.take("$("):
            return Node(GROUP, "", self.statements(")"))
        if self.take("${"):
            return Node(VARIABLE, self._up_to("}", "a variable's name"))
        if self.take("$?", "$$", "$^"):
            return Node(VARIABLE, self.text[self.at - 1])
        if not (self.peek(1).isalnum() or self.peek(1) == "_"):
            return None
        self.at += 1
        name = self.name()
        if self.peek() == ":" and (self.peek(1).isalnum() or self.peek(1) == "_"):
            self.at += 1
            name += ":" + self.name()
        return Node(VARIABLE, name)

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
        """Read the inside of double quotes, or with no closers, all that is left."""
        parts: list[Node] = []
        chars: list[str] = []
        while char := self.peek():
            if char == "$" and (part := self._dollar()):
                parts += [Node(TEXT, "".join(chars)), part]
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
        return [*parts, Node(TEXT, "".join(chars))]

    def _escaped(self) -> str:
        self.at += 1
        return _ESCAPES.get(self.peek(-1), self.peek(-1))

    def _here_string(self, mark: str) -> Node:
        if self.rest_of_line().strip(BLANKS):
            raise Unparsable("a here-string's text must start on the next line")
        body = self._up_to(f"\n{mark}@", "a here-string")[1:].removesuffix("\r")
        if mark == "'":
            return Node(TEXT, body)
        return _joined(type(self)(body, self.depth)._expandable(frozenset()))

    def _bare(self, parts: list[Node]) -> Node:
        chars: list[str] = []
        start, is_quoted = self.at, False
        while (char := self.peek()) and char not in ENDS_WORD:
            is_quote = char in _SINGLE_QUOTES or char in _DOUBLE_QUOTES
            if (is_quote or char == "$") and (part := self.value()):
                parts += [Node(TEXT, "".join(chars)), part]
                chars = []
            else:
                self.at += 1
                chars.append(self._escaped() if char == "`" else char)
                is_quoted = is_quoted or char == "`"
        if self.at == start:
            raise Unparsable(f'"{self.peek()}" is out of place' if self.peek() else "a word is missing")
        last = Node(TEXT if parts or is_quoted else BARE, "".join(chars))
        return _joined([*parts, last]) if parts else last


def _joined(parts: list[Node]) -> Node:
    flat = [piece for part in parts for piece in (part.children if part.kind == JOINED else [part])]
    if all(part.kind == TEXT for part in flat):
        return Node(TEXT, "".join(part.text for part in flat))
    return Node(JOINED, "", [part for part in flat if part.kind != TEXT or part.text])


_WITH_BODY = (
    "if elseif else for while do until switch try catch finally trap function filter param begin process end clean "
    "class enum using"
)
_WITH_VALUE = ("return", "throw", "exit", "break", "continue")
_ENDS_ELEMENT = ("", "\n", ";", "|", "&", ")", "}")
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "??=")
_STARTS_EXPRESSION = frozenset("$@'\"‘“([{,!+-–")


def parse(text: str) -> list[Node]:
    return Parser(text).statements("")


class Parser(WordReader):
    def statements(self, closer: str) -> list[Node]:
        self.deeper()
        found = []
        while True:
            self.skip(newlines=True)
            if self.take(";"):
                continue
            if not self.peek() and closer:
                raise Unparsable(f'"{closer}" is missing')
            if not self.peek() or (closer and self.take(closer)):
                break
            chain = self.take("&&", "||")
            self.skip(newlines=True)
            found.append(statement := self._statement())
            if statement.kind == PIPELINE:
                statement.text = chain
        self.depth -= 1
        return found

    def table(self) -> Node:
        self.deeper()
        table = Node(TABLE)
        while True:
            self.skip(newlines=True)
            if self.take("}"):
                break
            if self.take(";"):
                continue
            key = self.value() or Node(BARE, self.name("_-."))
            self.skip()
            if not self.take("="):
                raise Unparsable('"=" is missing in a table')
            self.skip(newlines=True)
            table.children += [key, self._statement()]
        self.depth -= 1
        return table

    def _statement(self) -> Node:
        start = self.at
        if self.take(":") and self.name():  # a loop's label
            self.skip(newlines=True)
            start = self.at
        keyword = self.name().lower()
        if not self.peek() or self.peek() in ENDS_WORD:
            self.skip()
            if keyword == "foreach" and self.peek() == "(":
                return self._foreach()
            if keyword in _WITH_BODY.split():
                return self._control(keyword)
            if keyword in _WITH_VALUE:
                has_value = self.peek() not in _ENDS_ELEMENT or self.peek() == "&"
                return Node(CONTROL, keyword, [self._pipeline()] if has_value else [])
        self.at = start
        return self._pipeline()

    def _foreach(self) -> Node:
        self.take("(")
        self.skip(newlines=True)
        variable = self.value()
        self.skip(newlines=True)
        if variable is None or self.name().lower() != "in":
            raise Unparsable('"in" is missing')
        items = Node(GROUP, "", self.statements(")"))
        self.skip(newlines=True)
        return Node(FOREACH, variable.text, [items, self.argument()])

    def _control(self, keyword: str) -> Node:
        """Read up to the end of its body. An `else` or a `catch` that follows is a statement of its own."""
        control = Node(CONTROL, keyword)
        if keyword == "using":
            self.rest_of_line("\n;")
            return control
        self.skip(newlines=True)
        while self.peek() and self.peek() not in ";)}":
            if keyword == "switch" and self.take("{"):
                control.children += self._switch_arms()
                break
            if self.peek() == "[":
                self._type()
            elif not self.take(","):
                control.children.append(part := self.argument())
                is_last = part.kind == BLOCK or (keyword == "param" and part.kind == GROUP)
                self.skip()
                if is_last or (keyword in ("while", "until") and not self._sees_body()):
                    break
            self.skip(newlines=True)
        return control

    def _sees_body(self) -> bool:
        """Read the body, if there is one. The `while` that ends a `do` has none."""
        self.skip(newlines=True)
        return self.peek() == "{"

    def _switch_arms(self) -> list[Node]:
        self.deeper()
        arms = []
        while True:
            self.skip(newlines=True)
            if self.take("}"):
                break
            if not self.take(";"):
                arms.append(self.argument())
        self.depth -= 1
        return arms

    def _pipeline(self) -> Node:
        first = self._expression() if self._sees_expression() else self._command()
        if first.kind == ASSIGNMENT:
            return first
        pipeline = Node(PIPELINE, "", [first])
        while True:
            end = self.at
            self.skip(newlines=True)
            if self.peek() != "|" or self.peek(1) == "|":
                self.at = end
                break
            self.at += 1
            self.skip(newlines=True)
            pipeline.children.append(self._command())
        if self.peek() == "&" and self.peek(1) != "&":  # in the background
            self.at += 1
        return pipeline

    def _sees_expression(self) -> bool:
        if not self.peek().isdigit():
            return self.peek() in _STARTS_EXPRESSION
        start = self.at
        word = self.name(".").lower()
        self.at = start
        return word.startswith("0x") or word.rstrip("kmgtb").replace(".", "").isdigit() or ".." in word

    def _command(self) -> Node:
        if self.take("&", ". "):
            self.skip()
        command = Node(COMMAND, "", [self.argument()])
        takes_parameters = True
        while True:
            self.skip()
            if self.peek() in _ENDS_ELEMENT:
                return command
            if self.take("<<"):
                raise Unparsable("PowerShell has no heredocs")
            if self.take("--% "):  # the rest is passed on as it is
                command.children += [Node(TEXT, word.strip('"')) for word in self.rest_of_line("\n|").split()]
            else:
                first_char = self.peek()
                part = self._redirect() or self._parameter() or self._arguments()
                if part.kind == PARAMETER and not takes_parameters:
                    colon = ":" if part.children else ""
                    command.children += [Node(BARE, first_char + part.text + colon), *part.children]
                else:
                    command.children.append(part)
                if part.kind == BARE and part.text == "--":
                    takes_parameters = False

    def _parameter(self) -> Node | None:
        start = self.at
        if self.take(*DASHES) and self.peek().isalpha():
            name = self.name("_-")
            if self.take(":"):
                self.skip()
                return Node(PARAMETER, name, [] if self.peek() in _ENDS_ELEMENT else [self._arguments()])
            if not self.peek() or (self.peek() in ENDS_WORD and self.peek() != ","):
                return Node(PARAMETER, name)
        self.at = start
        return None

    def _arguments(self) -> Node:
        """Read one argument, or several with commas between them."""
        self.take(",")
        items = [self.argument()]
        while True:
            self.skip()
            if not self.take(","):
                return Node(LIST, "", items) if len(items) > 1 else items[0]
            self.skip(newlines=True)
            items.append(self.argument())

    def _redirect(self) -> Node | None:
        start = self.at
        self.take(*"123456*")
        if not self.take(">>", ">"):
            self.at = start
            return None
        is_merge = self.take("&1", "&2")
        redirect = Node(REDIRECT, self.text[start : self.at])
        if not is_merge:
            self.skip()
            redirect.children = [self.argument()]
        return redirect

    def _expression(self) -> Node:
        expression = Node(EXPRESSION)
        parts = expression.children
        while True:
            awaits_operand = bool(parts) and parts[-1].kind == OPERATOR and parts[-1].text not in ("++", "--")
            self.skip(newlines=awaits_operand)
            if self.peek() in _ENDS_ELEMENT or (parts and self.peek() == "]"):
                return expression
            if operator := self.take(*_ASSIGNMENTS):
                self.skip(newlines=True)
                self.deeper()
                assignment = Node(ASSIGNMENT, operator, [expression, self._statement()])
                self.depth -= 1
                return assignment
            parts.append(self._redirect() or self._operand() or self._operator())

    def _operand(self) -> Node | None:
        if self.peek() == "[":
            return self.accessed(self._type())
        if self.peek().isalnum():
            return Node(BARE, self.name())
        value = self.value()
        return self.accessed(value) if value else None

    def _operator(self) -> Node:
        if sign := self.take("++", "--"):
            return Node(OPERATOR, sign)
        if self.take(*DASHES):
            return Node(OPERATOR, "-" + self.name().lower())
        self.at += 1
        return Node(OPERATOR, self.peek(-1))

    def _type(self) -> Node:
        start, level = self.at, 0
        while char := self.peek():
            self.at += 1
            level += (char == "[") - (char == "]")
            if not level:
                return Node(TYPE, self.text[start + 1 : self.at - 1].lower().removeprefix("system."))
        raise Unparsable('"]" is missing')
