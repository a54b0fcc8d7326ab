"""Hand a coding agent what your team knows, at the moment it applies.

The names in `__all__` are public. Every submodule is internal. The hook loads this file too, so each function imports
what it needs when it is called.
"""

from os import PathLike

from jit_context.hints import Any
from jit_context.version import VERSION

__all__ = ["evaluate", "rebuild"]
__version__ = VERSION


def rebuild(base: str | PathLike[str] = ".") -> dict[str, Any]:
    """Compile the tree at or above `base`, and return what `jit rebuild --json` prints."""
    from jit_context.runtime import trees
    from jit_context.runtime.indexer import build_all

    tree = trees.require(str(base))
    return build_all(tree).summary()


def evaluate(payload: dict[str, Any], base: str | PathLike[str] | None = None) -> dict[str, Any]:
    """Return what `jit dry-run --json` prints for a host's hook payload. Nothing is sent, logged or remembered."""
    from jit_context.hosts.registry import read_event
    from jit_context.insight.trial import try_event
    from jit_context.insight.whereabouts import project_folder, trees_for
    from jit_context.model.event import UNKNOWN

    start = project_folder(str(base or payload.get("cwd") or "."))
    event = read_event({"cwd": start, **payload})
    if event is None or event.kind == UNKNOWN:
        raise ValueError(f"no entry fires on hook_event_name {payload.get('hook_event_name')!r}")
    return try_event(trees_for(event, start), event)
