"""Which calls a rule's `tool` covers."""


def covers(wanted: list[str], names: set[str]) -> bool:
    """`wanted` may hold wildcards, as in `mcp__github__*`."""
    for one in wanted:
        if one in names:
            return True
        if "*" in one:
            from jit_context.index.pattern import has_pieces

            if any(has_pieces(one.split("*"), name) for name in names):
                return True
    return False
