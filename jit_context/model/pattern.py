"""A compiled pattern, as the index holds it. Only type checkers import this."""

from typing import TypedDict


class Pattern(TypedDict, total=False):
    text: str  # as its author wrote it
    words: list[str]  # a plain match: its words, unquoted
    regex: str  # otherwise: in Python's spelling
    needs: list[list[str]]  # every match contains one literal of each list, folded
    simple: list[list[str]]  # alternatives, each of literals with gaps between; "" leaves that end unanchored
    anchored: bool
    glob: bool
    exclude: bool
