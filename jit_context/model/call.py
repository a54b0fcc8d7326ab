"""A tool call, as what it does. Each host's adapter makes these, and nothing else sees a host's JSON."""

from __future__ import annotations

from jit_context.model import tools

# The languages of a command line.
POSIX = "posix"
POWERSHELL = "powershell"
CMD = "cmd"

# What is done to a file.
READS = "read"
WRITES = "write"
NAMES = ""  # it is named, and neither surely read nor surely written


class FileUse:
    """A path as the call gives it, which may be relative or start with `~/`."""

    content: str | None = None  # the text being written, if it is known
    removed = ""  # the text being taken out
    is_pattern = False  # a search's glob, which stands for the files that fit it

    def __init__(self, path: str, action: str = NAMES) -> None:
        self.path = path
        self.action = action

    def at(self, path: str) -> FileUse:
        """The same use of another file."""
        other = FileUse(path, self.action)
        other.content, other.removed, other.is_pattern = self.content, self.removed, self.is_pattern
        return other


class ToolCall:
    command = ""
    shells: tuple[str, ...] = (POSIX,)  # each language that the command may be in, the likeliest first
    folder = ""  # where the command runs, if the call says
    keeps_folder = False  # it runs in a terminal that stays in whichever folder the last such call left it
    plan = ""  # the plan that the agent puts forward with this call
    is_other_shell = False  # a tool that we do not know runs the command, and says nothing sure of its success

    def __init__(self, tool: str) -> None:
        self.tool = tool  # as the host names it
        self.names = tools.names_of(tool)
        self.files: list[FileUse] = []  # those of a command are found later, by reading it
        self.texts: list[str] = []  # what a rule is tried on when there is no command or file: a URL, say
        self.urls: list[str] = []  # those that a tool which we do not know is given
        self.arguments: list[tuple[str, object]] = []  # every plain value of the input, with its key

    @property
    def shell(self) -> str:
        """The likeliest language of the command."""
        return self.shells[0]

    @property
    def is_shell(self) -> bool:
        return tools.BASH in self.names

    @property
    def is_file_tool(self) -> bool:
        return bool(self.names & tools.FILE_TOOLS or self.names & tools.SEARCHING_TOOLS)
