"""Whether the text of the project's instruction files reaches the agent."""

from collections.abc import Iterator
from pathlib import Path

from jit_context import user_files
from jit_context.index.tree import Tree
from jit_context.model.finding import Finding
from jit_context.sources.instructions import export, first_format


def check_instructions(tree: Tree) -> Iterator[Finding]:
    if first_format.is_in_use(tree):
        yield Finding("warning", "instructions", first_format.PROBLEM, first_format.ADVICE)
    for file in filter(None, dict.fromkeys(export.root_files(tree).values())):
        if notice := export.cut_off_notice(tree, file, user_files.text_or_empty(Path(tree.root, file))):
            yield Finding("warning", "instructions", notice, "Move more of it into entries, with `jit adopt`.")
