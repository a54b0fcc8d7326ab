"""`branch`: which git branch a command, a file or an event is on."""

from jit_context import checkout, system
from jit_context.match.search import Search
from jit_context.model.entry import Entry
from jit_context.shell.run import Run
from jit_context.shell.wildcards import fits


def is_on_branch(entry: Entry, branch: str, search: Search) -> bool:
    """As in .gitignore, the last glob to fit decides. Outside a checkout there is no branch, so none fits."""
    if branch == checkout.UNREADABLE:
        mend = "This repository keeps its references in a reftable, which jit cannot read"
        search.verdict.tell_user(f"{search.tree.label}{entry.file}: branch: {mend}, so the entry is not in force.")
    if branch in ("", checkout.UNREADABLE):
        return False
    for glob in reversed(entry.branch):
        if fits(glob.removeprefix("!"), branch):
            return not glob.startswith("!")
    return entry.branch[0].startswith("!")


def branch_at(folder: str) -> str:
    top = checkout.top_of(folder)
    return checkout.current_branch(top) if top else ""


def branches_of(runs: list[Run]) -> dict[Run, str]:
    """The branch that each command of a line runs on. In `git switch -c fix && git commit`, that is `fix`."""
    tops: dict[str, str] = {}
    current = {"": ""}
    branches = {}
    for run in runs:
        folder = _folder_of(run)
        if folder not in tops:
            tops[folder] = checkout.top_of(folder)
        top = tops[folder]
        if top not in current:
            current[top] = checkout.current_branch(top)
        branches[run] = current[top]
        if top and run.tool == "git" and not run.inside and not run.roles.is_rehearsal:
            current[top] = _switched_to(run, top) or current[top]
    return branches


def _folder_of(run: Run) -> str:
    given = run.roles.last.values.get("--work-tree") if run.tool == "git" else None
    return system.absolute(given[-1], run.cwd) if given else run.cwd


def _switched_to(run: Run, top: str) -> str:
    invocation = run.roles.last
    subcommand = invocation.program.path[1:] if invocation.program else []
    operands = [run.words[at] for at in invocation.operands]
    if subcommand == ["branch"] and "--move" in invocation.flags and len(operands) == 1:
        return operands[0]
    if subcommand not in (["checkout"], ["switch"]):
        return ""
    for flag in ("-b", "-B", "--create", "--force-create", "--orphan"):
        if flag in invocation.values:
            return invocation.values[flag][-1]
    if "--detach" in invocation.flags:
        return checkout.DETACHED
    if len(operands) != 1 or "--" in run.words or operands[0] == "-":
        return ""
    is_branch = subcommand == ["switch"] or checkout.is_branch(top, operands[0])
    return operands[0] if is_branch else ""
