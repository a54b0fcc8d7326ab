"""Read a glob as its author means it, where `.gitignore` would read it otherwise.

The glob as typed always stays among its readings, unless it cannot be one, so nothing that it matched is lost.
"""

import re

_WRAPPED = re.compile(r"`([^`]+)`|“([^“”]+)”|‘([^‘’]+)’|(?:Read|Edit|Write)\((.+)\)")
_HOME = re.compile(r"^(?:\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE|\$\{userHome\})(?=[/\\])", re.I)
_PROJECT = re.compile(r"^(?:\$\{?(?:PWD|\w*PROJECT_DIR|workspaceFolder)\}?|<rootDir>)(?=[/\\])")
_WINDOWS_SLASH = re.compile(r"\\{1,2}(?=[\w*{]|\.\w|$)")
_BAR_OR_GROUP = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|(?P<bar>\s*+(?<!\\)[|;]+\s*)")
_GAP = re.compile(r"(?<!\\)\s++(?:(?:and|or)\s+)?")
_BEFORE_WILDCARD = re.compile(r"(?<=\w) +(?=!?\*+[./])")
_COMPLETE = re.compile(r"(?:[^*]/|/\*\*|\.[A-Za-z{][\w,{}]*\*?)$")


def readings(glob: str) -> list[str]:
    """Each glob that the text stands for: `gen/ dist/` is two, and `$HOME\\.ssh` is `~/.ssh`."""
    found = [] if glob.endswith("\\") else [glob]
    found += [_respell(part) for part in _split(_unwrap(glob))]
    return list(dict.fromkeys(found)) or [glob]


def looks_complete(word: str) -> bool:
    """It ends as a glob does, and not as the first word of a name with a space in it."""
    return bool(_COMPLETE.search(word))


def _unwrap(text: str) -> str:
    wrapped = _WRAPPED.fullmatch(text)
    return wrapped[wrapped.lastindex or 0] if wrapped else text


def _split(text: str) -> list[str]:
    text = re.sub(r"\{[^{}]*\}", lambda braces: re.sub(r",\s+", ",", braces[0]), text)
    parts = []
    for between_bars in _BAR_OR_GROUP.sub(lambda found: "\n" if found["bar"] else found[0], text).split("\n"):
        words = [_unwrap(word).strip("\"'") for word in _GAP.split(between_bars)]
        if len(words) > 1 and all(map(looks_complete, words)):
            parts += words
        else:
            parts += _BEFORE_WILDCARD.split(_unwrap(between_bars))
    return [part for part in parts if part]


def _respell(glob: str) -> str:
    sign = "!" if glob.startswith("!") else ""
    path = _PROJECT.sub("", _HOME.sub("~", glob.removeprefix("!")))
    path = re.sub(r"/{2,}", "/", _WINDOWS_SLASH.sub("/", path))
    return sign + path
