"""Find what every match of a pattern must contain, so that most patterns are dismissed without being run.

This may only ever say too little. A literal is required unless it sits under a repeat that may be skipped, under a
negative look-around, or in one alternative of several; there, one literal from each alternative makes a choice.
"""

from jit_context.compiler.ere import Node
from jit_context.index.pattern import fold

_MOST_ALTERNATIVES = 16
_GAP, _START, _END = Node("gap"), Node("start", "^"), Node("end", "$")


def required(node: Node) -> list[list[str]]:
    """Lists of folded literals. Every match contains at least one literal from each list."""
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
        choices += required(node)
    return choices


def as_pieces(node: Node) -> list[list[str]] | None:
    """The pattern as alternatives of literals with gaps between them, or None if it is more than that."""
    alternatives = [_pieces(sequence) for sequence in _expand(node) or [[node]]]
    found = [pieces for pieces in alternatives if pieces is not None]
    return found if len(found) == len(alternatives) else None


def _expand(node: Node) -> list[list[Node]] | None:
    """Every flat sequence that the node stands for."""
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
