"""The folders from which hosts load a project's settings. The hook may load this."""

from jit_context import system
from jit_context.checkout import main_checkout


def checkout_top(folder: str) -> str:
    """The top of the git checkout or worktree that holds a folder, or "" if none does."""
    while folder and not system.exists(f"{folder}/.git"):
        folder = system.parent(folder)
    return folder


def repository_top(folder: str) -> str:
    """As `checkout_top`, but a linked worktree leads to the checkout that it was made from."""
    top = checkout_top(folder)
    return top and (main_checkout(top) or top)
