"""Which judge ranks the prompts?"""

from collections.abc import Iterator

from jit_context.index.tree import Tree
from jit_context.insight.semantic_status import read_status
from jit_context.model.finding import Finding
from jit_context.runtime import trees


def check_semantic(tree: Tree) -> Iterator[Finding]:
    status = read_status(trees.load(tree))
    if not status["ok"]:
        message = f"The semantic judge is not at work, so the words decide. Its test {status['test']}"
        yield Finding("warning", "semantic", message, "Or run `jit semantic off`.")
    elif status["mode"] == "on":
        yield Finding("ok", "semantic", f"The semantic judge is on, with {status['model']}: {status['test']}.")
    else:
        yield Finding("ok", "semantic", "The semantic judge is off, so entries are ranked by their words.")
