"""An event's tool call, taken apart once for every tree and every stage."""

from __future__ import annotations

from jit_context import system
from jit_context.hints import TYPE_CHECKING
from jit_context.match.commands.find import Commands, in_scope
from jit_context.model.call import POSIX, POWERSHELL, READS, FileUse, ToolCall
from jit_context.model.event import Event
from jit_context.shell.files import CallFile, touched
from jit_context.shell.line import Line
from jit_context.shell.run import Run
from jit_context.shell.wildcards import searched_files

if TYPE_CHECKING:
    from jit_context.match.facts.inquiry import Inquiry

_LONGEST_PATH = 4096  # no system opens a longer one


class ParsedCall:
    """An event with no call has an empty one: no command and no files."""

    def __init__(self, event: Event) -> None:
        self.given = event.call or ToolCall("")
        self.names = self.given.names
        self.command = self.given.command
        self.is_shell = self.given.is_shell
        self.is_file_tool = self.given.is_file_tool
        self.line, self.files = _read_command(self.given, event.cwd)
        self.files += self._files_of_tool(event)
        self.is_routine: bool | None = None  # known once a rule has asked
        self.inquiry: Inquiry | None = None  # made when a rule first asks the disk, and shared by all rules
        self._commands: dict[str, Commands] = {}

    def commands(self, scope: str = "") -> Commands:
        """The commands of the line that a rule with this `scope` is tried on."""
        if scope not in self._commands:
            self._commands[scope] = in_scope(self.line, scope)
        return self._commands[scope]

    def searchable_command(self) -> str:
        """The line as typed and as it would run, without quotes. Rules are looked up by the words in this."""
        text = " ".join([self.command, *(str(run) for run in self.line.runs)])
        return text.replace("\\", "").replace('"', "").replace("'", "")

    def _files_of_tool(self, event: Event) -> list[CallFile]:
        files = []
        for use in self.given.files:
            files.append(_with_absolute_path(use, event))
            if use.is_pattern:
                limits_met: list[str] = []
                found = searched_files(files[-1].path, event.cwd, limits_met, are_read=use.action == READS)
                self.line.notices += limits_met
                self.line.has_unseen_files |= bool(limits_met)
                files += [CallFile(path, use.action) for path in found]
        return files


def _read_command(call: ToolCall, cwd: str) -> tuple[Line, list[CallFile]]:
    """Where the shell is in doubt, the line does all that it would do in any shell that can parse it."""
    readings = [Line(call.command, cwd, shell) for shell in call.shells]
    line, *others = [reading for reading in readings if not reading.failure] or readings[:1]
    if others and any(reading.shell == POWERSHELL for reading in (line, *others)):
        for reading in (line, *others):
            if reading.shell == POSIX:
                _leave_out_cmdlets(reading)
    files = touched(line)
    for other in others:
        files += touched(other)
        line.runs[:0] = other.runs  # the likeliest reading stays last, where it decides what has succeeded
        line.sources += other.sources
        line.notices += other.notices
        line.has_unseen_files |= other.has_unseen_files
    return line, files


def _leave_out_cmdlets(line: Line) -> None:
    """To a POSIX shell, `Write-Host` is an unknown program that might run its arguments. PowerShell knows better."""
    from jit_context.shell.powershell.cmdlets import look_up  # only a line that looks like PowerShell needs it

    def is_of_cmdlet(run: Run) -> bool:
        return is_of_cmdlet(run.inside) if run.inside else "-" in run.name and look_up(run.name) is not None

    line.runs = [run for run in line.runs if not is_of_cmdlet(run)]


def _with_absolute_path(use: FileUse, event: Event) -> CallFile:
    path = event.home + use.path[1:] if use.path.startswith("~/") else use.path
    file = CallFile(system.absolute(path, event.cwd)[:_LONGEST_PATH], use.action)
    file.content = use.content
    file.removed = use.removed
    file.is_pattern = use.is_pattern
    return file
