"""What a background process does: be a helper, run a long build, embed many entries, or ask a question in shadow."""

import os
import sys

from jit_context import system
from jit_context.hints import Any
from jit_context.index.tree import Tree
from jit_context.runtime import embedding, shadow, trees


def main() -> None:
    try:
        _do(system.from_json(sys.stdin.buffer.read().decode()))
    finally:
        os._exit(0)  # a stalled request is not waited for


def _do(job: dict[str, Any]) -> None:
    if "serve" in job:
        from jit_context.hook.warm.helper import serve  # which Windows cannot import

        serve(job["serve"], job["descriptor"])
        return
    tree = Tree(job["root"])
    if "rebuild" in job:
        trees.load(tree, (job["rebuild"],))
    elif "embed" in job:
        tree.project = job["embed"]
        trees.load(tree, ("vocabulary",))
        embedding.embed_unless_under_way(tree)
    else:
        shadow.observe(tree, job)
