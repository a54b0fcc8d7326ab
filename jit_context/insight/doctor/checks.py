"""The checks, in the order of the report. A new one is a function that yields findings, and a line in `_OF_TREE`."""

from collections.abc import Callable, Iterable
from functools import partial

from jit_context.errors import JitError
from jit_context.hosts.setup import Setup
from jit_context.hosts.setups import SETUPS
from jit_context.index.tree import Tree
from jit_context.insight.doctor import entries, hooks, instructions, judges, storage, warm
from jit_context.model.finding import Finding

_OF_TREE: dict[str, Callable[[Tree], Iterable[Finding]]] = {
    "entries": entries.check_entries,
    "off": entries.check_disabled,
    "paths": entries.check_idle_paths,
    "git": entries.check_ignored,
    "instructions": instructions.check_instructions,
    "jev": judges.check_jev,
    "semantic": judges.check_semantic,
    "state": storage.check_state,
    "log": storage.check_log,
    "warm": warm.check_helpers,
}
# No rule depends on what these find.
_ONLY_ADVICE = ("off", "paths", "git", "instructions", "semantic", "log", "warm")


def examine(tree: Tree, start: str) -> list[Finding]:
    """`start` is the folder in which the user would start a session."""
    # The tree goes first, because the hosts' checks refresh its indexes, and would hide that they were stale.
    of_tree = [finding for name, check in _OF_TREE.items() for finding in _run(name, partial(check, tree))]
    of_tree += _run("trees", partial(entries.check_trees, tree, start))
    of_hosts = []
    for setup in SETUPS.values():
        of_hosts += _run("hooks", partial(_check_host, tree, start, setup), setup.title)
    of_hosts += _run("hooks", partial(hooks.check_any_registered, tree.root, start))
    return of_hosts + of_tree


def _check_host(tree: Tree, start: str, setup: Setup) -> list[Finding]:
    registration = setup.registration(tree.root, start)
    findings = _run("settings", partial(hooks.check_readable, setup, registration), setup.title)
    if registration.exists:
        findings += _run("hooks", partial(hooks.check_hooks, setup, registration, tree), setup.title)
        checks = setup.checks()
        if "trust" in checks and hooks.is_only_for_teammates(setup, registration):
            del checks["trust"]
            findings.append(Finding("ok", "trust", f"{setup.title} is not on this machine, so it was not asked."))
        for name, check in checks.items():
            findings += _run(name, partial(check, registration), setup.title)
        findings += hooks.describe(setup)
    else:
        findings += _run("hooks", partial(hooks.check_unregistered, setup, registration), setup.title)
    # Where the hooks are loaded matters only once they work.
    if all(finding.level != "error" for finding in findings):
        findings += _run("folders", partial(hooks.check_starting_folders, setup, registration), setup.title)
    return findings


def _run(name: str, check: Callable[[], Iterable[Finding]], host_title: str = "") -> list[Finding]:
    """A check that fails is one more finding, after those that it had made."""
    findings: list[Finding] = []
    try:
        for finding in check():
            findings.append(finding)
    except Exception as error:
        cause, mend = _explain(error)
        for_whom = f" for {host_title}" if host_title else ""
        message = f"This could not be checked{for_whom}: {cause}"
        findings.append(Finding("warning" if name in _ONLY_ADVICE else "error", name, message, mend))
    return findings


def _explain(error: Exception) -> tuple[str, str]:
    again = "Put that right, and run `jit doctor` again."
    if isinstance(error, JitError):
        return str(error), again
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}.", again
    return f"{type(error).__name__}: {error}", "This is a fault in jit-context. Please report it."
