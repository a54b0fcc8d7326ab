"""Compare releases of jit, and say which one an entry needs."""

import re

from jit_context.compiler.frontmatter import as_list, read_text
from jit_context.compiler.problems import Broken, shorten
from jit_context.version import VERSION

OTHER_WORDS_FOR_MODES = {
    **dict.fromkeys(["deny", "refuse", "reject", "forbid", "forbidden", "blocked", "blocking"], "block"),
    **dict.fromkeys(["prevent", "disallow", "stop"], "block"),
    **dict.fromkeys(["warn", "warning", "reminder"], "remind"),
    "redact": "mask",
}
# The release that brought each key and mode. An older one ignores the key, and rejects the mode.
NEWER_KEYS = dict.fromkeys(["before", "source", "only_if", "agent", "host", "enabled_from"], "0.3.0")
_NEWER_MODES = dict.fromkeys(["mask", *OTHER_WORDS_FOR_MODES], "0.3.0")


def release_numbers(version: str) -> list[int]:
    """Return its numbers, padded so that 0.3 equals 0.3.0."""
    numbers = [int(number) for number in re.findall(r"\d+", version)]
    return [*numbers, 0, 0, 0][:3]


def is_newer_than_this(version: str) -> bool:
    return release_numbers(version) > release_numbers(VERSION)


def read_version(typed: str) -> str:
    """Return the bare numbers of `0.3`, `v0.3.0` or `>=0.3`. Raises Broken."""
    version = re.fullmatch(r"(?:>=)?\s*[vV]?([0-9]{1,9}(?:\.[0-9]{1,9}){0,2})\+?", typed.strip())
    if not version:
        raise Broken(f'"{shorten(typed)}" is not a version. Write it as in {VERSION}.')
    return version[1]


def needed_by(text: str) -> str:
    """Return the first release that knows every key and mode of this entry, or "" if all releases do."""
    try:
        fields, _ = read_text(text)
    except Broken:
        return ""
    modes = as_list(fields["mode"].value) if "mode" in fields else []
    releases = [NEWER_KEYS.get(key, "") for key in fields] + [_NEWER_MODES.get(mode.lower(), "") for mode in modes]
    return max(releases, key=release_numbers, default="")
