"""Read a tool's input as what the call does.

Hosts and MCP servers add tools faster than we release. So a tool that we do not know is read by its fields: a command,
a path, a patch or a URL counts as one wherever it stands. The words of the tool's name say what is done to a path.
"""

from jit_context import system
from jit_context.hints import Any
from jit_context.hosts.shells import possible_shells
from jit_context.model import tools
from jit_context.model.call import NAMES, POWERSHELL, READS, WRITES, FileUse, ToolCall
from jit_context.shell.patches import files_of_apply_patch, files_of_diff
from jit_context.shell.translation import command

# For each of a host's own tools: its usual name, and the usual names of those of its keys that differ.
Renamings = dict[str, tuple[str, dict[str, str]]]
ANY_SHELL = "AnyShell"  # the usual name of a tool that runs a line in whichever shell the user has

# Keys, in lower case and with nothing between their words.
_COMMAND_KEYS = {"command", "commands", "cmd", "commandline", "shellcommand"}
_COMMAND_KEYS_OF_SHELLS = {"script", "code", "input", "text", "chars"}  # elsewhere, these mean other things
_ARGUMENT_KEYS = {"args", "arguments", "argv"}
_FOLDER_KEYS = ("cwd", "workdir", "workingdir", "workingdirectory", "dir", "dirpath", "directory", "workspacefolder")
_ADDED_KEYS = {"content", "contents", "text", "body", "code", "filetext", "codeedit"}
_ADDED_KEYS |= {"newtext", "newstring", "newstr", "newsource", "newcode", "newcontent"}
_REMOVED_KEYS = {"oldstring", "oldstr", "oldtext"}
_DIFF_KEYS = {"patch", "diff", "patchtext"}
_SQL_KEYS = {"sql", "sqlquery", "sqlstatement", "sqlstatements"}
_SQL_KEYS_OF_DATABASES = {"query", "queries", "statement", "statements"}
_URL_KEYS = ("url", "urls", "uri", "uris", "href", "link", "endpoint")  # each may also be the end of a key
_PATH_KEYS_OF_FILE_TOOLS = {"source", "src", "destination", "dest", "target", "from", "to"}
_SUBJECT_KEYS = {
    tools.WEB_FETCH: ("url",),
    tools.SKILL: ("skill",),
    tools.AGENT: ("subagent_type", "agent_type", "prompt", "message"),
}

# Single words of a key, or of a tool's name.
_PATH_WORDS = {"path", "paths", "filepath", "filepaths", "file", "files", "filename", "dir", "directory", "folder"}
_PATH_WORDS |= {"notebook"}
_INPUT_WORDS = {"source", "src", "from", "input", "attachment", "attachments", "upload", "template"}
_OUTPUT_WORDS = {"output", "out", "destination", "dest", "save", "new"}
_WRITING_VERBS = {"write", "edit", "create", "update", "append", "replace", "insert", "patch", "save", "modify", "put"}
_WRITING_VERBS |= {"delete", "remove", "move", "rename", "rm", "mkdir", "touch", "download", "export", "screenshot"}
# A tool with one of these may change a file in place, even one that it calls its source.
_CHANGING_VERBS = {"move", "rename", "delete", "remove", "rm"}
_CHANGING_VERBS |= {"write", "edit", "update", "append", "replace", "insert", "patch", "modify"}
_READING_VERBS = {"read", "view", "cat", "search", "grep"}
_LISTING_VERBS = {"list", "ls", "tree", "find", "glob", "info", "stat", "exists"}
_RUNNING_VERBS = {"run", "exec", "execute", "start", "send"}
# A tool with one of these only keeps or examines a command.
_QUOTING_WORDS = {"save", "snippet", "note", "explain", "search", "docs", "validate", "analyze", "format", "lint"}
_FILE_NOUNS = {"file", "files", "filesystem", "fs", "directory", "folder", "notebook"}
_SHELL_NOUNS = {"shell", "terminal", "bash", "powershell", "ssh", "stdin"}
_DATABASE_NOUNS = {"sql", "query", "db", "database", "migration", "postgres", "postgresql", "pg", "mysql", "mariadb"}
_DATABASE_NOUNS |= {"mssql", "sqlite", "duckdb", "d1", "bigquery", "snowflake", "clickhouse"}
_FORUM_NOUNS = {"comment", "review", "issue"}  # `create_review_comment` has a `path`, and writes no file

_WEB_SCHEMES = ("http://", "https://")
_MOST_SPLITS = 16


class _Field:
    """A text in a tool's input."""

    def __init__(self, key: str, text: str) -> None:
        self.words = _words(key)
        self.key = "".join(self.words)
        self.text = text


def read_call(tool: str, tool_input: object, renamings: Renamings | None = None) -> ToolCall:
    """A rule can cover the call by the tool's usual name, or by the host's own."""
    usual_tool, usual_keys = (renamings or {}).get(tool, (tool, {}))
    given = tool_input if isinstance(tool_input, dict) else {"command": tool_input}
    if usual_keys:
        given = {usual_keys.get(key, key): value for key, value in given.items()}
    call = ToolCall("Bash" if usual_tool == ANY_SHELL else usual_tool)
    if call.is_shell:
        _read_shell(call, given, is_any_shell=usual_tool == ANY_SHELL)
    else:
        _read_other_than_shell(call, given)
    call.names.add(tool.lower())
    return call


def _read_shell(call: ToolCall, given: dict[str, Any], is_any_shell: bool) -> None:
    typed = given.get("command", given.get("cmd"))
    if typed is None:
        typed = _texts(_fields(labelled(given)), _COMMAND_KEYS | _COMMAND_KEYS_OF_SHELLS)
    call.command = typed if isinstance(typed, str) else _line_of(strings(typed))
    if len(given) > 1:
        call.folder = _folder(_fields(list(given.items())))
    if tools.POWERSHELL in call.names:
        call.shells = (POWERSHELL,)
    elif is_any_shell:
        _guess_shells(call)


def _folder(fields: list[_Field]) -> str:
    """Return the folder that a command runs in. Of several keys, the one that says so most plainly counts."""
    folders = {field.key: field.text for field in fields if field.text}
    return as_path(next((folders[key] for key in _FOLDER_KEYS if key in folders), ""))


def _guess_shells(call: ToolCall) -> None:
    call.shells = possible_shells(call.command)
    if POWERSHELL in call.shells:
        call.names.add(tools.POWERSHELL)


def _line_of(words: list[str]) -> str:
    """A command may come as a list: a program, and its arguments."""
    return words[0] if len(words) == 1 else command(*words)


def _read_other_than_shell(call: ToolCall, given: dict[str, Any]) -> None:
    call.arguments = labelled(given)
    call.texts = _subject_texts(call, given)
    fields = _fields(call.arguments)
    if tools.PATCH in call.names:
        call.files = [file for field in fields for file in _patched_files(field.text)]
    elif call.names & tools.SEARCHING_TOOLS:
        call.files = _searched_files(call, given, _paths(fields) or ["."])
    elif call.is_file_tool:
        action = READS if tools.READ in call.names else WRITES
        call.files = [_file_use(path, action, fields) for path in _paths(fields)]
    elif tools.WEB_FETCH in call.names:
        call.files = [FileUse(as_path(text), READS) for text in call.texts if _is_file_uri(text)]
    elif call.names.isdisjoint(tools.TOOLS):
        _read_unknown(call, given, fields)


def _subject_texts(call: ToolCall, given: dict[str, Any]) -> list[str]:
    for kind, keys in _SUBJECT_KEYS.items():
        if kind in call.names:
            texts = [text for key in keys for text in strings(given.get(key))]
            if texts:
                return texts
    return [value for _, value in call.arguments if isinstance(value, str)] or [""]


def _searched_files(call: ToolCall, given: dict[str, Any], paths: list[str]) -> list[FileUse]:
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
    """A search takes several globs, parted by spaces, or by commas outside braces."""
    return [glob for word in text.split() for glob in ([word] if "{" in word else word.split(","))]


def _read_unknown(call: ToolCall, given: dict[str, Any], fields: list[_Field]) -> None:
    words = set(_words(call.tool))
    if "plan" in words:  # which is one text, or a list of steps
        call.plan = "\n".join(strings(given.get("plan"), ("", "step")))
    if words & _RUNNING_VERBS or not words & _QUOTING_WORDS:
        call.command = _command_of_unknown(words, given, fields)
        if call.command:
            call.folder = _folder(fields)
            _guess_shells(call)
            fields = [field for field in fields if field.key not in _FOLDER_KEYS]
        else:
            call.command = _queries_as_commands(words, fields)
    if call.command:
        call.names.add(tools.BASH)
        call.is_other_shell = True
    # An editor's `command` is a verb, such as `view` or `str_replace`.
    if call.command.isidentifier():
        words.update(_words(call.command))
    patches = [field.text for field in fields if field.key in _DIFF_KEYS or _is_apply_patch(field.text)]
    call.files = [file for patch in patches for file in _patched_files(patch)]
    for field in fields:
        if _is_path(field) or (field.key in _PATH_KEYS_OF_FILE_TOOLS and words & _FILE_NOUNS):
            if path := as_path(field.text):
                call.files.append(_file_use(path, _action(words, field, fields), fields))
        elif field.key.endswith(_URL_KEYS) and field.text.lower().startswith(_WEB_SCHEMES):
            call.urls.append(field.text)
            call.names.add(tools.WEB_FETCH)


def _command_of_unknown(words: set[str], given: dict[str, Any], fields: list[_Field]) -> str:
    lines = [text for text in _texts(fields, _COMMAND_KEYS) if not _is_apply_patch(text)]
    if not lines and words & _SHELL_NOUNS:
        lines = _texts(fields, _COMMAND_KEYS_OF_SHELLS)
    if lines and isinstance(given.get("command", given.get("cmd")), list):
        return _line_of(lines)
    arguments = _texts(fields, _ARGUMENT_KEYS) if lines else []
    return " ".join(["\n".join(lines), command(*arguments)]) if arguments else "\n".join(lines)


def _queries_as_commands(words: set[str], fields: list[_Field]) -> str:
    """The rules on database clients hold for SQL that a tool sends, because `sql` is read as one such client."""
    keys = _SQL_KEYS | _SQL_KEYS_OF_DATABASES if words & _DATABASE_NOUNS else _SQL_KEYS
    return "\n".join(command("sql", query) for query in _texts(fields, keys))


def _action(words: set[str], path: _Field, fields: list[_Field]) -> str:
    """What a tool with these words in its name does to a path. In doubt, it reads it."""
    if words & _FORUM_NOUNS and not words & _FILE_NOUNS:
        return NAMES
    if words.isdisjoint(_CHANGING_VERBS) and _is_input(words, path, fields):
        return READS
    if "copy" in words:
        return WRITES
    if words & _WRITING_VERBS or not _OUTPUT_WORDS.isdisjoint(path.words):
        return WRITES
    if words & _READING_VERBS:
        return READS
    if words & _LISTING_VERBS:
        return NAMES
    return WRITES if _texts(fields, _ADDED_KEYS | _DIFF_KEYS) else READS


def _is_input(words: set[str], path: _Field, fields: list[_Field]) -> bool:
    """Return whether the tool takes its material from this path, whatever it then creates."""
    if not _INPUT_WORDS.isdisjoint(path.words):
        return True
    if "local" in path.words:
        return words.isdisjoint(("download", "export", "save"))
    has_destination = any(_is_destination(field) for field in fields)
    return "copy" in words and has_destination and not _is_destination(path)


def _is_destination(field: _Field) -> bool:
    return not (_OUTPUT_WORDS | {"target", "to"}).isdisjoint(field.words)


def _file_use(path: str, action: str, fields: list[_Field]) -> FileUse:
    file = FileUse(path, action)
    if action == WRITES:
        file.content = "\n".join(_texts(fields, _ADDED_KEYS))
        file.removed = "\n".join(_texts(fields, _REMOVED_KEYS))
    return file


def _is_apply_patch(text: str) -> bool:
    return text.lstrip().startswith("*** Begin Patch")


def _patched_files(patch: str) -> list[FileUse]:
    files = files_of_apply_patch(patch) or files_of_diff(patch)
    for file in files:
        file.path = as_path(file.path) or file.path
    return files


def _paths(fields: list[_Field]) -> list[str]:
    return [path for field in fields if _is_path(field) and (path := as_path(field.text))]


def _is_path(field: _Field) -> bool:
    if field.key.endswith(_URL_KEYS):
        return _is_file_uri(field.text)
    is_named_so = field.key == "pathinproject" or not _PATH_WORDS.isdisjoint(field.words[-1:])
    is_surely_one = field.key in ("filepath", "notebookpath")  # another field may be a file's text
    return is_named_so and (is_surely_one or "\n" not in field.text)


def _is_file_uri(text: str) -> bool:
    """VS Code has schemes of its own for the files of a remote machine, and for the cells of a notebook."""
    scheme, is_uri, _ = text[:40].lower().partition(":/")
    return bool(is_uri) and (scheme == "file" or scheme.startswith("vscode-"))


def as_path(text: str) -> str:
    """Return the path that a URI names, or "" if it names no file. A path is returned as it is."""
    if not _is_file_uri(text):
        return "" if "://" in text else text
    from urllib.parse import unquote  # it imports `re`, and few calls have a URI

    scheme, _, rest = text.partition("#")[0].partition(":")
    machine, path = "", unquote(rest)
    if rest.startswith("//"):
        machine, _, rest = rest[2:].partition("/")
        path = "/" + unquote(rest)
    if path[2:3] == ":":  # `/C:/shop`
        return path[1:]
    is_share = system.WINDOWS and scheme.lower() == "file" and machine not in ("", "localhost")
    return f"//{machine}{path}" if is_share else path


def _fields(arguments: list[tuple[str, object]]) -> list[_Field]:
    return [_Field(key, value) for key, value in arguments if isinstance(value, str)]


def _texts(fields: list[_Field], keys: set[str]) -> list[str]:
    return [field.text for field in fields if field.key in keys]


def _words(name: str) -> list[str]:
    """`mcp__fs__writeFile` has the words mcp, fs, write and file."""
    spaced = []
    for before, char in zip(" " + name, name, strict=False):
        if char.isupper() and before.islower():
            spaced.append(" ")
        spaced.append(char if char.isalnum() else " ")
    return "".join(spaced).lower().split()


def labelled(value: object) -> list[tuple[str, object]]:
    """Return each plain value in a JSON value, with the key that it is under."""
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
    """Return each text in a JSON value, or only those under some keys."""
    return [item for key, item in labelled(value) if isinstance(item, str) and (keys is None or key in keys)]


def mcp_names(joined: str, separator: str) -> set[str]:
    """A server's name and a tool's are joined by a sign that either may hold. Return the usual name of each reading."""
    words = joined.lower().split(separator, _MOST_SPLITS)
    return {f"mcp__{separator.join(words[:cut])}__{separator.join(words[cut:])}" for cut in range(1, len(words))}
