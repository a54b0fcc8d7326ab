"""Read frontmatter as people type it.

Most real rule files are not valid YAML, and YAML silently cuts `match: issue #12`. So a one-line value is the text as
typed, and so is each item of a list. PyYAML sees only quoted and block scalars, which leaves no room for a YAML bomb.
"""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from jit_context import user_files
from jit_context.compiler.problems import Broken, shorten
from jit_context.model import limits
from jit_context.model.entry import split_frontmatter

Value: TypeAlias = "str | list[Value] | dict[str, Value]"

_PROSE = {"title", "description", "applies", "does_not_apply", "match", "pattern", "source"}  # never a flow list
_KEEPS_COMMENT = _PROSE | {"confirm"}
_KEEPS_BACKSLASHES = {
    "match",
    "pattern",
    "require",
    "forbid",
    "unless",
    "until",
    "command",
    "contains",
    "before",
    "source",
}
_STARTS_MAPPING = re.compile(r"(command|file|prompt|reply|tool|edited|content|output|field|operator|pattern):(\s|$)")
_KEY = re.compile(r"""["']?([A-Za-z_][\w -]{0,40}?)["']?\s*:(.*)""", re.S)
_BLOCK_SCALAR = re.compile(r"[|>][-+\d]{0,2}\s*(#.*)?")
_QUOTED = re.compile(r"""("(?:\\.|[^"\\])*+"|'(?:[^']|'')*+')(\s+#.*)?""", re.S)
_TOKEN = re.compile(r"""\\.|"(?:\\.|[^"\\])*+"|(?<!\w)'[^']*+'|(?<!\S)#[^\n]*|[,\[\]{}]""", re.S)


class Field(NamedTuple):
    line: int
    value: Value
    quoted: bool = False  # its author has said where the text starts and ends


def read_file(data: bytes) -> user_files.TextFile:
    if len(data) > limits.ENTRY.most:
        raise Broken("It is larger than 1 MB. Split it, or link to the long part.")
    try:
        return user_files.decode(data)
    except user_files.Unreadable as error:
        raise Broken(error.reason) from error


def decode(data: bytes) -> str:
    return read_file(data).text


def read_document(data: bytes) -> tuple[dict[str, Field], str]:
    return read_text(read_file(data).text)


def read_text(text: str) -> tuple[dict[str, Field], str]:
    """Return a text's fields, by lower-case key, and its body."""
    try:
        lines, first, body = split_frontmatter(text)
    except ValueError as error:
        raise Broken("The frontmatter is never closed. End it with a line that is just ---.") from error
    return read_fields(lines or [], first), body


def read_fields(lines: list[str], first: int = 1, depth: int = 0) -> dict[str, Field]:
    if lines and lines[0][:1].isspace():
        lines = _dedent(lines)
    fields: dict[str, Field] = {}
    for number, head, more in _blocks(lines, first, (" ", "\t", "-", "]")):
        found = _KEY.fullmatch(head)
        if head.startswith(("<<<<<<< ", "=======", ">>>>>>> ")):
            raise Broken("It holds git's conflict markers. Finish the merge.", number)
        if not found:
            raise Broken(f'"{shorten(head.strip())}" is not a "key: value" line. Fix it, or indent it.', number)
        key = found[1].lower().replace("-", "_").replace(" ", "_")
        if key in fields:
            raise Broken(f"{key}: is also on line {fields[key].line}. Keep one of them.", number)
        inline = found[2].strip()
        fields[key] = Field(number, _value(key, inline, more, number, depth), bool(_QUOTED.fullmatch(inline)))
    return fields


def _blocks(lines: list[str], first: int, goes_on: tuple[str, ...]) -> list[tuple[int, str, list[str]]]:
    """Each line that starts something, with its number and the lines that continue it."""
    blocks: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(lines, first):
        if blocks and (not line or line.startswith(goes_on)):
            blocks[-1][2].append(line)
        elif line.strip() and not line.lstrip().startswith("#"):
            blocks.append((number, line, []))
    return blocks


def _dedent(lines: list[str]) -> list[str]:
    return textwrap.dedent("\n".join(lines)).split("\n")


def _value(key: str, inline: str, more: list[str], line: int, depth: int) -> Value:
    if depth > limits.VALUE_DEPTH.most:
        raise Broken(f"{key}: is nested too deeply. Write a text or a list.", line)
    if more and _BLOCK_SCALAR.fullmatch(inline):
        return _yaml(key, f"{inline}\n{textwrap.indent(chr(10).join(_dedent(more)), ' ')}", line).strip("\n")
    rest = [text.strip() for text in more if text.strip() and not text.lstrip().startswith("#")]
    if rest and (not inline or inline.startswith("#")):
        if rest[0] == "-" or rest[0].startswith(("- ", "-\t")):
            return list(_block_list(key, more, line, depth))
        inline = ""
    for offset, text in enumerate(more, 1):
        if inline[:1] not in ("", "[", "{", "'", '"') and re.match(r"\s+(mode|match|require|forbid):\s", text):
            raise Broken(f'"{shorten(text.strip())}" is indented, so it is part of {key}. Unindent it.', line + offset)
    text = "\n".join([inline, *rest]).strip()
    if key not in _PROSE and text.startswith(("[", "{")):
        bare = _without_comments(text)
        if bare[0] + bare[-1] == "[]" and _closes_last(bare):
            return [_value(key, item, [], line, depth + 1) for item in split_commas(bare[1:-1])]
        if bare[0] + bare[-1] == "{}" and _STARTS_MAPPING.match(bare[1:].lstrip()):
            return _mapping([" ".join(pair.split("\n")) for pair in split_commas(bare[1:-1])], line, depth)
    return _scalar(key, text, line)


def _block_list(key: str, lines: list[str], line: int, depth: int) -> Iterator[Value]:
    items = _dedent([text if not text.lstrip().startswith("#") or text[:4].isspace() else "" for text in lines])
    for number, head, more in _blocks(items, line + 1, (" ", "\t")):
        item = head.removeprefix("-").strip()
        if key in ("fires", "quiet", "conditions") and _STARTS_MAPPING.match(item):
            starts_block = _BLOCK_SCALAR.fullmatch(item.partition(":")[2].strip())
            rest = [text.removeprefix("  ") for text in more] if starts_block else _dedent(more)
            yield _mapping([item, *rest], number, depth)
        elif item or more:
            yield _value(key, item, more, number, depth + 1)


def _mapping(lines: list[str], line: int, depth: int) -> Value:
    return {key: field.value for key, field in read_fields(lines, line, depth + 1).items()}


def _scalar(key: str, text: str, line: int) -> str:
    quoted = _QUOTED.fullmatch(text)
    if not quoted:
        return (text if key in _KEEPS_COMMENT else _without_comments(text)).replace("\n", " ")
    inner = quoted[1][1:-1].replace("\n", " ")
    if text[0] == "'":
        return inner.replace("''", "'")
    if "\\" in inner and key not in _KEEPS_BACKSLASHES:
        try:
            return _yaml(key, quoted[1], line)
        except Broken:
            pass  # `"C:\shop"` is not YAML, and plainly means what it says
    return re.sub(r'\\([\\"])', r"\1", inner)


def _yaml(key: str, text: str, line: int) -> str:
    import yaml

    try:
        return str(yaml.load(text, yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise Broken(f"{key}: its lines are not a YAML block. Indent them alike, with spaces.", line) from error


def _without_comments(text: str) -> str:
    if "#" not in text:
        return text
    return _TOKEN.sub(lambda token: "" if token[0][0] == "#" else token[0], text).strip()


def _depths(text: str) -> Iterator[tuple[re.Match[str], int]]:
    depth = 0
    for token in _TOKEN.finditer(text.replace("#", "_")):
        depth = max(0, depth + (token[0] in ("[", "{")) - (token[0] in ("]", "}")))
        yield token, depth


def _closes_last(text: str) -> bool:
    """False for `[Tt]est/*.[ch]`, which only looks like a list."""
    return all(depth or token.end() == len(text) for token, depth in _depths(text))


def split_commas(text: str) -> list[str]:
    """Split at the commas that are outside quotes, brackets and braces."""
    cuts = [-1, *(token.start() for token, depth in _depths(text) if token[0] == "," and not depth), len(text)]
    return [item for at, start in enumerate(cuts[:-1]) if (item := text[start + 1 : cuts[at + 1]].strip())]


def as_list(value: Value) -> list[str]:
    """The texts in a value that is a list, or commas between items, or both: `["*.ts, *.js", "*.{c,h}"]`."""
    items = value if isinstance(value, list) else [value]
    pieces = [piece for item in items if isinstance(item, str) for piece in split_commas(item.replace("\n", ","))]
    return [piece[1:-1] if _QUOTED.fullmatch(piece) else piece for piece in pieces]
