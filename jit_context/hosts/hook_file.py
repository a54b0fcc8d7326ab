"""Edit a file of hooks, keeping all that is not ours, down to its comments and its layout."""

import codecs
import json
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from jit_context import user_files
from jit_context.errors import JitError
from jit_context.hosts.adapter import Json
from jit_context.hosts.json_text import JsonText
from jit_context.hosts.our_hooks import MARK, OurHook, hooks_in

_ADVICE = "Fix it and try again. It was left as it is."


class Dialect(NamedTuple):
    """What a host can read in its settings, beside plain JSON in UTF-8."""

    has_comments: bool = False
    has_byte_order_marks: bool = False  # those that Windows writes: of UTF-8 and of little-endian UTF-16

    def encoding_fault(self, file: user_files.TextFile) -> str:
        """Return words that follow the file's name, or "" if the host can decode the file."""
        if self.has_byte_order_marks and file.encoding in ("utf-8", "utf-16-le"):
            return ""
        if file.encoding.startswith(("utf-16", "utf-32")):
            return f"is in {file.encoding[:6].upper()}"
        return "starts with a byte order mark" if file.data.startswith(codecs.BOM_UTF8) else ""


class HookFile(Protocol):
    """Making one raises JitError for a file that could not be written back whole."""

    source: user_files.TextFile

    def put(self, event: str, definition: Json, mark: str = MARK) -> None:
        """Make this the event's one hook with that mark."""

    def remove(self, mark: str = MARK) -> None:
        """Take out every hook with that mark."""

    def content(self) -> bytes | None:
        """What the file is now to hold, or None if nothing is left in it."""


def save(files: Iterable[HookFile]) -> list[str]:
    """Write all the files or none. Return the paths of those that changed."""
    contents = {file.source: file.content() for file in files}
    changed = {source: new for source, new in contents.items() if new != (source.data if source.exists else None)}
    user_files.write({source.path: new for source, new in changed.items()}, as_read=changed)
    return [source.path.as_posix() for source in changed]


class GroupedHooks:
    """`{"hooks": {EVENT: [{"hooks": [HOOK]}]}}`, the shape that Claude Code set."""

    NOTHING: Json = {}  # what a file holds that has no hooks and no other settings

    def __init__(self, path: str, dialect: Dialect) -> None:
        self.source = user_files.read(path, missing_ok=True)
        self._dialect = dialect
        self._json = _parse(self.source)
        self._first_text = self._json.text
        self._is_to_be_run = False
        if not _has_lists_of_hooks(self._json.data):
            raise JitError(f'{path}: it is not an object whose "hooks" are lists. {_ADVICE}')

    def put(self, event: str, definition: Json, mark: str = MARK) -> None:
        """Ours keeps its place, because Codex trusts a hook by its position too. Keys that a person added stay."""
        if self._json.has_comments and not self._dialect.has_comments:
            cause = "it has comments, which may make your coding agent skip the whole file"
            raise JitError(f"{self.source.path}: {cause}. {_ADVICE}")
        self._is_to_be_run = True
        ours = [hook for hook in self._marked(mark) if hook.event == event]
        if not ours:
            self._add(event, definition)
            return
        first, *repeats = ours
        for hook in reversed(repeats):
            self._take_out(hook)
        for key, value in definition.items():
            self._json.set((*first.keys, key), value)
        if "async" in first.definition:  # the host ignores the reply of such a hook
            self._json.remove((*first.keys, "async"))

    def remove(self, mark: str = MARK) -> None:
        for hook in reversed(self._marked(mark)):
            self._take_out(hook)

    def content(self) -> bytes | None:
        """A file in an encoding that the host cannot read becomes plain UTF-8 when it is given our hooks."""
        source, text = self.source, self._json.text
        if self._is_to_be_run and self._dialect.encoding_fault(source):
            line_end = "\r\n" if "\r\n" in source.data.decode(source.encoding) else "\n"
            return text.replace("\n", line_end).encode()
        if text == self._first_text:
            return source.data if source.exists else None
        is_empty = self._json.data == self.NOTHING and not self._json.has_comments
        if is_empty and not source.path.is_symlink() and source.path.stat().st_nlink == 1:
            return None
        return source.encoded(text)

    def _marked(self, mark: str) -> list[OurHook]:
        return [hook for hook in hooks_in(self._json.data) if mark in hook.command]

    def _add(self, event: str, definition: Json) -> None:
        self._append(event, {"hooks": [definition]})

    def _append(self, event: str, item: Json) -> None:
        if "hooks" not in self._json.data:
            self._json.set(("hooks",), {event: [item]})
        elif event not in self._json.data["hooks"]:
            self._json.set(("hooks", event), [item])
        else:
            self._json.append(("hooks", event), item)

    def _take_out(self, hook: OurHook) -> None:
        """Whatever this would leave empty goes too."""
        keys = hook.keys
        while len(keys) > 1 and len(self._json.get(keys[:-1])) == 1:
            is_all_of_group = keys[-2] == "hooks" and isinstance(keys[-1], int)  # whose matcher goes with it
            keys = keys[:-2] if is_all_of_group else keys[:-1]
        self._json.remove(keys)


class FlatHooks(GroupedHooks):
    """`{"version": 1, "hooks": {EVENT: [HOOK]}}`."""

    NOTHING = {"version": 1}

    def _add(self, event: str, definition: Json) -> None:
        if "version" not in self._json.data:
            self._json.set(("version",), 1)
        self._append(event, definition)


def read_settings(path: str) -> Json:
    """Return the object in a JSON file, which is empty if there is no file. Raises JitError."""
    settings: Json = _parse(user_files.read(path, missing_ok=True)).data
    return settings


def _parse(file: user_files.TextFile) -> JsonText:
    try:
        parsed = JsonText(file.text)
    except json.JSONDecodeError as error:
        raise JitError(f"{file.path}:{error.lineno}: this is not JSON ({error.msg}). {_ADVICE}") from error
    except (ValueError, RecursionError) as error:
        raise JitError(f"{file.path}: {error}. {_ADVICE}") from error
    if not isinstance(parsed.data, dict):
        raise JitError(f"{file.path}: it is not a JSON object. {_ADVICE}")
    return parsed


def _has_lists_of_hooks(data: Json) -> bool:
    events = data.get("hooks", {})
    if not isinstance(events, dict) or not all(map(_is_list_of_objects, events.values())):
        return False
    return all(_is_list_of_objects(group.get("hooks", [])) for groups in events.values() for group in groups)


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
