"""The files and the command of a tool that we do not know, such as an MCP server's, by its name and its keys."""

from jit_context.model.call import NAMES, READS, WRITES, FileUse, ToolCall

_PATH_KEYS = {"path", "paths", "filepath", "filepaths", "notebookpath", "relativepath", "targetfile", "pathinproject"}
_PATH_KEYS_OF_FILE_TOOLS = {"file", "files", "filename", "source", "destination"}  # elsewhere, these mean other things
_ADDED_KEYS = {"content", "contents", "text", "body", "newtext", "newstring", "newstr", "newsource", "filetext"}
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
    path_keys = _PATH_KEYS | _PATH_KEYS_OF_FILE_TOOLS if is_about_files else _PATH_KEYS
    texts = [(key.lower().replace("_", ""), value) for key, value in call.arguments if isinstance(value, str)]
    added = "\n".join(value for key, value in texts if key in _ADDED_KEYS)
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
