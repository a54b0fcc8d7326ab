"""Draw a watched session to fit a terminal. Where entries are too many, those with news are shown first."""

import math
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from jit_context.insight.figures import local_time
from jit_context.insight.watch import Mark, Seen, Watch
from jit_context.model.entry import dimension_of
from jit_context.system import printable

FLASH_SECONDS = 2.0
_CELL = 25
_INDENT = 3
_LOOKS = {"waiting": ("○", "dim"), "given": ("●", "green"), "refused": ("✗", "red")}
_UNTOUCHED = Mark()


@dataclass
class _Layer:
    dimension: str
    name: str
    entries: list[tuple[str, Mark]]
    rows: int = 0

    @property
    def touched(self) -> float:
        return max(mark.touched for _, mark in self.entries)


def draw(watch: Watch, width: int, height: int, now: float) -> Text:
    session = watch.session or Seen()
    layers = _layers(watch.files, session)
    given = sum(bool(mark.holders) for layer in layers for _, mark in layer.entries)
    if watch.session:
        head = [
            _text(f"{session.host} session {session.id[:8]}: {given:,} of {len(watch.files):,} entries given", "bold")
        ]
    else:
        head = [_text(f"Waiting for session {watch.wanted}." if watch.wanted else "Waiting for a session.", "bold")]
        head.append(_text("Start your agent in this project. If nothing shows, run `jit doctor`."))
    if not layers:
        head.append(_text("There are no entries yet. Write one with `jit new`."))
    notes = [
        _text(f"{local_time(when, '%H:%M:%S')} {what}: {about}", "red" if what == "refused" else "yellow")
        for when, what, about in list(session.notes)[-max(1, height // 4) :]
    ]
    if watch.log.broken:
        notes.append(_text(f"Broken lines skipped in the log: {watch.log.broken:,}", "dim"))
    foot = [_text("─" * width, "dim"), *notes] if notes else []
    lines = [*head, *_tree(layers, width, height - len(head) - len(foot), now), *foot][:height]
    for line in lines:
        line.rstrip()
        line.truncate(width, overflow="ellipsis")
    return Text("\n", no_wrap=True).join(lines)


def as_json(watch: Watch, console: Console) -> dict[str, Any]:
    """The session's state, and the pane as lines of coloured spans for another program to draw."""
    session = watch.session or Seen()
    never_flashing = math.inf
    pane = draw(watch, console.width, console.height, never_flashing)
    marks = {file: session.marks.get(file, _UNTOUCHED) for file in watch.files}
    return {
        "session": session.id,
        "host": session.host,
        "log": str(watch.log.path),
        "entries": [{"entry": file, "state": mark.state, "score": mark.score} for file, mark in marks.items()],
        "notes": [{"time": when, "what": what, "about": about} for when, what, about in session.notes],
        "lines": [[_span(segment) for segment in line.render(console) if segment.text] for line in pane.split()],
    }


def _span(segment: Segment) -> dict[str, Any]:
    style = segment.style or Style()
    colour = style.color.name if style.color else None
    return {"text": segment.text, "colour": colour, "bold": bool(style.bold), "dim": bool(style.dim)}


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _layers(files: list[str], session: Seen) -> list[_Layer]:
    layers: dict[tuple[str, str], _Layer] = {}
    for file in files:
        dimension = dimension_of(file)
        _, name, *_, last = file.split("/")
        layer = layers.setdefault((dimension, name), _Layer(dimension, name, []))
        layer.entries.append((last.removesuffix(".md"), session.marks.get(file, _UNTOUCHED)))
    return list(layers.values())


def _tree(layers: list[_Layer], width: int, room: int, now: float) -> list[Text]:
    columns = max(1, (width - _INDENT) // _CELL)
    shown = _fit(layers, columns, room)
    lines = []
    for dimension, group in groupby(shown, lambda layer: layer.dimension):
        lines.append(_text(dimension, "bold"))
        siblings = list(group)
        for layer in siblings:
            branch, trunk = ("└─ ", "   ") if layer is siblings[-1] else ("├─ ", "│  ")
            entries = layer.entries
            hidden = max(0, len(entries) - layer.rows * columns)
            if hidden:
                entries = sorted(entries, key=lambda entry: -entry[1].touched)[:-hidden]
            given = sum(bool(mark.holders) for _, mark in layer.entries)
            counts = f"  {given:,}/{len(layer.entries):,}"
            if hidden:
                counts += f", {hidden:,} not shown"
            lines.append(_text(branch + layer.name) + _text(counts, "dim"))
            cells = [_cell(name, mark, (width - _INDENT) // columns, now) for name, mark in entries]
            lines += [Text(trunk) + Text().join(cells[at : at + columns]) for at in range(0, len(cells), columns)]
    if len(shown) < len(layers):
        lines.append(_text(f"Layers not shown: {len(layers) - len(shown):,}", "dim"))
    return lines


def _fit(layers: list[_Layer], columns: int, room: int) -> list[_Layer]:
    """Choose the layers to show, and deal out rows: first for entries with news, then for the rest."""
    ranked = sorted(layers, key=lambda layer: -layer.touched)
    room -= len({layer.dimension for layer in layers})
    with_news = sum(bool(layer.touched) for layer in layers)
    if len(layers) + with_news > room:
        room -= 1  # for the line that counts the others
        ranked = ranked[: max(1, room - with_news, room // 2)]
    room -= len(ranked)
    news = [sum(bool(mark.touched) for _, mark in layer.entries) for layer in ranked]
    for needs in (news, [len(layer.entries) for layer in ranked]):
        for _ in range(room):
            for layer, need in zip(ranked, needs, strict=True):
                if room > 0 and layer.rows * columns < need:
                    layer.rows, room = layer.rows + 1, room - 1
    return [layer for layer in layers if any(layer is chosen for chosen in ranked)]


def _cell(name: str, mark: Mark, width: int, now: float) -> Text:
    sign, style = _LOOKS[mark.state]
    score = "" if mark.score is None else f" {mark.score:.2f}"
    cell = _text(f"{sign} {name}")
    cell.truncate(max(1, width - 1 - len(score)), overflow="ellipsis")
    cell.append(score)
    cell.stylize(f"bold reverse {style}" if mark.holders and now - mark.arrived < FLASH_SECONDS else style)
    return cell + " " * (width - cell.cell_len)
