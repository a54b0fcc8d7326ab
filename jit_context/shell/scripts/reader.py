"""Follow code from top to bottom, taking every branch, and work out the values that it spells out.

This is no parser of any one language. It knows what the four share: assignments, calls, lists, loops over lists, and
ways to join strings. Whatever else it meets has an unknown value, and the calls inside it still count.
"""

from jit_context.hints import Callable
from jit_context.model import limits
from jit_context.shell.scripts import library
from jit_context.shell.scripts.acts import Acts, call_method, environment_variable, is_sql
from jit_context.shell.scripts.names import Names
from jit_context.shell.scripts.syntax import (
    BACKTICKS,
    END,
    GROUP,
    NAME,
    SIGN,
    STRING,
    TEXT,
    Cursor,
    Function,
    Token,
    Tokenizer,
    Unreadable,
    bindings,
    loops_first,
    take_function,
    take_names,
)
from jit_context.shell.scripts.values import Value, formatted, joined_path, listed, named, one_of, path_object
from jit_context.shell.syntax import PastLimit
from jit_context.shell.translation import Translation

_PREFIXES = ("const", "let", "var", "my", "our", "local", "await", "new", "async")
_ENDS_ARGUMENTS = ("or", "and", "if", "unless", "while", "until", "for", "foreach", "do", "end", "then", "else")
_KEYWORDS = (*_ENDS_ARGUMENTS, "in", "of", "as", "with", "return", "elif", "elsif", "assert", "try", "lambda")
_DOTS = (".", "?.", "&.", "::", "->")
_COMPARISONS = ("==", "===", "!=", "!==", "<=", ">=", "=~")
_WORK_PER_TOKEN = 20


def read(
    language: str, code: str, arguments: list[str], prints_result: bool, spend: Callable[[int], None]
) -> Translation | None:
    """Return None if the code's quotes or brackets do not pair up."""
    spend(len(code))
    try:
        tokens = Tokenizer(language, code).tokens()
    except Unreadable:
        return None
    reader = Reader(language, arguments, spend)
    results, _ = reader.sequence(tokens)
    reader.follow_uncalled_functions()
    acts = reader.acts
    if prints_result:
        acts.print(results[-1:])
    translation = Translation("\n".join(acts.commands))
    translation.calls, translation.queries = list(reader.calls), acts.queries
    if acts.may_start_more:
        mentions = acts.shown - acts.handed_over
        translation.exposed = [text for text in dict.fromkeys(reader.strings) if text not in mentions]
        translation.queries = list(dict.fromkeys([*acts.queries, *filter(is_sql, translation.exposed)]))
    return translation


class Reader:
    def __init__(self, language: str, arguments: list[str], spend: Callable[[int], None]) -> None:
        self.language = language
        self.spend = spend
        self.acts = Acts(language, spend)
        self.names = Names(self.acts, arguments)
        self.strings = list(arguments)
        self.calls: dict[str, None] = {}
        self.own_functions: list[Function] = []
        self.results: dict[Function, Value] = {}  # of a call whose arguments are not known
        self.depth = 0

    def sequence(self, tokens: list[Token], in_call: bool = False) -> tuple[list[Value], dict[str, Value]]:
        """Read the values of statements, arguments or items, and apart from them those that have a key."""
        self.spend(_WORK_PER_TOKEN * len(tokens))
        cursor = Cursor(loops_first(tokens) if self.language in ("python", "perl") else tokens)
        values: list[Value] = []
        options: dict[str, Value] = {}
        while cursor.at < len(cursor.tokens):
            if in_call and self._sees_key(cursor):
                key = cursor.next()
                cursor.next()
                options[key.text or self._atom(key).text] = self._expression(cursor)
            elif cursor.sees(END) or (cursor.sees(SIGN) and not cursor.sees(SIGN, "!")):
                if cursor.next().text in ("*", "...") and in_call and not cursor.sees(SIGN):
                    values += self._spread(self._expression(cursor))
            elif not (self._declaration(cursor) or (not in_call and self._python_assignment(cursor))):
                values.append(self._expression(cursor))
        return values, options

    def _sees_key(self, cursor: Cursor) -> bool:
        signs = {"python": ("=", ":"), "node": (":",)}.get(self.language, (":", "=>"))
        is_key = cursor.sees(STRING) or (cursor.sees(NAME) and cursor.peek().text not in _KEYWORDS)
        is_first = cursor.at == 0 or cursor.peek(-1).kind == END or cursor.peek(-1).text in (",", ":")
        return is_key and is_first and cursor.sees(SIGN, *signs, ahead=1)

    def _python_assignment(self, cursor: Cursor) -> bool:
        """Take `a, b = ...` or `a: Type = ...`, if one starts here."""
        start = cursor.at
        if self.language != "python" or not cursor.sees(NAME) or (start and cursor.peek(-1).kind != END):
            return False
        names = take_names(cursor)
        if cursor.sees(SIGN, ":") and cursor.sees(SIGN, "=", ahead=2):
            cursor.at += 2
        if cursor.at == start + 1 or not cursor.take(SIGN, "="):
            cursor.at = start
            return False
        values = [self._expression(cursor)]
        while cursor.take(SIGN, ","):
            values.append(self._expression(cursor))
        self.names.bind(names, [listed(values) if len(values) > 1 else values[0]])
        return True

    def follow_uncalled_functions(self) -> None:
        """Follow the functions that were never called, since they may be called in a way that was not seen."""
        for function in self.own_functions:
            if not function.was_called:
                self._run(function, [], {})

    def _run(self, function: Function, given: list[Value], options: dict[str, Value]) -> Value:
        learns_more = any(value.texts or value.items for value in [*given, *options.values()])
        if function.is_running or (function.was_called and not learns_more):
            return self.results.get(function, Value())
        self.spend(len(self.names.variables) + len(function.parameters))
        outer, self.names.variables = self.names.variables, dict(self.names.variables)
        for at, name in enumerate(function.parameter_names()):
            if name.startswith("*"):
                self.names.variables[name[1:]] = listed(given[at:])
            else:
                self.names.variables[name] = given[at] if at < len(given) else options.get(name, Value())
        self.names.variables.pop("return", None)
        function.was_called = function.is_running = True
        self.sequence(function.body)
        result = self.names.variables.get("return", Value())
        function.is_running, self.names.variables = False, outer
        if not learns_more:
            self.results[function] = result
        return result

    def _spread(self, value: Value) -> list[Value]:
        self.spend(len(value.spread()))
        return value.spread()

    def _declaration(self, cursor: Cursor) -> bool:
        """Take a function, an import, the head of a loop, or another keyword, if one comes next."""
        start = cursor.at
        if self.language == "node":
            cursor.take(NAME, "const", "let", "var", "async")
        if definition := take_function(self.language, cursor):
            name, function = definition
            self.names.variables[name] = named(f"own {name}")
            self.names.variables[name].function = function
            self.own_functions.append(function)
            return True
        word = cursor.peek().text if cursor.sees(NAME) else ""
        if word in ("import", "from", "use") and not cursor.sees(GROUP, "(", ahead=1):
            while not cursor.sees(END):
                cursor.next()
            for name, module, member in bindings(self.language, cursor.tokens[start : cursor.at]):
                self.names.add_import(name, module, member)
        elif word in ("for", "foreach"):
            cursor.next()
            self._loop(cursor)
        elif cursor.take(NAME, "return"):
            self.names.variables["return"] = self._expression(cursor)
        elif word in _KEYWORDS:
            cursor.next()
        else:
            return cursor.at > start  # a declaring keyword was taken
        return True

    def _loop(self, cursor: Cursor) -> None:
        if self.language == "node" and cursor.sees(GROUP, "("):
            head = Cursor(cursor.next().children)
            self._bind_loop_variable(head)
            self.sequence(head.tokens[head.at :])
        else:
            self._bind_loop_variable(cursor)

    def _bind_loop_variable(self, cursor: Cursor) -> None:
        cursor.take(NAME, *_PREFIXES)
        if self.language == "perl":
            has_name = cursor.sees(NAME) and cursor.sees(GROUP, "(", ahead=1) and cursor.peek().text.startswith("$")
            name = cursor.next() if has_name else Token(NAME, "$_")
            self.names.bind([name], self._operand(cursor).spread())
            return
        start = cursor.at
        names = take_names(cursor)
        if cursor.take(NAME, "in", "of"):
            self.names.bind(names, self._expression(cursor).looped_over())
        else:
            cursor.at = start

    def _expression(self, cursor: Cursor) -> Value:
        self.depth += 1
        if self.depth > 2 * limits.COMMAND_DEPTH.most:
            raise PastLimit(limits.COMMAND_DEPTH)
        while cursor.take(NAME, *_PREFIXES):
            pass
        if cursor.sees(SIGN, "=", ":=", ahead=1) and (cursor.sees(NAME) or cursor.sees(GROUP)):
            target = cursor.next()
            cursor.next()
            value = self._expression(cursor)
            self.names.assign(target, value)
        else:
            value = self._alternatives(cursor)
            if cursor.sees(NAME, "as") and cursor.sees(NAME, ahead=1):
                cursor.next()
                self.names.assign(cursor.next(), value)
        self.depth -= 1
        return value

    def _alternatives(self, cursor: Cursor) -> Value:
        """Of `a or b`, `a if c else b` and `c ? a : b`, either may be the value."""
        choices = [self._comparison(cursor)]
        while True:
            if self.language == "python" and cursor.take(NAME, "if"):
                self._comparison(cursor)
            elif cursor.take(SIGN, "?", "&&") or (self.language == "python" and cursor.take(NAME, "and")):
                choices[-1] = self._comparison(cursor)
                if cursor.take(SIGN, ":") and self.language != "python":
                    choices.append(self._comparison(cursor))
            elif cursor.take(SIGN, "||", "??") or (self.language == "python" and cursor.take(NAME, "or", "else")):
                choices.append(self._comparison(cursor))
            else:
                break
        if len(choices) == 1:
            return choices[0]
        self.spend(sum(len(choice.texts) for choice in choices))
        return one_of(choices)

    def _comparison(self, cursor: Cursor) -> Value:
        """A value that is only tested is not the result."""
        is_test = False
        while True:
            while cursor.take(SIGN, "!") or cursor.take(NAME, "not"):
                is_test = True
            value = Value() if cursor.sees(NAME, *_KEYWORDS) else self._sum(cursor)
            if not (cursor.take(SIGN, *_COMPARISONS) or cursor.take(NAME, "is", "in", "not", "eq", "ne")):
                return Value() if is_test else value
            cursor.take(NAME, "in")
            is_test = True

    def _sum(self, cursor: Cursor) -> Value:
        """Read operands that are joined as strings, lists or paths."""
        terms = [self._operand(cursor)]
        while True:
            is_adjacent = cursor.sees(STRING) and cursor.peek(-1).kind == STRING
            if is_adjacent or cursor.take(SIGN, "." if self.language == "perl" else "+"):
                terms.append(self._operand(cursor))
            elif cursor.take(SIGN, "/"):
                pair = [terms[-1], self._operand(cursor)]
                terms[-1] = path_object(joined_path(pair, self.spend))
            elif terms[-1].texts and cursor.take(SIGN, "%"):
                terms[-1] = formatted(terms[-1], self._operand(cursor).spread(), "%s", self.spend)
            else:
                break
        if len(terms) > 1 and terms[0].items is not None:
            return self._list([item for term in terms for item in self._spread(term)])
        value = self.acts.concatenate(terms)
        if len(terms) > 1:
            self.strings += value.texts
        return value

    def _list(self, items: list[Value]) -> Value:
        """A list of words may be a command for whatever it is handed to."""
        if len(items) > 1 and items[0].texts:
            self.strings.append(" ".join(item.text for item in items))
            self.spend(len(self.strings[-1]))
        return listed(items)

    def _operand(self, cursor: Cursor) -> Value:
        if cursor.sees(END) or cursor.sees(SIGN):
            if self.language == "perl" and cursor.sees(SIGN, "%") and cursor.sees(NAME, "ENV", ahead=1):
                cursor.next()
            else:
                return Value()
        value = self._atom(cursor.next())
        while True:
            is_dot = cursor.sees(SIGN, *_DOTS) and not (self.language == "perl" and cursor.sees(SIGN, "."))
            if is_dot and cursor.sees(NAME, ahead=1):
                cursor.next()
                value = self._access(value, cursor.next().text, cursor)
            elif cursor.sees(GROUP, "(") and value.name:
                value = self._call(value, *self.sequence(cursor.next().children, in_call=True))
            elif self._is_call_without_brackets(value, cursor):
                return self._call(value, self._bare_arguments(cursor), {})
            elif cursor.sees(GROUP, "[") or (cursor.sees(GROUP, "{") and value.name == "$ENV"):
                value = self._item(value, cursor.next())
            else:
                return value

    def _atom(self, token: Token) -> Value:
        if token.kind == NAME:
            return self.names.variables.get(token.text) or self.names.global_value(token.text, is_imported=False)
        if token.kind in (STRING, BACKTICKS):
            parts = [Value(part.text) if part.kind == TEXT else self._atom(part) for part in token.children]
            value = self.acts.concatenate(parts)
            self.strings += value.texts
            if token.kind == STRING:
                return value
            self.acts.start([value])
            return Value()
        is_object = token.text == "{" and self.language != "perl"
        values, options = self.sequence(token.children, in_call=is_object or token.text == "[")
        if token.text == "{":
            value = Value()
            value.options = options or {"": Value()}
            return value
        if token.text == "(" and not any(child.kind == SIGN and child.text == "," for child in token.children):
            return values[0] if len(values) == 1 else Value()
        return self._list(values)

    def _item(self, owner: Value, brackets: Token) -> Value:
        keys, _ = self.sequence(brackets.children)
        key = keys[0] if len(keys) == 1 else Value()
        if owner.secret == "":
            return environment_variable(key.text if key.texts else key.name)
        if owner.items is None:
            return owner.options.get(key.text, Value())
        if len(brackets.children) == 1 and not owner.is_choice and key.name.isdecimal() and len(key.name) < 9:
            return owner.items[int(key.name)] if int(key.name) < len(owner.items) else Value()
        return listed([item for item in self._spread(owner) if item.texts])  # a slice, or any one of them

    def _access(self, owner: Value, member: str, cursor: Cursor) -> Value:
        """Read what follows a dot."""
        if member in library.LOOP_METHODS and owner.items is not None:
            self._bind_block_parameter(cursor, one_of(self._spread(owner)))
        elif member == "then" and owner.is_imported:  # `import("fs").then(fs => ...)`
            self._bind_block_parameter(cursor, owner)
        value = self.names.member(owner, member)
        is_spelt_out = bool(value.texts) or value.secret is not None or value.items is not None
        if is_spelt_out or value.name in self.names.library_functions:
            return value
        given: list[Value] = []
        options: dict[str, Value] = {}
        if cursor.sees(GROUP, "("):
            given, options = self.sequence(cursor.next().children, in_call=True)
            self._note_call(value, given)
        elif self.language in ("python", "node") or (owner.name and owner.secret is None):
            return value
        elif cursor.sees(STRING):
            given = self._bare_arguments(cursor)
        return call_method(self.acts, owner, member, given, options)

    def _bind_block_parameter(self, cursor: Cursor, value: Value) -> None:
        """Take the `f` of `.forEach(f => ...)`, `.each { |f| ... }` and `.each do |f|`."""
        head = cursor.peek().children[:2] if cursor.sees(GROUP) else [cursor.peek(1), cursor.peek(2)]
        for token in head:
            name = token.children[0] if token.kind == GROUP and token.children else token
            if name.kind in (NAME, GROUP) and name.text not in ("function", "async"):
                self.names.assign(name, value)
                return

    def _is_call_without_brackets(self, value: Value, cursor: Cursor) -> bool:
        if self.language not in ("perl", "ruby") or value.name not in self.names.library_functions:
            return False
        if value.name == "eval" and cursor.sees(GROUP, "{"):  # Perl's `try`
            return False
        return not (cursor.sees(SIGN, "::", "=>") or (cursor.sees(SIGN, ".") and value.name == "Pathname"))

    def _bare_arguments(self, cursor: Cursor) -> list[Value]:
        given = []
        while not cursor.sees(END) and not cursor.sees(NAME, *_ENDS_ARGUMENTS):
            if cursor.sees(SIGN) and not cursor.sees(SIGN, "%"):
                break
            if cursor.sees(NAME) and cursor.sees(SIGN, ":", ahead=1):
                break
            start = cursor.at
            given.append(self._expression(cursor))
            is_handle = len(given) == 1 and cursor.sees(STRING)  # `print $file "text"`
            if cursor.at == start or not (cursor.take(SIGN, ",") or is_handle):
                break
        return given

    def _call(self, function: Value, given: list[Value], options: dict[str, Value]) -> Value:
        if function.function:
            return self._run(function.function, given, options)
        self._note_call(function, given)
        act = self.names.library_functions.get(function.name)
        if act is None:
            return Value()
        if self.language == "perl":
            given = [item for value in given for item in self._spread(value)]
            if act == library.OPEN:
                return self.acts.perl_open(given)
            if not given and act != library.PRINT:
                given = [self.names.variables.get("$_", Value())]
        return self.acts.do(act, function.name, given, options)

    def _note_call(self, function: Value, given: list[Value]) -> None:
        is_known = function.name in self.names.library_functions
        if "." in function.name and (is_known or function.is_imported):
            self.calls[function.name] = None
        if function.is_imported and not is_known and not self.acts.is_inert(function.name):
            self.acts.hand_over(given)
