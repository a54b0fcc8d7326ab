"""Would a call change a rule that can stop the agent?"""

from jit_context.index.tree import Tree
from jit_context.model.entry import GUARDING_DIMENSIONS
from jit_context.runtime.disarming.changes import Changes
from jit_context.runtime.notices import named


def notices(tree: Tree, changes: Changes) -> list[str]:
    """Raises StaleIndex."""
    # A layer may be a link to anywhere in the project, so each rule's own file is looked at.
    ids = [id for dimension in GUARDING_DIMENSIONS for id in tree.listed(dimension, "guard")]
    changed = [
        file
        for file in dict.fromkeys(tree.entry(id).file for id in ids)
        if any(not change.only_ignored for change in changes.reaching(f"{tree.folder}/{file}"))
    ]
    if not changed:
        return []
    noun = "rule" if len(changed) == 1 else "rules"
    return [f"this call would change or remove the refusing {noun} {named(tree, changed)}."]
