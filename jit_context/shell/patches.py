"""The files that a patch changes, be it a unified diff or in the format of `apply_patch`."""

from jit_context.model.call import WRITES, FileUse

_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ", "rename from ", "rename to ")


def patched_files(patch: str, stripped: int = 1) -> list[FileUse]:
    """Each with its added and its removed lines. A diff's paths lose `stripped` folders, as with `patch -p`."""
    sections: dict[str, list[str]] = {}
    body: list[str] = []
    lines = patch.replace("\r\n", "\n").split("\n")
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        head = next((head for head in _HEADS if line.lstrip().startswith(head)), "")
        names_old_file = line.startswith("--- ") and after.startswith("+++ ")
        names_new_file = line.startswith("+++ ") and before.startswith("--- ")
        if head:
            body = sections.setdefault(line.strip().removeprefix(head), [])
        elif names_old_file or names_new_file:
            path = line[4:].partition("\t")[0].strip().strip('"')
            if path != "/dev/null":
                body = sections.setdefault(path.split("/", stripped)[-1], [])
        else:
            body.append(line)
    files = []
    for path, body in sections.items():
        file = FileUse(path, WRITES)
        file.content = "\n".join(line[1:] for line in body if line.startswith("+"))
        file.removed = "\n".join(line[1:] for line in body if line.startswith("-"))
        files.append(file)
    return files
