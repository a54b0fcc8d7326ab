"""Where entries come from: all the trees of a project, and the entries that a name stands for."""

from jit_context import system
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.insight.figures import all_entries
from jit_context.model.entry import is_named, project_path
from jit_context.model.event import Event
from jit_context.runtime import trees
from jit_context.runtime.nested import nested_trees
from jit_context.runtime.stack import Stack, stack_at, stack_for


def project_folder(given: str) -> str:
    """Whoever names a tree's own folder means its project. Raises JitError."""
    folder = system.absolute(given)
    if not system.is_folder(folder):
        raise JitError(f"{folder} is not a folder. Give the project, or its .claude/jit-context folder.")
    return f"{folder}/".partition("/.claude/jit-context/")[0].rstrip("/") or "/"


def require_stack(folder: str) -> Stack:
    """Where no tree is in force, the project's nested trees stand in. Raises JitError if there is none at all."""
    stack = stack_at(folder)
    if not stack.trees:
        stack.trees = nested_trees(stack) or [trees.require(folder)]
    return stack


def trees_for(event: Event, starting_folder: str) -> list[Tree]:
    """Those that the hook would use, loaded. Raises JitError if the project has none."""
    stack = stack_for(event, starting_folder=starting_folder)
    if not stack.trees:
        require_stack(starting_folder)
    return [trees.load(tree) for tree in stack.trees]


def with_nested_trees(stack: Stack) -> list[Tree]:
    """Those in force here, and those that apply only in other folders of the project. All are loaded."""
    return [trees.load(tree) for tree in [*stack.trees, *nested_trees(stack)]]


def entries_named(loaded: list[Tree], name: str) -> list[tuple[str, str]]:
    """Each as its tree's prefix and its file."""
    return [
        (tree.prefix, entry.file)
        for tree in loaded
        for entry in all_entries(tree).values()
        if is_named(tree.prefix + entry.path, name)
    ]


def name_in_trees(loaded: list[Tree], name: str) -> str:
    """A whole path, which a shell makes of `~/...`, becomes the name that messages use. Any other name is kept."""
    if system.is_absolute(name):
        for tree in loaded:
            if inside := system.relative(system.real(name), system.real(tree.folder)):
                return tree.prefix + project_path(inside)
    return name
