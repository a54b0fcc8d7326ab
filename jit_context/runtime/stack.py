"""Which trees are in force for an event."""

from jit_context.runtime import trees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.index.tree import Tree
    from jit_context.match.scan import Scan
    from jit_context.model.event import Event


class Stack:
    def __init__(self, in_force: "list[Tree]", main: "Tree") -> None:
        self.trees = in_force  # from the farthest to the nearest
        self.main = main  # the project's own, which keeps the log

    @property
    def starting_root(self) -> str:
        return next((tree for tree in self.trees if tree.rules_only), self.main).root


def stack_for(event: "Event", scan: "Scan | None", starting_folder: str = "") -> Stack | None:
    """The rules of the tree where the session started stay in force wherever the agent goes."""
    here = trees.nearest(event.cwd)
    starting = None
    if starting_folder and (here is None or starting_folder != here.root):
        starting = trees.nearest(starting_folder)
    if here is None or starting is None or starting.real_root == here.real_root:
        only = here or starting
        return Stack([only], only) if only else None
    starting.rules_only = True
    return Stack([starting, here], here)
