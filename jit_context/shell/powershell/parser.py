"""Parse PowerShell's statements in one pass. It finds every command, and keeps of an expression only its operands."""

from jit_context.shell.powershell import syntax
from jit_context.shell.powershell.syntax import Node
from jit_context.shell.powershell.words import DASHES, ENDS_WORD, WordReader
from jit_context.shell.syntax import Unparsable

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
            if statement.kind == syntax.PIPELINE:
                statement.text = chain
        self.depth -= 1
        return found

    def table(self) -> Node:
        self.deeper()
        table = Node(syntax.TABLE)
        while True:
            self.skip(newlines=True)
            if self.take("}"):
                break
            if self.take(";"):
                continue
            key = self.value() or Node(syntax.BARE, self.name("_-."))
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
                return Node(syntax.CONTROL, keyword, [self._pipeline()] if has_value else [])
        self.at = start
        return self._pipeline()

    def _foreach(self) -> Node:
        self.take("(")
        self.skip(newlines=True)
        variable = self.value()
        self.skip(newlines=True)
        if variable is None or self.name().lower() != "in":
            raise Unparsable('"in" is missing')
        items = Node(syntax.GROUP, "", self.statements(")"))
        self.skip(newlines=True)
        return Node(syntax.FOREACH, variable.text, [items, self.argument()])

    def _control(self, keyword: str) -> Node:
        """Up to the end of its body. An `else` or a `catch` that follows is a statement of its own."""
        control = Node(syntax.CONTROL, keyword)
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
                is_last = part.kind == syntax.BLOCK or (keyword == "param" and part.kind == syntax.GROUP)
                self.skip()
                if is_last or (keyword in ("while", "until") and not self._sees_body()):
                    break
            self.skip(newlines=True)
        return control

    def _sees_body(self) -> bool:
        """The `while` that ends a `do` has none."""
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
        if first.kind == syntax.ASSIGNMENT:
            return first
        pipeline = Node(syntax.PIPELINE, "", [first])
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
        command = Node(syntax.COMMAND, "", [self.argument()])
        takes_parameters = True
        while True:
            self.skip()
            if self.peek() in _ENDS_ELEMENT:
                return command
            if self.take("--% "):  # the rest is passed on as it is
                command.children += [Node(syntax.TEXT, word.strip('"')) for word in self.rest_of_line("\n|").split()]
            else:
                first_char = self.peek()
                part = self._redirect() or self._parameter() or self._arguments()
                if part.kind == syntax.PARAMETER and not takes_parameters:
                    colon = ":" if part.children else ""
                    command.children += [Node(syntax.BARE, first_char + part.text + colon), *part.children]
                else:
                    command.children.append(part)
                if part.kind == syntax.BARE and part.text == "--":
                    takes_parameters = False

    def _parameter(self) -> Node | None:
        start = self.at
        if self.take(*DASHES) and self.peek().isalpha():
            name = self.name("_-")
            if self.take(":"):
                self.skip()
                return Node(syntax.PARAMETER, name, [] if self.peek() in _ENDS_ELEMENT else [self._arguments()])
            if not self.peek() or (self.peek() in ENDS_WORD and self.peek() != ","):
                return Node(syntax.PARAMETER, name)
        self.at = start
        return None

    def _arguments(self) -> Node:
        """One argument, or several with commas between them."""
        self.take(",")
        items = [self.argument()]
        while True:
            self.skip()
            if not self.take(","):
                return Node(syntax.LIST, "", items) if len(items) > 1 else items[0]
            self.skip(newlines=True)
            items.append(self.argument())

    def _redirect(self) -> Node | None:
        start = self.at
        self.take(*"123456*")
        if not self.take(">>", ">"):
            self.at = start
            return None
        is_merge = self.take("&1", "&2")
        redirect = Node(syntax.REDIRECT, self.text[start : self.at])
        if not is_merge:
            self.skip()
            redirect.children = [self.argument()]
        return redirect

    def _expression(self) -> Node:
        expression = Node(syntax.EXPRESSION)
        parts = expression.children
        while True:
            awaits_operand = bool(parts) and parts[-1].kind == syntax.OPERATOR and parts[-1].text not in ("++", "--")
            self.skip(newlines=awaits_operand)
            if self.peek() in _ENDS_ELEMENT or (parts and self.peek() == "]"):
                return expression
            if operator := self.take(*_ASSIGNMENTS):
                self.skip(newlines=True)
                self.deeper()
                assignment = Node(syntax.ASSIGNMENT, operator, [expression, self._statement()])
                self.depth -= 1
                return assignment
            parts.append(self._redirect() or self._operand() or self._operator())

    def _operand(self) -> Node | None:
        if self.peek() == "[":
            return self.accessed(self._type())
        if self.peek().isalnum():
            return Node(syntax.BARE, self.name())
        value = self.value()
        return self.accessed(value) if value else None

    def _operator(self) -> Node:
        if sign := self.take("++", "--"):
            return Node(syntax.OPERATOR, sign)
        if self.take(*DASHES):
            return Node(syntax.OPERATOR, "-" + self.name().lower())
        self.at += 1
        return Node(syntax.OPERATOR, self.peek(-1))

    def _type(self) -> Node:
        start, level = self.at, 0
        while char := self.peek():
            self.at += 1
            level += (char == "[") - (char == "]")
            if not level:
                return Node(syntax.TYPE, self.text[start + 1 : self.at - 1].lower().removeprefix("system."))
        raise Unparsable('"]" is missing')
