"""Put an entry's text in shadow, where it only logs what it would do."""

from jit_context.compiler.frontmatter import Field, as_list, read_text
from jit_context.compiler.problems import Broken


def is_in_shadow(text: str) -> bool:
    try:
        return "shadow" in _modes(read_text(text)[0])
    except Broken:
        return False


def in_shadow(text: str) -> str:
    """The text starts with a `---` line. A broken entry stays as it is, since it does nothing anyway."""
    try:
        fields, _ = read_text(text)
    except Broken:
        return text
    lines = text.split("\n")
    start = end = 1
    if "mode" in fields:
        start = fields["mode"].line - 1
        later_keys = [field.line - 1 for field in fields.values() if field.line - 1 > start]
        end = min([*later_keys, lines.index("---", 1)])
    modes = dict.fromkeys([*_modes(fields), "shadow"])
    lines[start:end] = [f"mode: {', '.join(modes)}"]
    return "\n".join(lines)


def _modes(fields: dict[str, Field]) -> list[str]:
    return as_list(fields["mode"].value) if "mode" in fields else []
