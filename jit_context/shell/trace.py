"""What has been found so far while a line is followed: its commands, the files that it writes, and the work spent."""

from jit_context.model import limits
from jit_context.shell.expand import Flow
from jit_context.shell.pieces import cut_into_statements, cut_loosely
from jit_context.shell.run import MENTIONS, Run
from jit_context.shell.syntax import WORK_PER_COMMAND, PastLimit, Source


class Trace:
    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.sources: list[Source] = []  # the line, and each script in it
        self.files: dict[str, Flow] = {}  # what the line itself has written, by path
        self._work = 0

    def spend(self, amount: int) -> None:
        """Variables and functions can multiply a short line without end, so all work is counted. Raises PastLimit."""
        self._work += amount
        if self._work > limits.COMMAND_WORK.most:
            raise PastLimit(limits.COMMAND_WORK)

    def add_queries(self, flow: Flow, client: Run) -> None:
        texts = [flow.text] if flow.text is not None else [_given_text(source) for source in flow.sources]
        for text in texts:
            self.spend(len(text) + WORK_PER_COMMAND * text.count(";"))
            self.runs += cut_into_statements(text, client)

    def add_pieces(self, text: str, run: Run, may_be_command: bool) -> None:
        """Add text that is given to a command which may do anything with it."""
        if text.strip():
            self.spend(len(text) + WORK_PER_COMMAND * sum(map(text.count, "\n;|&")))
            self.runs += cut_loosely(text, run, may_be_command)

    def expose(self, sources: list[Run], may_be_command: bool) -> None:
        """What these commands were given reaches a program that might run it, so it is a mention no more."""
        for source in sources:
            if not source.is_exposed and not source.roles.last.has("mute"):
                source.is_exposed = True
                self.add_pieces(_given_text(source), source, may_be_command)


def _given_text(run: Run) -> str:
    """Return what the command prints, or else all the text that it could print."""
    given = " ".join(map(run.roles.value, run.roles.having(*MENTIONS)))
    return run.output or f"{given}\n{run.stdin or ''}"
