"""The files that a patch changes, each with its added and its removed lines."""

from jit_context.model.call import WRITES, FileUse

_UPDATE_HEADINGS = ("*** Update File: ", "*** Move to: ")
_HEADINGS = ("*** Add File: ", "*** Delete File: ", *_UPDATE_HEADINGS)
_GIT_HEADINGS = ("rename from ", "rename to ", "copy to ")


def files_of_apply_patch(patch: str) -> list[FileUse]:
    """Read the format of `apply_patch`, be it a tool or a command. Its headings may be indented."""
    sections: dict[str, list[str]] = {}
    body: list[str] = []
    context_indent = None  # in an update, a line that is indented so far is the file's own text
    for line in _lines(patch):
        text = line.lstrip()
        indent = len(line) - len(text)
        is_context = context_indent is not None and indent >= context_indent
        if text.startswith(_HEADINGS) and not is_context:
            body = sections.setdefault(text.partition(": ")[2].strip(), [])
            context_indent = indent + 1 if text.startswith(_UPDATE_HEADINGS) else None
        else:
            body.append(line)
    return _files(sections)


def files_of_diff(diff: str, stripped: int = 1) -> list[FileUse]:
    """Read a unified diff. Its paths lose `stripped` folders, as with `patch -p`."""
    sections: dict[str, list[str]] = {}
    body: list[str] = []
    lines = _lines(diff)
    for at, line in enumerate(lines):
        if line.startswith(_GIT_HEADINGS):
            body = sections.setdefault(line.split(" ", 2)[2].strip('"'), [])
        elif line.startswith("diff --git ") and " b/" in line:  # all that an empty or a binary file has
            body = sections.setdefault(_without_folders("b/" + line.rpartition(" b/")[2], stripped), [])
        elif _starts_file(lines, at) or _starts_file(lines, at - 1):
            path = line[4:].partition("\t")[0].strip().strip('"')
            if path != "/dev/null":
                body = sections.setdefault(_without_folders(path, stripped), [])
        else:
            body.append(line)
    return _files(sections)


def _starts_file(lines: list[str], at: int) -> bool:
    """A removed `-- comment` before an added `++ x` looks much the same, but more of its hunk follows."""
    if at < 0 or not lines[at].startswith("--- "):
        return False
    new_file, following, *_ = [*lines[at + 1 : at + 3], "", ""]
    return new_file.startswith("+++ b/") or (new_file.startswith("+++ ") and not following.startswith((" ", "+", "-")))


def _without_folders(path: str, count: int) -> str:
    return path.split("/", count)[-1]


def _lines(patch: str) -> list[str]:
    return patch.replace("\r\n", "\n").split("\n")


def _files(sections: dict[str, list[str]]) -> list[FileUse]:
    files = []
    for path, body in sections.items():
        file = FileUse(path, WRITES)
        file.content = "\n".join(line[1:] for line in body if line.startswith("+"))
        file.removed = "\n".join(line[1:] for line in body if line.startswith("-"))
        files.append(file)
    return files
