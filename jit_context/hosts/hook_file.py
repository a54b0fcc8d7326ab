"""Editing a file of hooks, keeping all that is not ours."""

import json
import os
import shutil
from pathlib import Path
from typing import Any, Protocol

from jit_context.errors import JitError
from jit_context.hosts.common_files import MARK

Json = dict[str, Any]


class HookFile(Protocol):
    """Making one raises JitError for a file that could not be written back whole."""

    path: Path

    def put(self, event: str, command: str, in_background: bool = False, mark: str = MARK) -> None:
        """Make this the one command with that mark for the event."""

    def remove(self, event: str, mark: str = MARK) -> None: ...

    def save(self) -> bool:
        """Whether the file changed. One with nothing left in it is deleted."""


class GroupedHooks:
    """`{"hooks": {EVENT: [{"hooks": [HOOK]}]}}`, the shape that Claude Code set."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)
        self.data = read_settings(path)
        if not _has_lists_of_hooks(self.data):
            raise JitError(f'{path}: it is not an object whose "hooks" are lists. It was left as it is.')
        self._saved = json.dumps(self.data)

    def definition(self, command: str, in_background: bool) -> Json:
        hook: Json = {"type": "command", "command": command}
        if in_background:
            hook["async"] = True
        return hook

    def put(self, event: str, command: str, in_background: bool = False, mark: str = MARK) -> None:
        """Ours keeps its place, because Codex trusts a hook by its position too."""
        hook = self.definition(command, in_background)
        ours = self.marked(event, mark)
        if not ours:
            self.data.setdefault("hooks", {}).setdefault(event, []).append({"hooks": [hook]})
            return
        (group, old), *repeats = ours
        group["hooks"] = [hook if other is old else other for other in group["hooks"]]
        self._take_out(event, repeats)

    def remove(self, event: str, mark: str = MARK) -> None:
        self._take_out(event, self.marked(event, mark))

    def marked(self, event: str, mark: str = MARK) -> list[tuple[Json, Json]]:
        """Each of our hooks, after the group that holds it."""
        groups = self.data.get("hooks", {}).get(event, [])
        return [
            (group, hook) for group in groups for hook in group.get("hooks", []) if mark in str(hook.get("command"))
        ]

    def _take_out(self, event: str, hooks: list[tuple[Json, Json]]) -> None:
        """Whatever this leaves empty goes too."""
        if not hooks:
            return
        events = self.data["hooks"]
        for group, hook in hooks:
            group["hooks"] = [other for other in group["hooks"] if other is not hook]
            if not group["hooks"]:
                events[event] = [other for other in events[event] if other is not group]
        if not events[event]:
            del events[event]
        if not events:
            del self.data["hooks"]

    def save(self) -> bool:
        if json.dumps(self.data) == self._saved:
            return False
        if self.data or self.path.is_symlink():
            write_whole(self.path, json.dumps(self.data, indent=2, ensure_ascii=False) + "\n")
        else:
            self.path.unlink()
        self._saved = json.dumps(self.data)
        return True


def read_settings(path: str) -> Json:
    """The object in a JSON file, which is empty if there is no file. Raises JitError."""
    advice = "Fix it and try again. It was left as it is."
    try:
        text = Path(path).read_text("utf-8-sig")
        data = json.loads(text.rstrip() or "{}", object_pairs_hook=_without_repeats)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise JitError(f"{path} cannot be read ({error.strerror}). {advice}") from error
    except json.JSONDecodeError as error:
        cause = f"this is not JSON ({error.msg}; comments and trailing commas do not count)"
        raise JitError(f"{path}:{error.lineno}: {cause}. {advice}") from error
    except UnicodeDecodeError as error:
        raise JitError(f"{path}: it is not UTF-8. {advice}") from error
    except (ValueError, RecursionError) as error:
        raise JitError(f"{path}: {error}. {advice}") from error
    if not isinstance(data, dict):
        raise JitError(f"{path}: it is not a JSON object. {advice}")
    return data


def write_whole(path: Path, text: str) -> None:
    """The host sees the old text or the new. A symlink stays one, and the file keeps its permissions."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        scratch.write_bytes(text.encode(errors="backslashreplace"))
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("an object in it has the same key twice")
    return found


def _has_lists_of_hooks(data: Json) -> bool:
    events = data.get("hooks", {})
    if not isinstance(events, dict) or not all(map(_is_list_of_objects, events.values())):
        return False
    return all(_is_list_of_objects(group.get("hooks", [])) for groups in events.values() for group in groups)


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
