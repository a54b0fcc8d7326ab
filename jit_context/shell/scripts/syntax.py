"""Cut code into tokens, and know the shapes of the statements that bind names: loops, functions and imports."""

from __future__ import annotations

from jit_context.model import limits
from jit_context.shell.syntax import PastLimit

NAME = "name"
STRING = "string"  # its children are TEXT, and a GROUP for each interpolation
TEXT = "text"
BACKTICKS = "backticks"  # a string that is run by a shell
GROUP = "group"  # its text is the opening bracket
SIGN = "sign"
END = "end"  # of a statement

_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_LONG_SIGNS = (
    "===",
    "!==",
    "...",
    "??",
    "==",
    "!=",
    "<=",
    ">=",
    "=>",
    "->",
    "=~",
    "!~",
    "&&",
    "||",
    "::",
    "?.",
    "&.",
    ":=",
    "+=",
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_BEFORE_A_VALUE = "if unless and or not return while until when split grep print puts join map typeof case"
_PERL_QUOTES = ("q", "qq", "qw", "qx", "qr", "m", "s", "tr", "y")


class Unreadable(Exception):
    """A quote or a bracket is never closed."""


class Token:
    indent = 0  # of the line after an END

    def __init__(self, kind: str, text: str = "", children: list[Token] | None = None) -> None:
        self.kind = kind
        self.text = text
        self.children = children or []


class Tokenizer:
    def __init__(self, language: str, code: str, depth: int = 0) -> None:
        self.language = language
        self.code = code
        self.at = 0
        self.depth = depth
        self.heredocs: list[tuple[Token, str, bool]] = []  # each awaits its body: its end mark, and if it interpolates

    def tokens(self, closer: str = "") -> list[Token]:
        self.depth += 1
        if self.depth > limits.COMMAND_DEPTH.most:
            raise PastLimit(limits.COMMAND_DEPTH)
        found: list[Token] = []
        lines_go_on = self.language == "perl" or closer in (")", "]") or (closer and self.language == "python")
        while self._skip_blanks():
            char = self.code[self.at]
            if char in ")]}":
                if char != closer:
                    raise Unreadable
                self.at += 1
                self.depth -= 1
                return found
            if char in "\n;":
                self.at += 1
                if char == "\n":
                    self._read_heredocs()
                awaits_operand = bool(found) and found[-1].kind == SIGN and found[-1].text in (",", "=", "+", ".", "=>")
                if char == ";" or not (lines_go_on or awaits_operand):
                    found.append(self._end(char))
            else:
                token = self._token(char, found[-1] if found else Token(END))
                if token.kind == SIGN and token.text == "." and found and found[-1].text == "\n":
                    found.pop()  # a chain of calls goes on
                found.append(token)
        if closer:
            raise Unreadable
        return found

    def _end(self, char: str) -> Token:
        end = Token(END, char)
        while self.code.startswith((" ", "\t"), self.at + end.indent):
            end.indent += 1
        return end

    def _skip_blanks(self) -> bool:
        """Skip comments too. Returns whether any code is left."""
        code, is_node = self.code, self.language == "node"
        while self.at < len(code):
            if code[self.at] in " \t\r":
                self.at += 1
            elif code.startswith("\\\n", self.at):
                self.at += 2
            elif code.startswith(("//", "#!") if is_node else "#", self.at):
                self.at = self._find("\n")
            elif is_node and code.startswith("/*", self.at):
                self.at = self._find("*/") + 2
            else:
                return True
        return False

    def _find(self, text: str) -> int:
        found = self.code.find(text, self.at)
        return len(self.code) if found < 0 else found

    def _token(self, char: str, before: Token) -> Token:
        if char in "([{":
            self.at += 1
            return Token(GROUP, char, self.tokens(_CLOSERS[char]))
        if char in "'\"`":
            return self._string("")
        if char.isalnum() or char == "_" or (char in "$@" and self.language != "python"):
            return self._word(before)
        if self.language != "python" and (token := self._special_quote(char, before)):
            return token
        sign = next((sign for sign in _LONG_SIGNS if self.code.startswith(sign, self.at)), char)
        self.at += len(sign)
        return Token(SIGN, sign)

    def _name(self) -> str:
        start, code = self.at, self.code
        while self.at < len(code) and (code[self.at].isalnum() or code[self.at] == "_"):
            self.at += 1
        return code[start : self.at]

    def _word(self, before: Token) -> Token:
        sigil = self.code[self.at] if self.code[self.at] in "$@" else ""
        self.at += len(sigil)
        name = sigil + self._name()
        following = self.code[self.at : self.at + 1]
        if self.language == "python":
            if following in ("'", '"') and name.lower() in ("r", "b", "f", "u", "rb", "br", "rf", "fr"):
                return self._string(name.lower())
        elif name == "$" and self.language != "node" and following and following in "#'\"`/\\;,.&!@$?":
            self.at += 1  # a variable that is named by a sign
        elif self.language == "perl" and name in _PERL_QUOTES and before.text not in ("->", "-", "::"):
            if following and following not in " \t\n=,;)}":
                return self._perl_quote(name)
        elif self.language == "ruby" and following in ("?", "!") and not self.code.startswith("=", self.at + 1):
            self.at += 1
        return Token(NAME, name)

    def _string(self, prefix: str) -> Token:
        mark = self.code[self.at]
        if self.language == "python" and self.code.startswith(mark * 3, self.at):
            mark *= 3
        self.at += len(mark)
        if self.language == "python":
            return Token(STRING, "", self._parts(mark, interpolates="f" in prefix, raw="r" in prefix))
        if self.language == "node":
            return Token(STRING, "", self._parts(mark, interpolates=mark == "`"))
        return Token(BACKTICKS if mark == "`" else STRING, "", self._parts(mark, mark != "'", raw=mark == "'"))

    def _parts(self, closer: str, interpolates: bool, raw: bool = False, opener: str = "") -> list[Token]:
        """Read the inside of a string, up to and including `closer`. With no closer, read all that is left."""
        code, parts, level = self.code, [], 0
        text: list[str] = []
        while self.at < len(code):
            char = code[self.at]
            if closer and code.startswith(closer, self.at) and not level:
                self.at += len(closer)
                break
            if char == "\\":
                escaped = code[self.at + 1 : self.at + 2]
                is_kept = raw or (escaped.isalnum() and escaped not in _ESCAPES)
                text.append(char + escaped if is_kept and escaped != closer else _ESCAPES.get(escaped, escaped))
                self.at += 2
            elif interpolates and self.language == "python" and code.startswith(("{{", "}}"), self.at):
                text.append(char)
                self.at += 2
            elif interpolates and char in "{$#@" and (inner := self._interpolation()) is not None:
                parts += [Token(TEXT, "".join(text)), Token(GROUP, "(", inner)]
                text = []
            else:
                if opener:
                    level += (char == opener) - (char == closer)
                text.append(char)
                self.at += 1
        else:
            if closer:
                raise Unreadable
        return [*parts, Token(TEXT, "".join(text))]

    def _interpolation(self) -> list[Token] | None:
        opener = {"python": "{", "node": "${", "ruby": "#{", "perl": "@{"}[self.language]
        if self.code.startswith(opener, self.at):
            self.at += len(opener)
            return self.tokens("}")
        following = self.code[self.at + 1 : self.at + 2]
        if self.language != "perl" or self.code[self.at] != "$" or not (following.isalpha() or following in ("_", "{")):
            return None
        self.at += 2 if following == "{" else 1
        variable = [Token(NAME, "$" + self._name())]
        if following == "{":
            self.at += self.code.startswith("}", self.at)
        elif variable[0].text in ("$ENV", "$ARGV") and self.code.startswith(("{", "["), self.at):
            variable.append(self._token(self.code[self.at], variable[0]))
        return variable

    def _delimited(self, interpolates: bool) -> list[Token]:
        """Read a string between any sign and its twin, as in `q{...}` and `%w[...]`."""
        opener = self.code[self.at : self.at + 1]
        self.at += 1
        closer = _CLOSERS.get(opener, opener)
        return self._parts(closer, interpolates, not interpolates, opener if opener != closer else "")

    def _perl_quote(self, name: str) -> Token:
        opener = self.code[self.at]
        parts = self._delimited(interpolates=name in ("qq", "qx"))
        if name == "qw":
            return _word_list(parts[0].text)
        if name in ("q", "qq", "qx"):
            return Token(BACKTICKS if name == "qx" else STRING, "", parts)
        if name in ("s", "tr", "y"):
            if opener in _CLOSERS:
                self._skip_blanks()
            else:
                self.at -= 1  # the middle sign closes one half and opens the other
            parts = self._delimited(interpolates=False)
        if "e" in self._name() and name == "s":  # the replacement is code
            return Token(GROUP, "{", Tokenizer("perl", parts[0].text, self.depth).tokens())
        return Token(NAME, "0")

    def _special_quote(self, char: str, before: Token) -> Token | None:
        """Read a regex, a heredoc or one of Ruby's `%` strings. Each starts with what may also be an operator."""
        code, at = self.code, self.at
        if self.language != "node" and code.startswith("<<", at):
            return self._heredoc()
        expects_value = before.kind in (SIGN, END) or (before.kind == NAME and before.text in _BEFORE_A_VALUE.split())
        starts_argument = before.kind == NAME and code[at - 1] == " " and code[at + 1 : at + 2] not in (" ", "=")
        if char == "/" and expects_value and code.startswith("//", at):
            self.at += 2
            return Token(SIGN, "||")
        if char == "/" and expects_value:
            self._skip_regex()
            return Token(NAME, "0")
        if char != "%" or self.language != "ruby" or not (expects_value or starts_argument):
            return None
        letter = code[at + 1 : at + 2] if code[at + 1 : at + 2].isalpha() else ""
        if code[at + 1 + len(letter) : at + 2 + len(letter)] not in tuple("([{<|!/"):
            return None
        self.at += 1 + len(letter)
        parts = self._delimited(interpolates=letter in ("", "Q", "x"))
        if letter in ("w", "W"):
            return _word_list(parts[0].text)
        return Token(BACKTICKS if letter == "x" else STRING, "", parts)

    def _skip_regex(self) -> None:
        in_class = False
        self.at += 1
        while (char := self.code[self.at : self.at + 1]) != "/" or in_class:
            if not char:
                raise Unreadable
            if char in "[]" and self.language == "node":
                in_class = char == "["
            self.at += 2 if char == "\\" else 1
        self.at += 1
        self._name()

    def _heredoc(self) -> Token | None:
        start = self.at
        self.at += 3 if self.code.startswith(("<<~", "<<-"), start) else 2
        mark = self.code[self.at] if self.code.startswith(("'", '"'), self.at) else ""
        self.at += len(mark)
        name = self._name()
        if not name.isupper() or not self.code.startswith(mark, self.at):
            self.at = start
            return None
        self.at += len(mark)
        token = Token(STRING)
        self.heredocs.append((token, name, mark != "'"))
        return token

    def _read_heredocs(self) -> None:
        waiting, self.heredocs = self.heredocs, []
        for token, name, interpolates in waiting:
            lines = []
            while self.at < len(self.code):
                line = self.code[self.at : self._find("\n") + 1]
                self.at += len(line)
                if line.strip() == name:
                    break
                lines.append(line)
            body = Tokenizer(self.language, "".join(lines), self.depth)
            token.children = body._parts("", interpolates, raw=not interpolates)


def _word_list(text: str) -> Token:
    items = []
    for word in text.split():
        items += [Token(STRING, "", [Token(TEXT, word)]), Token(SIGN, ",")]
    return Token(GROUP, "[", items)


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
        """The name of a parameter that takes all the rest starts with `*`."""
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
    """Take the definition of a named function in Python or JavaScript, if one comes next."""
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
    """Take `a` or `a, b`. Names in brackets count as standing without them."""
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
    """Return each name, with its module and the member of it: "" for the module itself, and `*` for all."""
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
    """Return each name of `a, b as c`, which may stand in brackets, with its alias."""
    inside = [child for token in tokens for child in (token.children if token.kind == GROUP else [token])]
    spelt = "".join(" " if token.text == "as" else token.text.strip() for token in inside)
    parted = [clause.partition(" ") for clause in spelt.split(",") if clause]
    return [(name, alias) for name, _, alias in parted]
