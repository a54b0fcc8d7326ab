"""Which calls a rule's `tool` covers."""

_ALSO = {
    "task": ("agent",),
    "multiedit": ("edit",),
    "apply_patch": ("edit", "write"),
    "view_image": ("read",),
    "spawn_agent": ("agent",),
    "collaborationspawn_agent": ("agent",),
}


def names_of(tool: str) -> set[str]:
    return {tool.lower(), *_ALSO.get(tool.lower(), ())}


def covers(wanted: list[str], names: set[str]) -> bool:
    return any(one in names or ("*" in one and any(_fits(one, name) for name in names)) for one in wanted)


def _fits(wildcard: str, name: str) -> bool:
    from jit_context.index.pattern import has_pieces

    return has_pieces(wildcard.split("*"), name)
