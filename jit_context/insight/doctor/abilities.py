"""What a host does otherwise than the entries say, by its adapter's declarations."""

from collections.abc import Iterator

from jit_context.hosts.common_setup import Registration, Setup
from jit_context.hosts.declarations import gaps_of
from jit_context.hosts.registered import init_command
from jit_context.model.finding import Finding


def describe(setup: Setup) -> Iterator[Finding]:
    for title, abilities in setup.abilities.items():
        for gap in gaps_of(abilities):
            yield Finding("ok", "abilities", f"{title} cannot {gap.what}. {gap.instead}")
    for caveat in setup.caveats:
        yield Finding("ok", "abilities", f"{setup.title}: {caveat}")
    for title in setup.never_run:
        message = f"jit-context was never run in {title}, and follows its documents."
        yield Finding("warning", "abilities", message, "If you use it, see for yourself that a rule refuses there.")


def check_borrowing(setup: Setup, registration: Registration) -> Iterator[Finding]:
    """For a host that we are not registered with, but that runs another's hooks by itself."""
    borrowed = setup.files.borrowed_files(registration.start)
    if not borrowed or not setup.is_in_use(registration.root):
        return
    loaded = [path for path in borrowed if setup.files.commands_in(path)]
    if loaded:
        loss = f"It runs the hooks in {loaded[0]} where it trusts the folder, but {setup.lost_when_borrowing}."
    else:
        loss = "No rule holds in it."
    message = f"There are signs of {setup.title}, which has no hooks of ours. {loss}"
    yield Finding("warning", "hooks", message, f"Run `{init_command(setup.name)}`.")
