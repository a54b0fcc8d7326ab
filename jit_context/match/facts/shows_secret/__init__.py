"""`shows-secret`: the call would print, stage or send a secret value."""

from jit_context.match.facts.inquiry import Inquiry
from jit_context.match.facts.shows_secret import staged
from jit_context.match.facts.shows_secret.printed import Command, shown_by_tool
from jit_context.match.facts.shows_secret.reading import describe, labels_shown, text_on_disk
from jit_context.model.call import WRITES, FileUse
from jit_context.shell.expand import resolve
from jit_context.shell.run import Run
from jit_context.shell.shown import ShownVariables


def at_stake(run: Run | None, file: FileUse | None, inquiry: Inquiry) -> str:
    if isinstance(run, ShownVariables):
        run = run.origin
    if file and file.action == WRITES:
        return _change_at_stake(file, run, inquiry)
    if run is None:
        return describe("show", shown_by_tool(file, inquiry), inquiry)
    inner = inquiry.unwrapped(run)
    if inner.tool == "git" and inner.subcommand in ("add", "commit"):
        return staged.at_stake(inner, inquiry)
    command = Command(run, inquiry)
    labels = command.shown_of_file(file.path) if file else command.shown()
    is_sent = "copy" in run.roles.of or run.tool in ("curl", "ssh", "tar", "zip")
    return describe("send" if is_sent else "show", labels, inquiry)


def _change_at_stake(file: FileUse, run: Run | None, inquiry: Inquiry) -> str:
    """An editor shows the lines around its change, and a move takes the secrets to where no rule knows them."""
    if run:
        if run.is_elsewhere or run.is_cwd_guessed:
            inquiry.check_is_here(run)
        inquiry.check_is_spelt_out(file.path)
        is_appended = any(sign == ">>" and resolve(target, run.cwd) == file.path for sign, target in run.redirects)
        is_kept = "--no-clobber" in run.roles.flags or (run.tool == "ln" and "--force" not in run.roles.flags)
        if is_appended or is_kept:
            return ""
    return describe("expose or overwrite", {file.path: labels_shown(file.path, text_on_disk(file.path), [])}, inquiry)
