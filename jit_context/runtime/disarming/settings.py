"""Would a call take our hooks out of a host's settings, or switch them off?"""

from jit_context import system
from jit_context.hosts.registered import every_host
from jit_context.index.tree import Tree
from jit_context.match.scan import Scan
from jit_context.runtime.disarming.changes import Changes

_AFTERWARDS = "Afterwards, `jit doctor` tells whether the rules are still in force."


def notices(trees: list[Tree], scan: Scan, changes: Changes) -> list[str]:
    event = scan.event
    folders = {event.cwd, event.starting_folder or event.cwd, *(tree.project for tree in trees)}
    found = []
    for host in every_host():
        paths = list(dict.fromkeys(path for folder in sorted(folders) for path in host.loaded_files(folder)))
        reached = [path for path in paths if changes.reaching(path)]
        if not reached:
            continue
        if event.host == host.NAME or any(map(host.commands_in, paths)):
            found += [notice for path in reached if (notice := _of_file(path, changes, scan))]
    return list(dict.fromkeys(found))


def _of_file(path: str, changes: Changes, scan: Scan) -> str:
    from jit_context.hosts import hook_edits

    before = system.read_text(system.real(path))
    holds_ours = hook_edits.holds_ours(before)
    for change in changes.reaching(path):
        if change.only_ignored and not hook_edits.is_usually_ignored(path):
            continue
        is_named = changes.names(path)
        after = change.text_after(before) if is_named else None
        if after is not None:
            if harm := hook_edits.harm(before, after):
                return f"this call would {harm} in {path}. {_AFTERWARDS}"
        elif holds_ours:
            return f"this call would change or remove {path}, on which our hooks depend. {_AFTERWARDS}"
        elif is_named and (scan.call.is_shell or hook_edits.names_a_switch(change.added)):
            return f"this call would change or remove {path}, which can switch our hooks off. {_AFTERWARDS}"
    return ""
