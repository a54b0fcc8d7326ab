"""Git worktrees, as far as their files tell."""

from jit_context import system


def main_checkout(folder: str) -> str | None:
    """If `folder` is the top of a linked worktree, the checkout that it was made from."""
    pointer = system.read_text(f"{folder}/.git", 4096)
    if not pointer.startswith("gitdir:"):
        return None
    record = system.absolute(pointer[7:].strip(), folder)
    common, found, _ = record.rpartition("/worktrees/")
    # Only the repository's own record proves it: any folder can hold a `.git` file that claims a parent.
    claimed = system.read_text(f"{record}/gitdir", 4096).strip()
    if not found or system.real(system.absolute(claimed, record)) != system.real(f"{folder}/.git"):
        return None
    return system.real(common.removesuffix("/.git"))


def project_of(root: str) -> str:
    """One name for a project and all its worktrees."""
    top = root = system.real(root)
    while top and not system.exists(f"{top}/.git"):
        top = system.parent(top)
    main = top and main_checkout(top)
    return main + root[len(top) :] if main else root
