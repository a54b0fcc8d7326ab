"""Write an entry's text, so that jit and any reader of YAML both read back what was meant."""

import re
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence

import yaml

from jit_context.compiler.frontmatter import read_text
from jit_context.compiler.problems import Broken

Item = str | Mapping[str, str]  # of a list; a mapping is an example's scene
Frontmatter = Mapping[str, str | Sequence[Item] | None]

_NOT_TEXTS = ("always", "enabled", "confirm", "threshold", "ask_from")  # YAML may read these as truths and numbers
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def render(fields: Frontmatter, body: str) -> str:
    """Empty fields are left out. A value is quoted only if it would otherwise change."""
    lines = []
    for key, value in fields.items():
        if isinstance(value, str) and value:
            lines.append(f"{key}: {_spell(value, key, f'{key}: ', value)}")
        elif value:
            lines += [f"{key}:", *(f"  - {_spell_item(key, item)}" for item in value)]
    return "\n".join(["---", *lines, "---", body.strip("\n"), ""])


def _spell_item(key: str, item: Item) -> str:
    start = f"{key}:\n  - "
    if isinstance(item, str):
        return _spell(item, key, start, [item])
    pairs = [f"{name}: {_spell(text, key, f'{start}{name}: ', [{name: text}])}" for name, text in item.items()]
    return "\n    ".join(pairs)


def _spell(text: str, key: str, start: str, meant: object) -> str:
    """Return the plainest spelling of the text with which `start` goes on to give the key the value that is meant."""
    for spelling in _spellings(text):
        if _reads_as(start + spelling, key, meant):
            return spelling
    return _in_double_quotes(text)


def _spellings(text: str) -> Iterator[str]:
    yield text
    yield "'" + text.replace("'", "''") + "'"
    yield _in_double_quotes(text)
    yield "|-\n" + textwrap.indent(text, " " * 6)


def _in_double_quotes(text: str) -> str:
    return yaml.dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).strip()


def _reads_as(frontmatter: str, key: str, meant: object) -> bool:
    try:
        fields, _ = read_text(f"---\n{frontmatter}\n---")
        (in_yaml,) = yaml.load(frontmatter, _LOADER).values()
    except (Broken, yaml.YAMLError, ValueError, AttributeError):
        return False
    is_right_in_yaml = in_yaml == meant or (key in _NOT_TEXTS and isinstance(in_yaml, bool | int | float))
    return is_right_in_yaml and key in fields and fields[key].value == meant


def slug(text: str) -> str:
    """Return a file name, without its ending."""
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")[:60].strip("-") or "entry"
