"""Say a simple regex as plain texts or as globs, for the keys that take no regex."""

from itertools import product

from jit_context.compiler.ere import Node, Parser
from jit_context.compiler.problems import Broken, shorten
from jit_context.sources.project import as_glob

_GAP, _START, _END, _ONE = "\0", "\1", "\2", "\3"
_MOST = 32


class _TooRich(Exception):
    pass


def _spell(node: Node) -> list[str]:
    """Every text that it matches, with marks for what is no text."""
    if node.kind == "group":
        found = [text for branch in node.branches for text in _join([_spell(part) for part in branch])]
    elif node.kind == "repeat" and node.most == 1:
        once = _spell(node.branches[0][0])
        found = once if node.least else ["", *once]
    elif node.kind == "repeat" and node.most is None and (inner := _spell(node.branches[0][0])) in ([_ONE], [" "]):
        found = [_GAP if inner == [_ONE] else " "]
    elif node.kind == "set" and node.text[1:-1].isalnum():
        found = list(node.text[1:-1])
    elif node.kind == "char":
        found = [node.text]
    elif mark := {"any": _ONE, "start": _START, "end": _END}.get(node.kind) or {r"\s": " "}.get(node.text):
        found = [mark]
    elif node.text == r"\b":
        found = [""]
    else:
        raise _TooRich
    if len(found) > _MOST or (node.kind == "group" and node.text not in ("", "?:", "?i:")):
        raise _TooRich
    return found


def _join(parts: list[list[str]]) -> list[str]:
    texts = [""]
    for choices in parts:
        texts = [text + choice for text, choice in product(texts, choices)]
        if len(texts) > _MOST:
            raise _TooRich
    return texts


def _spellings(regex: str, wanted: str) -> list[str]:
    try:
        return list(dict.fromkeys(_spell(Parser(regex).tree)))
    except _TooRich:
        raise Broken(f'"{shorten(regex)}" cannot be said as {wanted}. Write this entry by hand.') from None


def as_texts(regex: str) -> list[str]:
    texts = [text.strip(f"{_GAP}{_START}{_END} ") for text in _spellings(regex, "plain words")]
    if not all(text and text.isprintable() for text in texts):
        raise Broken(f'"{shorten(regex)}" cannot be said as plain words. Write this entry by hand.')
    return texts


def as_globs(regex: str) -> list[str]:
    """For a regex that is searched for in a whole path."""
    globs = []
    for text in _spellings(regex, "globs"):
        path = as_glob(text.strip(_START + _END).strip(_GAP)).replace(_ONE, "?")
        if _START in path or _END in path:
            raise Broken(f'"{shorten(regex)}" has an anchor in its middle. Write this entry by hand.')
        at_root = text.startswith(_START) and text[1:2] != _GAP
        head = "/" if at_root else "**/" if path.startswith("/") else "**/*"
        tail = "" if text.endswith(_END) and text[-2:-1] != _GAP else "**" if path.endswith("/") else "*"
        # A gap may stay within one name, or cross folders.
        globs.append((head + path.lstrip("/") + tail).replace(_GAP, "{*,*/**/*}"))
    return globs
