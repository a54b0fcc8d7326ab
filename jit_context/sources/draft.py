"""Write an entry's text so that it reads back as it was meant."""

import json
import re
from collections.abc import Mapping, Sequence

from jit_context.compiler.frontmatter import read_fields
from jit_context.compiler.problems import Broken

Item = str | Mapping[str, str]  # of a list; a mapping is an example's scene
Frontmatter = Mapping[str, str | Sequence[Item] | None]


def render(fields: Frontmatter, body: str) -> str:
    """Empty fields are left out. A value is quoted only if it would otherwise change."""
    lines = []
    for key, value in fields.items():
        if isinstance(value, str) and value:
            lines.append(f"{key}: {_spell(key, value, f'{key}: {{}}', value)}")
        elif value:
            lines += [f"{key}:", *(f"  - {_spell_item(key, item)}" for item in value)]
    return "\n".join(["---", *lines, "---", body.strip("\n"), ""])


def _spell_item(key: str, item: Item) -> str:
    if isinstance(item, str):
        return _spell(key, item, f"{key}:\n  - {{}}", [item])
    pairs = (f"{name}: {json.dumps(text, ensure_ascii=False)}" for name, text in item.items())
    return "{" + ", ".join(pairs) + "}"


def _spell(key: str, text: str, template: str, meant: object) -> str:
    block = "|\n" + "\n".join("    " + line for line in text.split("\n"))
    for spelling in (text, "'" + text.replace("'", "''") + "'", json.dumps(text, ensure_ascii=False), block):
        try:
            lines = re.split(r"\r\n?|\n", template.replace("{}", spelling))
            if "---" not in lines and read_fields(lines)[key].value == meant:
                return spelling
        except Broken:
            continue
    return json.dumps(text)


def slug(text: str) -> str:
    """A file name, without its ending."""
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")[:60].strip("-") or "entry"
