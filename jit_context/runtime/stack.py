"""Which trees are in force: the user's own, and those from the checkout's top down to where the agent is at work."""

from jit_context import system
from jit_context.checkout import DEPENDENCY_FOLDERS, is_ignored, main_checkout, project_of
from jit_context.index import places
from jit_context.index.tree import Tree
from jit_context.match.mentioned import mentioned_paths, paths_named_in
from jit_context.match.parsed_call import ParsedCall
from jit_context.model.call import WRITES
from jit_context.model.event import PROMPT, Event
from jit_context.runtime import switches
from jit_context.runtime.folders import switches_path

PERSONAL_PREFIX = "~/"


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


class Stack:
    def __init__(self, top: str, starting_top: str) -> None:
        self.trees: list[Tree] = []  # from the farthest to the nearest; there may be none
        self.top = top  # of the checkout where the agent is
        self.starting_top = starting_top  # of the one where the session started
        self.starting_folder = ""  # where the session started, if a tree applies there
        self.passed_over: list[str] = []  # for the user, a sentence on each tree here that is not in force

    @property
    def project_trees(self) -> list[Tree]:
        return [tree for tree in self.trees if tree.prefix != PERSONAL_PREFIX and not tree.rules_only]

    @property
    def main(self) -> Tree:
        """The project's outermost tree, or failing that the user's. It keeps the log."""
        return (self.project_trees or self.trees)[0]


def stack_for(event: Event, call: ParsedCall | None = None, starting_folder: str = "") -> Stack:
    """`starting_folder` is where the session started."""
    call = call or ParsedCall(event)
    walk = Walk(event.home, starting_folder or event.cwd)
    folders = [folder for folder in dict.fromkeys(run.cwd for run in call.line.runs) if folder != event.cwd]
    paths = [file.path for file in call.files]
    if event.kind == PROMPT:
        paths += mentioned_paths(event)
    elif call.given.plan:
        paths += paths_named_in(call.given.plan, event)
    stack = _stack(walk, event.cwd, folders, paths)
    _add_written_checkouts(
        stack, walk, [file.path for file in call.files if file.action == WRITES and not file.is_in_folder]
    )
    return stack


def stack_at(folder: str, starting_folder: str = "") -> Stack:
    """For work in this folder."""
    return _stack(Walk(system.home(), starting_folder or folder), folder, [], [])


def _stack(walk: Walk, cwd: str, other_folders: list[str], paths: list[str]) -> Stack:
    at_cwd = walk.chain_to(cwd)
    has_stepped_out = not at_cwd.roots and walk.starting.roots  # into a folder that has no rules of its own
    here = walk.starting if has_stepped_out else at_cwd
    project = here.roots[0] if here.roots else here.top
    stack = Stack(here.top, walk.starting.top)
    stack.starting_folder = walk.starting_folder if walk.starting.roots else ""
    for folder, place in at_cwd.passed_over:
        stack.passed_over.append(f"{folder} is not in force, because it is in {place}.")

    if walk.has_tree(walk.home):
        stack.trees.append(_personal_tree(walk.home, project))
    roots = set(here.roots)
    for folder in other_folders:
        roots.update(walk.chain_to(folder).roots)
    roots.update(walk.roots_above(paths, here.top))  # reading another checkout's file does not bring in its entries
    # The rules of the project where the session started stay in force wherever the agent goes.
    if walk.starting.roots and not _is_among(walk.starting.roots[0], roots):
        stack.trees += [_tree_of_rules(root) for root in walk.starting.roots]
    for root in sorted(roots, key=lambda root: (root != project, len(root), root)):
        stack.trees.append(_place(Tree(root), project, here))

    if stack.trees and system.exists(switches_path()):
        _switch_off(stack)
    return stack


def _add_written_checkouts(stack: Stack, walk: Walk, written: list[str]) -> None:
    """Another project's rules hold for a call that writes into it. Its other entries are not brought in."""
    outside = {system.parent(path) for path in written if system.relative(path, stack.top) is None}
    for folder in sorted(outside):
        chain = walk.chain_to(folder)
        for root in chain.roots:
            if not _is_among(root, {tree.root for tree in stack.trees}):
                tree = _tree_of_rules(root)
                tree.prefix = f"{root}/"
                tree.project = system.parent(
                    chain.roots[0]
                )  # so that, as a nested tree's, its rules stay in its folder
                tree.switched_off = switches.read(chain.top)
                stack.trees.insert(0, tree)


def _is_among(root: str, roots: set[str]) -> bool:
    return root in roots or system.real(root) in map(system.real, roots)


def _switch_off(stack: Stack) -> None:
    off_here, off_at_start = switches.read(stack.top), switches.read(stack.starting_top)
    for tree in stack.trees:
        if tree.prefix == PERSONAL_PREFIX:
            tree.switched_off = off_at_start | off_here
        else:
            tree.switched_off = off_at_start if tree.rules_only else off_here


def _place(tree: Tree, project: str, here: Chain) -> Tree:
    from_project = system.relative(tree.root, project)
    if from_project is not None:
        tree.project = project
        tree.prefix = f"{from_project}/" if from_project else ""
    else:
        tree.prefix = f"{tree.root}/"
        if system.relative(tree.root, here.top) is not None:
            tree.project = here.top
    return tree


def _tree_of_rules(root: str) -> Tree:
    tree = Tree(root)
    tree.rules_only = True
    return tree


def _personal_tree(home: str, project: str) -> Tree:
    tree = Tree(home)
    tree.base = tree.project = project
    tree.prefix = PERSONAL_PREFIX
    return tree
