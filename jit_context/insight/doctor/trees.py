"""Which trees apply, are the entries of the others sound too, and has the user switched any off?"""

from collections.abc import Iterator

from jit_context.index.tree import DIMENSIONS, Tree
from jit_context.insight.trial import problems_of
from jit_context.insight.whereabouts import require_stack, with_nested_trees
from jit_context.model.finding import Finding
from jit_context.runtime import switches
from jit_context.runtime.stack import PERSONAL_PREFIX


def check_trees(examined: Tree, start: str) -> Iterator[Finding]:
    """The other checks have gone through the `examined` tree."""
    stack = require_stack(start)
    for tree in with_nested_trees(stack):
        count = sum(tree.table(dimension).count("entry") for dimension in DIMENSIONS)
        yield Finding("ok", "trees", f"{tree.folder}: {count:,} indexed. {_reach(tree)}")
        if tree.root != examined.root:
            for problem in problems_of(tree):
                yield Finding("error", "entries", problem, f"Edit the file, then run `jit dry-run` in {tree.root}.")
    for notice in stack.notices:
        yield Finding("warning", "trees", notice, "To use its entries, copy them into the project's tree.")
    off = switches.read(stack.top)
    if off:
        yield Finding("warning", "switched off", f"You have switched off {switches.describe(off)}.", "Run `jit on`.")


def _reach(tree: Tree) -> str:
    if tree.prefix == PERSONAL_PREFIX:
        return "It is your own, and applies in every project."
    return f"It applies under {tree.prefix}" if tree.prefix else "It is the project's."
