"""Read a plan that has been filled in, and check it against the instruction files. Each mistake has its line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from jit_context.compiler.form import closest
from jit_context.compiler.frontmatter import split_commas
from jit_context.compiler.problems import Broken, shorten
from jit_context.errors import JitError
from jit_context.sources.instructions.adopted import fingerprint
from jit_context.sources.instructions.documents import Document
from jit_context.sources.instructions.pieces import Piece
from jit_context.sources.instructions.survey import Survey

STAY, MOVE, REFERENCE, CORRECT = "stay", "move", "reference", "correct"
_TEXT_KEYS = ("title", "description")
_LIST_KEYS = ("globs", "before", "keywords", "fires")
_ENTRY_KEYS = (*_TEXT_KEYS, *_LIST_KEYS)
_LINES = re.compile(r"(\d{1,9})(?: *(?:[-–—]|\.\.|to) *(\d{1,9}))?")
_SMART_QUOTES = re.compile(r"[“”„‘’](.*)[“”‘’]")


class BadPlan(JitError):
    def __init__(self, faults: list[Broken]) -> None:
        self.mistakes = sorted({(fault.line, str(fault)) for fault in faults})
        super().__init__(" ".join(f"Line {line}: {text}" for line, text in self.mistakes))


@dataclass
class Item:
    """Something that does not stay: lines of an instruction file, or a guide."""

    line: int  # in the plan
    place: str
    keys: dict[str, str | list[str]]  # for the entry's frontmatter
    key_lines: dict[str, int]
    pieces: list[Piece] = field(default_factory=list)
    entry: str = ""  # the one that it corrects
    source: str = ""  # the guide


@dataclass
class Plan:
    items: dict[str, list[Item]] = field(default_factory=dict)  # by the instruction file
    guides: list[Item] = field(default_factory=list)
    applied: list[str] = field(default_factory=list)  # the files whose text has moved since it was written
    fingerprints: dict[str, str] = field(default_factory=dict)  # of what it says about each file
    faults: list[Broken] = field(default_factory=list)

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        """A mistake ends the block, and the rest of the plan is still checked."""
        try:
            yield
        except Broken as fault:
            self.faults.append(fault)


def read_plan(text: str, survey: Survey) -> Plan:
    """Return what is right in the plan, with its `faults`."""
    plan = Plan()
    with plan.noting_faults():
        top = _mapping(_parse(_as_meant(text)), ("files", "guides"))
        if "files" not in top:
            raise Broken("It has no `files`, so it is not a plan. `jit adopt` writes one.")
        for name, node in _pairs(top["files"]):
            with plan.noting_faults():
                _read_file(plan, survey, name, node)
        for node in _items(top.get("guides")):
            with plan.noting_faults():
                plan.guides += _read_guide(node)
    return plan


def _as_meant(text: str) -> str:
    """Mend what pasting from a chat does to a plan: a code fence, no-break spaces and tabs. No line moves."""
    lines = ["" if line.startswith("```") else line for line in text.replace("\u00a0", " ").split("\n")]
    return "\n".join(line.expandtabs(2) for line in lines)


def _parse(text: str) -> Node:
    """Only the structure is read, so every value is a text, and no tag builds anything."""
    try:
        top: Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        is_unclosed = "end of stream" in str(error.problem) or "flow" in str(error.context)
        mark = (error.context_mark if is_unclosed else None) or error.problem_mark
        advice = "Check the indentation, close each bracket and quote, and put globs and texts with a colon in quotes."
        raise Broken(f"This is not YAML: {error.problem}. {advice}", mark.line + 1 if mark else 1) from error
    except yaml.reader.ReaderError as error:
        raise Broken("This line holds a control character.", text.count("\n", 0, error.position) + 1) from error
    except RecursionError as error:
        raise Broken("It is nested too deeply to be a plan.") from error
    if top is None:
        raise Broken("It is empty. `jit adopt` writes a plan.")
    return top


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


def _is_empty(node: Node | None) -> bool:
    return node is None or (isinstance(node, ScalarNode) and node.tag.endswith(":null"))


def _pairs(node: Node) -> list[tuple[Node, Node]]:
    if _is_empty(node):
        return []
    if not isinstance(node, MappingNode):
        raise Broken("Write `key: value` lines here, as in the plan that `jit adopt` writes.", _line(node))
    seen = set()
    for key, _ in node.value:
        if _text(key) in seen:
            raise Broken(f'"{shorten(_text(key))}" is given twice. Keep one.', _line(key))
        seen.add(_text(key))
    return list(node.value)


def _mapping(node: Node, known: tuple[str, ...]) -> dict[str, Node]:
    for key, _ in _pairs(node):
        if _text(key).lower() not in known:
            raise Broken(f'"{shorten(_text(key))}" is not a key here. {_advice(_text(key), known)}', _line(key))
    return {_text(key).lower(): value for key, value in _pairs(node)}


def _advice(word: str, known: tuple[str, ...]) -> str:
    meant = closest(word.lower(), known)
    return f'Did you mean "{meant}"?' if meant else f"Use one of: {', '.join(known)}."


def _items(node: Node | None) -> list[Node]:
    if node is None or _is_empty(node):
        return []
    return list(node.value) if isinstance(node, SequenceNode) else [node]


def _text(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise Broken("Write one text here. If it has a colon or a bracket, put it in quotes.", _line(node))
    if node.tag.startswith("!"):
        raise Broken('A text that starts with "!" needs quotes.', _line(node))
    text = "" if _is_empty(node) else " ".join(node.value.split())
    return quoted[1] if (quoted := _SMART_QUOTES.fullmatch(text)) else text


def _read_file(plan: Plan, survey: Survey, name: Node, node: Node) -> None:
    file = _text(name)
    document = next((one for one in survey.documents if one.file == file), None)
    if document is None:
        reason = survey.left_alone.get(file, "It is not an instruction file that git tracks here.")
        raise Broken(f"Nothing can move out of {shorten(file)}. {reason}", _line(name))
    keys = _mapping(node, ("digest", "sections"))
    plan.fingerprints[file] = fingerprint(yaml.serialize(node))
    if "digest" not in keys:
        raise Broken(f"{file} has lost its `digest`. Put that line back as `jit adopt` wrote it.", _line(name))
    if _text(keys["digest"]) != fingerprint(document.text):
        origins = [entry.origin for entry in survey.adopted if file in entry.origin.files]
        if any(origin.plan == plan.fingerprints[file] for origin in origins):
            plan.applied.append(file)
            return
        if any(origin.version == _text(keys["digest"]) for origin in origins):
            advice = "Edit the entries, or run `jit adopt --undo` first."
            raise Broken(f"This plan has been applied to {file}, and edited since. {advice}", _line(name))
        advice = "Run `jit adopt` for a new plan."
        raise Broken(f"{file} has changed since this plan was written, so its lines differ. {advice}", _line(name))
    items = plan.items[file] = []
    taken: dict[Piece, int] = {}
    for section in _items(keys.get("sections")):
        with plan.noting_faults():
            item = _read_section(section, document, survey.pieces[file])
            if other := next((taken[piece] for piece in item.pieces if piece in taken), None):
                raise Broken(f"These lines overlap those of the item in line {other}. Name each only once.", item.line)
            taken |= dict.fromkeys(item.pieces, item.line)
            if item.place != STAY:
                items.append(item)


def _read_section(node: Node, document: Document, pieces: list[Piece]) -> Item:
    keys = _mapping(node, ("lines", "heading", "place", "entry", *_ENTRY_KEYS))
    item = _read_item(node, keys, (STAY, MOVE, REFERENCE, CORRECT))
    if "lines" not in keys:
        raise Broken("This item needs its `lines`, such as `lines: 12-40`.", item.line)
    if item.place == CORRECT:
        item.entry = _text(keys["entry"]) if "entry" in keys else ""
    item.pieces = _pieces_in(keys["lines"], document, pieces, may_be_cut_anywhere=item.place == STAY)
    if item.place != STAY and all(piece.is_heading or piece.fixed for piece in item.pieces):
        reason = next((f"they hold {piece.fixed}" for piece in item.pieces if piece.fixed), "they hold only headings")
        raise Broken(f"These lines cannot move, because {reason}. Let them stay.", item.line)
    return item


def _pieces_in(node: Node, document: Document, pieces: list[Piece], may_be_cut_anywhere: bool) -> list[Piece]:
    found = _LINES.fullmatch(_text(node))
    if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
        raise Broken("`lines` takes the first and the last line, such as 12-40.", _line(node))
    first, last = int(found[1]) - 1, int(found[2] or found[1]) - 1
    if last >= pieces[-1].end:
        raise Broken(f"{document.file} has only {pieces[-1].last_line + 1} lines.", _line(node))
    touched = [piece for piece in pieces if piece.start <= last and first <= piece.last_line]
    for piece in touched:
        if (piece.start < first or last < piece.last_line) and not (may_be_cut_anywhere or piece.fixed):
            raise Broken(
                f"Lines {piece.start + 1}-{piece.last_line + 1} of {document.file} belong together: a paragraph, list,"
                " table or block of code moves whole, and with its lead-in. Take all of them, or none.",
                _line(node),
            )
    return touched


def _read_guide(node: Node) -> list[Item]:
    keys = _mapping(node, ("source", "place", *_ENTRY_KEYS))
    item = _read_item(node, keys, (STAY, MOVE, REFERENCE))
    if "source" not in keys:
        raise Broken("A guide needs its `source`, such as `source: docs/db.md`.", item.line)
    item.source = _text(keys["source"])
    return [] if item.place == STAY else [item]


def _read_item(node: Node, keys: dict[str, Node], places: tuple[str, ...]) -> Item:
    if "place" not in keys:
        raise Broken(f"This item needs a `place`: {', '.join(places)}.", _line(node))
    place, line = _text(keys["place"]).lower(), _line(keys["place"])
    if place not in places:
        raise Broken(f'"{shorten(place)}" is not a place. {_advice(place, places)}', line)
    values: dict[str, str | list[str]] = {key: _text(keys[key]) for key in _TEXT_KEYS if key in keys}
    values |= {key: _texts(key, keys[key]) for key in _LIST_KEYS if key in keys}
    values = {key: value for key, value in values.items() if value}
    triggers = [key for key in ("globs", "before") if key in values]
    if place == MOVE and not triggers:
        advice = "If no file or command marks when it is needed, it should stay, or be reference."
        raise Broken(f"`place: move` needs `globs` or `before`. {advice}", line)
    if place != MOVE and triggers:
        raise Broken(f"`{triggers[0]}` has no effect with `place: {place}`. Write `place: move`, or drop it.", line)
    if place == REFERENCE and "description" not in values:
        raise Broken("`place: reference` needs a `description`, by which the agent will know when to read it.", line)
    return Item(_line(node), place, values, {key: _line(value) for key, value in keys.items()})


def _texts(key: str, node: Node) -> list[str]:
    texts = [text for item in _items(node) if (text := _text(item))]
    return texts if key == "fires" else [part for text in texts for part in split_commas(text)]
