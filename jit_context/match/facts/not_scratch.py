"""`not-scratch`: the call acts on something other than a scratch place that its own line has made."""

from jit_context.match.facts.inquiry import Inquiry, Unknown
from jit_context.model.call import WRITES, FileUse
from jit_context.shell.run import Run


def at_stake(run: Run | None, file: FileUse | None, inquiry: Inquiry) -> str:
    """This holds for nearly every call, which is no news to the agent. So it never adds a line to a refusal."""
    if run is None or not _is_in_scratch(run, file, inquiry):
        raise Unknown
    return ""


def _is_in_scratch(run: Run, file: FileUse | None, inquiry: Inquiry) -> bool:
    try:
        inquiry.check_is_here(run)
    except Unknown:
        return False
    scratch = inquiry.scratch_before(run)
    if file:
        return scratch.holds(file.path)
    if run.tool == "git":
        return scratch.holds_all_of(run)
    # Any other program may act on more than its files, unless files are all that it is given.
    files = [one.path for one in inquiry.files_of(run) if one.action == WRITES or run.tool == "chmod"]
    return run.roles.known and bool(files) and all(map(scratch.holds, files))
