"""Are the hooks registered where the host looks, for every event that the entries need?"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from jit_context import git
from jit_context.errors import JitError
from jit_context.hosts.our_hooks import USER
from jit_context.hosts.setup import Registration, Setup, gaps_of
from jit_context.hosts.setups import SETUPS
from jit_context.index.tree import Tree
from jit_context.insight.doctor.round_trip import PLUGIN, try_command
from jit_context.install.registration import is_lost_in_subfolders
from jit_context.model.finding import Finding
from jit_context.runtime import trees
from jit_context.runtime.nested import nested_trees
from jit_context.runtime.stack import stack_at


def check_any_registered(root: str, start: str) -> Iterator[Finding]:
    absent = [
        setup
        for setup in SETUPS.values()
        if not (setup.registration(root, start).exists or setup.registration(root, root).exists)
    ]
    if len(absent) == len(SETUPS):
        mend = f"Run `jit init`. Its --host is one of {', '.join(SETUPS)}."
        yield Finding("error", "hooks", "No hooks are registered, so no entry is in force.", mend)
    elif absent:
        titles = ", ".join(setup.title for setup in absent)
        yield Finding("ok", "hosts", f"Not registered, and so not checked: {titles}. `jit init --host` adds one.")


def check_readable(setup: Setup, registration: Registration) -> Iterator[Finding]:
    """A file that `jit init` writes, and that cannot be read, may be the one that held the hooks."""
    for path in dict.fromkeys(setup.adapter.hook_files(registration.root).values()):
        try:
            setup.open(path)
        except JitError as error:
            is_harmless = registration.exists and path not in registration.commands
            mend = f"Then run `{setup.adapter.init_command}`."
            yield Finding("warning" if is_harmless else "error", "settings", str(error), mend)


def check_starting_folders(setup: Setup, registration: Registration) -> Iterator[Finding]:
    root, start = registration.root, registration.start
    mend = f"Start it in {root}, or run `{setup.adapter.init_command} --user`."
    if not registration.exists and setup.registration(root, root).exists:
        message = f"Started in {start}, {setup.title} does not load the hooks of {root}, so no rule is in force."
        yield Finding("error", "hooks", message, mend)
    elif is_lost_in_subfolders(root, setup):
        message = f"Started in a subfolder of {root}, {setup.title} does not load the hooks, so no rule holds there."
        yield Finding("warning", "folders", message, mend)


def check_hooks(setup: Setup, registration: Registration, tree: Tree) -> Iterator[Finding]:
    yield from setup.check_files(registration)
    sources = dict(registration.commands)
    if registration.has_plugin:
        sources[PLUGIN] = {setup.call_event: [setup.portable_command(USER)]}
    trips = {source: _try_commands(setup, events, source, registration.root) for source, events in sources.items()}
    working = [source for source in sources if all(trip.level != "error" for trip in trips[source])]
    present = {event for source in working or sources for event in _events_answered(setup, source)}
    yield from _check_events(setup, tree, present, working or list(sources))
    for source in sources:
        for trip in trips[source]:
            # Where another registration works, the events that it lacks have just been reported.
            yield trip._replace(level="warning") if working and trip.level == "error" else trip


def _events_answered(setup: Setup, source: str) -> Iterable[str]:
    """A host ignores the reply of a hook that runs in the background. Before a call, that is reported apart."""
    if source == PLUGIN:
        return setup.all_events
    hooks = setup.adapter.our_hooks(source)
    return [hook.event for hook in hooks if hook.event not in setup.result_events or not hook.definition.get("async")]


def _try_commands(setup: Setup, events: dict[str, list[str]], source: str, root: str) -> list[Finding]:
    commands = dict.fromkeys(command for of_event in events.values() for command in of_event)
    return list(dict.fromkeys(try_command(setup, command, source, root) for command in commands))


def _check_events(setup: Setup, tree: Tree, present: set[str], sources: list[str]) -> Iterator[Finding]:
    init = f"Run `{setup.adapter.init_command}`. It adds what is missing, and keeps the rest."
    needed = setup.events + setup.result_events if _has_rules_on_results(tree) else setup.events
    missing = [event for event in setup.all_events if event not in present]
    if lacking := [event for event in missing if event in needed]:
        message = f"{setup.title} has no hook for {', '.join(lacking)}, which entries need."
        yield Finding("warning" if set(lacking) <= set(setup.rare_events) else "error", "hooks", message, init)
        return
    yield Finding("ok", "hooks", f"Registered for {setup.title}: {', '.join(sources)}.")
    if missing:
        message = f"{setup.title} has no hook for {', '.join(missing)}. No rule depends on that yet, but a new one may."
        yield Finding("warning", "hooks", message, init)


def _has_rules_on_results(tree: Tree) -> bool:
    """A project's hooks serve the user's own tree and the nested ones too."""
    stack = stack_at(tree.root)
    others = [trees.load(other) for other in [*stack.trees, *nested_trees(stack)] if other.root != tree.root]
    return any(one.table(dimension).count("waits") for one in [tree, *others] for dimension in ("tools", "replies"))


def describe(setup: Setup) -> Iterator[Finding]:
    for title, abilities in setup.abilities.items():
        for gap in gaps_of(abilities):
            yield Finding("ok", "abilities", f"{title} cannot {gap.what}. {gap.instead}")
    for caveat in setup.caveats:
        yield Finding("ok", "abilities", f"{setup.title}: {caveat}")
    for title in setup.never_run:
        message = f"jit-context was never run in {title}, and follows its documents."
        yield Finding("warning", "abilities", message, "If you use it, see for yourself that a rule refuses there.")


def is_only_for_teammates(setup: Setup, registration: Registration) -> bool:
    """Its hooks came with the checkout. This user does not have that host, and works with another."""
    if setup.is_on_machine() or not _came_with_checkout(registration):
        return False
    for other in SETUPS.values():
        theirs = other.registration(registration.root, registration.start)
        if theirs.exists and (other.is_on_machine() or not _came_with_checkout(theirs)):
            return True
    return False


def _came_with_checkout(registration: Registration) -> bool:
    return all(git.is_tracked(Path(path)) for path in registration.commands)


def check_unregistered(setup: Setup, registration: Registration) -> Iterator[Finding]:
    """Warn of a host that seems to be in use. One that may run another's hooks by itself takes fewer signs."""
    borrowed = setup.adapter.borrowed_files(registration.start)
    is_in_project = setup.is_in_project(registration.root)
    signs = [is_in_project, setup.is_on_machine()]
    if not (any(signs) if borrowed else all(signs)):
        return
    loaded = [path for path in borrowed if setup.adapter.commands_in(path)]
    if loaded:
        loss = f"It runs the hooks in {loaded[0]} where it trusts the folder, but {setup.lost_when_borrowing}."
    else:
        loss = "No rule holds in it."
    place = "This project" if is_in_project else "This machine"
    message = f"{place} has signs of {setup.title}, which has no hooks of ours. {loss}"
    yield Finding("warning", "hooks", message, f"Run `{setup.adapter.init_command}`.")
