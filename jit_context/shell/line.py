"""A command line, read into every command that it would run."""

from jit_context.model import limits
from jit_context.model.call import CMD, POSIX, POWERSHELL
from jit_context.shell.follower import Follower
from jit_context.shell.pieces import cut_loosely
from jit_context.shell.run import Run
from jit_context.shell.syntax import PastLimit, Unparsable
from jit_context.shell.trace import Trace


class Line:
    """`runs` has the commands in order. A line that cannot be followed is cut into likely commands instead."""

    def __init__(self, text: str, cwd: str, shell: str = POSIX) -> None:
        self.text = text
        self.cwd = cwd
        self.shell = shell
        self.failure = ""  # why it could only be read as text
        self.notices: list[str] = []  # for the user: the limits that it met, and faults of the reader
        self.has_unread_commands = False  # it is past a limit, so it may run more than `runs` has
        # These two are set when its files are sought.
        self.has_unseen_files = False  # they are past a limit
        self.has_guessed_files = False  # they are in a folder that is not known
        trace = Trace()
        self.runs = trace.runs
        self.sources = trace.sources
        self.files = trace.files
        try:
            Follower(trace).follow_line(_as_posix(text, shell, trace), cwd)
        except PastLimit as error:
            self._note_limit(error.limit)
            self._read_as_text(str(error))
        except Unparsable as error:
            self._read_as_text(str(error))
        except Exception as error:  # a fault of ours must not switch every rule off
            self.note_fault(error)
            self._read_as_text("jit failed to read it")
        for run in self.runs:
            run.shell = shell

    def note_fault(self, error: Exception) -> None:
        """The error's own text is left out, because it may quote a secret from the line."""
        self.notices.append(
            f"jit failed to read a command line ({type(error).__name__}), so it was matched as text, "
            "and its files were only guessed. Please report this."
        )

    def _note_limit(self, limit: limits.Limit) -> None:
        self.notices.append(limit.notice())
        self.has_unread_commands = True

    def _read_as_text(self, why: str) -> None:
        self.failure = why
        text = self.text
        if len(text) > limits.COMMAND_AS_TEXT.most:
            self._note_limit(limits.COMMAND_AS_TEXT)
            half = limits.COMMAND_AS_TEXT.most // 2
            text = f"{text[:half]}\n{text[-half:]}"
        self.runs = cut_loosely(text, Run([], self.cwd), may_be_command=True)
        for piece in self.runs:
            piece.is_prose = False


def _as_posix(text: str, shell: str, trace: Trace) -> str:
    if shell == POWERSHELL:
        from jit_context.shell.powershell import translator

        return translator.to_posix(text, trace.spend)
    if shell == CMD:
        from jit_context.shell import cmd

        return cmd.to_posix(text, trace.spend)
    return text
