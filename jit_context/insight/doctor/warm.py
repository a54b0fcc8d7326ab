"""Which helpers are running, and if none is, why not? No rule depends on them."""

from collections.abc import Iterator

from jit_context import system
from jit_context.index.tree import Tree
from jit_context.model.finding import Finding
from jit_context.runtime import warm_folder

_ORDINARY = "Calls are answered in the ordinary way, which is slower."


def check_helpers(tree: Tree) -> Iterator[Finding]:
    if system.WINDOWS:
        return
    if system.exists(warm_folder.off_path()):
        reason = system.printable(system.read_text(warm_folder.off_path()).strip())
        yield Finding("ok", "warm", f"The helper is switched off. {reason} To try it again, run `jit init --warm`.")
        return
    try:
        findings = list(_describe_helpers())
    except OSError as error:
        message = f"No helper can use {error.filename}. {error.strerror}. {_ORDINARY}"
        yield Finding("warning", "warm", message, "Delete it. It is made anew when it is needed.")
        return
    if system.getenv("JIT_WARM") == "0":
        yield Finding("ok", "warm", "JIT_WARM is 0, so a coding agent that starts from here uses no helper.")
    elif not findings:
        yield Finding("ok", "warm", "No helper is running. One starts with each session.")
    yield from findings


def _describe_helpers() -> Iterator[Finding]:
    if system.exists(warm_folder.top_folder()):
        warm_folder.require_private(warm_folder.top_folder())
    for path in filter(warm_folder.host_of, warm_folder.folders()):
        try:
            with warm_folder.HelperFolder(path) as folder:
                status, failure = folder.status(), folder.failure()
        except FileNotFoundError:
            continue  # it has just ended
        if status:
            helper, answered = status
            calls = "1 call" if answered == 1 else f"{answered:,} calls"
            message = (
                f"A warm helper (process {helper}) is running for process {folder.host}, and has answered {calls}."
            )
            yield Finding("ok", "warm", message)
        elif failure and warm_folder.is_alive(folder.host):
            message = f"The helper for process {folder.host} gave up: {system.printable(failure)}. {_ORDINARY}"
            yield Finding("warning", "warm", message, "Put that right. The next session tries another.")
