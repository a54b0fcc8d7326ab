"""A git checkout: its top, its worktrees, its branch, its files and their state.

Git's own files answer where they can, because starting git costs more than the rest of a hook's work.
"""

import os

from jit_context import system
from jit_context.model import limits

DETACHED = "HEAD"  # as a branch
UNKNOWN_BRANCH = ".invalid"  # what HEAD names where references are kept in a reftable; no branch can be called so

# The state of a file.
COMMITTED = "committed"
CHANGED = "changed"
UNTRACKED = "untracked"
IGNORED = "ignored"

DEPENDENCY_FOLDERS = frozenset(
    ["node_modules", "bower_components", "site-packages", "dist-packages", ".venv", "vendor", "_vendor", "third_party"]
)
_HOOK_WAITS = 5  # seconds, for git
_LONGEST_POINTER = 4096  # bytes, of the small files in which git says where something is


def top_of(folder: str) -> str:
    """The top of the checkout or worktree that holds this folder, or "" if none does."""
    while folder and not system.exists(f"{folder}/.git"):
        folder = system.parent(folder)
    return folder


def main_checkout(folder: str) -> str | None:
    """If `folder` is the top of a linked worktree, the checkout that it was made from."""
    record = _git_folder(folder)
    common, found, _ = record.rpartition("/worktrees/")
    if not found or record == f"{folder}/.git":
        return None
    # Only the repository's own record proves it: any folder can hold a `.git` file that claims a parent.
    claimed = system.read_text(f"{record}/gitdir", _LONGEST_POINTER).strip()
    if system.real(system.absolute(claimed, record)) != system.real(f"{folder}/.git"):
        return None
    return system.real(common.removesuffix("/.git"))


def repository_top(folder: str) -> str:
    """As `top_of`, but a linked worktree leads to the checkout that it was made from."""
    top = top_of(folder)
    return top and (main_checkout(top) or top)


def project_of(root: str) -> str:
    """One name for a project and all its worktrees."""
    root = system.real(root)
    top = top_of(root)
    main = top and main_checkout(top)
    return main + root[len(top) :] if main else root


def current_branch(top: str) -> str:
    """DETACHED if the checkout is on no branch, UNKNOWN_BRANCH if git cannot say, and "" if this is no checkout."""
    head = system.read_text(f"{_git_folder(top)}/HEAD", _LONGEST_POINTER).strip()
    if not head.startswith("ref:"):
        return DETACHED if head else ""
    branch = head.removeprefix("ref:").strip().removeprefix("refs/heads/")
    if branch != UNKNOWN_BRANCH:
        return branch
    answer = _ask_git(top, "branch", "--show-current")
    return UNKNOWN_BRANCH if answer is None else answer or DETACHED


def is_branch(top: str, name: str) -> bool:
    """There is such a branch here, or on `origin`, where checking it out makes it local."""
    own = _git_folder(top)
    shared = system.absolute(system.read_text(f"{own}/commondir", _LONGEST_POINTER).strip() or ".", own)
    references = (f"refs/heads/{name}", f"refs/remotes/origin/{name}")
    if system.is_folder(f"{shared}/reftable"):
        return any(_ask_git(top, "show-ref", "--verify", reference) for reference in references)
    packed = system.read_text(f"{shared}/packed-refs")
    return any(system.read_text(f"{shared}/{one}", 64) or f" {one}\n" in packed for one in references)


def is_ignored(folder: str, top: str) -> bool:
    """Git is asked once, and again only when a file that could change its answer has changed."""
    rule_files = [f"{top}/.git/info/exclude", f"{top}/.git/HEAD", f"{system.home()}/.gitconfig"]
    above = folder
    while len(above) > len(top):
        above = system.parent(above)
        rule_files.append(f"{above}/.gitignore")

    def ask() -> bool:
        # Worktrees are often kept in an ignored folder. What is in one goes by its own rules.
        holder = folder
        while len(holder) > len(top) and main_checkout(holder) is None:
            holder = system.parent(holder)
        inside = system.relative(folder, holder)
        return bool(inside and _ask_git(holder, "check-ignore", "-z", "--stdin", stdin=f"./{inside}\0"))

    key = " ".join([top, folder, *map(system.signature, rule_files)])
    return bool(system.cached(f"ignored-{system.digest(folder)}", key, ask))


def states_of(paths: list[str]) -> dict[str, str]:
    """The state of each of these files. Where git cannot say, a file counts as committed."""
    states = dict.fromkeys(paths, COMMITTED)
    by_top: dict[str, dict[str, str]] = {}  # for each checkout, its files as git names them and as they were given
    for path in filter(system.exists, paths):
        real = system.real(path)
        if top := top_of(real):
            by_top.setdefault(top, {})[system.relative(real, top) or "."] = path
    for top, given in by_top.items():
        folders = sorted({f":(literal){name.partition('/')[0]}" for name in given})
        status = ("status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all")
        for line in (_ask_git(top, *status, "--", *folders) or "").split("\0"):
            state, listed = {"??": UNTRACKED, "!!": IGNORED}.get(line[:2], CHANGED), line[3:]
            reached = [name for name in given if name.startswith(listed)] if listed.endswith("/") else [listed]
            states |= {given[name]: state for name in reached if name in given}
    return states


def list_files(folder: str, *pathspecs: str) -> list[str]:
    """The files below a folder that git tracks or would add, as paths from that folder.

    Outside a checkout, they are all the files but those of dependencies, and `pathspecs` do not narrow them.
    """
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *pathspecs)
    listed = _ask_git(folder, *listing, seconds=limits.GIT_TIME.most)
    if listed or (listed is not None and pathspecs):  # a checkout of dotfiles may ignore a whole project
        return sorted(set(filter(None, listed.split("\0"))))
    files = []
    for above, inner, names in os.walk(folder):
        inner[:] = [name for name in inner if name != ".git" and name not in DEPENDENCY_FOLDERS]
        files += [system.relative(system.absolute(name, above), folder) or name for name in names]
    return sorted(files)


def _git_folder(top: str) -> str:
    """A worktree or a submodule has a file in its place, which says where it is."""
    pointer = system.read_text(f"{top}/.git", _LONGEST_POINTER)
    if pointer.startswith("gitdir:"):
        return system.absolute(pointer.removeprefix("gitdir:").strip(), top)
    return f"{top}/.git"


def _ask_git(folder: str, command: str, *arguments: str, stdin: str = "", seconds: float = _HOOK_WAITS) -> str | None:
    """None if git is missing, fails or is too slow."""
    from jit_context import git

    try:
        return git.Questions(seconds).ask(folder, command, *arguments, stdin=stdin)
    except git.GitError:
        return None
