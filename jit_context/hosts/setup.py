"""What `jit init`, `uninstall` and `doctor` need of a host. Each `HOST_setup.py` overrides where its host differs."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from jit_context import system, user_files
from jit_context.hosts import commands
from jit_context.hosts.adapter import Adapter, Json
from jit_context.hosts.hook_file import Dialect, GroupedHooks, HookFile
from jit_context.hosts.json_text import without_comments
from jit_context.hosts.our_hooks import OurHook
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


class Gap(NamedTuple):
    """Something that a host may be unable to do, in the words of `jit doctor` and the manual."""

    ability: str  # its name in `Abilities`
    what: str
    instead: str


GAPS = (
    Gap("can_ask", "ask the user", "`mode: ask` refuses, and points to `jit allow`. An ask from Jev only warns."),
    Gap("takes_context_before_call", "take context before a call", "Entries for a call are given after it."),
    Gap("can_tell_user", "show a notice", "The agent is asked to tell you."),
    Gap(
        "starts_after_compaction",
        "take context after compaction",
        "`always` entries come again with the next prompt or call.",
    ),
    Gap("keeps_context_on_resume", "keep all context on resuming", "What did not come with a prompt comes again."),
    Gap(
        "names_subagents",
        "say which subagent made a call",
        "Calls made while a subagent runs count as its own. Subagents that run side by side count as one.",
    ),
    Gap(
        "names_agent_kinds",
        "say which kind of agent is calling",
        "`agent:` cannot limit an entry there, so a refusing rule holds for every agent.",
    ),
    Gap(
        "gives_reply",
        "give the reply when the agent stops",
        "It is taken from the transcript or an earlier event. If it cannot be had, you are told.",
    ),
    Gap("marks_second_reply", "mark a reply that follows a send-back", "The hook counts, and sends back once a turn."),
    Gap("can_mask", "replace a call's output", "`mode: mask` hides nothing. You are told when a secret was shown."),
    Gap(
        "can_mask_failures",
        "replace the output of a command that failed",
        "A secret in that output reaches the agent, and you are told. Rules that refuse beforehand still hold.",
    ),
)


def gaps_of(abilities: Abilities) -> list[Gap]:
    return [gap for gap in GAPS if not getattr(abilities, gap.ability)]


class Setup:
    """Each host's module has a subclass, and its one instance as `SETUP`."""

    adapter: Adapter
    title: str  # as its makers write it
    program: str  # what the user types to start it
    signs: tuple[str, ...] = ()  # paths in a project that show it to be in use there
    transcripts: TranscriptFormat | None = None

    # What it can do.
    abilities: dict[str, Abilities]  # by the title of each program that runs these hooks
    never_run: tuple[str, ...] = ()  # of those titles: the ones that we know only from documents
    caveats: tuple[str, ...] = ()  # what else a user should know
    lost_when_borrowing = ""  # when it runs only the hooks that were registered for another host

    # Its names for the events.
    events: tuple[str, ...] = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "Stop")
    call_event = "PreToolUse"
    result_events: tuple[str, ...] = ("PostToolUse",)  # only some entries depend on these
    rare_events: tuple[str, ...] = ()  # of `events`: those that only a few calls come by
    extra_events: tuple[str, ...] = ()  # no rule depends on these

    # Its files of hooks.
    file_shape: type[GroupedHooks] = GroupedHooks
    dialect = Dialect()
    one_second = 1  # as a hook's `timeout`
    may_hold_paths = False  # they are one person's, so their command may name this machine's Python
    after_registering = ""  # what the user has yet to do before the hooks run

    @property
    def name(self) -> str:
        return self.adapter.NAME

    @property
    def all_events(self) -> tuple[str, ...]:
        """Those that `jit init` registers."""
        return self.events + self.result_events + self.extra_events

    def is_in_project(self, root: str) -> bool:
        return any(Path(root, name).exists() for name in self.signs)

    def is_on_machine(self) -> bool:
        return Path(self.adapter.user_folder()).exists() or bool(shutil.which(self.program))

    def open(self, path: str) -> HookFile:
        return self.file_shape(path, self.dialect)

    def encoding_fault(self, path: str) -> str:
        """Why the host cannot decode this file of settings, in words that follow its name. Raises JitError."""
        return self.dialect.encoding_fault(user_files.read(path, missing_ok=True)) if path.endswith(".json") else ""

    def team_command(self, install_command: str = "") -> str:
        """The command for a session's start in the team's file, if the host has one. It ends in `tell_teammate`."""
        return ""

    def portable_command(self, scope: str) -> str:
        """The hook's command, with no path of one machine in it."""
        return commands.portable("settings")

    def definition(self, command: str, scope: str) -> Json:
        """The hook that runs this command, as the host's file has it."""
        return {"type": "command", "command": command}

    def known_commands(self, scope: str) -> list[str]:
        """The portable commands that `jit doctor` may run, because they are exactly ours."""
        definition = self.definition(self.portable_command(scope), scope)
        known = [definition[key] for key in ("command", self.adapter.WINDOWS_KEY) if key in definition]
        return [*known, commands.posix_part(definition["command"])]

    def registration(self, root: str, start: str) -> Registration:
        found = {path: self.adapter.commands_in(path) for path in self.adapter.loaded_files(start)}
        ours = {path: events for path, events in found.items() if events}
        return Registration(root, start, ours, self.has_plugin(start))

    def has_plugin(self, start: str) -> bool:
        return False

    def shell(self) -> list[str]:
        """The words that the host puts before a hook's command to run it, on this system."""
        return ["sh", "-c"]

    def words_to_run(self, command: str) -> list[str]:
        return [*self.shell(), command]

    def shell_advice(self) -> str:
        """What to do if that shell cannot run the project's hooks. It is empty if the shell can."""
        return ""

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        """The payload and the environment variables with which the host would announce a shell command."""
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return {"hook_event_name": self.call_event, "cwd": folder, **call}, {}

    def checks(self) -> dict[str, HostCheck]:
        """By name, its own checks, such as of trust. They run only if something of ours is registered."""
        return {}

    def check_files(self, registration: Registration) -> Iterator[Finding]:
        """Someone may have saved a file so that the host skips it, or edited a hook so that it misses some calls."""
        for path in registration.commands:
            if fault := self.encoding_fault(path):
                message = f"{path} {fault}, so {self.title} skips its hooks."
                yield Finding("error", "settings", message, "Save it as plain UTF-8.")
            text = user_files.read(path).text if path.endswith(".json") else ""
            if not self.dialect.has_comments and without_comments(text) != text:
                message = f"{path} has comments, which may make {self.title} skip its hooks."
                yield Finding("error", "settings", message, "Take them out.")
            for hook in self.adapter.our_hooks(path):
                if hook.event in self.events + self.result_events and (narrowing := self._narrowing(hook)):
                    message = f"In {path}, our hook for {hook.event} has {narrowing}, so rules do not always hold."
                    yield Finding("error", "hooks", message, "Remove that from it.")

    def _narrowing(self, hook: OurHook) -> str:
        if hook.matcher not in (None, "", "*", ".*"):
            return 'a "matcher"'
        timeout = hook.definition.get("timeout")
        if isinstance(timeout, int | float) and timeout < self.one_second:
            return 'a "timeout" of under a second'
        if hook.definition.get("async") and hook.event in self.events:  # after a call, it counts as missing
            return '"async"'
        return '"if"' if hook.definition.get("if") else ""


def powershell_or(*posix_shell: str) -> list[str]:
    """The shell of a host that runs its hooks in PowerShell on Windows."""
    if system.WINDOWS:
        return [shutil.which("pwsh") or "powershell", "-NoProfile", "-Command"]
    return list(posix_shell)


def is_powershell(program: str) -> bool:
    return PureWindowsPath(program).stem.lower() in ("pwsh", "powershell")  # which takes either kind of slash
