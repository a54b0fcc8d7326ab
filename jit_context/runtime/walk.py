"""Walk up from a folder to the top of its checkout, and find the trees on the way."""

from jit_context import system
from jit_context.checkout import DEPENDENCY_FOLDERS, is_ignored, main_checkout, project_of
from jit_context.index import places


class Chain:
    def __init__(self, top: str) -> None:
        self.top = top  # of the checkout; without git, the outermost tree's root, or else the folder itself
        self.roots: list[str] = []  # of the trees that apply, from the top down
        self.passed_over: list[tuple[str, str]] = []  # each other tree's folder, and the kind of place that it is in


class Walk:
    """It asks the disk about each folder once. The user's own tree, in `home`, is in no chain."""

    def __init__(self, home: str, starting_folder: str) -> None:
        self.home = home
        self._has_tree: dict[str, bool] = {}
        self._is_checkout: dict[str, bool] = {}
        self.starting_folder = starting_folder
        self.starting = self._chain(starting_folder, self._top_of(starting_folder) or starting_folder)

    def has_tree(self, folder: str) -> bool:
        if folder not in self._has_tree:
            self._has_tree[folder] = places.has_tree(folder)
        return self._has_tree[folder]

    def chain_to(self, folder: str) -> Chain:
        if folder == self.starting_folder:
            return self.starting
        top = self._top_of(folder)
        if system.relative(top or folder, self.starting.top):
            # A submodule or a clone inside a project that has a tree is a part of that project.
            is_own_project = top and (not self.starting.roots or _is_worktree(top))
            top = top if is_own_project else self.starting.top
        return self._chain(folder, top or folder)

    def roots_above(self, paths: list[str], top: str) -> list[str]:
        """Of the trees between these paths and the top, or the top of another worktree of the same project."""
        folders = {system.parent(path) for path in paths}
        starts = [*paths, *(system.real(folder) for folder in folders if folder != top)]
        found = []
        seen = {top, self.home}
        for start in starts:
            folder, its_top = self._in_project(start, top)
            while folder not in seen and len(folder) > len(its_top):
                seen.add(folder)
                if self.has_tree(folder) and not _foreign_place(folder, its_top):
                    found.append(folder)
                folder = system.parent(folder)
        return found

    def _in_project(self, path: str, top: str) -> tuple[str, str]:
        """The path, spelt as the top is, and the top that it is under. Both are "" if it is outside the project."""
        if system.relative(path, top) is not None:
            return path, top
        if inside := system.relative(path, system.real(top)):  # the project was opened through a symlink
            return f"{top}/{inside}", top
        other_top = system.parent(path)
        while other_top and not self._has_git(other_top):
            other_top = system.parent(other_top)
        if other_top and system.real(other_top) != system.real(top) and project_of(other_top) == project_of(top):
            return path, other_top
        return "", ""

    def _has_git(self, folder: str) -> bool:
        if folder not in self._is_checkout:
            self._is_checkout[folder] = system.exists(f"{folder}/.git")
        return self._is_checkout[folder]

    def _top_of(self, folder: str) -> str:
        """The first checkout at or above the nearest tree, passing any that is in another's dependencies.

        Without git, it is the outermost tree. Without a tree, it is the nearest checkout. With neither, it is "".
        """
        top = ""
        has_met_tree = False
        for above in self._up_from(folder):
            if not (self.has_tree(above) or self._has_git(above)):
                continue
            is_nearest_tree = self.has_tree(above) and not has_met_tree
            has_met_tree = has_met_tree or is_nearest_tree
            top_is_own_checkout = top and self._has_git(top) and not _is_in_dependency(top, above)
            if is_nearest_tree or not top_is_own_checkout:
                top = above
            if has_met_tree and self._has_git(top) and not _is_in_dependency(top, ""):
                break  # nothing further up can take its place
        if not top and system.relative(folder, self.home) is not None and self._has_git(self.home):
            return self.home  # as in a container whose home is the checkout
        return top

    def _up_from(self, folder: str) -> list[str]:
        """The folder and those above it, short of the home folder."""
        folders = []
        while folder and folder != self.home:
            folders.append(folder)
            folder = system.parent(folder)
        return folders

    def _chain(self, folder: str, top: str) -> Chain:
        chain = Chain(top)
        roots = [above for above in self._up_from(folder) if len(above) >= len(top) and self.has_tree(above)]
        for root in reversed(roots):
            # Whoever starts a session in an ignored folder, with no other tree above it, means to work there.
            is_chosen = folder == self.starting_folder and not chain.roots and not _is_in_dependency(root, top)
            place = "" if is_chosen else _foreign_place(root, top)
            if place:
                chain.passed_over.append((places.tree_folder(root), place))
            else:
                chain.roots.append(root)
        return chain


def _is_in_dependency(folder: str, top: str) -> bool:
    return not DEPENDENCY_FOLDERS.isdisjoint(folder[len(top) :].split("/"))


def _is_worktree(folder: str) -> bool:
    return main_checkout(folder) is not None


def _foreign_place(root: str, top: str) -> str:
    """The kind of place, if the tree is in one whose files are not the team's own."""
    if root == top:
        return ""
    if _is_in_dependency(root, top):
        return "a dependency"
    return "a folder that git ignores" if is_ignored(root, top) else ""
