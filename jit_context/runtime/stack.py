"""Which trees are in force: the user's own, and those from the checkout's top down to where the agent is at work."""

from jit_context import system
from jit_context.index.tree import Tree
from jit_context.match.mentioned import mentioned_paths, paths_named_in
from jit_context.match.parsed_call import ParsedCall
from jit_context.model.call import WRITES
from jit_context.model.event import PROMPT, Event
from jit_context.runtime import switches
from jit_context.runtime.folders import switches_path
from jit_context.runtime.walk import Chain, Walk

PERSONAL_PREFIX = "~/"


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
