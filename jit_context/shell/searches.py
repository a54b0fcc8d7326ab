"""What a search such as `grep` looks for and where, so as to tell which lines it prints and which files it lists."""

from __future__ import annotations

import os
import re

from jit_context import system
from jit_context.model import limits
from jit_context.shell.expand import resolve
from jit_context.shell.listing import listed_by
from jit_context.shell.run import Run
from jit_context.shell.wildcards import Disk, fits

# A class in brackets, an escaped character, or a sign that a basic regex takes for itself.
_PART_OF_REGEX = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|[(){}|+?]")
_SIGNS = "(){}|+?"
_VARIABLE = re.compile(r"\$[\w{(]")
_CONTEXT_OPTIONS = ("--context", "--before-context", "--after-context", "-C", "-B", "-A")


class Search:
    """Unless it is told otherwise, it searches as the hosts' search tools do: in all files that git does not ignore."""

    def __init__(self, regexes: list[str]) -> None:
        self.regexes = regexes
        self.is_spelt_out = bool(regexes)
        self.ignores_case = False
        self.is_inverted = False
        self.context = 0  # lines on either side of a match
        self.places: list[str] = []  # the files and folders, as absolute paths
        self.wanted: list[str] = []  # patterns of file names
        self.unwanted: list[str] = []  # patterns of the names of files and folders
        self.enters_folders = True
        self.sees_hidden = True
        self.sees_ignored = False

    @classmethod
    def of_command(cls, run: Run) -> Search:
        roles, flags, values = run.roles, run.roles.flags, run.roles.last.values
        texts = [roles.value(at) for at in roles.having("text")]
        search = cls([_as_regex(line, run) for text in texts for line in text.split("\n")])
        has_expansion = any(part.kind != "text" for word in run.typed for part in word.parts)
        if "--file" in flags or (has_expansion and any(_VARIABLE.search(text) for text in texts)):
            search.is_spelt_out = False
        search.ignores_case = "--ignore-case" in flags or ("--smart-case" in flags and "".join(texts).islower())
        search.is_inverted = "--invert-match" in flags
        counts = [count for option in _CONTEXT_OPTIONS for count in values.get(option, [])]
        counts += [word[1:] for word in run.words if word.startswith("-")]  # `-3`
        search.context = max((int(count) for count in counts if count.isdecimal()), default=0)

        search.enters_folders = run.tool != "grep" or "--recursive" in flags
        search.sees_ignored = run.tool == "grep" or "--no-ignore" in flags or "--unrestricted" in flags
        search.sees_hidden = run.tool != "rg" or "--hidden" in flags or any(word[:3] == "-uu" for word in run.words)
        places = [run.words[at] for at in roles.having("read")]
        reads_input = not search.enters_folders or (run.tool == "rg" and bool(run.fed_by or run.stdin))
        search.places = [resolve(place, run.cwd) for place in places or ([] if reads_input else ["."])]
        search.add_globs([roles.value(at) for at in roles.having("glob")])
        search.wanted += [f"*.{kind}" for kind in values.get("--type", [])]
        search.unwanted += [*values.get("--exclude", []), *values.get("--exclude-dir", []), *run.left_out]
        return search

    @classmethod
    def of_tool(cls, arguments: dict[str, object], places: list[str]) -> Search:
        pattern = arguments.get("pattern", arguments.get("query"))
        search = cls([pattern] if isinstance(pattern, str) else [])
        search.ignores_case = arguments.get("-i", "output_mode" not in arguments) is True
        counts = [arguments.get(option) for option in (*_CONTEXT_OPTIONS, "context")]
        search.context = max((count for count in counts if isinstance(count, int)), default=0)
        search.places = places
        search.add_globs(str(arguments.get("glob") or "").split())
        if arguments.get("type"):
            search.wanted.append(f"*.{arguments['type']}")
        return search

    def add_globs(self, globs: list[str]) -> None:
        for glob in globs:
            head, _, rest = glob.partition("{")
            choices, _, tail = rest.partition("}")
            for one in (head + choice + tail for choice in choices.split(",")):
                if one.startswith("!"):
                    self.unwanted.append(one[1:].removeprefix("**/").rstrip("/*"))
                else:
                    self.wanted.append(one.rpartition("/")[2])

    def covers(self, path: str, folder: str) -> bool:
        """The search of a folder gets to this file, as far as the names on the way can tell."""
        names = (system.relative(path, folder) or "").split("/")
        if any(fits(pattern.removeprefix("./"), name) for pattern in self.unwanted for name in names):
            return False
        if self.wanted:
            return any(fits(pattern, names[-1]) for pattern in self.wanted)
        return self.sees_hidden or not any(name.startswith(".") for name in names)

    def finds(self, text: str) -> bool:
        """Some line of the text matches. Raises TimeoutError."""
        system.load_libraries()
        import regex  # which has POSIX classes and a time limit, and is loaded only when there is a text to try

        flags = regex.MULTILINE | (regex.IGNORECASE if self.ignores_case else 0)
        for source in self.regexes:
            try:
                pattern = regex.compile(source, flags)
            except regex.error:  # grep takes a stray `*` or `{` for itself
                pattern = regex.compile(re.escape(source), flags)
            if pattern.search(text, timeout=limits.PATTERN_TIME.most / 1000):
                return True
        return False

    def prints(self, lines: list[str], number: int) -> bool:
        """Raises TimeoutError."""
        near = lines[max(0, number - self.context) : number + self.context + 1]
        return not self.is_spelt_out or any(self.finds(line) != self.is_inverted for line in near)


def _as_regex(pattern: str, run: Run) -> str:
    flags = run.roles.flags
    is_extended = (
        run.tool == "rg" or run.name == "egrep" or not flags.isdisjoint(["--extended-regexp", "--perl-regexp"])
    )

    def respell(found: re.Match[str]) -> str:
        part = found[0]
        if part in ("\\<", "\\>"):
            return "\\b"
        if is_extended or part[-1] not in _SIGNS:
            return part
        return part[1] if part.startswith("\\") else "\\" + part

    is_fixed = "--fixed-strings" in flags or run.name == "fgrep"
    source = re.escape(pattern) if is_fixed else _PART_OF_REGEX.sub(respell, pattern)
    return rf"(?<!\w)(?:{source})(?!\w)" if "--word-regexp" in flags else source


def files_found_for(run: Run, disk: Disk) -> list[str]:
    """Give the files that `grep -l` lists for this command. There are none if the line does not say what is sought."""
    found = []
    for sources in run.fed_by.values():
        listing = listed_by(sources)
        if not listing or not listing.search:
            continue
        search = Search.of_command(listing.search)
        if search.is_spelt_out and not search.is_inverted:
            found += _matching(search, _searched(search, listing.left_out, disk), disk)
    return found


def _searched(search: Search, left_out: list[str], disk: Disk) -> list[str]:
    """What git ignores is left out if the search would skip it, or if there is too much to read with it."""
    paths = [
        path
        for place in search.places
        for path in disk.fitting(f"{place}/**/*", search.sees_hidden, [*search.unwanted, *left_out])
        if search.covers(path, place) and os.path.isfile(path)
    ]
    is_all_read = search.sees_ignored and sum(map(os.path.getsize, paths)) < limits.SEARCHED.most
    return paths if is_all_read else disk.without_ignored(paths)


def _matching(search: Search, paths: list[str], disk: Disk) -> list[str]:
    matching = []
    bytes_left = limits.SEARCHED.most
    for place, path in enumerate(paths):
        text = system.read_text(path, bytes_left)
        bytes_left -= len(text)
        if bytes_left <= 0:
            disk.notices.append(limits.SEARCHED.notice())
            break
        try:
            if text and search.finds(text):
                matching.append(path)
        except TimeoutError:
            return matching + paths[place:]  # any of the rest may match
    return matching
