"""What git's own files say of a checkout. Git itself is never started."""

from jit_context import system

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
