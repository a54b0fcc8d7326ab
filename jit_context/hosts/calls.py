"""A tool's input, as what the call does."""

from jit_context import system
from jit_context.hosts.wires import Json
from jit_context.model import tools
from jit_context.model.call import NAMES, POWERSHELL, READS, WRITES, FileUse, ToolCall
from jit_context.shell.patches import files_of_apply_patch
from jit_context.shell.translation import command

_OTHER_PATH_KEYS = {
    "path",
    "paths",
    "filepath",
    "filepaths",
    "notebookpath",
    "relativepath",
    "targetfile",
    "pathinproject",
}
_PATH_KEYS_OF_FILE_TOOLS = {"file", "files", "filename", "source", "destination"}  # elsewhere, these mean other things
_OTHER_ADDED_KEYS = {"content", "contents", "text", "body", "newtext", "newstring", "newstr", "newsource", "filetext"}
_WRITING_VERBS = {"write", "edit", "create", "update", "append", "replace", "insert", "patch", "save", "modify"}
_REMOVING_VERBS = {"delete", "remove", "move", "rename"}
_READING_VERBS = {"read", "view", "cat", "open", "get"}
_FILE_NOUNS = {"file", "files", "filesystem", "fs", "directory", "folder", "notebook"}
_SHELL_NOUNS = {"shell", "terminal", "bash", "process", "ssh"}
_RUNNING_VERBS = {"run", "exec", "execute"}


def command_of_other_tool(call: ToolCall) -> str:
    """The line that it gives to a shell, or "" if it is no such tool."""
    words = _words(call.tool)
    runs_commands = words & _SHELL_NOUNS or ("command" in words and words & _RUNNING_VERBS)
    lines = [value for key, value in call.arguments if key in ("command", "cmd") and isinstance(value, str)]
    return lines[0] if runs_commands and len(lines) == 1 else ""


def files_of_other_tool(call: ToolCall) -> list[FileUse]:
    words = _words(call.tool)
    is_about_files = not words.isdisjoint(_FILE_NOUNS)
    path_keys = _OTHER_PATH_KEYS | _PATH_KEYS_OF_FILE_TOOLS if is_about_files else _OTHER_PATH_KEYS
    texts = [(key.lower().replace("_", ""), value) for key, value in call.arguments if isinstance(value, str)]
    added = "\n".join(value for key, value in texts if key in _OTHER_ADDED_KEYS)
    files = []
    for key, value in texts:
        is_path = key in path_keys or (key in ("uri", "url") and value.startswith("file://"))
        path = _path_in(value) if is_path else ""
        if path:
            file = FileUse(path, _action(words, key, is_about_files))
            if file.action == WRITES:
                file.content = added
            files.append(file)
    return files


def _path_in(value: str) -> str:
    if not value.startswith("file://"):
        return "" if "://" in value else value
    from urllib.parse import unquote

    path = "/" + unquote(value.removeprefix("file://").partition("/")[2])
    return path[1:] if path[2:3] == ":" else path  # `/C:/shop`


def _words(name: str) -> set[str]:
    """`mcp__fs__writeFile` has the words mcp, fs, write and file."""
    spaced = []
    for before, char in zip(" " + name, name, strict=False):
        if char.isupper() and before.islower():
            spaced.append(" ")
        spaced.append(char if char.isalnum() else " ")
    return set("".join(spaced).lower().split())


def _action(words: set[str], key: str, is_about_files: bool) -> str:
    if "copy" in words:
        return READS if key == "source" else WRITES
    if words & _WRITING_VERBS or words & _REMOVING_VERBS:
        # `create_review_comment` has a `path`, and writes no file.
        return WRITES if is_about_files or words.isdisjoint(("comment", "review", "issue")) else NAMES
    if "read" in words or (is_about_files and words & _READING_VERBS and "info" not in words):
        return READS
    return NAMES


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
            call.shells = (POWERSHELL,)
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


Renamings = dict[str, tuple[str, dict[str, str]]]

_MOST_SPLITS = 16


def read_renamed(tool: str, tool_input: object, renamings: Renamings) -> ToolCall:
    """A rule can also cover the call by the host's own name for the tool."""
    usual_tool, keys = renamings.get(tool, (tool, {}))
    if isinstance(tool_input, dict):
        tool_input = {keys.get(key, key): value for key, value in tool_input.items()}
    call = read_call(usual_tool, tool_input)
    call.names.add(tool.lower())
    return call


def mcp_names(joined: str, separator: str) -> set[str]:
    """For a server's name and a tool's, joined by a sign that either may hold: the usual name for each reading."""
    words = joined.lower().split(separator, _MOST_SPLITS)
    return {f"mcp__{separator.join(words[:cut])}__{separator.join(words[cut:])}" for cut in range(1, len(words))}
