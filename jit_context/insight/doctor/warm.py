"""Are the hooks warm, and which helpers are running? No rule depends on them."""

from collections.abc import Iterator

from jit_context import system
from jit_context.hosts.setups import SETUPS
from jit_context.index.tree import Tree
from jit_context.install.warm import is_warm
from jit_context.model.finding import Finding
from jit_context.runtime import warm_folder


def check_helpers(tree: Tree) -> Iterator[Finding]:
    """Silent for whoever has not asked for them."""
    if not system.exists(warm_folder.switch_path()):
        return
    files = [path for setup in SETUPS.values() for path in setup.files.hook_files(tree.root).values()]
    try:
        running = list(_describe_running())
    except OSError as error:
        message = f"No helper can use {error.filename}. {error.strerror}. Calls are answered in the ordinary way."
        yield Finding("warning", "warm", message, "Delete it. It is made anew when it is needed.")
        return
    if system.getenv("JIT_WARM") == "0":
        yield Finding("ok", "warm", "JIT_WARM is 0, so a coding agent that starts from here uses no helper.")
    elif any(map(is_warm, files)) and not running:
        yield Finding("ok", "warm", "The hooks are warm. No helper is running: one starts at a session's second call.")
    yield from running


def _describe_running() -> Iterator[Finding]:
    if system.exists(warm_folder.top_folder()):
        warm_folder.require_private(warm_folder.top_folder())
    for host in warm_folder.hosts():
        try:
            with warm_folder.HelperFolder(host) as folder:
                status = folder.status()
        except FileNotFoundError:
            continue  # it has just ended
        if status:
            helper, answered = status
            calls = "1 call" if answered == 1 else f"{answered:,} calls"
            message = f"A warm helper (process {helper}) is running for process {host}, and has answered {calls}."
            yield Finding("ok", "warm", message)
