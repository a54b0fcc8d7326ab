"""What git's own files say of a checkout: its top, its branch and its worktrees."""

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


DETACHED = "HEAD"
UNREADABLE = ".invalid"  # what HEAD names where references are kept in a reftable


def top_of(folder: str) -> str:
    """The top of the checkout that holds this folder, or ""."""
    while folder and not system.exists(f"{folder}/.git"):
        folder = system.parent(folder)
    return folder


def current_branch(top: str) -> str:
    """DETACHED if it is on none, and "" if this is no checkout."""
    head = system.read_text(f"{_git_folder(top)}/HEAD", 4096).strip()
    if head.startswith("ref:"):
        return head.removeprefix("ref:").strip().removeprefix("refs/heads/")
    return DETACHED if head else ""


def is_branch(top: str, name: str) -> bool:
    """Locally, or on `origin`, where checking it out makes it local."""
    own = _git_folder(top)
    shared = system.absolute(system.read_text(f"{own}/commondir", 4096).strip() or ".", own)
    packed = system.read_text(f"{shared}/packed-refs")
    references = (f"refs/heads/{name}", f"refs/remotes/origin/{name}")
    return any(system.read_text(f"{shared}/{one}", 64) or f" {one}\n" in packed for one in references)


def _git_folder(top: str) -> str:
    """A worktree or a submodule has a file in its place, which says where it is."""
    pointer = system.read_text(f"{top}/.git", 4096)
    if pointer.startswith("gitdir:"):
        return system.absolute(pointer.removeprefix("gitdir:").strip(), top)
    return f"{top}/.git"
