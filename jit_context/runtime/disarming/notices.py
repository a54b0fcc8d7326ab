"""What a call would do to the refusing rules, the hooks' settings and the installation."""

from jit_context import system
from jit_context.index.tree import Tree
from jit_context.match.scan import Scan
from jit_context.model.session import Session
from jit_context.runtime.disarming import commands, installation, rules, settings
from jit_context.runtime.disarming.changes import changes_of
from jit_context.runtime.trees import with_fresh_indexes


def announce(trees: list[Tree], scan: Scan, session: Session, notices: list[str]) -> None:
    """Add to `notices`. A call that arrives through two registrations is announced by the first."""
    event = scan.event
    if "tool" not in event.parts:
        return
    found = with_fresh_indexes(lambda: _of_call(trees, scan), notices)
    if found and (not event.call_id or session.first_time(f"told call {event.call_id} {system.digest(str(found))}")):
        notices += found


def _of_call(trees: list[Tree], scan: Scan) -> list[str]:
    """Raises StaleIndex."""
    notices = commands.notices(trees, scan.line.runs) if scan.call.is_shell else []
    changes = changes_of(scan)
    if changes:
        for tree in trees:
            notices += rules.notices(tree, changes)
        notices += settings.notices(trees, scan, changes)
        notices += installation.notices(changes)
    return notices
