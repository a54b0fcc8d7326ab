"""A tool call, taken apart only as far as some entry needs. One scan serves every tree."""

from jit_context import system
from jit_context.hints import Callable
from jit_context.match.commands.find import Commands, in_scope
from jit_context.model.call import POSIX, FileUse, ToolCall
from jit_context.model.event import Event
from jit_context.shell.files import touched
from jit_context.shell.line import Line
from jit_context.shell.run import Run
from jit_context.shell.wildcards import searched_files

_PATH_SIGNS = frozenset("/.$<>~*?[`\\'\"{")
_AS_WORDS = str.maketrans(";&|()=:@,", " " * 9)
# Their files need not be named, or need not be there.
_MAKE_FILES = ("cp", "mv", "rm", "tee", "touch", "mkdir", "rimraf", "-delete", "-exec", "xargs", "restore", "checkout")
_INTERPRETERS = ("py", "node", "tsx", "bun", "deno", "perl", "ruby", "rails")
_OTHER_SHELLS = ("cmd", "pwsh", "powershell")
_NO_FILES = ("2>&1", ">/dev/null", "> /dev/null")
_LONGEST_PATH = 4096  # no system opens a longer one
_MOST_PROGRAMS_LOGGED = 8


class ScannedFile(FileUse):
    """Its path is absolute."""

    run: Run | None = None  # the command that touches it
    is_in_folder = False  # the call names only a folder that holds it


class Scan:
    def __init__(self, event: Event, call: ToolCall, exists: Callable[[str], bool] = system.exists) -> None:
        self.event = event
        self.call = call
        self._exists = exists
        # Each of these is None until some entry has needed it.
        self.known_line: Line | None = None
        self.known_files: list[ScannedFile] | None = None
        self.routine: bool | None = None
        self.notices: list[str] = []  # of the limits that a search's pattern met
        self._commands: dict[str, Commands] = {}

    @property
    def line(self) -> Line:
        if self.known_line is None:
            self.known_line = Line(self.call.command, self.event.cwd, self.call.shell)
        return self.known_line

    def commands(self, scope: str = "") -> Commands:
        """Those of the line that a rule with this `scope` is tried on."""
        if scope not in self._commands:
            self._commands[scope] = in_scope(self.line, scope)
        return self._commands[scope]

    @property
    def files(self) -> list[ScannedFile]:
        if self.known_files is None:
            if not self.call.is_shell:
                self.known_files = self._files_of_tool()
            elif self._could_hold_path():
                self.known_files = self._files_of_command()
            else:
                self.known_files = []
        return self.known_files

    def bare_command(self) -> str:
        """Every word that the scanner could find in the line is in this, less its quotes and backslashes."""
        text = self.call.command
        makes_words = "`" in text or "$" in text or ("{" in text and "," in text) or "printf" in text
        if makes_words or self._has_other_language():
            text = " ".join([text, *(str(run) for run in self.line.runs)])
        joined = text.replace("\\\r\n", "").replace("\\\n", "")
        if joined != text:
            text = f"{text} {joined}"
        return text.replace("\\", "").replace('"', "").replace("'", "")

    def programs(self) -> list[str]:
        """For the log, which holds no other word of a command."""
        if self.known_line:
            names = [run.name for run in self.known_line.runs if not run.inside]
        else:
            first_words = self.call.command[:200].split()[:1]
            names = [word.rpartition("/")[2] for word in first_words if "=" not in word]
        plausible = [name for name in dict.fromkeys(names) if 0 < len(name) < 40 and name.split() == [name]]
        return plausible[:_MOST_PROGRAMS_LOGGED]

    def _has_other_language(self) -> bool:
        """Its commands may be read as others, as `Remove-Item` is read as `rm`."""
        text = self.call.command.lower()
        if self.call.shell != POSIX or any(name in text for name in _OTHER_SHELLS):
            return True
        return any(sign in text for sign in ("'", '"', "<<", "\\", ".env")) and any(
            name in text for name in _INTERPRETERS
        )

    def _could_hold_path(self) -> bool:
        """So that a line with no path in it need not be scanned."""
        text = self.call.command
        for redirect in _NO_FILES:
            text = text.replace(redirect, " ")
        if not _PATH_SIGNS.isdisjoint(text) or self._has_other_language():
            return True
        words = set(text.translate(_AS_WORDS).split())
        return not words.isdisjoint(_MAKE_FILES) or any(self._exists(f"{self.event.cwd}/{word}") for word in words)

    def _files_of_command(self) -> list[ScannedFile]:
        files = []
        for use in touched(self.line):
            files.append(self._placed(use, use.run))
            files[-1].is_in_folder = use.is_in_folder
        return files

    def _files_of_tool(self) -> list[ScannedFile]:
        files = []
        for use in self.call.files:
            files.append(self._placed(use))
            if use.is_pattern:
                paths = searched_files(files[-1].path, self.event.cwd, self.notices)
                files += [self._placed(FileUse(path, use.action)) for path in paths]
        return files

    def _placed(self, use: FileUse, run: Run | None = None) -> ScannedFile:
        path = self.event.home + use.path[1:] if use.path.startswith("~/") else use.path
        file = ScannedFile(system.absolute(path, self.event.cwd)[:_LONGEST_PATH], use.action)
        file.content = use.content
        file.removed = use.removed
        file.is_pattern = use.is_pattern
        file.run = run
        return file
