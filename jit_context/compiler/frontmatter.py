"""Read frontmatter as people type it.

Most real rule files are not valid YAML, and YAML silently cuts `match: issue #12`. So a one-line value is the text as
typed, and so is each item of a list. PyYAML sees only quoted and block scalars, which leaves no room for a YAML bomb.
"""

import re
import textwrap
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from jit_context import user_files
from jit_context.compiler.problems import Broken, shorten
from jit_context.model import limits
from jit_context.model.entry import split_frontmatter

Value: TypeAlias = "str | list[Value] | dict[str, Value]"

_PROSE = {"title", "description", "applies", "does_not_apply", "match", "pattern", "source"}  # never a flow list
_KEEPS_COMMENT = _PROSE | {"confirm"}
_PATTERNS = {"match", "pattern", "require", "forbid", "unless", "until", "command", "contains", "before"}
_KEEPS_BACKSLASHES = _PATTERNS | {"source"}

# The keys that take several items, ours and other tools'. Their items may stand one to a line, with any bullet or none.
_LISTS_OF_PATHS = {"globs", "glob", "after", "within", "paths", "applyto", "branch"}
_LISTS_OF_COMMANDS = {"match", "command", "unless", "until", "before", "contains", "fires", "quiet"}
_LISTS_OF_WORDS = {"keywords", "keyword", "triggers", "tool", "tools", "mode", "require", "forbid", "agent", "host"}
_LISTS = _LISTS_OF_PATHS | _LISTS_OF_COMMANDS | _LISTS_OF_WORDS
_HOLD_MAPPINGS = ("fires", "quiet", "conditions")
_BULLET = re.compile(r"(?:[-*+–—]|\d+[.)])(?:\s+|$)|[•◦▪‣·●○■]\s*")
_INDENTED_KEY = re.compile(r"\s+(\w+):\s")
_FULL_LINE = 68  # a line this long may have been wrapped by a formatter
_IN_SMART_QUOTES = re.compile(r"[“„”«]([^“”„«»]*)[”“»]|‘([^‘’]*)’")
_STARTS_MAPPING = re.compile(r"(command|file|prompt|reply|tool|edited|content|output|field|operator|pattern):(\s|$)")
_KEY = re.compile(r"""["']?([A-Za-z_][\w -]{0,40}?)["']?\s*[:：](.*)""", re.S)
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
    for number, head, more in _blocks(lines, first, _goes_on_with_value):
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


def _goes_on_with_value(line: str) -> bool:
    return _is_indented(line) or line.startswith(("-", "]")) or bool(_BULLET.match(line))


def _is_indented(line: str) -> bool:
    return line[0].isspace()


def _blocks(lines: list[str], first: int, goes_on: Callable[[str], bool]) -> list[tuple[int, str, list[str]]]:
    """Return each line that starts something, with its number and the lines that continue it."""
    blocks: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(lines, first):
        if blocks and (not line or goes_on(line)):
            blocks[-1][2].append(line)
        elif line.strip() and not line.lstrip().startswith("#"):
            blocks.append((number, line, []))
    return blocks


def _dedent(lines: list[str]) -> list[str]:
    return textwrap.dedent("\n".join(lines)).split("\n")


def _value(key: str, inline: str, more: list[str], line: int, depth: int) -> Value:
    """Read what stands after a key or a bullet: `inline` on its own line, and `more` on the lines under it."""
    if depth > limits.VALUE_DEPTH.most:
        raise Broken(f"{key}: is nested too deeply. Write a text or a list.", line)
    if more and _BLOCK_SCALAR.fullmatch(inline):
        block = textwrap.indent("\n".join(_dedent(more)), " ")
        return _yaml(key, f"{inline}\n{block}", line).strip("\n")
    rest = [text.strip() for text in more if text.strip() and not text.lstrip().startswith("#")]
    if not rest:
        return _flow_value(key, inline, line, depth)

    is_list = key in _LISTS and not depth
    if not inline or inline.startswith("#"):
        inline = ""
        if key in _HOLD_MAPPINGS and _STARTS_MAPPING.match(rest[0]):
            return _mapping(_dedent(more), line + 1, depth)
        lacks_dashes = is_list and key not in _HOLD_MAPPINGS and not _is_yaml_list(more)
        if rest[0].split()[0] == "-" and not lacks_dashes:
            return list(_block_list(key, more, line, depth))
    text = "\n".join([inline, *rest]).strip()
    if _QUOTED.fullmatch(text) or _is_in_brackets(text):
        return _flow_value(key, text, line, depth)
    if inline or is_list:
        _check_for_indented_keys(key, more, line)
    if not is_list:
        return _flow_value(key, text, line, depth)
    items = _items_by_line(key, text.split("\n"))
    if len(items) == 1 and not _BULLET.match(text):
        return _flow_value(key, items[0], line, depth)
    return [_value(key, item, [], line, depth + 1) for item in items]


def _flow_value(key: str, text: str, line: int, depth: int) -> Value:
    """Read a list in brackets, a mapping in braces, or a text."""
    if key not in _PROSE and text.startswith(("[", "{")):
        bare = _without_comments(text)
        if bare[0] + bare[-1] == "[]" and _closes_last(bare):
            return [_value(key, item, [], line, depth + 1) for item in split_commas(bare[1:-1])]
        if bare[0] + bare[-1] == "{}" and _STARTS_MAPPING.match(bare[1:].lstrip()):
            return _mapping([" ".join(pair.split("\n")) for pair in split_commas(bare[1:-1])], line, depth)
    return _scalar(key, text, line)


def _check_for_indented_keys(key: str, more: list[str], line: int) -> None:
    """In prose, a line may well start with a word such as `before:`, so only the keys of a refusal count there."""
    for offset, text in enumerate(more, 1):
        indented = _INDENTED_KEY.match(text)
        if indented and indented[1] in (_LISTS | _PROSE if key in _LISTS else ("mode", "match", "require", "forbid")):
            raise Broken(f'"{shorten(text.strip())}" is indented, so it is part of {key}. Unindent it.', line + offset)


def _is_in_brackets(text: str) -> bool:
    bare = _without_comments(text)
    return bare[:1] + bare[-1:] in ("[]", "{}") and _closes_last(bare)


def _is_yaml_list(lines: list[str]) -> bool:
    """Each line has a dash, or is indented under one that has."""
    unindented = [text for text in _dedent(_without_comment_lines(lines)) if text and not _is_indented(text)]
    return all(text.split()[0] == "-" for text in unindented)


def _without_comment_lines(lines: list[str]) -> list[str]:
    """A deeply indented `#` may be part of a block of text."""
    return [text if not text.lstrip().startswith("#") or text[:4].isspace() else "" for text in lines]


def _items_by_line(key: str, lines: list[str]) -> list[str]:
    """Read one item from each line, without its bullet. A line that plainly goes on with the last is joined to it."""
    has_tight_dashes = key not in ("require", "forbid", "unless") and all(re.match(r"-[^\s-]", text) for text in lines)
    items: list[str] = []
    for before, text in zip(["", *lines], lines, strict=False):
        if bullet := _BULLET.match(text):
            items.append(text[bullet.end() :])
        elif has_tight_dashes:
            items.append(text[1:])
        elif before and _goes_on(key, before, text):
            items[-1] = items[-1].removesuffix(" \\") + " " + text
        else:
            items.append(text)
    items = [item if item.startswith("~") else item.removesuffix(",") for item in items]
    return [item for item in items if item]


def _goes_on(key: str, before: str, text: str) -> bool:
    if key in _LISTS_OF_PATHS or text.startswith("~"):
        return False
    if key in _LISTS_OF_COMMANDS and (text.startswith(("-", "|", "&")) or before.endswith((" \\", "|", "&"))):
        return True
    start_alike = before.split()[0] == text.split()[0]
    return len(before) >= _FULL_LINE and not before.endswith(",") and not start_alike


def _block_list(key: str, lines: list[str], line: int, depth: int) -> Iterator[Value]:
    for number, head, more in _blocks(_dedent(_without_comment_lines(lines)), line + 1, _is_indented):
        item = head.removeprefix("-").strip()
        if key in _HOLD_MAPPINGS and _STARTS_MAPPING.match(item):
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
        bare = (text if key in _KEEPS_COMMENT else _without_comments(text)).replace("\n", " ")
        # In a pattern, typographic quotes may be just what is looked for.
        return bare if key in ("match", "pattern", "contains", "unless") else without_smart_quotes(bare)
    inner = quoted[1][1:-1].replace("\n", " ")
    if text[0] == "'":
        return inner.replace("''", "'")
    if "\\" in inner and key not in _KEEPS_BACKSLASHES:
        try:
            return _yaml(key, quoted[1], line)
        except Broken:
            pass  # `"C:\shop"` is not YAML, and plainly means what it says
    return re.sub(r'\\([\\"])', r"\1", inner)


def without_smart_quotes(text: str) -> str:
    """Take off the typographic quotes that stand around the whole text."""
    quoted = _IN_SMART_QUOTES.fullmatch(text)
    return quoted[quoted.lastindex or 0].strip() if quoted else text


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
    """Return False for `[Tt]est/*.[ch]`, which only looks like a list."""
    return all(depth or token.end() == len(text) for token, depth in _depths(text))


def split_commas(text: str) -> list[str]:
    """Split at the commas that are outside quotes, brackets and braces."""
    cuts = [-1, *(token.start() for token, depth in _depths(text) if token[0] == "," and not depth), len(text)]
    return [item for at, start in enumerate(cuts[:-1]) if (item := text[start + 1 : cuts[at + 1]].strip())]


def as_list(value: Value) -> list[str]:
    """Return the texts of a list, of a text with commas, or of both: `["*.ts, *.js", "*.{c,h}"]`."""
    items = value if isinstance(value, list) else [value]
    pieces = [piece for item in items if isinstance(item, str) for piece in split_commas(item.replace("\n", ","))]
    return [piece[1:-1] if _QUOTED.fullmatch(piece) else without_smart_quotes(piece) for piece in pieces]
