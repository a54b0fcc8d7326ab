"""What these modules need of the follower in `shell/line.py`. Only the type checker imports this."""

from jit_context.hints import Protocol
from jit_context.shell.expand import Flow, Scope
from jit_context.shell.run import Run
from jit_context.shell.syntax import Command


class Follower(Protocol):
    """Its methods take what is fed to the commands as `stdin`, and return their output.

    `always_runs` is false in a branch or a loop, where an assignment may not happen. `carried` has, for each word of a
    command, what flowed into it.
    """

    runs: list[Run]  # so far
    files: dict[str, Flow]  # what the line itself has written, by path
    functions: dict[str, list[Command]]
    exported: list[Run]  # each `export` that no unknown program has yet been given

    def spend(self, amount: int) -> None:
        """Variables and functions can multiply a short line without end, so all work is counted. Raises PastLimit."""

    def script(self, text: str, scope: Scope, stdin: Flow) -> Flow:
        """Scan shell text, and follow it."""

    def commands(self, commands: list[Command], scope: Scope, stdin: Flow, always_runs: bool = True) -> Flow:
        """Follow a list of commands, through its pipes."""

    def simple_command(self, command: Command, scope: Scope, stdin: Flow, always_runs: bool) -> Flow:
        """Follow one command, with one value for each of its variables."""

    def start(self, words: list[str], scope: Scope, stdin: Flow) -> Run:
        """The command, with what `xargs` would add, in the folder where it works."""

    def follow(self, run: Run, carried: list[Flow], scope: Scope, stdin: Flow) -> Flow:
        """Record the command, and whatever it starts in turn."""
