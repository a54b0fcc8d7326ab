"""The patch format of the `apply_patch` tool."""

from jit_context.model.call import WRITES, FileUse

_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def patched_files(patch: str) -> list[FileUse]:
    """Each file of a patch, with its added and its removed lines."""
    sections: list[tuple[str, list[str]]] = []
    for line in patch.split("\n"):
        if line.lstrip().startswith(_HEADS):
            sections.append((line.partition(": ")[2].strip(), []))
        elif sections:
            sections[-1][1].append(line)
    files = []
    for path, lines in sections:
        file = FileUse(path, WRITES)
        file.content = "\n".join(line[1:] for line in lines if line.startswith("+"))
        file.removed = "\n".join(line[1:] for line in lines if line.startswith("-"))
        files.append(file)
    return files
