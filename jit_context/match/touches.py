"""The files that a tool call touches."""

from jit_context import system
from jit_context.match.call import Call, strings
from jit_context.match.paths import Touch

_PATH_KEYS = ("file_path", "notebook_path", "path", "filePath")
_CONTENT_KEYS = ("content", "new_string", "new_source")
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_LONGEST_PATH = 4096


def touched_by(call: Call) -> list[Touch]:
    if call.is_shell:
        return _by_command(call)
    if "apply_patch" in call.names:
        return [_edit(call, *patched) for patched in _patched_files(call.command)]
    given = call.event.input
    paths = [path for key in _PATH_KEYS if isinstance(path := given.get(key), str) and path and "://" not in path]
    if call.names & {"edit", "write", "notebookedit"}:
        return [_edit(call, path, strings(given, _CONTENT_KEYS), strings(given, ("old_string",))) for path in paths]
    if call.names & {"glob", "grep"}:
        pattern = given.get("pattern" if "glob" in call.names else "glob")
        paths = paths or ["."]
        if isinstance(pattern, str) and pattern and pattern[0] != "!":
            paths.append(pattern if system.is_absolute(pattern) else f"{paths[0]}/{pattern}")
    return [_touch(call, path, "read" if "read" in call.names else "") for path in paths]


def _touch(call: Call, path: str, action: str) -> Touch:
    path = system.home() + path[1:] if path.startswith("~/") else path
    return Touch(call.tree, system.absolute(path, call.event.cwd)[:_LONGEST_PATH], action)


def _edit(call: Call, path: str, added: list[str], removed: list[str]) -> Touch:
    touch = _touch(call, path, "write")
    touch.content, touch.removed = "\n".join(added), "\n".join(removed)
    return touch


def _by_command(call: Call) -> list[Touch]:
    from jit_context.shell.files import touched

    touches = []
    for path, action, run in dict.fromkeys(touched(call.line)):
        touches.append(touch := _touch(call, path, action))
        touch.run = run
        if action == "write" and path in call.line.files:
            touch.content = call.line.files[path].text
        elif action == "write" and run.name == "sed":
            # Of `s/old/new/`, only what is put in is written.
            scripts = [run.roles.value(at) for at in run.roles.having("text")]
            parted = [script.split(script[1]) if script[:1] == "s" and script[1:] else [script] for script in scripts]
            touch.content = "\n".join(part for parts in parted for part in parts[2::3] or parts)
    if call.line.unlisted and call.tree.table("tools").meta.get("files"):
        call.tree.notices.append(call.line.unlisted)
    return touches


def _patched_files(patch: str) -> list[tuple[str, list[str], list[str]]]:
    """Each file of a Codex patch, with its added and its removed lines."""
    files: list[tuple[str, list[str], list[str]]] = []
    for line in patch.split("\n"):
        if line.lstrip().startswith(_PATCH_HEADS):
            files.append((line.partition(": ")[2].strip(), [], []))
        elif line.startswith(("+", "-")) and files:
            (files[-1][1] if line[0] == "+" else files[-1][2]).append(line[1:])
    return files
