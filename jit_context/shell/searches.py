"""The files that `grep -l` lists for another command, found by looking for the pattern's literal texts in them."""

import re

from jit_context import system
from jit_context.model import limits
from jit_context.shell.expand import resolve
from jit_context.shell.listing import listed_by
from jit_context.shell.run import Run
from jit_context.shell.wildcards import Disk, fits

_OPTIONAL_GROUP = r"\\?\([^()]*\)\\?[?*{]"
_CLASS_OR_COUNT = r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\?\{[\d,]*\\?\}"
_ESCAPE = r"\\\w"
_OPTIONAL_CHARACTER = r"\w(?=\\?[?*{])"
_NOT_LITERAL = re.compile("|".join([_OPTIONAL_GROUP, _CLASS_OR_COUNT, _ESCAPE, _OPTIONAL_CHARACTER]))
_UNREAD_FLAGS = frozenset(["--invert-match", "--file"])


def files_found_for(run: Run, disk: Disk) -> list[str]:
    """Empty if no search lists its files, or if the line does not spell out what is sought."""
    found = []
    for sources in run.fed_by.values():
        listing = listed_by(sources)
        if listing and listing.search and _UNREAD_FLAGS.isdisjoint(listing.search.roles.flags):
            found += _matching(listing.search, _searched(listing.search, listing.left_out, disk), disk)
    return found


def _searched(search: Run, left_out: list[str], disk: Disk) -> list[str]:
    """Only grep looks at hidden files unasked."""
    roles, values = search.roles, search.roles.last.values
    globs = [roles.value(at) for at in roles.having("glob")]
    wanted = [glob.rpartition("/")[2] for glob in globs if not glob.startswith("!")]
    wanted += [f"*.{kind}" for kind in values.get("--type", [])]
    unwanted = [glob[1:].removeprefix("**/").rstrip("/*") for glob in globs if glob.startswith("!")]
    unwanted += [*left_out, *values.get("--exclude", []), *values.get("--exclude-dir", [])]
    sees_hidden = search.tool == "grep" or "--hidden" in roles.flags
    paths = []
    for place in [search.words[at] for at in roles.having("read")] or ["."]:
        paths += disk.fitting(f"{resolve(place, search.cwd)}/**/*", sees_hidden, unwanted)
    return [path for path in paths if not wanted or any(fits(glob, path.rpartition("/")[2]) for glob in wanted)]


def _matching(search: Run, paths: list[str], disk: Disk) -> list[str]:
    roles = search.roles
    patterns = [roles.value(at) for at in roles.having("text")]
    if any(re.search(r"\$[\w{(]", pattern) for pattern in patterns):
        return []
    any_case = "--ignore-case" in roles.flags
    choices = [words for pattern in patterns for words in _needed_words(pattern.lower() if any_case else pattern)]
    matching = []
    bytes_left = limits.SEARCHED.most
    for path in paths:
        text = system.read_text(path, bytes_left)
        bytes_left -= len(text)
        if bytes_left <= 0:
            disk.notices.append(limits.SEARCHED.notice())
            break
        text = text.lower() if any_case else text
        if text and any(all(word in text for word in words) for words in choices):
            matching.append(path)
    return matching


def _needed_words(pattern: str) -> list[list[str]]:
    """For each alternative, the words that a match must hold. The regex itself is never run: it might never end."""
    return [re.findall(r"\w+", choice) for choice in _NOT_LITERAL.sub(" ", pattern).split("|")]
