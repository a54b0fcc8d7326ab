"""The files and folders that a call would change."""

from jit_context import system
from jit_context.match.scan import Scan, ScannedFile
from jit_context.model import tools
from jit_context.model.call import WRITES
from jit_context.shell.run import Run

# These put something into a folder that they are given, and leave what is there.
_ADDING_PROGRAMS = ("cp", "install", "ln", "mkdir", "touch", "rsync", "tar", "unzip", "curl", "wget")
_PERMISSION_PROGRAMS = ("chmod", "chown")


class Change:
    reaches_inside = True  # if the path is a folder, all that is in it changes
    only_ignored = False  # of what is inside, only the files that git ignores
    added = ""  # the text that is put in, as far as it is known
    removed = ""  # the text whose place that takes
    is_whole = False  # the added text is all that the file will hold

    def __init__(self, path: str) -> None:
        self.path = path

    def text_after(self, before: str) -> str | None:
        """None if the call does not spell that out."""
        if self.removed and self.removed in before:
            return before.replace(self.removed, self.added)
        return self.added if self.is_whole else None


class Changes:
    """Kept by path, so that a call of many files costs one look-up for each rule. Symlinks are followed."""

    def __init__(self, changes: list[Change]) -> None:
        self._by_path: dict[str, list[Change]] = {}
        for change in changes:
            for spelling in _spellings(change.path):
                self._by_path.setdefault(spelling, []).append(change)

    def __bool__(self) -> bool:
        return bool(self._by_path)

    def names(self, path: str) -> bool:
        """Whether a change is to this very file, and not only to a folder that holds it."""
        return any(spelling in self._by_path for spelling in _spellings(path))

    def reaching(self, path: str) -> list[Change]:
        """The changes to a file, and to the folders above it."""
        found = []
        for spelling in _spellings(path):
            found += self._by_path.get(spelling, [])
            while spelling := system.parent(spelling):
                found += [change for change in self._by_path.get(spelling, []) if change.reaches_inside]
        return found

    def enters(self, folder: str) -> bool:
        """Whether something in a folder changes."""
        prefixes = tuple(f"{spelling}/" for spelling in _spellings(folder))
        return any(path.startswith(prefixes) for path in self._by_path)


def _spellings(path: str) -> set[str]:
    return {path, system.real(path)}


def changes_of(scan: Scan) -> Changes:
    changes = []
    for file in scan.files:
        if file.run is None and file.action == WRITES:
            changes.append(_of_tool(file, scan))
        elif file.run is not None and (file.action == WRITES or _changes_what_it_names(file.run)):
            change = Change(file.path)
            change.reaches_inside = not _only_adds_to(file.path, file.run)
            changes.append(change)
    if scan.call.is_shell:
        for run in scan.line.runs:
            changes += _of_cleaning(run)
    return Changes(changes)


def _of_tool(file: ScannedFile, scan: Scan) -> Change:
    change = Change(file.path)
    change.added = file.content or ""
    change.removed = file.removed
    change.is_whole = scan.call.names & tools.WRITING_TOOLS == {tools.WRITE}
    change.reaches_inside = "create" not in scan.call.tool.lower()  # as a tool that makes a folder does
    return change


def _changes_what_it_names(run: Run) -> bool:
    """Though it writes nothing."""
    return run.name in _PERMISSION_PROGRAMS and not any("+" in word for word in run.words)


def _only_adds_to(path: str, run: Run) -> bool:
    if run.name == "mv":
        return system.absolute(run.words[-1], run.cwd) == path
    return run.name in _ADDING_PROGRAMS and "--delete" not in run.roles.flags


def _of_cleaning(run: Run) -> list[Change]:
    """`git clean -x` and `git stash --all` take away ignored files, which they do not name."""
    if run.name != "git":
        return []
    words = [run.words[at] for at in run.roles.having("sub")]
    letters = "".join(word[1:] for word in run.words if word[:1] == "-" and word[:2] != "--")
    is_cleaning = words[:1] == ["clean"] and "x" in letters.lower() and "n" not in letters
    is_stashing = words[:1] == ["stash"] and ("a" in letters or "--all" in run.words)
    if not (is_cleaning or is_stashing) or "--dry-run" in run.words:
        return []
    named = [run.words[at] for at in run.roles.having("file")]
    changes = [Change(system.absolute(path, run.cwd)) for path in named or ["."]]
    for change in changes:
        change.only_ignored = True
    return changes
