"""Draft an entry from each section of an instruction file."""

import re
from collections.abc import Iterator

from jit_context import system
from jit_context.compiler.problems import Refusal
from jit_context.sources import markdown
from jit_context.sources.batch import Batch
from jit_context.sources.importers.clues import ALWAYS, Clues
from jit_context.sources.project import Project

_MOST_BYTES = 7000  # leaves room in one delivery for a heading, and for the list of what else applies


def draft_sections(project: Project, batch: Batch, file: str, text: str) -> None:
    sections = markdown.sections(text)
    headed = [section for section in sections if section.trail]
    has_title = bool(headed) and len(headed) > 1 and all(one.trail[0] == headed[0].heading for one in headed)
    clues = Clues(project, _folder_of(file))
    pending = ""
    for section in sections:
        pending += section.text + "\n"
        if not pending.strip() or (not section.blocks and section is not sections[-1]):
            continue  # a bare heading goes with the section under it
        trail = section.trail[has_title:]
        title = ": ".join(trail[-2:]) or section.heading or file
        dimension, trigger = clues.trigger(trail, section)
        for part in _parts(pending.strip("\n")):
            try:
                batch.add(dimension, title, {"title": title, **trigger}, part)
            except Refusal:
                batch.add(ALWAYS[0], title, {"title": title, **ALWAYS[1]}, part)
        pending = ""
    if not batch.texts:
        batch.note("left out", file, "It is empty.")
    elif re.search(r"(^|/)((agents|claude)(\.\w+)?|\.claude/rules/.*)\.md$", file, re.I):
        batch.note("loads twice", file, "The host still loads it whole. Review the entries, then trim it.")
    if project.is_ignored(file):
        batch.note("shared", file, "Git ignores it, but not its entries. Commit those only to share them.")
    if imports := re.findall(r"^@[\w./~-]+\.md$", text, re.M):
        batch.note("changed", file, f"{', '.join(imports)} is not filled in. Import it too, or keep that line.")


def _folder_of(file: str) -> str:
    """The part of the project that the file is about. Settings and documentation are about all of it."""
    return re.sub(r"(^|/)(\.[^/]*|docs?)(/.*)?$", "", system.parent(file))


def _parts(text: str) -> Iterator[str]:
    """Cut a long text at the widest break that there is."""
    while len(text.encode()) > _MOST_BYTES:
        head = text.encode()[:_MOST_BYTES].decode(errors="ignore")
        cuts = (head.rfind(gap) + len(gap) for gap in ("\n\n", "\n", ". ", " "))
        cut = next((cut for cut in cuts if cut > len(head) // 2), len(head))
        yield text[:cut]
        text = text[cut:]
    if text.strip():
        yield text
