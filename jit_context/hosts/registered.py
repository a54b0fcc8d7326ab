"""What the hook may ask of the hosts' settings. A new host is listed here, in `setups` and in `wires`."""

from jit_context.hosts.common_files import Files


def every_host() -> list[Files]:
    from jit_context.hosts.claude import files as claude
    from jit_context.hosts.codex import files as codex
    from jit_context.hosts.copilot import files as copilot
    from jit_context.hosts.cursor import files as cursor
    from jit_context.hosts.gemini import files as gemini
    from jit_context.hosts.opencode import files as opencode

    return [claude, codex, gemini, copilot, opencode, cursor]


def hears_results(root: str, host: str, starting_folder: str = "") -> bool:
    """Whether the hook is registered for the event after a call."""
    for files in every_host():
        if host == files.NAME:
            paths = {*files.loaded_files(root), *files.loaded_files(starting_folder or root)}
            paths.update(files.borrowed_files(starting_folder or root))
            events = {event.lower() for path in paths for event in files.commands_in(path)}
            return files.RESULT_EVENT.lower() in events  # a borrowed file may spell it with another case
    return False


def init_command(host: str) -> str:
    """What registers the hooks with this host. The first host is the default."""
    return "jit init" if host == every_host()[0].NAME else f"jit init --host {host}"
