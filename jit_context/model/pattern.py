"""A compiled pattern, as the index holds it. Only type checkers import this."""

from __future__ import annotations

from jit_context.hints import TypedDict


class Pattern(TypedDict, total=False):
    text: str  # as its author wrote it
    words: list[str]  # a plain match: its words, unquoted
    command: list[list[str]]  # if it names a known program: each wrapper's words and then its own, as usually spelt
    settings: list[str]  # the assignments before it
    typed: str  # what the program's word must hold, where the pattern is about one path or spelling
    goes_on: bool  # its last word may be the start of a longer one
    fed_by: Pattern  # what stands before a pipe
    any: list[Pattern]  # a list, of which one must match
    regex: str  # otherwise: in Python's spelling
    needs: list[list[str]]  # every match contains one literal of each list, folded
    simple: list[list[str]]  # alternatives, each of literals with gaps between; "" leaves that end unanchored
    anchored: bool
    glob: bool
    exclude: bool
