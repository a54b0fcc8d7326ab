"""Does git ignore a folder? Git is asked once, and again only when a file that could change its answer has changed."""

from jit_context import system
from jit_context.index.checkout import main_checkout


def is_ignored(folder: str, top: str) -> bool:
    """`top` is the checkout that holds the folder."""
    rule_files = [f"{top}/.git/info/exclude", f"{top}/.git/HEAD", f"{system.home()}/.gitconfig"]
    above = folder
    while len(above) > len(top):
        above = system.parent(above)
        rule_files.append(f"{above}/.gitignore")
    key = " ".join([top, folder, *map(system.signature, rule_files)])
    return bool(system.cached(f"ignored-{system.digest(folder)}", key, lambda: _ask_git(folder, top)))


def _ask_git(folder: str, top: str) -> bool:
    from jit_context.runtime import git

    # Worktrees are often kept in an ignored folder. What is in one goes by its own rules.
    checkout = folder
    while len(checkout) > len(top) and main_checkout(checkout) is None:
        checkout = system.parent(checkout)
    inside = system.relative(folder, checkout)
    return bool(inside and git.ask(checkout, "check-ignore", "-z", "--stdin", stdin=f"./{inside}\0"))
