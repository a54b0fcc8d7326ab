"""The trees of a project that apply only in its subfolders. Commands look for them all; the hook never does."""

import re

from jit_context import checkout, system
from jit_context.index.tree import Tree
from jit_context.model.entry import JEV_RULES_LAYERS
from jit_context.runtime.stack import Stack, stack_at

_TREE_FOLDERS = ["jit-context", *(layer.removeprefix("../") for layer in JEV_RULES_LAYERS)]
IN_TREE = re.compile(rf"(.*/|)\.claude/(?:{'|'.join(map(re.escape, _TREE_FOLDERS))})(?:/|$)")


def nested_trees(stack: Stack) -> list[Tree]:
    """Those that are not in the stack already."""
    project = stack.top
    if system.relative(system.home(), project) is not None:
        return []  # the home folder is no project, and too large to search
    known = {tree.root for tree in stack.trees}
    found = []
    for root in sorted(_candidate_roots(project) - known):
        for tree in stack_at(root, starting_folder=project).project_trees:
            if tree.root == root:
                found.append(tree)
    return found


def _candidate_roots(project: str) -> set[str]:
    files = checkout.list_files(project, "*/.claude/*")
    return {f"{project}/{found[1]}".rstrip("/") for file in files if (found := IN_TREE.match(file))}
