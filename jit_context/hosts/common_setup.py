"""What `jit init`, `uninstall` and `doctor` need of a host. Each adapter overrides where its host differs."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from jit_context.hosts import commands
from jit_context.hosts.common_files import Files
from jit_context.hosts.hook_file import GroupedHooks, HookFile, Json
from jit_context.hosts.transcript import TranscriptFormat
from jit_context.model.event import Abilities
from jit_context.model.finding import Finding


@dataclass
class Registration:
    """What a host would find of ours, in a session that starts in `start`."""

    root: str
    start: str
    commands: dict[str, dict[str, list[str]]]  # by file, then by event
    has_plugin: bool

    @property
    def exists(self) -> bool:
        return bool(self.commands) or self.has_plugin


HostCheck = Callable[[Registration], Iterable[Finding]]


class Setup:
    files: Files
    title: str  # as its makers write it
    program: str  # what the user types to start it
    signs: tuple[str, ...] = ()  # paths in a project, beside its folder, that show it to be in use
    transcripts: TranscriptFormat | None = None

    # What it can do. `declarations` puts this into words.
    abilities: dict[str, Abilities]  # by the title of each program that runs these hooks
    never_run: tuple[str, ...] = ()  # of those titles: the ones that we know only from documents
    caveats: tuple[str, ...] = ()  # what else a user should know
    lost_when_borrowing = ""  # when it runs only the hooks that were registered for another host

    # Its names for the events.
    events: tuple[str, ...] = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "Stop")
    call_event = "PreToolUse"
    result_events: tuple[str, ...] = ("PostToolUse",)  # registered only while an entry needs them
    denial_events: tuple[str, ...] = ()  # likewise; the host itself stopped a call
    added_events: dict[str, str] = {}  # of `events`: those that older registrations lack, and what goes unchecked then

    may_hold_paths = False  # its files of hooks are one person's, so their command may name this machine's Python
    after_registering = ""  # what the user has yet to do before the hooks run

    @property
    def name(self) -> str:
        return self.files.NAME

    def is_in_use(self, root: str) -> bool:
        """Whether the project or this machine shows a sign of the host."""
        paths = [Path(root, name) for name in (self.files.FOLDER, *self.signs)] + [Path(self.files.user_folder())]
        return any(path.exists() for path in paths) or bool(shutil.which(self.program))

    def events_for(self, scope: str) -> tuple[str, ...]:
        """Those that `jit init` registers, whatever the entries are."""
        return self.events

    def open(self, path: str) -> HookFile:
        return GroupedHooks(path)

    def team_command(self, install_command: str = "") -> str:
        """For the start of a session, in the file of the team's scope, if it has one. It ends in `tell_teammate`."""
        return ""

    def portable_command(self, scope: str) -> str:
        """The hook's command, with no path of one machine in it."""
        return commands.portable("settings")

    # The rest is for `jit doctor`.

    def registration(self, root: str, start: str) -> Registration:
        found = {path: self.files.commands_in(path) for path in self.files.loaded_files(start)}
        ours = {path: events for path, events in found.items() if events}
        return Registration(root, start, ours, self.has_plugin(start))

    def has_plugin(self, start: str) -> bool:
        return False

    def shell(self) -> list[str]:
        """The words that the host puts before a hook's command to run it."""
        return ["sh", "-c"]

    def shell_advice(self) -> str:
        """What to do if that shell cannot run the project's hooks. "" if it can."""
        return ""

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        """The payload and the environment variables with which the host would announce a shell command."""
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return {"hook_event_name": self.call_event, "cwd": folder, **call}, {}

    def is_refusal(self, output: str) -> bool:
        return '"deny"' in output

    def checks(self) -> dict[str, HostCheck]:
        """By name, its own checks, such as of trust. They run only if something of ours is registered."""
        return {}


def check_not_narrowed(registration: Registration) -> Iterator[Finding]:
    """Someone may have edited a hook of ours, so that it sees only some calls, or cannot refuse."""
    for path in registration.commands:
        file = GroupedHooks(path)
        for event in Setup.events:
            for group, hook in file.marked(event):
                if key := _narrowing_key(group, hook):
                    message = f'In {path}, our hook for {event} has "{key}", so rules do not always hold.'
                    yield Finding("error", "hooks", message, f'Remove "{key}" from it.')


def _narrowing_key(group: Json, hook: Json) -> str:
    if group.get("matcher") not in (None, "", "*", ".*"):
        return "matcher"
    seconds = hook.get("timeout")
    if isinstance(seconds, int | float) and seconds < 1:
        return "timeout"
    return next((key for key in ("if", "async") if hook.get(key)), "")
