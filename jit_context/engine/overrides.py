"""What the user overrides, and the commands for that, which no agent may run."""

from jit_context.index.tree import Tree
from jit_context.model import held
from jit_context.model.entry import is_named
from jit_context.model.hit import Hit
from jit_context.model.verdict import DENY, Verdict


def hold_switched_off(tree: Tree, hits: list[Hit]) -> None:
    for hit in hits:
        if not hit.held and any(is_named(hit.path, name) for name in tree.switched_off):
            hit.hold(held.SWITCHED_OFF)


def refuse_users_command(verdict: Verdict) -> None:
    """This needs no entry, so that nothing can switch it off."""
    command = f"`jit {verdict.users_command}`"
    reason = (
        f"[jit-context] Refused: {command} is the user's alone.\n"
        "If a rule is in your way, say which and why. The user can then run it in a terminal."
    )
    verdict.reason = f"{reason}\n\n{verdict.reason}" if verdict.decision == DENY else reason
    verdict.decision = DENY
    verdict.tell_user(f"refused the agent's call to {command}. Only you can run that, in a terminal.")
