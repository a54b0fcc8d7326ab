"""Which judge ranks the prompts, and can the entries that need Jev have it?"""

import os
from collections.abc import Iterator

from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.insight.records import Log
from jit_context.judge.jev.config import BACKENDS, Config
from jit_context.judge.jev.consent import mode_for
from jit_context.judge.jev.place import config_path
from jit_context.judge.judge import semantic_settings_path
from jit_context.judge.semantic.models import Models, describe_failure
from jit_context.judge.semantic.settings import Choice, choice_for
from jit_context.model import limits
from jit_context.model.finding import Finding
from jit_context.runtime import trees


def _latest_failure(tree: Tree) -> str:
    """Of the last request since the settings changed."""
    since = os.path.getmtime(config_path())
    try:
        asked = [record["jev"] for record in Log.of(tree).read() if "jev" in record and record["time"] > since]
    except PermissionError:
        return ""  # the log is another user's, and so were the requests in it
    return str(asked[-1].get("error", "")) if asked else ""


def check_jev(tree: Tree) -> Iterator[Finding]:
    mode = mode_for(tree)
    asking = [id for dimension in ("tools", "replies") for id in tree.listed(dimension, "asks")]
    try:
        Config.read().modes()
        connection = Config.read().connection()
    except JitError as error:
        yield Finding("error" if asking else "warning", "jev", str(error), "Then run `jit jev status`.")
        return
    for sentence in Config.read().misspelt():
        yield Finding("warning", "jev", sentence, "Correct the name.")
    failure = _latest_failure(tree) if mode != "off" else ""
    keyless = mode != "off" and not connection.key and connection.url == BACKENDS[connection.backend].url
    if keyless:
        yield Finding("error" if asking else "warning", "jev", "Jev is on, with no key.", "Run `jit jev key`.")
    elif failure:
        message = f"Jev failed when it was last asked ({failure}), and what needs it went unchecked."
        lasting = asking and failure.startswith(("bad key", "no credit", "bad request", "redirect", "settings"))
        yield Finding("error" if lasting else "warning", "jev", message, "Run `jit jev status`.")
    if asking and mode != "enforce":
        message = (
            f"Jev is {'off' if mode == 'off' else 'only observing'}, so these are not in force: {', '.join(asking)}"
        )
        yield Finding("error", "jev", message, "Run `jit jev enforce`, or remove the rules.")
    if not (keyless or failure) and (mode == "enforce" or not asking):
        yield Finding("ok", "jev", f"Its mode is {mode}.")


def check_semantic(tree: Tree) -> Iterator[Finding]:
    status = semantic_status(trees.load(tree))
    if not status["ok"]:
        message = f"The semantic judge is not at work, so the words decide. Its test {status['test']}"
        yield Finding("warning", "semantic", message, "Or run `jit semantic off`.")
    elif status["mode"] == "on":
        yield Finding("ok", "semantic", f"The semantic judge is on, with {status['model']}: {status['test']}.")
    else:
        yield Finding("ok", "semantic", "The semantic judge is off, so entries are ranked by their words.")


def semantic_status(tree: Tree) -> dict[str, str | bool]:
    """Say whether the semantic judge is on, and whether it works. The tree has been loaded, and nothing is changed."""
    status: dict[str, str | bool] = {"mode": "off", "model": "", "config": semantic_settings_path()}
    try:
        choice = choice_for(tree.project)
        if choice is None:
            return status | {"test": "none, because it is off", "ok": True}
        status |= {"mode": "on", "model": choice.name}
        return status | {"test": _try_model(tree, choice), "ok": True}
    except Exception as error:  # the libraries' errors have no base class of their own
        return status | {"test": f"failed: {describe_failure(error)}", "ok": False}


def _try_model(tree: Tree, choice: Choice) -> str:
    Models().encoder(choice).embed_prompt("ship it")
    from jit_context.judge.semantic import vectors

    count = tree.table("vocabulary").count("entry")
    if count > limits.EMBEDDED_ENTRIES.most:
        raise JitError(limits.EMBEDDED_ENTRIES.notice())
    missing = len(vectors.missing(tree, vectors.read(tree), choice.version))
    return f"the model runs, and has embedded {count - missing:,} of {count:,} vocabulary entries"
