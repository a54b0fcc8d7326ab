"""Would a call change a refusing rule, a host's settings for our hooks, or the program that they run?"""

import sys
import time

from jit_context import checkout, system
from jit_context.engine.wording import named
from jit_context.hosts.registry import every_host
from jit_context.index.tree import Tree
from jit_context.match.parsed_call import ParsedCall
from jit_context.model import tools
from jit_context.model.call import WRITES
from jit_context.model.entry import GUARDING_DIMENSIONS
from jit_context.model.event import Event
from jit_context.shell.files import CallFile
from jit_context.shell.run import Run

# These put something into a folder that they are given, and leave what is there.
_ADDING_PROGRAMS = ("cp", "install", "ln", "mkdir", "touch", "rsync", "tar", "unzip", "curl", "wget")
_PACKAGE = system.parent(system.absolute(system.__file__))
_OF_INSTALLATION = "change or remove {}, a part of jit-context's installation. No rule may hold."
_AFTERWARDS = "Afterwards, `jit doctor` tells whether the rules are still in force."

_known_places: dict[tuple[tuple[str, ...], str, int], set[str]] = {}


class Change:
    """What a call does to one file or folder."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.reaches_inside = True  # if the path is a folder, all that is in it changes
        self.only_states: set[str] = set()  # git changes only the files in these states; see `checkout.states_of`
        self.added = ""  # the text that is put in, as far as it is known
        self.removed = ""  # the text whose place that takes
        self.is_whole = False  # the added text is all that the file will hold

    def text_after(self, before: str) -> str | None:
        """None if the call does not spell that out."""
        if self.removed and self.removed in before:
            return before.replace(self.removed, self.added)
        return self.added if self.is_whole else None


class Changes:
    """A call's changes, kept by path so that a call of many files costs few look-ups. Symlinks are followed."""

    def __init__(self, changes: list[Change]) -> None:
        self._by_path: dict[str, list[Change]] = {}
        self._real_folders: dict[str, str] = {}
        for change in changes:
            for spelling in self._spellings(change.path):
                self._by_path.setdefault(spelling, []).append(change)

    def names(self, path: str) -> bool:
        """Whether a change is to this very file, and not only to a folder that holds it."""
        return any(spelling in self._by_path for spelling in self._spellings(path))

    def names_any(self, paths: set[str]) -> bool:
        return not paths.isdisjoint(self._by_path)

    def enters(self, folder: str) -> bool:
        """Whether something in a folder changes."""
        prefixes = tuple(f"{spelling}/" for spelling in self._spellings(folder))
        return any(path.startswith(prefixes) for path in self._by_path)

    def at_or_above(self, path: str) -> list[Change]:
        """The changes to a file, and to the folders above it."""
        found = []
        for spelling in self._spellings(path):
            found += self._by_path.get(spelling, [])
            while spelling := system.parent(spelling):
                found += [change for change in self._by_path.get(spelling, []) if change.reaches_inside]
        return found

    def reaching(self, paths: list[str]) -> dict[str, list[Change]]:
        """For each of these files that would change, the changes. Git is asked only about its own commands."""
        found = {path: self.at_or_above(path) for path in paths}
        in_doubt = [path for path in paths if any(change.only_states for change in found[path])]
        for path, state in checkout.states_of(in_doubt).items():
            found[path] = [change for change in found[path] if not change.only_states or state in change.only_states]
        return {path: changes for path, changes in found.items() if changes}

    def _spellings(self, path: str) -> set[str]:
        folder, _, name = path.rpartition("/")
        if folder not in self._real_folders:
            self._real_folders[folder] = system.real(folder or "/")
        return {path, system.real(name, self._real_folders[folder])}


def warnings(trees: list[Tree], event: Event, call: ParsedCall) -> list[str]:
    """Each follows the words "this call would"."""
    found = _changes_of(call)
    if not found:
        return []
    changes = Changes(found)
    about_rules = [_about_rules(tree, changes) for tree in trees]
    every_warning = [*about_rules, _about_package(changes)]
    folders = tuple(sorted({event.cwd, event.starting_folder or event.cwd, *(tree.project for tree in trees)}))
    if changes.names_any(_places_that_hooks_need(folders, event.home)):
        every_warning += [*_about_settings(folders, event, call, changes), _about_program(changes)]
    return [warning for warning in dict.fromkeys(every_warning) if warning]


def _places_that_hooks_need(folders: tuple[str, ...], home: str) -> set[str]:
    """Each settings file and part of the program, in each spelling, and every folder above one.

    Finding them costs more than the rest of an edit's answer, so a process that stays keeps them for a minute. A file
    that is turned into a symlink meanwhile is watched where it really is only from then on.
    """
    minute = int(time.monotonic()) // 60
    if (folders, home, minute) not in _known_places:
        files = [path for host in every_host() for folder in folders for path in host.loaded_files(folder)]
        places = set()
        for path in {*files, *_files_of_program()}:
            for place in (path, system.real(path)):
                while place and place not in places:
                    places.add(place)
                    place = system.parent(place)
        _known_places.clear()
        _known_places[folders, home, minute] = places
    return _known_places[folders, home, minute]


def _changes_of(call: ParsedCall) -> list[Change]:
    changes = []
    for file in call.files:
        run = file.run
        if run is None and file.action == WRITES:
            changes.append(_by_tool(file, call))
        elif run is not None and (file.action == WRITES or _takes_permissions(run)):
            change = Change(file.path)
            change.reaches_inside = not _only_adds_to(file.path, run)
            change.only_states = _states_discarded_by(run)
            changes.append(change)
    for run in call.line.runs:
        if states := _states_discarded_by(run):
            changes += _by_git(run, states)
    return changes


def _by_tool(file: CallFile, call: ParsedCall) -> Change:
    change = Change(file.path)
    change.added = file.content or ""
    change.removed = file.removed
    change.is_whole = call.names & tools.WRITING_TOOLS == {tools.WRITE}
    change.reaches_inside = "create" not in call.given.tool.lower()  # as a tool that makes a folder does
    return change


def _takes_permissions(run: Run) -> bool:
    """chmod and chown can disable a file without writing to it."""
    if run.name != "chmod":
        return run.name == "chown"
    modes = [word for word in run.words[1:] if word.isdecimal()]
    keeps_reading = any("+" in word for word in run.words) or any(mode[-3:][:1] in "4567" for mode in modes)
    return not keeps_reading


def _only_adds_to(path: str, run: Run) -> bool:
    if run.name == "mv":
        return system.absolute(run.words[-1], run.cwd) == path
    return run.name in _ADDING_PROGRAMS and "--delete" not in run.roles.flags


def _states_discarded_by(run: Run) -> set[str]:
    """Which files this git command takes away, or puts back as they were committed. Empty for any other command."""
    subcommand, given = _git_words(run)
    letters = "".join(word[1:] for word in given if word[:1] == "-" and word[:2] != "--")
    if subcommand == "clean" and "X" in letters:
        return {checkout.IGNORED}
    if subcommand == "clean":
        return {checkout.UNTRACKED, checkout.IGNORED} if "x" in letters else {checkout.UNTRACKED}
    if subcommand == "stash" and (given[:1] in ([], ["push"], ["save"]) or given[0].startswith("-")):
        if "a" in letters or "--all" in given:
            return {checkout.CHANGED, checkout.UNTRACKED, checkout.IGNORED}
        takes_untracked = "u" in letters or "--include-untracked" in given
        return {checkout.CHANGED, checkout.UNTRACKED} if takes_untracked else {checkout.CHANGED}
    takes_from_head = given[:1] in (["--"], ["."]) or (subcommand == "restore" and not letters and given[:1] != [])
    if subcommand in ("checkout", "restore") and takes_from_head and "--source" not in " ".join(given):
        return {checkout.CHANGED}
    return {checkout.CHANGED} if _discards_whole_checkout(subcommand, given) else set()


def _git_words(run: Run) -> tuple[str, list[str]]:
    """Git's subcommand, and the words after it. The subcommand is "" for another program, and for a dry run."""
    places = run.roles.having("sub") if run.tool == "git" and not (run.inside or run.roles.is_rehearsal) else []
    return (run.words[places[0]], run.words[places[0] + 1 :]) if places else ("", [])


def _discards_whole_checkout(subcommand: str, given: list[str]) -> bool:
    is_forced = not {"-f", "--force", "--discard-changes"}.isdisjoint(given) and "--" not in given
    return (subcommand == "reset" and "--hard" in given) or (subcommand in ("checkout", "switch") and is_forced)


def _by_git(run: Run, states: set[str]) -> list[Change]:
    """The places that a git command changes without their being among the call's files."""
    subcommand, given = _git_words(run)
    if subcommand == "clean":
        paths, spared = _operands(given, taking_values=("-e", "--exclude"))
        paths = [] if any(".claude" in pattern for pattern in spared) else paths or ["."]
    elif subcommand == "stash":
        operands, _ = _operands(given, taking_values=("-m", "--message"))
        paths = [] if operands[:1] == ["save"] else [path for path in operands if path != "push"]
        paths = paths or [checkout.top_of(run.cwd) or run.cwd]
    else:
        paths = [checkout.top_of(run.cwd) or run.cwd] if _discards_whole_checkout(subcommand, given) else []
    changes = [Change(system.absolute(path, run.cwd)) for path in paths]
    for change in changes:
        change.only_states = states
    return changes


def _operands(words: list[str], taking_values: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The words that are neither flags nor the values of these flags, and then those values."""
    operands, values = [], []
    for previous, word in zip(["", *words], words, strict=False):
        flag, _, value = word.partition("=")
        if previous in taking_values or (flag in taking_values and value):
            values.append(value or word)
        elif not word.startswith("-"):
            operands.append(word)
    return operands, values


def _about_rules(tree: Tree, changes: Changes) -> str:
    if not any(tree.table(dimension).count("guard") for dimension in GUARDING_DIMENSIONS):
        return ""
    # A layer may be a link to anywhere in the project. The files of the others change only with the tree's folder.
    kind = "guard" if changes.at_or_above(tree.folder) or changes.enters(tree.folder) else "linked"
    ids = [id for dimension in GUARDING_DIMENSIONS for id in tree.listed(dimension, kind)]
    files = {f"{tree.folder}/{entry.file}": entry.file for entry in map(tree.entry, ids)}
    changed = [files[path] for path in changes.reaching(list(files))]
    if not changed:
        return ""
    return f"change or remove the refusing {'rule' if len(changed) == 1 else 'rules'} {named(tree.label, changed)}."


def _about_settings(folders: tuple[str, ...], event: Event, call: ParsedCall, changes: Changes) -> list[str]:
    found = []
    for host in every_host():
        paths = list(dict.fromkeys(path for folder in folders for path in host.loaded_files(folder)))
        reached = changes.reaching(paths)
        if reached and (event.host == host.NAME or any(map(host.commands_in, paths))):
            found += [_about_settings_file(path, reached[path], changes.names(path), call) for path in reached]
    return found


def _about_settings_file(path: str, changes: list[Change], is_named: bool, call: ParsedCall) -> str:
    from jit_context.hosts import hook_edits

    before = system.read_text(system.real(path))
    for change in changes:
        after = change.text_after(before) if is_named else None
        if after is not None:
            if harm := hook_edits.harm(before, after):
                return f"{harm} in {path}. {_AFTERWARDS}"
        elif hook_edits.holds_ours(before):
            return f"change or remove {path}, on which our hooks depend. {_AFTERWARDS}"
        elif is_named and (call.is_shell or hook_edits.names_a_switch(change.added)):
            return f"change or remove {path}, which can switch our hooks off. {_AFTERWARDS}"
    return ""


def _files_of_program() -> list[str]:
    python = system.absolute(sys.executable)
    return [
        f"{_PACKAGE}/hook/launch.py",
        python,
        f"{system.parent(python)}/jit",
        f"{system.home()}/.local/bin/jit",
        system.user_folder("XDG_DATA_HOME", ".local/share") + "/launch",
    ]


def _about_program(changes: Changes) -> str:
    reached = [path for path in changes.reaching(_files_of_program()) if system.exists(path)]
    return _OF_INSTALLATION.format(_PACKAGE if reached[0].startswith(_PACKAGE) else reached[0]) if reached else ""


def _about_package(changes: Changes) -> str:
    """In a clone that is installed in place, editing the modules is ordinary work."""
    is_installed = system.parent(_PACKAGE).endswith("-packages")
    return _OF_INSTALLATION.format(_PACKAGE) if is_installed and changes.enters(_PACKAGE) else ""
