"""What a background process does: a long build, embedding many entries, or a question in shadow."""

from typing import Any

from jit_context.index.tree import Tree
from jit_context.runtime import embedding, shadow, trees


def do_job(job: dict[str, Any]) -> None:
    tree = Tree(job["root"])
    if "rebuild" in job:
        tree.check_every_file()
        trees.refresh(tree, job["rebuild"])
    elif "embed" in job:
        tree.project = job["embed"]
        trees.refresh(tree, "vocabulary")
        embedding.embed_unless_under_way(tree)
    else:
        shadow.observe(tree, job)
