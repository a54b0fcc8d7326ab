"""The one table of tool names. Rules and calls are both read through it, so they cannot disagree."""

BASH = "bash"
READ = "read"
EDIT = "edit"
WRITE = "write"
GLOB = "glob"
GREP = "grep"
AGENT = "agent"
SKILL = "skill"
WEB_FETCH = "webfetch"
WEB_SEARCH = "websearch"
POWERSHELL = "powershell"
PATCH = "apply_patch"

# For each kind of tool: its other spellings, and the narrower tools that a rule on it also covers.
TOOLS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    BASH: (("shell", "exec_command", "shell_command"), ("monitor", POWERSHELL)),
    READ: ((), ("view_image",)),
    EDIT: ((), ("multiedit", "notebookedit", PATCH)),
    WRITE: ((), ("notebookedit", PATCH)),
    GLOB: ((), ()),
    GREP: ((), ()),
    AGENT: (("task", "spawn_agent", "collaborationspawn_agent"), ()),
    SKILL: ((), ()),
    WEB_FETCH: (("web_fetch",), ()),
    WEB_SEARCH: (("web_search",), ()),
}
FILE_TOOLS = frozenset([READ, EDIT, WRITE])
WRITING_TOOLS = frozenset([EDIT, WRITE])
SEARCHING_TOOLS = frozenset([GLOB, GREP])


def known_names() -> list[str]:
    return [name for kind, (spellings, narrower) in TOOLS.items() for name in (kind, *spellings, *narrower)]


def usual_name(name: str) -> str:
    """What a rule's `tool` is stored as: `Shell` as `bash`. A narrower tool keeps its own name."""
    name = name.lower()
    return next((kind for kind, (spellings, _) in TOOLS.items() if name in spellings), name)


def names_of(tool: str) -> set[str]:
    """Every name by which a rule can cover a call to this tool."""
    name = tool.lower()
    return {name} | {kind for kind, (spellings, narrower) in TOOLS.items() if name in spellings or name in narrower}


def of_unknown_server(mcp_tool: str) -> str:
    """The name for an MCP tool whose host does not say which server it is of."""
    return f"mcp__?__{mcp_tool}"
