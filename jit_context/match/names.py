"""Which calls a rule's `tool` covers."""

from jit_context.index.pattern import has_pieces
from jit_context.model.tools import of_unknown_server


def covers(wanted: list[str], names: set[str] | frozenset[str]) -> bool:
    """`wanted` may hold wildcards, as in `mcp__github__*`."""
    mcp_tools = [one.removeprefix("mcp__").partition("__")[2] or "*" for one in wanted if one.startswith("mcp__")]
    for one in [*wanted, *map(of_unknown_server, mcp_tools)]:
        if one in names:
            return True
        if "*" in one and any(has_pieces(one.split("*"), name) for name in names):
            return True
    return False
