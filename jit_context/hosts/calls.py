"""A tool's input, as what the call does."""

from jit_context import system
from jit_context.hosts.other_tools import command_of_other_tool, files_of_other_tool
from jit_context.hosts.protocol import Json
from jit_context.model import tools
from jit_context.model.call import NAMES, POWERSHELL, READS, WRITES, FileUse, ToolCall
from jit_context.shell.patches import files_of_apply_patch
from jit_context.shell.translation import command

_PATH_KEYS = ("file_path", "notebook_path", "path", "filePath")
_ADDED_KEYS = ("content", "new_string", "new_source")
_REMOVED_KEYS = ("old_string",)
_SUBJECT_KEYS = {
    tools.WEB_FETCH: ("url",),
    tools.SKILL: ("skill",),
    tools.AGENT: ("subagent_type", "agent_type", "prompt", "message"),
}


def labelled(value: object) -> list[tuple[str, object]]:
    """Each plain value in a JSON value, with the key that it is under."""
    found = []
    waiting = [("", value)]
    while waiting:
        key, item = waiting.pop()
        if isinstance(item, dict):
            waiting += reversed(item.items())
        elif isinstance(item, list):
            waiting += [(key, part) for part in reversed(item)]
        else:
            found.append((key, item))
    return found


def strings(value: object, keys: tuple[str, ...] | None = None) -> list[str]:
    """Each text in a JSON value, or only those under some keys."""
    return [item for key, item in labelled(value) if isinstance(item, str) and (keys is None or key in keys)]


def read_call(tool: str, tool_input: object) -> ToolCall:
    """An adapter whose host spells the keys otherwise renames them first."""
    given = tool_input if isinstance(tool_input, dict) else {"command": tool_input}
    call = ToolCall(tool)
    if call.is_shell:
        command = given.get("command", given.get("cmd"))
        call.command = command if isinstance(command, str) else _line_of(strings(command))
        if tools.POWERSHELL in call.names:
            call.shell = POWERSHELL
        return call
    call.arguments = labelled(given)
    call.texts = _subject_texts(call, given)
    if tools.PATCH in call.names:
        call.files = files_of_apply_patch(" ".join(strings(given.get("command"))))
    elif call.is_file_tool:
        call.files = _files(call, given)
    else:
        call.files = files_of_other_tool(call)
        call.command = command_of_other_tool(call)
        if call.command:
            call.names.add(tools.BASH)
            call.is_other_shell = True
    return call


def _line_of(words: list[str]) -> str:
    """A command may come as a list: a program, and its arguments."""
    return words[0] if len(words) == 1 else command(*words)


def _subject_texts(call: ToolCall, given: Json) -> list[str]:
    for kind, keys in _SUBJECT_KEYS.items():
        if kind in call.names:
            texts = [text for key in keys for text in strings(given.get(key))]
            if texts:
                return texts
    return [value for _, value in call.arguments if isinstance(value, str)] or [""]


def is_path(value: object) -> bool:
    return isinstance(value, str) and value != "" and "://" not in value


def _files(call: ToolCall, given: Json) -> list[FileUse]:
    paths = [path for key in _PATH_KEYS for path in strings(given.get(key)) if is_path(path)]
    if call.names & tools.SEARCHING_TOOLS:
        return _searched(call, given, paths or ["."])
    if tools.READ in call.names:
        return [FileUse(path, READS) for path in paths]
    files = [FileUse(path, WRITES) for path in paths]
    for file in files:
        file.content = "\n".join(strings(given, _ADDED_KEYS))
        file.removed = "\n".join(strings(given, _REMOVED_KEYS))
    return files


def _searched(call: ToolCall, given: Json, paths: list[str]) -> list[FileUse]:
    files = [FileUse(path, NAMES) for path in paths]
    glob = given.get("pattern" if tools.GLOB in call.names else "glob")
    if not isinstance(glob, str):
        return files
    for one in [glob] if tools.GLOB in call.names else _listed_globs(glob):
        if one and not one.startswith("!"):
            pattern = FileUse(one if system.is_absolute(one) else f"{paths[0]}/{one}", NAMES)
            pattern.is_pattern = True
            files.append(pattern)
    return files


def _listed_globs(text: str) -> list[str]:
    """A search takes several, parted by spaces, or by commas outside braces."""
    return [glob for word in text.split() for glob in ([word] if "{" in word else word.split(","))]
