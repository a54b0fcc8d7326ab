"""Is there anything to tell the user about a tree or a call? Usually not, and then nothing more is loaded."""

from jit_context.index import places
from jit_context.index.tree import Tree
from jit_context.model.call import WRITES
from jit_context.model.entry import GUARDING_DIMENSIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.judge.judge import Judge
    from jit_context.model.call import ToolCall
    from jit_context.model.event import Event
    from jit_context.model.session import Session
    from jit_context.model.verdict import Verdict
    from jit_context.runtime.stack import Stack

_GUARDED_ROOTS_KEY = "guarded"  # each tree whose guards the session has met, as lines of its prefix, a tab and its root

# Signs that a call may switch rules off. They only decide whether it is worth a closer look.
_TELLING_TEXT = ("jit-context", "jit_context", "settings.json", "settings.local", "hooks.json", "config.toml")
_TELLING_WORDS = frozenset(["jit", "jit.exe", "uninstall", "uninstall-all", "plugin", "plugins"])
_CHANGING_WORDS = frozenset(
    """
    > rm rmdir unlink trash shred -delete mv cp ln tee sed chmod truncate restore checkout remove-item move-item del
    """.split()  # noqa: SIM905
)
_SETTINGS_ENDINGS = (".json", ".jsonc", ".toml")
_AS_WORDS = str.maketrans("/\\'\"`;&|(),", " " * 11)


def _guards_key(root: str, dimension: str) -> str:
    return f"guards {dimension} {root}"


def of_tree(tree: Tree, event: "Event", session: "Session", judge: "Judge", verdict: "Verdict") -> None:
    tables = tree.tables
    if any(table.meta.get("problems") or table.count("waits") or table.count("asks") for table in tables.values()):
        from jit_context.runtime import notices

        notices.announce(tree, event, session, judge, verdict)
    trouble = judge.troubles.get(tree.root)
    if trouble and session.first_time(f"told {trouble}"):
        verdict.tell_user(trouble)
    if tree.root in judge.unembedded:
        from jit_context.runtime import embedding

        embedding.start_in_background(tree)
    for dimension in GUARDING_DIMENSIONS:
        key = _guards_key(tree.root, dimension)
        if dimension in tables and tables[dimension].meta.get("guards", "") != session.get(key):
            from jit_context.runtime import guards

            verdict.for_user += guards.announce_changes(tree, dimension, key, session)
            _set_guarded(session, _guarded(session) | {tree.root: tree.prefix})


def of_stack(stack: "Stack", event: "Event", session: "Session") -> list[str]:
    """Trees that were passed over or have gone, and entries that the user has switched off."""
    notices = [notice for notice in stack.notices if session.first_time(f"told {notice}")]
    off = {name: until for tree in stack.trees for name, until in tree.switched_off.items()}
    if off and (session.first_time(f"told off {off}") or event.starts_session):
        from jit_context.runtime import switches

        notices.append(f"you have switched off {switches.describe(off)}. `jit on` puts that back in force.")
    return notices + _of_lost_trees(stack.trees, session)


def _of_lost_trees(in_force: list[Tree], session: "Session") -> list[str]:
    """Trees whose guards the session has met, and that have been deleted since."""
    guarded = _guarded(session)
    present = {tree.root for tree in in_force}
    lost = [root for root in guarded if root not in present and not places.has_tree(root)]
    notices = []
    for root in lost:
        from jit_context.runtime import guards

        tree = Tree(root)
        tree.prefix = guarded.pop(root)
        _set_guarded(session, guarded)
        for dimension in GUARDING_DIMENSIONS:
            notices += guards.announce_changes(tree, dimension, _guards_key(root, dimension), session)
    return notices


def _guarded(session: "Session") -> dict[str, str]:
    """Each root, with its prefix."""
    lines = [line.partition("\t") for line in session.get(_GUARDED_ROOTS_KEY).split("\n") if line]
    return {root: prefix for prefix, _, root in lines}


def _set_guarded(session: "Session", guarded: dict[str, str]) -> None:
    session.set(_GUARDED_ROOTS_KEY, "\n".join(f"{prefix}\t{root}" for root, prefix in guarded.items()))


def may_disarm(call: "ToolCall", cwd: str) -> bool:
    """Whether a call might change a rule, the hooks' settings or the installation. Nearly all calls end here."""
    if not call.is_shell:
        return any(_may_be_ours(file.path) for file in call.files if file.action == WRITES)
    text = call.command.replace("2>", " ").replace(">", " > ").lower()
    words = set(text.translate(_AS_WORDS).split())
    if any(sign in text for sign in _TELLING_TEXT) or not words.isdisjoint(_TELLING_WORDS):
        return True
    if "git" in words and ("clean" in words or "stash" in words):
        return any(word.startswith("-") and ("x" in word or "a" in word) for word in words)
    if words.isdisjoint(_CHANGING_WORDS) and "rmtree" not in text and "rmsync" not in text:
        return False
    # Settings are kept in hidden folders, and the installation is likely to be in a virtual environment.
    names = [*words, cwd.rpartition("/")[2]]
    return "jit-context" in cwd or any(_is_hidden(name) or name.endswith("env") for name in names)


def _may_be_ours(path: str) -> bool:
    names = path.lower().replace("\\", "/").split("/")
    if "jit-context" in path or "jit_context" in path or names[-1] == "jit" or _is_hidden(names[-1]):
        return True
    is_named_for_settings = "settings" in names[-1] or "hooks" in names[-1] or "config" in names[-1]
    return path.endswith(_SETTINGS_ENDINGS) and (is_named_for_settings or any(map(_is_hidden, names)))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") and name not in (".", "..")
