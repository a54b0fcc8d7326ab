"""Secrets that are known by what stands before them: a name, a header or a program's option."""

from jit_context.hints import Iterator
from jit_context.secrets import REDACTED
from jit_context.secrets.found import LIKELY, POSSIBLE, SURE, Found, Haystack
from jit_context.secrets.values import (
    is_placeholder,
    looks_like_password,
    looks_random,
    mentions_secret,
    names_password,
    names_secret,
)

# Every name that can stand before a secret holds one of these.
_STEMS = (b"key", b"token", b"secret", b"pass", b"pwd", b"auth", b"credential", b"_dsn", b"_pat")
_HEADER_STEMS = (b"bearer", b"cookie", b"sig")
_LONGEST_NAME = 100
_LONGEST_GAP = 120  # between a name and its value
_LONGEST_VALUE = 8000
_LONGEST_JUDGED = 100  # of a longer value, the start says enough
_SHORTEST_SURE_VALUE = 6
_AFTER_NAME = frozenset("=: \t\r\n\"'\\>")
_END_OF_VALUE = frozenset(" \t\r\n\"'`;|&<>(),")
_SIGNS = ("=>", ":=", "=", ":")
_NAMES_WITHOUT_SIGN = ("secret_access_key", "_authtoken", "bearer")  # as in `npm config set _authToken VALUE`
_NAMES_OF_MANY_THINGS = ("KEY", "AUTH")
_WORDS_OF_REAL_KEYS = ("SECRET", "API", "PRIVATE", "ACCESS", "SIGNING", "ENCRYPTION", "MASTER", "LICENSE")
_SHORTEST_PASSPHRASE = 12
_QUERY_NAMES = ("key", "sig", "signature")
_SCHEMES = ("bearer", "basic", "token", "apikey", "digest", "bot", "key", "negotiate", "oauth")

# The programs that take a password after a short option, and whether it must be joined to the option.
_PASSWORD_OPTIONS = {b"mysql": True, b"mariadb": True, b"sshpass": False, b"login": False}
_LONGEST_COMMAND = 300
_END_OF_COMMAND = str.maketrans(dict.fromkeys(";|&", "\n"))


def after_names(haystack: Haystack, least: int) -> Iterator[Found]:
    text = haystack.text
    words = (span for stem in _STEMS + _HEADER_STEMS for span in haystack.words_with(stem))
    names = {(start, end) for start, end in words if text[end : end + 1] in _AFTER_NAME}
    covered = 0
    for start, end in sorted(names):
        if end - start <= _LONGEST_NAME and start >= covered:
            found = _after_name(text, start, end, least)
            if found and found.certainty >= least:
                yield found
                covered = found.end - _LONGEST_NAME  # a name at the very end of a value may have one of its own


def _after_name(text: str, name_start: int, name_end: int, least: int) -> Found | None:
    name = text[name_start:name_end]
    sign, at = _sign_after(text, name_start, name_end)
    if at == name_end:
        return None
    folded = name.lower()
    is_header = folded.endswith("authorization") or folded == "bearer"
    if is_header:
        at = _after_scheme(text, at)
    if folded.endswith("cookie") and sign == ":":
        return _cookies(text, at)
    is_variable = name.isupper() and text[name_end] == "=" and at == name_end + 1
    # In a line of `.env`, a semicolon is a part of the value. In a command, Jev must still see what follows it.
    is_setting = is_variable and least > POSSIBLE and text[name_start - 1 : name_start] in ("", "\n")
    start, end = _value_at(text, at, takes_any_sign=is_setting)
    value = text[start : min(end, start + _LONGEST_JUDGED)]
    if not value or (least == SURE and len(value) < _SHORTEST_SURE_VALUE):
        return None

    is_in_query = text[name_start - 1 : name_start] in ("?", "&") and folded in _QUERY_NAMES
    if is_header or is_in_query:
        if folded == "bearer" and len(value) < 12:
            return None
        return Found(start, end, name, SURE if looks_random(value) and not is_placeholder(value) else POSSIBLE)
    is_quoted = start > at
    is_variable = is_variable or (name.isupper() and is_quoted and text[name_end] == '"')  # an `env` in JSON
    is_variable = is_variable or (name.isupper() and _is_passphrase_in_yaml(text, name_end, value))
    is_sure = _cannot_be_code(name, value, is_variable, is_quoted) and not text.startswith("(", end)
    if least == SURE and not is_sure:
        return None
    if _is_prose(text, name, at, end):
        return None
    label = "a secret" if looks_random(name) else name.lstrip("-")  # a token may itself stand before a colon
    if names_secret(name) and not is_placeholder(value):
        return Found(start, end, label, SURE if is_sure else LIKELY)
    return Found(start, end, label, POSSIBLE) if mentions_secret(name) else None


def _sign_after(text: str, name_start: int, name_end: int) -> tuple[str, int]:
    """Give the sign that assigns to the name, and where the value starts. That is `name_end` if there is no value."""
    after = text[name_end : name_end + _LONGEST_GAP]
    rest = after.lstrip("\\\"']").lstrip(" \t")
    if rest.startswith(_SIGNS) and not rest.startswith(("==", "::")):
        sign = rest[:2] if rest.startswith(("=>", ":=")) else rest[0]
        rest = rest[len(sign) :]
        if sign == ":":
            rest = _after_type(rest)
        is_empty_variable = after.startswith("= ") and text[name_start:name_end].isupper()
        return sign, name_end if is_empty_variable else name_end + len(after) - len(rest.lstrip(" \t"))
    if after[0] == ">" and text[name_start - 1 : name_start] == "<":
        return ">", name_end + 1
    if rest.startswith(",") and text[max(0, name_start - 10) : name_start].rstrip(" \"'").endswith("define("):  # in PHP
        return ",", name_end + len(after) - len(rest[1:].lstrip(" "))
    if text[name_start:name_end].isupper() and "_" in text[name_start:name_end]:
        return "", name_end + _gap_in_listing(after)
    if after[0] not in " \t":
        return "", name_end
    name = text[name_start:name_end].lower()
    if name.startswith("-") or name.endswith(_NAMES_WITHOUT_SIGN):
        rest = after.lstrip(" \t").removeprefix("\\\r\n").removeprefix("\\\n").lstrip(" \t")
    elif name in ("password", "passphrase") and looks_like_password(rest.removeprefix("is ").partition(" ")[0]):
        rest = rest.removeprefix("is ")
    else:
        return "", name_end
    return "", name_end if rest.startswith("-") else name_end + len(after) - len(rest)


def _gap_in_listing(after: str) -> int:
    """Measure the gap after a variable's name in a table, or before the `value` of a pair. It is 0 if there is none."""
    rest = after.lstrip('", \t\r\n')
    if rest.lower().startswith(("value:", 'value":')):
        return len(after) - len(rest.partition(":")[2].lstrip(" "))
    return len(after) - len(after.lstrip(" \t")) if after.startswith(("  ", "\t")) else 0


def _after_type(rest: str) -> str:
    """Skip the type in `password: str = ...`."""
    annotation, sign, value = rest.partition(" = ")
    is_type = sign and len(annotation) <= 40 and not any(char in annotation for char in '\n",;(')
    return value if is_type else rest


def _after_scheme(text: str, at: int) -> int:
    """Skip `Bearer ` or the like, and a quote before it."""
    scheme, space, _ = text[at : at + 20].partition(" ")
    return at + len(scheme) + 1 if space and scheme.lstrip("\\\"'`").lower() in _SCHEMES else at


def _cookies(text: str, at: int) -> Found | None:
    start = at + 1 if text.startswith(('"', "'"), at) else at
    end = _first_of("\r\n\"'", text, start)
    if text.startswith("$", start):
        return None
    is_real = text.find("=", start, end) >= 0 and looks_random(text[start : min(end, start + 1000)], shortest=16)
    return Found(start, end, "a cookie", SURE if is_real else POSSIBLE)


def _first_of(signs: str, text: str, start: int) -> int:
    """Find where a long value ends."""
    end = min(len(text), start + _LONGEST_VALUE)
    for sign in signs:
        place = text.find(sign, start, end)
        end = end if place < 0 else place
    return end


def _value_at(text: str, at: int, takes_any_sign: bool = False) -> tuple[int, int]:
    """Give the start and end of a value, without its quotes. A reference such as `$TOKEN` gives an empty one."""
    opening = at + 1 if text.startswith(("b", "r", "u", "\\"), at) else at
    quote = text[opening : opening + 1]
    if quote in ('"', "'") or (quote == "`" and text[at - 1] == " "):
        at = opening + 1
        if quote == '"' and text.startswith("$", at):
            return at, at
        closing = _closing_quote(text, at, quote, is_escaped=text[opening - 1] == "\\")
        if closing >= 0:
            return at, closing
    if text.startswith(("$", "`", REDACTED), at):
        return at, at
    end, last = at, min(len(text), at + _LONGEST_JUDGED)
    while end < last:
        char = text[end]
        if char in _END_OF_VALUE:
            is_inside = char in "&," and text[end + 1 : end + 2].isalnum() and not _starts_parameter(text, end + 1)
            if not (is_inside or (takes_any_sign and not char.isspace())):
                break
        elif char == "\\" and text.startswith(("n", '"'), end + 1):
            break
        end += 1
    if end == at + _LONGEST_JUDGED:  # so long a value is encoded data, which only a space or a quote ends
        end = _first_of(" \r\n\"'", text, end)
    return at, end


def _closing_quote(text: str, start: int, quote: str, is_escaped: bool) -> int:
    """Find it on the same line, or give -1."""
    closing = text.find("\\" + quote if is_escaped else quote, start, start + _LONGEST_VALUE)
    while closing > start and not is_escaped and text[closing - 1] == "\\":
        closing = text.find(quote, closing + 1, start + _LONGEST_VALUE)
    return -1 if closing < 0 or text.find("\n", start, closing) >= 0 else closing


def _starts_parameter(text: str, at: int) -> bool:
    name, sign, _ = text[at : at + 30].partition("=")
    return bool(sign) and name.isidentifier()


def _cannot_be_code(name: str, value: str, is_variable: bool, is_quoted: bool) -> bool:
    """In source code, a secret's name is mostly given another name, an expression, or a word for a test."""
    if len(value) < _SHORTEST_SURE_VALUE or (" " in value and not is_variable):
        return False
    if is_variable and name.rstrip("0123456789") not in _NAMES_OF_MANY_THINGS:
        is_dotted_name = "." in value and all(part.isidentifier() for part in value.rstrip(",;").split("."))
        if is_dotted_name and not any(char.isdigit() for char in value):
            return False
        if is_quoted and _is_key_of_a_store(name, value):
            return False
        return looks_like_password(value) or not any(sign in value for sign in "([{")
    is_expression = not is_quoted and ("[" in value or "{" in value or value.partition(".")[0].isalpha())
    if is_expression:
        return False
    if looks_random(value, shortest=12) or (looks_like_password(value) and names_password(name)):
        return True
    has_many_signs = is_quoted and sum(sign in value for sign in "!#$%&(*+=@^") >= 4  # as Django's keys do
    return has_many_signs and looks_random("".join(filter(str.isalnum, value)), shortest=20)


def _is_key_of_a_store(name: str, value: str) -> bool:
    """`STORAGE_KEY = "theme-preference"` names a place, and opens nothing."""
    is_in_words = value.replace("-", "").replace("_", "").isalpha() and value.islower()
    return is_in_words and name.endswith("_KEY") and not any(word in name for word in _WORDS_OF_REAL_KEYS)


def _is_passphrase_in_yaml(text: str, name_end: int, value: str) -> bool:
    """The value is all that follows `NAME: ` on its line, and is too long and plain to be a type or an expression."""
    line = text[name_end : name_end + _LONGEST_JUDGED].partition("\n")[0].rstrip()
    is_in_words = value.replace("-", "").isalpha() and value.islower()
    return line == f": {value}" and is_in_words and len(value) >= _SHORTEST_PASSPHRASE


def _is_prose(text: str, name: str, at: int, end: int) -> bool:
    """It is a heading with a sentence after it, as in "Auth: how logins work"."""
    value, following = text[at:end], text[end : end + 2]
    is_sentence = value.isalpha() and value[1:].islower() and following[:1] == " " and following[1:].islower()
    return is_sentence and text.endswith(": ", 0, at) and not names_password(name)


def after_options(haystack: Haystack) -> Iterator[Found]:
    """Find the password in `mysql -pVALUE`, `docker login -p VALUE` and `curl -u name:VALUE`."""
    programs = _PASSWORD_OPTIONS if b" -p" in haystack.folded else {}  # which saves a search for each
    for program, must_be_joined in programs.items():
        for option, at in _options_of(haystack, program):
            if option.startswith("-p") and (option != "-p" or not must_be_joined):
                yield from _password_at(haystack.text, _after_gap(haystack.text, at + len("-p")))
    for option, at in _options_of(haystack, b"curl"):
        flag = "--user" if option.startswith("--") else option.partition("u")[0] + "u"
        if option.startswith(flag) and flag.lstrip("-").isalpha() and not option.startswith("--user-"):
            start = _after_gap(haystack.text, at + len(flag))
            user, colon, _ = haystack.text[start : start + _LONGEST_NAME].partition(":")
            if colon and " " not in user:
                yield from _password_at(haystack.text, start + len(user) + 1)


def _options_of(haystack: Haystack, program: bytes) -> Iterator[tuple[str, int]]:
    """Give each word that starts with a dash, in each command that names the program, and its place."""
    text = haystack.text
    at = 0
    for start, end in haystack.words_with(program):
        if start < at or not text.startswith(" ", end) or not haystack.folded.startswith(program, start):
            continue
        rest = text[end : end + _LONGEST_COMMAND].replace("\\\r\n", "   ").replace("\\\n", "  ").partition("\n")[0]
        if " -" in rest:
            at = end
            for word in rest.translate(_END_OF_COMMAND).partition("\n")[0].split(" "):
                if word.startswith("-"):
                    yield word, at
                at += len(word) + 1


def _after_gap(text: str, at: int) -> int:
    gap = text[at : at + _LONGEST_GAP]
    return at + len(gap) - len(gap.lstrip(" \t").removeprefix("\\\n").lstrip(" \t"))


def _password_at(text: str, at: int) -> Iterator[Found]:
    start, end = _value_at(text, at)
    value = text[start : min(end, start + _LONGEST_JUDGED)]
    if value:
        is_real = (looks_like_password(value) or looks_random(value)) and not is_placeholder(value)
        yield Found(start, end, "a password in a command", SURE if is_real else POSSIBLE)
