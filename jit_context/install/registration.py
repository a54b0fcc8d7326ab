"""Put our hooks into a host's settings and take them out again, keeping all else."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from jit_context.errors import JitError
from jit_context.hosts.registered import MARK, commands_in, settings_files
from jit_context.index.tree import Tree
from jit_context.install import commands
from jit_context.judge.jev.consent import mode_for

HOSTS = ("claude", "codex")
EVENTS = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "Stop")
AFTER_CALL = ("PostToolUse", "PostToolUseFailure", "PermissionDenied")
Hook = dict[str, Any]


class SettingsFile:
    """Raises JitError for a file that could not be written back whole."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)
        try:
            text = self.path.read_text("utf-8-sig") if self.path.exists() else ""
            self.data = json.loads(text.strip() or "{}", object_pairs_hook=_without_repeats)
            for groups in self.data.get("hooks", {}).values():
                if not all(isinstance(hook, dict) for group in [] + groups for hook in group.get("hooks", [])):  # noqa: RUF005
                    raise TypeError
        except json.JSONDecodeError as error:
            cause = f"{path}:{error.lineno}: this is not JSON ({error.msg}; comments and trailing commas do not count)"
            raise JitError(f"{cause}. Mend it and try again. It was left as it is.") from error
        except (ValueError, RecursionError) as error:
            cause = "it is not UTF-8" if isinstance(error, UnicodeDecodeError) else str(error)
            raise JitError(f"{path}: {cause}. Mend it and try again. It was left as it is.") from error
        except (TypeError, AttributeError) as error:
            raise JitError(f'{path}: it is not an object whose "hooks" are lists. It was left as it is.') from error
        self._before = json.dumps(self.data)

    def put(self, event: str, hook: Hook | None, mark: str = MARK) -> None:
        """Ours keeps its place, because Codex trusts a hook by its position too."""
        groups = self.data.get("hooks", {}).get(event, [])
        ours = [(group, old) for group in groups for old in group.get("hooks", []) if mark in str(old.get("command"))]
        if hook and ours:
            group, old = ours.pop(0)
            group["hooks"][group["hooks"].index(old)] = hook
        elif hook:
            self.data.setdefault("hooks", {}).setdefault(event, []).append({"hooks": [hook]})
        for group, old in ours:
            group["hooks"] = [other for other in group["hooks"] if other is not old]
            groups[:] = [other for other in groups if other is not group or group["hooks"]]
        if ours and not groups:
            del self.data["hooks"][event]
            if not self.data["hooks"]:
                del self.data["hooks"]

    def save(self) -> bool:
        if json.dumps(self.data) == self._before:
            return False
        target = self.path.resolve()
        if not self.data and not self.path.is_symlink():
            target.unlink()
            return True
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        scratch.write_bytes(
            (json.dumps(self.data, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")
        )
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
        return True


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("an object in it has the same key twice")
    return found


def _hook(host: str, scope: str, path: Path) -> Hook:
    is_shared = host == "codex" or (scope == "local" and is_tracked(path))
    via = "user" if (host, scope) == ("codex", "user") else "settings"
    return {"type": "command", "command": commands.portable_command(via) if is_shared else commands.direct_command()}


def is_tracked(path: Path) -> bool:
    asking = ["git", "-c", "core.fsmonitor=", "-C", str(path.parent), "ls-files", "--error-unmatch", path.name]
    return bool(path.exists() and shutil.which("git")) and subprocess.run(asking, capture_output=True).returncode == 0


def register(root: str, host: str, scope: str, team: bool) -> list[str]:
    """Returns the files that changed. None is written unless all can be read."""
    places = settings_files(root, host)
    files = [SettingsFile(places[scope])]
    hook = _hook(host, scope, files[0].path)
    for event in EVENTS:
        files[0].put(event, hook)
    if team and "team" in places and places["team"] != places["user"]:
        files.append(SettingsFile(places["team"]))
        files[1].put("SessionStart", {"type": "command", "command": commands.team_command()}, commands.TEAM_MARK)
    commands.record_launcher()
    return [str(file.path) for file in files if file.save()]


def unregister(root: str, hosts: tuple[str, ...], user: bool) -> list[str]:
    paths = [path for host in hosts for scope, path in settings_files(root, host).items() if (scope == "user") == user]
    files = [SettingsFile(path) for path in paths]
    for file in files:
        for event in EVENTS + AFTER_CALL:
            file.put(event, None)
        file.put("SessionStart", None, commands.TEAM_MARK)
    return [str(file.path) for file in files if file.save()]


def hooks_after_calls(tree: Tree, host: str) -> dict[str, bool]:
    """The events after a call that some entry needs, each with whether it only observes."""
    waits = any(tree.table(dimension).count("waits") for dimension in ("tools", "replies"))
    table, mode = tree.table("tools"), mode_for(tree)
    observes = (
        table.count("shadow") or (mode == "shadow" and table.count("asks")) or (mode != "off" and table.count("auto"))
    )
    results = AFTER_CALL[:2] if host == "claude" else AFTER_CALL[:1]
    needed = dict.fromkeys(results, not waits) if waits or observes else {}
    return needed | ({"PermissionDenied": True} if observes and host == "claude" else {})


def follow_entries(tree: Tree) -> list[str]:
    """Register the hooks after a call while entries need them, and no longer. Returns what to tell the user."""
    messages = []
    for host in HOSTS:
        places = settings_files(tree.root, host)
        found = {scope: commands_in(path) for scope, path in places.items()}
        if not any(MARK in command for events in found.values() for command in events.get("PreToolUse", [])):
            continue
        needed = hooks_after_calls(tree, host)
        if needed or not found["local"].keys().isdisjoint(AFTER_CALL):
            file = SettingsFile(places["local"])
            hook = _hook(host, "local", file.path)
            for event in AFTER_CALL:
                file.put(event, hook | ({"async": True} if needed[event] else {}) if event in needed else None)
            if file.save():
                trust = " Codex will ask you to trust them." * (host == "codex")
                done = f"Registered {', '.join(needed)} in {file.path}, for the entries that need them.{trust}"
                messages.append(done if needed else f"No entry needs a hook after each call, so {file.path} has none.")
    return messages
