"""`branch`: which git branch a command, a file or an event is on."""

from jit_context import checkout, system
from jit_context.match.context import Context
from jit_context.match.subject import Subject
from jit_context.model.entry import Entry
from jit_context.shell.run import Run
from jit_context.shell.wildcards import fits

_ANY_BRANCH = "*"  # which git allows as no branch's name


class Branches:
    """The branches of one event's subjects."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._of_runs: dict[Run, str] | None = None

    def allow(self, entry: Entry, subject: Subject) -> bool:
        """As in .gitignore, the last glob to fit decides. Outside a checkout there is no branch, so none fits."""
        branch = self._of(subject)
        if branch == checkout.UNKNOWN_BRANCH:
            name = self._context.tree.label + entry.file
            self._context.notices.add(f"{name}: branch: git did not name the branch, so the entry holds on all.")
            return True
        if branch in ("", _ANY_BRANCH):
            return branch == _ANY_BRANCH
        for glob in reversed(entry.branch):
            if fits(glob.removeprefix("!"), branch):
                return not glob.startswith("!")
        return entry.branch[0].startswith("!")

    def _of(self, subject: Subject) -> str:
        touch = subject.touch
        run = subject.runs[-1] if subject.runs else None
        if run and (not touch or checkout.top_of(touch.path) == checkout.top_of(run.cwd)):
            if self._of_runs is None:
                self._of_runs = self._along(self._context.call.line.runs)
            if run in self._of_runs:
                return self._of_runs[run]
        top = checkout.top_of(touch.path if touch else self._context.event.cwd)
        return self._checked_out(top)

    def _checked_out(self, top: str) -> str:
        if not top:
            return ""
        return _ANY_BRANCH if self._context.assumes_branch else checkout.current_branch(top)

    def _along(self, runs: list[Run]) -> dict[Run, str]:
        """The branch that each command of a line runs on. In `git switch -c fix && git commit`, that is `fix`."""
        tops: dict[str, str] = {}
        current: dict[str, str] = {}
        branches = {}
        for run in runs:
            folder = _folder_of(run)
            if folder not in tops:
                tops[folder] = checkout.top_of(folder)
            top = tops[folder]
            if top not in current:
                current[top] = self._checked_out(top)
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
