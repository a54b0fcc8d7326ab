"""The trees of a project that apply only in its subfolders. Commands look for them all; the hook never does."""

import os
import re

from jit_context import git, system
from jit_context.index.tree import Tree
from jit_context.runtime.stack import Stack, stack_at
from jit_context.runtime.walk import DEPENDENCY_FOLDERS

IN_TREE = re.compile(r"(.*/|)\.claude/(?:jit-context|jev-rules|jev-map|\.codebase-info)(?:/|$)")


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
    try:
        listed = git.run(project, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*/.claude/*")
    except git.GitError:
        return _search(project)
    return {f"{project}/{found[1]}".rstrip("/") for file in listed.split("\0") if (found := IN_TREE.match(file))}


def _search(project: str) -> set[str]:
    """Without git."""
    found = set()
    for folder, inner, _ in os.walk(project):
        if ".claude" in inner:
            found.add(system.absolute(folder))
        inner[:] = [name for name in inner if not name.startswith(".") and name not in DEPENDENCY_FOLDERS]
    return found
