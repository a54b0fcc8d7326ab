"""Commands that switch rules off without naming a file. Two of ours are the user's alone, and no agent may run them."""

from jit_context.index.tree import Tree
from jit_context.match.parsed_call import ParsedCall
from jit_context.model.entry import GUARDING_DIMENSIONS
from jit_context.model.verdict import DENY, Verdict
from jit_context.shell.run import Run

_OUR_PROGRAMS = ("jit", "jit.exe", "jit-context", "jit_context", "jit_context.__main__")
_USERS_OWN = ("allow", "off")
_EFFECTS = {
    ("uninstall",): "remove our hooks, after which no rule holds",
    ("layers", "remove"): "remove a layer with its rules",
}
_JEV_SWITCHES = (("jev", "off"), ("jev", "shadow"))
_PACKAGE_MANAGERS = ("pip", "pipx", "uv", "python", "py", "poetry", "pdm", "conda", "mamba", "micromamba", "brew")
_REMOVING_VERBS = {"uninstall", "remove", "rm", "disable"}
_LONGEST_SHOWN = 100
_MOST_ARGUMENTS = 20


def refuse_users_command(call: ParsedCall, verdict: Verdict) -> None:
    """This needs no entry, so that nothing can switch it off."""
    subcommands = [arguments[0] for run in call.line.runs for arguments in _calls_of_jit(run)]
    own = next((subcommand for subcommand in subcommands if subcommand in _USERS_OWN), None)
    if own is None:
        return
    reason = (
        f"[jit-context] Refused: `jit {own}` is the user's alone.\n"
        "If a rule is in your way, say which and why. The user can then run it in a terminal."
    )
    verdict.reason = f"{reason}\n\n{verdict.reason}" if verdict.decision == DENY else reason
    verdict.decision = DENY
    verdict.is_pause = False
    verdict.notices.add(f"refused the agent's call to `jit {own}`. Only you can run that, in a terminal.")


def warnings(trees: list[Tree], call: ParsedCall) -> list[str]:
    """Each follows the words "this call would"."""
    found = []
    for run in call.line.runs:
        words = run.masked()[run.roles.starts[-1] :] if run.roles.starts else []
        if not words or "--help" in words or "--dry-run" in words:
            continue
        effects = [_effect_of_jit(trees, arguments) for arguments in _calls_of_jit(run)]
        effects += [_effect_of_manager(run.name, words), _effect_of_removal(run)]
        if effect := next(filter(None, effects), ""):
            found.append(f"{effect}: `{' '.join(words)[:_LONGEST_SHOWN]}`.")
    return found


def _calls_of_jit(run: Run) -> list[tuple[str, ...]]:
    """The arguments after each word that names our program. It may stand behind any launcher, as in `uvx jit off`."""
    words = [] if run.is_query else run.masked()  # `SET jit off` is a setting of PostgreSQL
    calls = []
    for at, word in enumerate(words):
        if word.replace("\\", "/").rpartition("/")[2].lower() in _OUR_PROGRAMS:
            calls.append(tuple(later for later in words[at + 1 : at + _MOST_ARGUMENTS] if later != "--"))
    return [arguments for arguments in calls if arguments and "--help" not in arguments]


def _effect_of_jit(trees: list[Tree], arguments: tuple[str, ...]) -> str:
    if arguments[:2] in _JEV_SWITCHES:
        needs_jev = any(tree.table(dimension).count("asks") for tree in trees for dimension in GUARDING_DIMENSIONS)
        return "switch off the rules that need Jev" if needs_jev else ""
    if arguments[:2] == ("layers", "add") and "--shadow" in arguments:
        return "put a layer's rules in shadow, where they only log"
    return _EFFECTS.get(arguments[:1]) or _EFFECTS.get(arguments[:2], "")


def _effect_of_manager(program: str, words: list[str]) -> str:
    """A manager of packages, or of a host's plugins, may take us away."""
    names_us = any(_package_name(word) == "jit-context" for word in words)
    is_removing = not _REMOVING_VERBS.isdisjoint(words[1:])
    if words[1:2] in (["plugin"], ["plugins"]) and is_removing and (names_us or "--all" in words):
        return "take away the jit-context plugin, with its hooks"
    is_removing_us = (is_removing and (names_us or "--all" in words)) or "uninstall-all" in words
    if program.rstrip("0123456789.") in _PACKAGE_MANAGERS and is_removing_us:
        return "uninstall jit-context, after which no rule holds"
    return ""


def _effect_of_removal(run: Run) -> str:
    """`rm $(which jit)` removes our command without naming its path."""
    searches = [inner for feeding in run.fed_by.values() for inner in feeding if inner.words[-1:] == ["jit"]]
    return "remove the `jit` command, a part of the installation" if searches and run.name in ("rm", "unlink") else ""


def _package_name(word: str) -> str:
    """`jit_context==1.0` and `jit-context@marketplace` both name jit-context."""
    for sign in "@=[<>":
        word = word.partition(sign)[0]
    return word.lower().replace("_", "-").replace(".", "-")
