"""The shapes of statements that bind names: loops, functions and assignments to several names."""

from jit_context.shell.scripts.tokens import END, GROUP, NAME, SIGN, STRING, Token

_NOTHING = Token(END)


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = 0

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.at + ahead] if self.at + ahead < len(self.tokens) else _NOTHING

    def next(self) -> Token:
        self.at += 1
        return self.peek(-1)

    def sees(self, kind: str, *texts: str, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        return token.kind == kind and (not texts or token.text in texts)

    def take(self, kind: str, *texts: str) -> bool:
        is_there = self.sees(kind, *texts)
        if is_there:
            self.at += 1
        return is_there


class Function:
    was_called = False
    is_running = False

    def __init__(self, parameters: list[Token], body: list[Token]) -> None:
        self.parameters = parameters
        self.body = body

    def parameter_names(self) -> list[str]:
        """One that takes all the rest starts with `*`."""
        names, prefix, expects_name = [], "", True
        for token in self.parameters:
            if token.kind == SIGN and token.text == ",":
                prefix, expects_name = "", True
            elif token.kind == SIGN and token.text in ("*", "..."):
                prefix = "*"
            elif token.kind == NAME and expects_name:
                names.append(prefix + token.text)
                expects_name = False
        return names


def take_function(language: str, cursor: Cursor) -> tuple[str, Function] | None:
    """The definition of a named function in Python or JavaScript, if one comes next."""
    keyword = {"python": "def", "node": "function"}.get(language, "")
    if cursor.sees(NAME, keyword) and cursor.sees(NAME, ahead=1) and cursor.sees(GROUP, "(", ahead=2):
        indent = cursor.peek(-1).indent if cursor.at else 0
        _, name, parameters = cursor.next(), cursor.next(), cursor.next()
        body = _indented_block(cursor, indent) if language == "python" else cursor.next().children
        return name.text, Function(parameters.children, body)
    if language != "node" or not (cursor.sees(NAME) and cursor.sees(SIGN, "=", ahead=1)):
        return None
    start = 3 if cursor.sees(NAME, "async", ahead=2) else 2
    if not cursor.sees(SIGN, "=>", ahead=start + 1):
        return None
    name, parameters = cursor.peek(), cursor.peek(start)
    cursor.at += start + 2
    if cursor.sees(GROUP, "{"):
        body = cursor.next().children
    else:
        body = [Token(NAME, "return")]
        while not cursor.sees(END) and not cursor.sees(SIGN, ","):
            body.append(cursor.next())
    return name.text, Function(parameters.children if parameters.kind == GROUP else [parameters], body)


def _indented_block(cursor: Cursor, indent: int) -> list[Token]:
    start = cursor.at
    while cursor.at < len(cursor.tokens):
        starts_line = cursor.sees(END, "\n") and not cursor.sees(END, ahead=1)
        if starts_line and cursor.peek().indent <= indent:
            break
        cursor.next()
    return cursor.tokens[start : cursor.at]


def take_names(cursor: Cursor) -> list[Token]:
    """`a` or `a, b`. Names in brackets count as standing without them."""
    names = []
    while cursor.sees(NAME) or cursor.sees(GROUP):
        token = cursor.next()
        names += [token] if token.kind == NAME else [child for child in token.children if child.kind == NAME]
        if not cursor.take(SIGN, ","):
            break
    return names


def loops_first(tokens: list[Token]) -> list[Token]:
    """Turn `f(x) for x in items` round, so that the variable is known when it is used."""
    ordered: list[Token] = []
    statement: list[Token] = []
    loop: list[Token] = []
    for token in [*tokens, _NOTHING]:
        is_loop = token.kind == NAME and token.text in ("for", "foreach")
        follows_block = bool(statement) and statement[-1].kind == GROUP and statement[-1].text == "{"
        if token.kind == END:
            ordered += [*loop, Token(END), *statement, token] if loop else [*statement, token]
            statement, loop = [], []
        elif loop or (is_loop and statement and not follows_block):
            loop.append(token)
        else:
            statement.append(token)
    return ordered


def bindings(language: str, statement: list[Token]) -> list[tuple[str, str, str]]:
    """Each name, with its module and the member of it: "" for the module itself, and `*` for all."""
    keyword, rest = statement[0].text, statement[1:]
    if language == "node" and keyword == "import":
        return _javascript(rest)
    if language == "perl" and keyword == "use" and rest and not rest[0].text.lstrip("v").isdigit():
        return [("", rest[0].text, "")]
    if language != "python":
        return []
    if keyword == "import":
        found = []
        for module, alias in _clauses(rest):
            package = module.partition(".")[0]
            found.append((alias, module, "") if alias else (package, package, ""))
        return found
    texts = [token.text for token in rest]
    if keyword != "from" or "import" not in texts:
        return []
    middle = texts.index("import")
    module = "".join(texts[:middle])
    return [(alias or member, module, member) for member, alias in _clauses(rest[middle + 1 :])]


def _javascript(tokens: list[Token]) -> list[tuple[str, str, str]]:
    if len(tokens) < 3 or tokens[-1].kind != STRING or not tokens[-1].children:
        return []
    module, names = tokens[-1].children[0].text, tokens[:-2]
    members = _clauses([token for token in names if token.kind == GROUP])
    wholes = _clauses([token for token in names if token.kind != GROUP])
    return [(alias or name, module, name) for name, alias in members] + [
        (alias or name, module, "") for name, alias in wholes
    ]


def _clauses(tokens: list[Token]) -> list[tuple[str, str]]:
    """Each name of `a, b as c`, which may stand in brackets, with its alias."""
    inside = [child for token in tokens for child in (token.children if token.kind == GROUP else [token])]
    spelt = "".join(" " if token.text == "as" else token.text.strip() for token in inside)
    parted = [clause.partition(" ") for clause in spelt.split(",") if clause]
    return [(name, alias) for name, _, alias in parted]
