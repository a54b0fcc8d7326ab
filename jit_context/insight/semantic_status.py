"""Is the semantic judge on, and does it work?"""

from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.judge.judge import semantic_settings_path
from jit_context.judge.semantic.models import Models, describe_failure
from jit_context.judge.semantic.settings import Choice, choice_for
from jit_context.model import limits


def read_status(tree: Tree) -> dict[str, str | bool]:
    """The tree has been loaded. Nothing is changed."""
    status: dict[str, str | bool] = {"mode": "off", "model": "", "config": semantic_settings_path()}
    try:
        choice = choice_for(tree.project)
        if choice is None:
            return status | {"test": "none, because it is off", "ok": True}
        status |= {"mode": "on", "model": choice.name}
        return status | {"test": _test(tree, choice), "ok": True}
    except Exception as error:  # the libraries' errors have no base class of their own
        return status | {"test": f"failed: {describe_failure(error)}", "ok": False}


def _test(tree: Tree, choice: Choice) -> str:
    Models().encoder(choice).embed_prompt("ship it")
    from jit_context.judge.semantic import vectors

    count = tree.table("vocabulary").count("entry")
    if count > limits.EMBEDDED_ENTRIES.most:
        raise JitError(limits.EMBEDDED_ENTRIES.notice())
    missing = len(vectors.missing(tree, vectors.read(tree), choice.version))
    return f"the model runs, and has embedded {count - missing:,} of {count:,} vocabulary entries"
