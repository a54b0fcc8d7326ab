"""The files that a command touches."""

from jit_context import system
from jit_context.shell.expand import resolve
from jit_context.shell.line import Line
from jit_context.shell.programs import is_assignment
from jit_context.shell.run import Run, is_phrase

_ACTIONS = {"read": "read", "postfile": "read", "shell": "read", "write": "write", "file": "", "dir": ""}
_MOST_WORDS = 2000
_LONGEST_PATH = 1024
_MOST_GLOB_MATCHES = 100


def touched(line: Line) -> list[tuple[str, str, Run]]:
    """Each path, whether it is `read`, `write` or neither, and by which command."""
    found: list[tuple[str, str, Run]] = []
    budget = _MOST_WORDS  # for guesses; what is surely read or written always counts
    for run in line.runs:
        for sign, target in run.redirects:
            if not (sign[-1] == "&" and target.strip("-0123456789") == "") and not target.startswith((">(", "<(")):
                found.append((resolve(target, run.cwd), "write" if ">" in sign else "read", run))
        for at, role in enumerate(run.roles.of):
            word = run.roles.value(at)
            if not word or word == "-" or len(word) > _LONGEST_PATH or "://" in word or word.startswith(("<(", ">(")):
                continue
            action = "" if run.inside and not line.failure else _ACTIONS.get(role, "")
            if role == "file" and "overwrites" in (run.roles.program.traits if run.roles.program else ()):
                named = resolve(word, run.cwd)  # `git checkout NAME` takes a file, or else a branch
                action = "write" if system.exists(named) and not system.is_folder(named) else ""
            if action:
                paths = _with_glob(resolve(word, run.cwd), line)
                found += [(path, action, run) for path in paths + _copied_into(paths[0], at, run)]
            elif role == "dir":
                found.append((run.cwd, "", run))
            elif budget and (run.inside or role not in ("text", "post", "script", "inner", "sub")):
                budget -= 1
                is_program = role == "program" and "/" not in word
                if not is_program and (path := _guess(word, run, surely_file=role == "file")):
                    found.append((path, "", run))
    return [touch for touch in found if not touch[0].startswith("/dev/")]


def _guess(word: str, run: Run, surely_file: bool) -> str | None:
    if word[0] == "-" or is_assignment(word):
        word = word.partition("=")[2]
    whole = resolve(word, run.cwd)
    if word and system.exists(whole):
        return whole
    if is_phrase(word) and not surely_file:
        return None
    # `read:src/a.php`, `src/a.php:12` and `tests/a.py::test_b` each hold one path.
    pieces = [word] if system.is_absolute(word) and word[1:2] == ":" else word.lstrip("@").split(":")
    for piece in filter(None, pieces):
        path = resolve(piece, run.cwd)
        if ("/" in piece and run.anchors) or (piece != word and system.exists(path)):
            return path
    return None


def _copied_into(folder: str, at: int, run: Run) -> list[str]:
    if run.name not in ("cp", "mv", "install") or [at] != run.roles.operands[-1:] or not system.is_folder(folder):
        return []
    return [f"{folder}/{run.words[source].rstrip('/').rpartition('/')[2]}" for source in run.roles.operands[:-1]]


def _with_glob(path: str, line: Line) -> list[str]:
    """The path, and the files that a star in its last part stands for."""
    folder, _, name = path.rpartition("/")
    if name.count("*") != 1:
        return [path]
    head, tail = name.split("*")
    try:
        names = sorted(system.os.listdir(folder or "/"))
    except (OSError, ValueError):
        return [path]
    fitting = [one for one in names if one.startswith(head) and one.endswith(tail) and (head or one[0] != ".")]
    if len(fitting) > _MOST_GLOB_MATCHES:
        line.unlisted = f"Rules on files saw only the first {_MOST_GLOB_MATCHES} files of {path}."
    return [path, *(f"{folder}/{one}" for one in fitting[:_MOST_GLOB_MATCHES])]
