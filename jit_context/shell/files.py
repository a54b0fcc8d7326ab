"""The files that the commands of a line touch."""

from jit_context import system
from jit_context.checkout import is_branch, top_of
from jit_context.model import limits
from jit_context.model.call import NAMES, READS, WRITES, FileUse
from jit_context.shell.expand import resolve
from jit_context.shell.invocation import is_assignment
from jit_context.shell.line import Line
from jit_context.shell.listing import SOME, listed_by
from jit_context.shell.patches import files_of_apply_patch, files_of_diff
from jit_context.shell.run import INPUT, Run, is_phrase
from jit_context.shell.shown import Outputs
from jit_context.shell.wildcards import Disk, folder_of_everything, is_broad_search, without_stars

_ACTIONS = {"read": READS, "postfile": READS, "write": WRITES, "download": WRITES}
_NEVER_PATHS = ("text", "post", "script", "inner", "sub", "query", "package", "glob", "into")
_READ_BY_ACTS = ("copy", "move")
_NO_FILES = ("/dev/null", "/dev/std", "/dev/tty", "/dev/fd/", "/dev/zero", "/dev/random", "/dev/urandom")
_LONGEST_PATH = 4096  # no system opens a longer one


class CallFile(FileUse):
    """A file that a command touches. Its path is absolute."""

    is_in_folder = False  # the command names only a folder that holds it
    is_from_pattern = False  # the command has only a pattern that it fits
    is_redirect = False  # the shell opens it, and the command does not name it

    def __init__(self, path: str, action: str, run: Run | None = None) -> None:
        super().__init__(path, action)
        self.run = run


def touched(line: Line) -> list[CallFile]:
    """Return the files of all its commands. The line is told of the limits that this meets."""
    finder = _Finder(line)
    try:
        for run in line.runs:
            finder.add_redirects(run)
            finder.add_words(run)
    except Exception as error:  # a fault of ours must not switch every rule off
        line.note_fault(error)
        line.has_unseen_files = True
    if finder.disk.notices:
        line.notices += finder.disk.notices
        line.has_unseen_files = True
    return list(finder.files.values())


class _Finder:
    def __init__(self, line: Line) -> None:
        self.line = line
        self.files: dict[tuple[str, str, Run], CallFile] = {}
        self.disk = Disk(line.cwd)
        self._outputs: Outputs | None = None
        self._given_results: set[Run] = set()

    def add_redirects(self, run: Run) -> None:
        for sign, target in run.redirects:
            is_descriptor = sign.endswith("&") and not target.strip("-0123456789")
            if _could_be_path(target) and not is_descriptor:
                path = _placed(target, run)
                self._add(path, WRITES if ">" in sign else self._reading(path, run), run).is_redirect = True

    def add_words(self, run: Run) -> None:
        roles = run.roles
        only_names = (run.inside and not self.line.failure) or roles.is_rehearsal
        for at, role in enumerate(roles.of):
            word = roles.value(at)
            if word.startswith("file:///") and role not in _NEVER_PATHS:
                word = word.removeprefix("file://")
                role = "read" if run.tool in ("curl", "wget") else role
            if not _could_be_path(word) or (role in _NEVER_PATHS and not run.inside):
                continue
            if role == "dir":
                self._add(run.cwd, NAMES, run)
            elif role in _ACTIONS and not only_names:
                self._add_word(word, _ACTIONS[role], run)
            elif role in _READ_BY_ACTS and not only_names:
                continue
            elif role in ("shell", "patch", "queries"):
                self._add(_placed(word, run), NAMES, run)
            elif (role != "program" or "/" in word) and (path := _guess(word, run, surely_file=role == "file")):
                self._add(path, NAMES, run)
        if not only_names:
            self._add_acts(run)

    def _add_acts(self, run: Run) -> None:
        for use in _acts_of(run, self.disk.notices):
            if use.content is None:
                self._add_word(use.path, use.action, run)
            else:
                file = self._add(_placed(use.path, run), WRITES, run)
                file.content, file.removed = use.content, use.removed

    def _add_word(self, word: str, action: str, run: Run) -> None:
        if not _could_be_path(word):
            return
        path = _placed(word, run)
        action = self._reading(path, run) if action == READS else action
        self._add(path, action, run)
        paths = [path]
        if "*" in word or "?" in word or "[" in word:
            paths += self._add_fitting(path, action, run)
        elif SOME in word and run.fed_by and action != NAMES:
            self._add_search_results(action, run)
        if action == WRITES and run.roles.last.has("whole-folders"):
            self._add_contents(paths, run)

    def _add_fitting(self, pattern: str, action: str, run: Run) -> list[str]:
        folder = folder_of_everything(pattern)
        if folder and action == WRITES:
            self._add(folder, action, run)
        if action == READS and (plain := without_stars(pattern)):
            self._add(plain, action, run)
        if action == NAMES or (run.roles.last.has("searches") and is_broad_search(pattern)):
            return []
        sees_hidden = run.has_listed_files or run.tool == "find" or "glob" in run.roles.of
        paths = self.disk.fitting(pattern, sees_hidden, run.left_out)
        for path in paths:
            self._add(path, action, run).is_from_pattern = True
        return [] if folder and "**" in pattern else paths  # which are all there already

    def _add_search_results(self, action: str, run: Run) -> None:
        """Add the files that `grep -l` lists for the command."""
        if run not in self._given_results and not run.roles.last.has("searches"):
            from jit_context.shell.searches import files_found_for

            self._given_results.add(run)
            for path in files_found_for(run, self.disk):
                self._add(path, action, run)

    def _add_contents(self, paths: list[str], run: Run) -> None:
        is_from_index = len(checked_out(run)) == len(run.operands) if run.subcommand == "checkout" else False
        only_changed = is_from_index or (run.subcommand == "restore" and "--source" not in run.roles.flags)
        folders = list(filter(system.is_folder, paths))
        for path in self.disk.contents(folders, only_changed) if folders else []:
            if (path, WRITES, run) not in self.files:
                self._add(path, WRITES, run).is_in_folder = True

    def _reading(self, path: str, run: Run) -> str:
        """Reading counts where the text gets out: not in `wc -l < FILE`, nor in `export $(cat FILE)`."""
        if self._outputs is None:
            self._outputs = Outputs(self.line.runs)
        return READS if self._outputs.lets_out(run, path) else NAMES

    def _add(self, path: str, action: str, run: Run) -> CallFile:
        file = CallFile(path, action, run)
        if run.is_cwd_guessed and action != NAMES and system.relative(path, run.cwd) is not None:
            self.line.has_guessed_files = True
        if action == WRITES:
            file.content = self._written(path, run)
        if not path.startswith(_NO_FILES):
            self.files[path, action, run] = file
        return file

    def _written(self, path: str, run: Run) -> str | None:
        if path in self.line.files:
            return self.line.files[path].text
        if run.tool != "sed":
            return None
        scripts = [run.roles.value(at) for at in run.roles.having("text")]
        return "\n".join(text for script in scripts for text in _written_by_sed(script))


def _acts_of(run: Run, notices: list[str]) -> list[FileUse]:
    """Return the files that no one word's role tells of. Paths are as they are given, and may be patterns."""
    roles = run.roles
    uses = _copied(run) + _searched(run) + _patched(run, notices)
    if "checkout" in roles.of:
        uses += [FileUse(word, WRITES) for word in checked_out(run)]
    for at in roles.having("revision"):
        _, colon, path = run.words[at].rpartition(":")  # `HEAD:src/a.py`
        if colon or ("." in path and ".." not in path) or system.exists(resolve(path, run.cwd)):
            uses.append(FileUse(path, READS))
    for at in roles.having("rewrite"):
        word = run.words[at]
        looks_like_one_file = "*" not in word and ("/" in word or "." in word.strip("."))
        if looks_like_one_file:  # given many, a formatter skips what it is told to
            uses.append(FileUse(word, WRITES))
    for at in roles.having("data"):
        field, sign, path = roles.value(at).replace("=<", "=@").partition("@")  # `-d @FILE` and `-F name=@FILE`
        if sign and (not field or field.endswith("=")):
            uses.append(FileUse(path.partition(";")[0], READS))
    if run.tool == "tar" and "--extract" in roles.flags:
        uses.append(FileUse(".", WRITES))
    if run.tool == "find" and "-delete" in roles.flags:
        uses += _deleted_by_find(run)
    return uses


def _copied(run: Run) -> list[FileUse]:
    roles = run.roles
    places = roles.having("copy", "move")
    if not places:
        return []
    sources = [_on_its_machine(run.words[at], run) for at in places]
    folders = [roles.value(at) for at in roles.having("into")]
    target = folders[0] if folders else sources.pop()
    uses = [FileUse(source, WRITES if "move" in roles.of else READS) for source in sources]
    goes_into_folder = folders or target.endswith("/") or system.is_folder(resolve(target, run.cwd))
    if not sources or not goes_into_folder or "--no-target-directory" in roles.flags:
        return [*uses, FileUse(target, WRITES)]
    uses.append(FileUse(target, NAMES))
    for source in sources:
        is_emptied_into_it = source.endswith("/.") or (run.tool == "rsync" and source.endswith("/"))
        name = "" if is_emptied_into_it else source.rstrip("/").rpartition("/")[2].replace("*", SOME)
        uses.append(FileUse(f"{target}/{name}", WRITES))
    return uses


def _on_its_machine(word: str, run: Run) -> str:
    """`web1:app/.env` is `~/app/.env` there."""
    machine, colon, path = word.partition(":")
    if not colon or "/" in machine or len(machine) == 1 or not run.roles.last.has("prefixed"):
        return word
    return path if path.startswith(("/", "~")) else f"~/{path}"


def _searched(run: Run) -> list[FileUse]:
    roles = run.roles
    globs = [roles.value(at) for at in roles.having("glob")]
    folders = [run.words[at] for at in roles.having("read")] or ["."]
    wanted = [glob.removeprefix("**/") for glob in globs if not glob.startswith("!")]
    return [FileUse(f"{folder}/**/{glob}", READS) for folder in folders for glob in wanted]


def checked_out(run: Run) -> list[str]:
    """Return the paths that `git checkout` overwrites. The first operand is one only if it is there and no branch."""
    places = run.roles.operands
    if not places:
        return []
    first = run.words[places[0]]
    is_surely_path = "--" in run.words[: places[0]] or "*" in first or first.startswith(":/") or f"/{SOME}" in first
    if not is_surely_path and (not system.exists(resolve(first, run.cwd)) or is_branch(top_of(run.cwd), first)):
        places = places[1:]
    return [run.words[at] for at in places]


def _patched(run: Run, notices: list[str]) -> list[FileUse]:
    roles = run.roles
    patches = list(run.patches)
    for at in roles.having("patch"):
        text = roles.value(at)
        patches.append(text if "\n" in text else _patch_on_disk(text, run, notices))
    if roles.input == "patch":
        patches += [_patch_on_disk(target, run, notices) for sign, target in run.redirects if sign == "<"]
        for source in run.fed_by.get(INPUT, ()):
            if source.tool == "cat":
                patches += [_patch_on_disk(source.words[at], source, notices) for at in source.roles.operands]
    if not patches:
        return []
    if run.tool == "apply_patch":
        return [file for patch in patches for file in files_of_apply_patch(patch)]
    given = "".join(roles.last.values.get("--strip") or roles.last.values.get("-p") or [])
    return [file for patch in patches for file in files_of_diff(patch, int(given) if given.isdecimal() else 1)]


def _patch_on_disk(word: str, run: Run, notices: list[str]) -> str:
    text = system.read_text(system.real(resolve(word, run.cwd)), limits.PATCH.most)
    if len(text.encode()) >= limits.PATCH.most:
        notices.append(limits.PATCH.notice(word))
    return text


def _deleted_by_find(run: Run) -> list[FileUse]:
    listing = listed_by([run])
    assert listing
    run.left_out = listing.left_out
    return [FileUse(path, WRITES) for path in listing.paths]


def _could_be_path(word: str) -> bool:
    return 0 < len(word) <= _LONGEST_PATH and word != "-" and "://" not in word and not word.startswith(("<(", ">("))


def _placed(word: str, run: Run) -> str:
    """Return the absolute path. In a container, a mounted folder is the one outside."""
    if word.startswith(":/"):  # git's name for the top of the checkout
        return system.absolute(word[2:] or ".", top_of(run.cwd) or run.cwd)
    for mount in run.mounts:
        outside, _, inside = mount.removesuffix(":ro").removesuffix(":rw").rpartition(":")
        below = system.relative(word, inside) if outside[:1] in ("/", ".", "~", "$") and inside else None
        if below is not None:
            return resolve(f"{outside}/{below}", run.cwd)
    return resolve(word, run.cwd)


def _guess(word: str, run: Run, surely_file: bool) -> str | None:
    """Return the path in a word that may be anything."""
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
        if ("/" in piece and run.may_be_command) or (piece != word and system.exists(path)):
            return path
    return None


def _written_by_sed(script: str) -> list[str]:
    """Of `s/old/new/`, only what is put in is written."""
    if len(script) < 2 or script[0] != "s":
        return [script]
    parts = script.split(script[1])
    return parts[2::3] or parts
