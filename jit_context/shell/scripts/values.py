"""What an expression stands for, as far as the code spells it out."""

from __future__ import annotations

from jit_context.hints import Callable
from jit_context.shell.scripts.syntax import Function

UNKNOWN = "${unknown}"  # stands in a text for a part that is only known when the code runs
EVERY_VARIABLE = "every variable"  # the name of a loop's variable that goes through the environment


class Value:
    name = ""  # of a function, module or constant: `os.path.join`
    is_imported = False  # the name starts with a module's
    is_path = False  # a path object, whose methods act on the file
    is_open_for_writing = False
    secret: str | None = None  # the environment variable that it holds, or "" for the whole environment
    items: list[Value] | None = None  # of a list
    function: Function | None = None  # one that the code defines
    is_choice = False  # it is one of its items, each of which is a list
    options: dict[str, Value] = {}  # of a dictionary or an object

    def __init__(self, *texts: str) -> None:
        self.texts = list(texts)  # each that it may have: a loop's variable has several

    @property
    def text(self) -> str:
        return self.texts[-1] if self.texts else UNKNOWN

    @property
    def is_literal(self) -> bool:
        return bool(self.texts) and not any(UNKNOWN in text for text in self.texts)

    def spread(self) -> list[Value]:
        return [self] if self.items is None else self.items

    def looped_over(self) -> list[Value]:
        if self.secret == "":
            return [named(EVERY_VARIABLE)]
        return [Value(key) for key in self.options] or self.spread()

    def pairs(self) -> Value:
        if self.secret == "":
            return listed([listed([named(EVERY_VARIABLE), self])])
        return listed([listed([Value(key), value]) for key, value in self.options.items()])


def named(name: str, is_imported: bool = False) -> Value:
    value = Value()
    value.name, value.is_imported = name, is_imported
    return value


def listed(items: list[Value]) -> Value:
    value = Value()
    value.items = items
    return value


def path_object(value: Value) -> Value:
    path = Value(*value.texts)
    path.is_path = True
    return path


def one_of(values: list[Value]) -> Value:
    """Make a value that may be any of these, as a loop's variable may."""
    value = Value(*(text for value in values for text in value.texts))
    value.is_path = any(one.is_path for one in values)
    value.secret = next((one.secret for one in values if one.secret is not None), None)
    if lists := [one for one in values if one.items is not None]:
        value.is_choice, value.items = True, lists
    return value


def combinations(values: list[Value], spend: Callable[[int], None]) -> list[list[str]]:
    """Return each way to choose one text of every value."""
    rows: list[list[str]] = [[]]
    for value in values:
        texts = value.texts or [UNKNOWN]
        spend(len(rows) * sum(len(text) + 1 for text in texts))
        if len(texts) == 1:
            for row in rows:
                row.append(texts[0])
        else:
            spend(len(texts) * sum(len(text) + 1 for row in rows for text in row))
            rows = [[*row, text] for row in rows for text in texts]
    return rows


def concatenated(values: list[Value], spend: Callable[[int], None], separator: str = "") -> Value:
    if len(values) == 1:
        return values[0]
    value = Value()
    if any(one.texts for one in values):
        value.texts = [separator.join(row) for row in combinations(values, spend)]
    value.secret = next((one.secret for one in values if one.secret is not None), None)
    return value


def joined_path(values: list[Value], spend: Callable[[int], None]) -> Value:
    return Value(*concatenated(values, spend, "/").texts)


def formatted(template: Value, values: list[Value], marker: str, spend: Callable[[int], None]) -> Value:
    """Fill in `%s` or `{}`."""
    first, *rest = template.text.split(marker)
    pieces = [Value(first)]
    for at, text in enumerate(rest):
        pieces += [values[at] if at < len(values) else Value(), Value(text)]
    return concatenated(pieces, spend)
