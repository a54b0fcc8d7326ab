"""Write PowerShell out as POSIX shell, in which variables, pipes and substitutions are then followed as usual."""

from jit_context.hints import Callable
from jit_context.shell.powershell import cmdlets, parser
from jit_context.shell.powershell.cmdlets import (
    Bound,
    Cmdlet,
    Stage,
    Word,
    as_posix_path,
    concatenated,
    literal,
    reusable,
    runs_commands,
)
from jit_context.shell.powershell.parser import Node, parse
from jit_context.shell.translation import command, program_name, windows_variable

_ITEM = "psitem"  # the POSIX name of `$_`
_SAME_MEMBERS = ("fullname", "path", "pspath", "content", "trim", "tostring")
_TEXT_PARAMETERS = ("Object", "InputObject", "Message", "Value", "Pattern", "Body", "Command", "ArgumentList")
_WORK_PER_WORD = 150


def to_posix(text: str, spend: Callable[[int], None]) -> str:
    spend(len(text))
    return Translator(spend).statements(parse(text))


class Translator:
    def __init__(self, spend: Callable[[int], None]) -> None:
        self.spend = spend
        self.known: dict[str, list[Word]] = {}  # the variables that hold a list, or literal text
        self.lists: set[str] = set()
        self.tables: dict[str, list[list[Word]]] = {}  # as the arguments that each stands for
        self.beside: list[str] = []  # what is run while the words of the current statement are worked out

    def statements(self, statements: list[Node]) -> str:
        outer = self.beside
        lines: list[str] = []
        for statement in statements:
            self.beside = []
            posix = self._statement(statement)
            if lines:
                is_chained = statement.kind == parser.PIPELINE and statement.text
                lines.append(f" {statement.text} " if is_chained else "\n")
            lines.append(f"{{ {'; '.join([*self.beside, posix])}; }}" if self.beside else posix)
        self.beside = outer
        return "".join(lines) or ":"

    def _statement(self, statement: Node) -> str:
        if statement.kind == parser.PIPELINE:
            return self._pipeline(statement.children).posix
        if statement.kind == parser.ASSIGNMENT:
            return self._assignment(statement)
        if statement.kind == parser.FOREACH:
            items, body = statement.children
            return self._loop(_variable_name(statement.text), self._words(items), body)
        bodies = []
        for part in statement.children:
            if part.kind == parser.BLOCK:
                bodies.append(self.statements(part.children))
            elif part.kind in (parser.PIPELINE, parser.ASSIGNMENT):  # what is returned or thrown
                bodies.append(self.statements([part]))
            else:  # a condition, whose value is not shown
                self._run_beside(self._words(part))
        return f"if {'; '.join(bodies) or ':'}; then :; fi"

    def _loop(self, name: str, items: list[Word], body: Node) -> str:
        self.known.pop(name, None)
        listed = " ".join(word.posix for word in items)
        return f"for {name} in {listed}; do {self.statements(body.children)}; done"

    def _assignment(self, assignment: Node) -> str:
        target, source = assignment.children
        variable = target.children[-1] if target.children else target
        name = _variable_name(variable.text) if variable.kind == parser.VARIABLE else "unknown"
        operands = source.children[0].children if source.kind == parser.PIPELINE else []
        if len(operands) == 1 and operands[0].kind == parser.TABLE:
            self.tables[name] = self._table(operands[0])
            return ":"
        words = self._group([source])
        is_list = len(words) > 1 or (
            len(operands) == 1 and operands[0].kind == parser.GROUP and operands[0].text == "@("
        )
        if assignment.text != "=" and name in self.known:
            is_list = is_list or name in self.lists
            words = [*self._words(variable), *words]
        self.known.pop(name, None)
        self.lists.discard(name)
        if is_list:
            self._run_beside(words)
            self.known[name] = [reusable(word) for word in words]
            self.lists.add(name)
            return ":"
        value = concatenated(words)
        if value.is_literal and "$(…)" not in value.text:
            self.known[name] = [value]
        export = "export " if variable.text.lower().startswith("env:") else ""
        return f"{export}{name}={_with_slashes(value).posix}"

    def _table(self, table: Node) -> list[list[Word]]:
        """Spell a table as the arguments that it stands for when it is splatted."""
        arguments = []
        for key, statement in zip(table.children[::2], table.children[1::2], strict=True):
            words = self._group([statement])
            self._run_beside(words)
            arguments.append([_parameter(key.text, [reusable(word) for word in words])])
        return arguments

    def _run_beside(self, words: list[Word]) -> None:
        """The values of these nodes are not used, but the commands in them count."""
        if running := [word.posix for word in words if runs_commands(word)]:
            self.beside.append(" ".join([":", *running]))

    def _pipeline(self, elements: list[Node]) -> Stage:
        """A cmdlet stands as its POSIX act and, beside that, as it was typed, for rules that name it."""
        acts: list[str] = []
        spellings: list[list[str]] = []
        before: Stage | None = None
        for element in elements:
            parts = [part for part in element.children if part.kind != parser.REDIRECT]
            if element.kind == parser.EXPRESSION:
                words = self._expression(parts)
                stage = Stage(" ".join(["echo", *(word.posix for word in words)]), [reusable(w) for w in words])
            else:
                stage = self._command(parts, before, spellings)
            redirects = [self._redirect(part) for part in element.children if part.kind == parser.REDIRECT]
            if stage.posix or redirects:
                acts.append(" ".join([stage.posix or "tee", *redirects]))
            before = stage if stage.posix or not before else Stage(before.posix, stage.items)
        for at in (0, -1):
            typed = " | ".join(spelling[at] for spelling in spellings)
            if typed and typed not in self.beside[-1:]:
                self.beside.append(typed)
        posix = " | ".join(acts) or ":"
        self.spend(len(posix))
        return Stage(posix, before.items if before else None)

    def _redirect(self, redirect: Node) -> str:
        sign = redirect.text.lstrip("*3456")
        if not redirect.children:
            return sign if sign[0] == "2" else ""
        target = as_posix_path(concatenated(self._words(redirect.children[0])))
        return f"{sign} {'/dev/null' if target.text.lower() in ('$null', 'nul') else target.posix}"

    def _command(self, parts: list[Node], before: Stage | None, spellings: list[list[str]]) -> Stage:
        first, rest = parts[0], parts[1:]
        if first.kind == parser.BLOCK:
            return Stage(f"{{ {self.statements(first.children)}; }}")
        name = concatenated(self._words(first))
        lowered = name.text.lower()
        blocks = [part for part in rest if part.kind == parser.BLOCK]
        if lowered in ("foreach-object", "foreach", "%"):
            body = Node(parser.BLOCK, "", [statement for block in blocks for statement in block.children])
            items = before.items if before and before.items else [literal("$_")]
            return Stage(self._loop(_ITEM, items, body)) if blocks else Stage("", items)
        arguments = self._arguments(rest)
        words = [word for argument in arguments for word in argument]
        if lowered in cmdlets.FILTERS.split():
            self._run_beside(words)
            spellings.append([command(name.text.replace("?", "Where-Object"))])
            passed = before.items if before else None
            is_subset = lowered.startswith(("where", "?"))
            return Stage("", [_some_of(item) for item in passed] if passed and is_subset else passed)
        if cmdlet := cmdlets.look_up(name.text):
            bound = Bound(cmdlet.signature, cmdlet.positions, arguments)
            if bound.is_whole or lowered not in cmdlets.PROGRAMS_TOO:
                spellings += _spellings(cmdlet, name.text, bound)
                return self._act(cmdlet, bound, before, words)
        program = literal(program_name(name.text)) if name.is_literal else as_posix_path(name)
        if program.text in cmdlets.WINDOWS_PROGRAMS:
            return Stage(" ".join(["cmd /c", program.posix, *(word.posix for word in words)]))
        return Stage(" ".join([program.posix, *map(_native, arguments)]))

    def _act(self, cmdlet: Cmdlet, bound: Bound, before: Stage | None, words: list[Word]) -> Stage:
        stage = Stage(":") if "WhatIf" in bound else cmdlet.act(bound, before)
        running = [word for word in words if runs_commands(word)]
        self.spend(len(running) * len(stage.posix))
        self._run_beside(
            [word for word in running if word.posix not in stage.posix and as_posix_path(word).posix not in stage.posix]
        )
        return stage

    def _arguments(self, nodes: list[Node]) -> list[list[Word]]:
        arguments = []
        for node in nodes:
            if node.kind == parser.PARAMETER:
                attached = self._words(node.children[0]) if node.children else None
                arguments.append([_parameter(node.text, attached)])
            elif node.kind == parser.SPLAT and _variable_name(node.text) in self.tables:
                arguments += self.tables[_variable_name(node.text)]
            elif words := self._words(node):
                is_one_word = node.kind == parser.LIST and all(item.kind == parser.BARE for item in node.children)
                words[0].is_comma_list = is_one_word
                arguments.append(words)
            self.spend(_WORK_PER_WORD * len(arguments[-1] if arguments else ()))
        self.spend(_WORK_PER_WORD * len(arguments))
        return arguments

    def _words(self, node: Node) -> list[Word]:
        """Return one word, or one for each item of a list."""
        if node.kind in (parser.BARE, parser.TEXT):
            return [literal(node.text)]
        if node.kind in (parser.VARIABLE, parser.SPLAT):
            known = self.known.get(_variable_name(node.text))
            self.spend(sum(_WORK_PER_WORD + len(word.posix) for word in known or ()))
            return [reusable(word) for word in known] if known is not None else [_variable(node.text)]
        if node.kind == parser.LIST:
            return [word for item in node.children for word in self._words(item)]
        if node.kind == parser.JOINED:
            return [concatenated([word for part in node.children for word in self._words(part)])]
        if node.kind == parser.GROUP:
            return self._group(node.children)
        if node.kind == parser.ACCESS:
            return self._access(node.children[0], node.children[1:])
        if node.kind == parser.BLOCK:
            self.beside.append(f"if {self.statements(node.children)}; then :; fi")
        elif node.kind == parser.TABLE:
            self._table(node)
        return [literal("$unknown")]

    def _group(self, statements: list[Node]) -> list[Word]:
        only = statements[0] if len(statements) == 1 and statements[0].kind == parser.PIPELINE else None
        if only is None:
            return [_output_of(self.statements(statements))] if statements else []
        first = only.children[0]
        if len(only.children) == 1 and first.kind == parser.EXPRESSION:
            return self._expression([part for part in first.children if part.kind != parser.REDIRECT])
        stage = self._pipeline(only.children)
        if stage.items and stage.posix.startswith("ls "):
            self.beside.append(stage.posix)
            return stage.items
        return [literal("$PWD") if stage.posix == "pwd" else _output_of(stage.posix)]

    def _expression(self, parts: list[Node]) -> list[Word]:
        operators = {part.text for part in parts if part.kind == parser.OPERATOR}
        operands = [part for part in parts if part.kind not in (parser.OPERATOR, parser.TYPE)]
        words = [word for operand in operands for word in self._words(operand)]
        if any(part.kind == parser.TYPE and part.text in ("bool", "void") for part in parts):
            operators.add("cast")  # which shows nothing of the value
        if operators <= {","} or (operators <= {"+", ","} and len(words) > len(operands)):
            return words
        if operators == {"+"}:
            return [concatenated(words)]
        self._run_beside(words)
        return [literal("$unknown")]

    def _access(self, owner: Node, steps: list[Node]) -> list[Word]:
        words = self._words(owner)
        for step in steps:
            member = step.text.lower()
            given = self._group(step.children)
            method = f"{owner.text}::{member}" if owner.kind == parser.TYPE and step is steps[0] else member
            if member in _SAME_MEMBERS and not given:
                continue
            self._run_beside(words)
            if method.startswith("environment::getenvironmentvariable"):
                words = [_variable(f"env:{given[0].text}") if method[-1] != "s" and given else _output_of("printenv")]
            elif cmdlet := cmdlets.look_up(cmdlets.METHODS.get(method, "")):
                words = [_output_of(self._act(cmdlet, _method_arguments(cmdlet, given), None, given).posix)]
            else:
                self._run_beside(given)
                words = [literal("$unknown")]
        return words


def _method_arguments(cmdlet: Cmdlet, given: list[Word]) -> Bound:
    arguments = [[word] for word in given[: len(cmdlet.positions.split())]]
    if cmdlet.name == "Remove-Item" and given and given[-1].text.lower() == "$true":
        arguments += [[_parameter("Recurse", None)], [_parameter("Force", None)]]
    return Bound(cmdlet.signature, cmdlet.positions, arguments)


def _spellings(cmdlet: Cmdlet, typed_name: str, bound: Bound) -> list[list[str]]:
    """Spell a cmdlet by its name and its alias, unless POSIX has a command of that name. Its text is left out."""
    words = []
    for name, values in bound.given.items():
        if name in bound.named:
            words.append(f"-{name}")
        words += ["…"] if name in _TEXT_PARAMETERS else [word.text for word in values]
    posix_names = (*cmdlets.PROGRAMS_TOO, "type", "echo", "cd", "pushd", "popd", "pwd")
    is_alias = typed_name.lower() in cmdlet.aliases and typed_name.lower() not in posix_names
    if cmdlet.name in posix_names:
        return []
    return [[command(cmdlet.name, *words), command(typed_name if is_alias else cmdlet.name, *words)]]


def _native(argument: list[Word]) -> str:
    """Spell an argument as a program gets it."""
    first = argument[0]
    if first.attached:
        return concatenated([first, literal(":"), *first.attached]).posix
    return ("," if first.is_comma_list else " ").join(_with_slashes(word).posix for word in argument)


def _with_slashes(word: Word) -> Word:
    """Turn the backslashes round, if the text can only be a path."""
    head, backslash, _ = word.text.partition("\\")
    is_path = head in (".", "..", "~") or head[1:2] == ":" or (head.startswith(("$", "/")) and " " not in head)
    return as_posix_path(word) if backslash and is_path else word


def _some_of(item: Word) -> Word:
    return literal(item.text.removesuffix("*") + "$_" if item.text.endswith("/*") else item.text)


def _parameter(name: str, attached: list[Word] | None) -> Word:
    word = literal(f"-{name}")
    word.parameter, word.attached = name, attached
    return word


def _output_of(posix: str) -> Word:
    return Word(f'"$( {posix})"', "$(…)")


def _variable(name: str) -> Word:
    scope, _, bare = name.lower().rpartition(":")
    folder = windows_variable(bare) if scope == "env" else {"home": "$HOME", "pwd": "$PWD"}.get(bare)
    if folder or bare in ("true", "false", "null"):
        return literal(folder or f"${bare}")
    posix_name = _variable_name(name)
    return Word(f'"${{{posix_name}}}"', f"${posix_name}")


def _variable_name(name: str) -> str:
    """PowerShell's own variables ignore case, and have scopes."""
    scope, _, bare = name.rpartition(":")
    if bare == "_":
        return _ITEM
    if not (bare.isascii() and bare.isidentifier()):
        return "unknown"
    return bare.upper() if scope.lower() == "env" else bare.lower()
