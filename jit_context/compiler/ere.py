"""Parse a POSIX extended regular expression as awk reads it, spell it for Python's engines, and find its literals."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from jit_context.compiler.problems import Broken
from jit_context.index.pattern import fold
from jit_context.model import limits

MOST_REPEATS = limits.PATTERN_REPEATS.most
_DEEPEST = limits.PATTERN_DEPTH.most
_MOST_ALTERNATIVES = 16
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "f": "\f", "v": "\v", "a": "\a"}
_CLASSES = {
    "alnum": "0-9",  # and letters, which have a test of their own
    "alpha": "a-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": r"!-~\xa1-\U0010ffff",
    "lower": r"a-z\xdf-\xf6\xf8-\xff",
    "print": r" -~\xa0-\U0010ffff",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r\f\v",
    "upper": r"A-Z\xc0-\xd6\xd8-\xde",
    "xdigit": "0-9A-Fa-f",
}
_SHORTHANDS = {
    "s": "[[:space:]]",
    "S": "[^[:space:]]",
    "d": "[[:digit:]]",
    "D": "[^[:digit:]]",
    "w": "[[:alnum:]_]",
    "W": "[^[:alnum:]_]",
}
_BOUNDARIES = {"b": r"\b", "y": r"\b", "B": r"\B", "<": r"\b(?=\w)", ">": r"\b(?<=\w)"}
_OPENERS = {
    "?:": "a plain (...)",
    "?i:": "both cases, as in [Gg][Ii][Tt]",
    **dict.fromkeys(["?=", "?!", "?<=", "?<!"], "none; `unless` or `require` may say the same"),
}
_PLAIN_LETTERS = re.compile(r"(?:[\w /-](?![*+?{]))+")  # most of any pattern, so they are taken together
_INTERVAL = re.compile(r"\{(?=,?\d)(\d{0,9})(,?)(\d{0,9})\}")
_CODE = re.compile(r"x([0-9A-Fa-f]{2})|(0[0-7]{0,2}|[1-3][0-7]{2})")


class Node(NamedTuple):
    kind: str  # char, any, set, start, end, assertion, group, repeat
    text: str = ""  # a char; a set or an assertion in Python's spelling; a group's opener
    branches: tuple[list[Node], ...] = ()  # a group's alternatives, or what is repeated
    least: int = 1
    most: int | None = 1


_GAP, _START, _END = Node("gap"), Node("start", "^"), Node("end", "$")


@lru_cache(maxsize=1024)
def _char(char: str) -> Node:
    return Node("char", char)


def spell(node: Node) -> str:
    if node.kind == "char":
        return re.escape(node.text)
    inner = "|".join("".join(map(spell, branch)) for branch in node.branches)
    if node.kind == "group":
        return f"({node.text}{inner})"
    if node.kind == "repeat":
        atom = inner if node.branches[0][0].kind in ("char", "any", "set", "group") else f"(?:{inner})"
        return f"{atom}{{{node.least},{'' if node.most is None else node.most}}}"
    fixed = {"any": ".", "start": r"\A", "end": r"\Z"}
    return fixed.get(node.kind, node.text)


def _weight(node: Node) -> int:
    """How many times nested counts multiply, which is what an engine may have to unroll."""
    return max(node.least, 1) * max((_weight(part) for branch in node.branches for part in branch), default=1)


class Parser:
    """Raises Broken, naming the construct and its column."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.notes: dict[str, str] = {}  # a construct from outside POSIX -> its POSIX spelling
        self.any_case = False
        self.anchored = False
        self.tree = self._group("?:", 0)
        if self.at < len(text):
            raise self._broken(self.at, ")", r"closes nothing. Write \) for the character")

    def _broken(self, at: int, construct: str, complaint: str) -> Broken:
        return Broken(f'"{construct}" at column {at + 1} {complaint}.')

    def _take(self, expected: str) -> bool:
        found = self.text.startswith(expected, self.at)
        self.at += len(expected) * found
        return found

    def _group(self, opener: str, depth: int) -> Node:
        branches: list[list[Node]] = [[]]
        while self.at < len(self.text) and self.text[self.at] != ")":
            if letters := _PLAIN_LETTERS.match(self.text, self.at):
                branches[-1] += map(_char, letters[0])
                self.at = letters.end()
            elif self._take("|"):
                branches.append([])
            elif self._take("(?i)"):
                self.any_case = True
                self.notes["(?i)"] = _OPENERS["?i:"]
            else:
                branches[-1].append(self._repeated(self._atom(depth)))
        return Node("group", opener, tuple(branches))

    def _repeated(self, node: Node) -> Node:
        for _ in range(_DEEPEST):
            start = self.at
            sign = self.text[start : start + 1]
            if sign in ("*", "+", "?"):
                self.at += 1
                least, most = int(sign == "+"), 1 if sign == "?" else None
            elif sign == "{" and (interval := _INTERVAL.match(self.text, start)):
                self.at = interval.end()
                least = int(interval[1] or 0)
                most = int(interval[3]) if interval[3] else None if interval[2] else least
                if most is not None and most < least:
                    raise self._broken(start, interval[0], "counts backwards. Put the smaller number first")
                if max(least * _weight(node), most or 0) > MOST_REPEATS:
                    raise self._broken(start, interval[0], f"repeats more than {MOST_REPEATS} times. Use + or *")
            else:
                return node
            if sign == "?" and node.kind == "repeat" and node.least == 0:
                continue  # `.*?`: laziness changes where a match ends, never whether there is one
            node = Node("repeat", "", ([node],), least, most)
        raise self._broken(self.at - 1, self.text[self.at - 1], "repeats a repeat too often. Keep one")

    def _atom(self, depth: int) -> Node:
        start, char = self.at, self.text[self.at]
        self.at += 1
        if char in "*+?":
            fix = "Write .* for any text, or use `globs`" if char == "*" else rf"Write \{char} for the character"
            raise self._broken(start, char, f"has nothing to repeat. {fix}")
        if char == "(":
            return self._parenthesis(start, depth)
        if char == "[":
            return self._set(start)
        if char == "\\":
            return self._escape(start)
        self.anchored |= char == "^"
        return Node({".": "any", "^": "start", "$": "end"}.get(char, "char"), char)

    def _parenthesis(self, start: int, depth: int) -> Node:
        opener = next((opener for opener in _OPENERS if self._take(opener)), "")
        if opener:
            self.notes[f"({opener}"] = _OPENERS[opener]
        elif self._take("?"):
            raise self._broken(start, self.text[start : start + 3], "is not supported. Use a plain (...)")
        if depth >= _DEEPEST:
            raise self._broken(start, "(", f"is nested more than {_DEEPEST} deep. Flatten it")
        group = self._group(opener or "?:", depth + 1)
        if not self._take(")"):
            raise self._broken(start, "(", r"is never closed. Close it, or write \( for the character")
        return group

    def _escape(self, start: int, in_set: bool = False) -> Node:
        if code := _CODE.match(self.text, self.at):
            self.at = code.end()
            return Node("char", chr(int(code[1], 16) if code[1] else int(code[2], 8)))
        char = self.text[self.at : self.at + 1]
        self.at += 1
        if not char:
            raise self._broken(start, "\\", r"escapes nothing. Write \\ for a backslash")
        if char in _SHORTHANDS:
            self.notes["\\" + char] = _SHORTHANDS[char]
            return Node("set", "\\" + char)
        if char in _BOUNDARIES and not in_set:
            self.notes["\\" + char] = "(^|[^[:alnum:]_]) before a word, and ([^[:alnum:]_]|$) after it"
            return Node("assertion", _BOUNDARIES[char])
        if char.isdigit():
            raise self._broken(start, "\\" + char, "is a back-reference, which is not supported. Spell the text out")
        if char.isascii() and char.isalpha() and char not in _CONTROLS:
            raise self._broken(start, "\\" + char, r"is not a known escape. Drop the backslash, or write \\")
        return Node("char", _CONTROLS.get(char, char))

    def _set(self, start: int) -> Node:
        if bare := re.match(r"\[:[a-z]+:\]", self.text[start : start + 12]):
            raise self._broken(start, bare[0], f"needs a second pair of brackets. Write [{bare[0]}]")
        negated = self._take("^")
        members: list[str] = []
        letters = False
        while not (members and self._take("]")):
            if named := re.match(r"\[([:.=])(\w*)\1\]", self.text[self.at : self.at + 16]):
                if named[1] != ":" or named[2] not in _CLASSES:
                    raise self._broken(self.at, named[0], f"is not a known class. Use one of {', '.join(_CLASSES)}")
                self.at += named.end()
                members.append(_CLASSES[named[2]])
                letters |= named[2] in ("alpha", "alnum")
            else:
                members.append(self._range(start))
        if letters:
            return Node("set", rf"(?:(?{'!' if negated else '='}[{''.join(members)}]|[^\W\d_]).)")
        return Node("set", f"[{'^' * negated}{''.join(members)}]")

    def _range(self, start: int) -> str:
        first = self.at
        low = self._member(start)
        if low.kind != "char" or self.text.startswith("-]", self.at) or not self._take("-"):
            return spell(low)
        high = self._member(start)
        if high.kind != "char" or high.text < low.text:
            raise self._broken(first, self.text[first : self.at], "is not a range. Put - last to mean the character")
        return f"{spell(low)}-{spell(high)}"

    def _member(self, start: int) -> Node:
        if self.at >= len(self.text):
            raise self._broken(start, "[", r"is never closed. Close it, or write \[ for the character")
        self.at += 1
        char = self.text[self.at - 1]
        return self._escape(self.at - 1, in_set=True) if char == "\\" else Node("char", char)


def required_literals(node: Node) -> list[list[str]]:
    """Return lists of folded literals. Every match holds one of each list, so most texts need no search.

    This may only ever say too little. A literal is required unless it sits under a repeat that may be skipped, under a
    negative look-around, or in one alternative of several; there, one literal from each alternative makes a choice.
    """
    if node.least == 0 or node.text in ("?!", "?<!") or not node.branches:
        return []
    per_branch = [_required_in_sequence(branch) for branch in node.branches]
    if len(per_branch) == 1:
        return per_branch[0]
    if not all(per_branch):
        return []
    best = [max(choices, key=lambda choice: min(map(len, choice))) for choices in per_branch]
    return [sorted({literal for choice in best for literal in choice})]


def _required_in_sequence(nodes: list[Node]) -> list[list[str]]:
    choices: list[list[str]] = []
    run = ""
    for node in [*nodes, _END]:
        if node.kind == "char":
            run += node.text
            continue
        if run.strip():
            choices.append([fold(run)])
        run = ""
        choices += required_literals(node)
    return choices


def as_pieces(node: Node) -> list[list[str]] | None:
    """Return the pattern as alternatives of literals with gaps between them, or None if it is more than that."""
    alternatives = [_pieces(sequence) for sequence in _expand(node) or [[node]]]
    found = [pieces for pieces in alternatives if pieces is not None]
    return found if len(found) == len(alternatives) else None


def _expand(node: Node) -> list[list[Node]] | None:
    """Return every flat sequence that the node stands for."""
    if node.kind in ("char", "start", "end"):
        return [[node]]
    if node.kind == "repeat" and (node.least, node.most) == (0, None) and node.branches[0][0].kind == "any":
        return [[_GAP]]
    optional = node.kind == "repeat" and (node.least, node.most) == (0, 1)
    if not optional and (node.kind, node.text) != ("group", "?:"):
        return None
    sequences: list[list[Node]] = [[]] if optional else []
    for branch in node.branches:
        heads: list[list[Node]] = [[]]
        for part in branch:
            tails = [[part]] if part.kind == "char" else _expand(part)
            if tails is None or len(sequences) + len(heads) * len(tails) > _MOST_ALTERNATIVES:
                return None
            heads = [head + tail for head in heads for tail in tails]
        sequences += heads
    return sequences


def _pieces(sequence: list[Node]) -> list[str] | None:
    sequence = sequence[1:] if sequence[:1] == [_START] else [_GAP, *sequence]
    sequence = sequence[:-1] if sequence[-1:] == [_END] else [*sequence, _GAP]
    pieces = [""]
    for node in sequence:
        if node.kind == "char":
            pieces[-1] += node.text
        elif node is _GAP:
            pieces.append("")
        else:
            return None
    return pieces
