"""Commands that switch rules off without naming a file."""

from jit_context.index.tree import Tree
from jit_context.shell.run import Run

_OUR_PROGRAMS = ("jit", "jit.exe", "jit_context")
_BEFORE_A_PROGRAM = ("run", "-m", "uvx", "jit-context", "--")  # as in `uv run jit` and `python -m jit_context`
_EFFECTS = {
    ("uninstall",): "remove our hooks, after which no rule holds",
    ("off",): "switch entries off",
    ("allow",): "lift a refusal",
    ("layers", "remove"): "remove a layer with its rules",
}
_JEV_SWITCHES = (("jev", "off"), ("jev", "shadow"))
_PACKAGE_MANAGERS = ("pip", "pipx", "uv", "python", "py", "poetry", "pdm", "conda", "mamba", "micromamba", "brew")
_REMOVING_VERBS = {"uninstall", "remove", "rm", "disable"}


def notices(trees: list[Tree], runs: list[Run]) -> list[str]:
    """Raises StaleIndex."""
    found = []
    for run in runs:
        words = run.masked()[run.roles.starts[-1] :] if run.roles.starts else []
        if not words or "--help" in words or "--dry-run" in words:
            continue
        effect = _effect_of_jit(trees, words) or _effect_of_manager(run.name, words) or _effect_of_removal(run)
        if effect:
            found.append(f"this call would {effect}: `{' '.join(words)[:100]}`.")
    return found


def _effect_of_jit(trees: list[Tree], words: list[str]) -> str:
    arguments = _arguments_of_jit(words)
    if arguments[:2] in _JEV_SWITCHES:
        needs_jev = any(tree.table(dimension).count("asks") for tree in trees for dimension in ("tools", "replies"))
        return "switch off the rules that need Jev" if needs_jev else ""
    if arguments[:2] == ("layers", "add") and "--shadow" in arguments:
        return "put a layer's rules in shadow, where they only log"
    return _EFFECTS.get(arguments[:1]) or _EFFECTS.get(arguments[:2], "")


def _arguments_of_jit(words: list[str]) -> tuple[str, ...]:
    for at, word in enumerate(words):
        is_run = at == 0 or not set(words[:at]).isdisjoint(_BEFORE_A_PROGRAM)
        if is_run and word.replace("\\", "/").rpartition("/")[2] in _OUR_PROGRAMS:
            return tuple(words[at + 1 :])
    return ()


def _effect_of_manager(program: str, words: list[str]) -> str:
    """Of packages, or of a host's plugins."""
    names_us = any(_package_name(word) == "jit-context" for word in words)
    is_removing = not _REMOVING_VERBS.isdisjoint(words[1:])
    if words[1:2] in (["plugin"], ["plugins"]) and is_removing and (names_us or "--all" in words):
        return "take away the jit-context plugin, with its hooks"
    is_removing_us = (is_removing and (names_us or "--all" in words)) or "uninstall-all" in words
    if program.rstrip("0123456789.") in _PACKAGE_MANAGERS and is_removing_us:
        return "uninstall jit-context, after which no rule holds"
    return ""


def _effect_of_removal(run: Run) -> str:
    """`rm $(which jit)`."""
    searches = [inner for feeding in run.fed_by.values() for inner in feeding if inner.words[-1:] == ["jit"]]
    return "remove the `jit` command, a part of the installation" if searches and run.name in ("rm", "unlink") else ""


def _package_name(word: str) -> str:
    """`jit_context==1.0` and `jit-context@marketplace` both name jit-context."""
    for sign in "@=[<>":
        word = word.partition(sign)[0]
    return word.lower().replace("_", "-").replace(".", "-")
