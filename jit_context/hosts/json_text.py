"""Change one value in a JSON text that may have comments, and leave every other character as it is.

`json` does the parsing. It is given the text with its comments blanked out, so its offsets hold for the real text.
"""

import json
import re
from typing import Any, NamedTuple

Keys = tuple[str | int, ...]  # those that lead from the top of a document to a value

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|(//[^\n]*|/\*.*?(?:\*/|\Z))', re.S)
_SPACE = re.compile(r"\s*")
_FIRST_INDENT = re.compile(r'^([ \t]+)"', re.M)
_DECODER = json.JSONDecoder()


def without_comments(text: str) -> str:
    """Each character of a comment becomes a space, except for line ends."""
    return _STRING_OR_COMMENT.sub(lambda found: re.sub(".", " ", found[0]) if found[1] else found[0], text)


class _Member(NamedTuple):
    """Where an item of a list, or a key with its value, stands in the text."""

    key: str | int
    start: int
    value_start: int
    end: int


class JsonText:
    """`data` is always what `text` holds. Making one raises ValueError for a text that is not JSON."""

    def __init__(self, text: str) -> None:
        if not without_comments(text).strip():
            text = f"{text.strip()}\n{{}}\n".lstrip()
        self._take(text)
        indented = _FIRST_INDENT.search(self._bare)
        self._indent = indented[1] if indented else "  "

    def _take(self, text: str) -> None:
        self.text = text
        self._bare = without_comments(text)
        self.data: Any = json.loads(self._bare, object_pairs_hook=_without_repeats)

    @property
    def has_comments(self) -> bool:
        return self._bare != self.text

    def get(self, keys: Keys) -> Any:
        value = self.data
        for key in keys:
            value = value[key]
        return value

    def set(self, keys: Keys, value: object) -> None:
        """Give a key of an object this value. A new key goes last."""
        if keys[-1] not in self.get(keys[:-1]):
            self._add(keys[:-1], f"{_one_line(keys[-1])}: ", value)
        elif self.get(keys) != value:
            member = self._find(keys)
            self._take(self.text[: member.value_start] + _one_line(value) + self.text[member.end :])

    def append(self, keys: Keys, value: object) -> None:
        self._add(keys, "", value)

    def remove(self, keys: Keys) -> None:
        """Take a value out, with its key and its comma. Any comment inside it stays."""
        parent = self._find(keys[:-1])
        members = self._members(parent)
        member = self._find(keys)
        before, after = self.text[: member.start], self.text[member.end :]
        if member != members[-1]:
            comma = self._bare.index(",", member.end)
            after = self.text[member.end : comma] + self.text[comma + 1 :]
        elif len(members) > 1:
            comma = self._bare.index(",", members[-2].end)
            before = before[:comma] + before[comma + 1 :]
        inside = _STRING_OR_COMMENT.findall(self.text, member.start, member.end)
        before += "".join(f"{comment}\n{self._indent_at(member.start)}" for comment in inside if comment)
        if "\n" in before[len(before.rstrip()) :] and not after.lstrip(" \t").startswith("\n"):
            after = after.lstrip(" \t")  # The line end has to stay, because it may end a comment.
        else:
            before = before.rstrip()
        if len(before) == parent.value_start + 1 and len(members) == 1:
            after = after.lstrip()
        self._take(before + after)

    def _add(self, keys: Keys, label: str, value: object) -> None:
        """Add a last member, on lines of its own unless the others share one line."""
        parent = self._find(keys)
        members = self._members(parent)
        outer = self._indent_at(parent.value_start)
        # Comments before the closing bracket stay with what they follow.
        place = len(self.text[: parent.end - 1].rstrip())
        before, after = self.text[:place], self.text[place:]
        if members:
            before = before[: members[-1].end] + "," + before[members[-1].end :]
        if members and "\n" not in self.text[parent.value_start : parent.end]:
            self._take(f"{before} {label}{_one_line(value)}{after}")
            return
        inner = self._indent_at(members[-1].start) if members else outer + self._indent
        lines = json.dumps(value, indent=self._indent, ensure_ascii=False).replace("\n", "\n" + inner)
        if not members:
            after = f"\n{outer}{after.lstrip()}"
        self._take(f"{before}\n{inner}{label}{lines}{after}")

    def _find(self, keys: Keys) -> _Member:
        start = self._past_space(0)
        found = _Member("", start, start, len(self._bare.rstrip()))
        for key in keys:
            found = next(member for member in self._members(found) if member.key == key)
        return found

    def _members(self, parent: _Member) -> list[_Member]:
        members: list[_Member] = []
        start = self._past_space(parent.value_start + 1)
        while start < parent.end - 1:
            key: str | int = len(members)
            value_start = start
            if self._bare[parent.value_start] == "{":
                key, key_end = _DECODER.raw_decode(self._bare, start)
                value_start = self._past_space(self._bare.index(":", key_end) + 1)
            end = _DECODER.raw_decode(self._bare, value_start)[1]
            members.append(_Member(key, start, value_start, end))
            start = self._past_space(self._past_space(end) + 1)  # and past a comma, or the closing bracket
        return members

    def _past_space(self, place: int) -> int:
        space = _SPACE.match(self._bare, place)
        return space.end() if space else place

    def _indent_at(self, place: int) -> str:
        line = self.text[self.text.rfind("\n", 0, place) + 1 : place]
        return line[: len(line) - len(line.lstrip())]


def _one_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"an object in it has the key {_one_line(key)} twice")
        found[key] = value
    return found
