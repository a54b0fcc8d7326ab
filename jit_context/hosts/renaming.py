"""A call to one of a host's own tools, as the same call to the tool that entries name."""

from jit_context.hosts.calls import read_call
from jit_context.model.call import ToolCall

Renamings = dict[str, tuple[str, dict[str, str]]]

_MOST_SPLITS = 16


def read_renamed(tool: str, tool_input: object, renamings: Renamings) -> ToolCall:
    """A rule can also cover the call by the host's own name for the tool."""
    usual_tool, keys = renamings.get(tool, (tool, {}))
    if isinstance(tool_input, dict):
        tool_input = {keys.get(key, key): value for key, value in tool_input.items()}
    call = read_call(usual_tool, tool_input)
    call.names.add(tool.lower())
    return call


def mcp_names(joined: str, separator: str) -> set[str]:
    """For a server's name and a tool's, joined by a sign that either may hold: the usual name for each reading."""
    words = joined.lower().split(separator, _MOST_SPLITS)
    return {f"mcp__{separator.join(words[:cut])}__{separator.join(words[cut:])}" for cut in range(1, len(words))}
