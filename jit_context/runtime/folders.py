"""Where we write: in a tree's own folders, and in the user's state folder."""

from jit_context import system
from jit_context.index.tree import Tree


def switches_path() -> str:
    """The file exists only while the user has switched something off."""
    return f"{system.state_folder()}/off.json"


def own_folder(tree: Tree, name: str) -> str:
    """Make a folder of the tree. Raises OSError if a symlink would lead elsewhere."""
    path = f"{tree.folder}/{name}"
    target = tree.real_place(name)
    from_root = system.relative(target, tree.real_root)
    is_in_place = from_root == f".claude/jit-context/{name}"
    # The tree's folder may itself be a link within the project, but nothing below it may.
    if not is_in_place and (from_root is None or target != f"{tree.real_place('')}/{name}"):
        raise OSError(0, "It is behind a symlink", path)
    if not system.exists(path):
        system.make_folder(path)
    ignore_file = f"{tree.folder}/.discovery/.gitignore"
    if name.startswith(".discovery") and not system.exists(ignore_file):
        system.replace(ignore_file, b"*\n")
    return path
