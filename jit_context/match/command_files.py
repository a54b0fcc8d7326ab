"""The files that a command line touches, with the text that it writes where the line spells that out."""

from jit_context.model.call import WRITES, FileUse
from jit_context.shell.files import touched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.shell.line import Line
    from jit_context.shell.run import Run


def files_of_line(line: "Line") -> "list[tuple[FileUse, Run]]":
    files = []
    for path, action, run in dict.fromkeys(touched(line)):
        file = FileUse(path, action)
        if action == WRITES and path in line.files:
            file.content = line.files[path].text
        elif action == WRITES and run.name == "sed":
            scripts = [run.roles.value(at) for at in run.roles.having("text")]
            file.content = "\n".join(text for script in scripts for text in _written_by_sed(script))
        files.append((file, run))
    return files


def _written_by_sed(script: str) -> list[str]:
    """Of `s/old/new/`, only what is put in is written."""
    if len(script) < 2 or script[0] != "s":
        return [script]
    parts = script.split(script[1])
    return parts[2::3] or parts
