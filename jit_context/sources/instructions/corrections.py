"""Find text that has come back into an instruction file since it was adopted.

A merge brings a section back when someone has corrected it upstream. That is a correction of the entry. Likeness only
proposes one in the plan: the report shows each line that it would drop, and git must hold the entry as it is.
"""

import re
from dataclasses import dataclass

from jit_context.model.entry import project_path
from jit_context.sources import markdown
from jit_context.sources.instructions.adopted import Adopted
from jit_context.sources.instructions.pieces import INDEX, Piece
from jit_context.sources.instructions.repository import Repository

MOVED_BACK = "text that someone moved back from an entry"
_ALIKE = 0.6  # the share of a text's words that its correction still has


@dataclass(eq=False)
class Correction:
    entry: Adopted
    pieces: list[Piece]
    doubt: str = ""  # why the plan only mentions it

    @property
    def changes_nothing(self) -> bool:
        return " ".join(piece.text for piece in self.pieces).split() == self.entry.body.split()


def find_corrections(pieces: list[Piece], entries: list[Adopted]) -> list[Correction]:
    """The entries are those that came from the file of these pieces."""
    starts: dict[Piece, Adopted] = {}
    for entry in entries:
        if entry.origin.has_twin:  # nothing can tell the one from the other
            continue
        if start := _start_of(entry, [piece for piece in pieces if not piece.fixed and piece not in starts], pieces):
            starts[start] = entry
    found = [Correction(entry, _run_from(start, entry, pieces, starts)) for start, entry in starts.items()]
    found = [one for one in found if _likeness(one.entry.body, one.pieces) >= _ALIKE]
    was_merged = all(piece.fixed != INDEX for piece in pieces) or not all(one.changes_nothing for one in found)
    for one in found:
        if one.changes_nothing and not was_merged:
            one.doubt = "An entry has the same text, so it arrives twice. If it is to stay here, delete the entry."
        elif one.entry.is_edited and not one.changes_nothing:
            one.doubt = "An entry has another version of this, and has been edited. Bring the two together."
    return found


def has_twin(part: list[Piece], others: list[Piece]) -> bool:
    """Say whether one of the other pieces could later be taken for the start of this part."""
    first = part[0]
    return any(
        (other.section_fingerprint, other.is_heading) == (first.section_fingerprint, first.is_heading)
        and (first.is_heading or _likeness(first.text.partition("\n\n")[0], [other]) >= _ALIKE)
        for other in others
    )


def _start_of(entry: Adopted, free: list[Piece], pieces: list[Piece]) -> Piece | None:
    in_section = [piece for piece in free if piece.section_fingerprint == entry.origin.section]
    if markdown.starts_with_heading(entry.body):
        headings = [piece for piece in in_section if piece.is_heading]
        return max(headings, key=lambda one: _likeness(entry.body, _run_from(one, entry, pieces, {})), default=None)
    opening = entry.body.partition("\n\n")[0]
    alike = [piece for piece in in_section if not piece.is_heading and _likeness(opening, [piece]) >= _ALIKE]
    return max(alike, key=lambda piece: _likeness(opening, [piece]), default=None)


def _run_from(start: Piece, entry: Adopted, pieces: list[Piece], starts: dict[Piece, Adopted]) -> list[Piece]:
    headings = markdown.headings(entry.body)
    run = [start]
    for piece in pieces[pieces.index(start) + 1 :]:
        is_other_section = piece.is_heading and piece.section.title not in headings
        if piece.fixed or piece in starts or is_other_section or piece.fingerprint == entry.origin.below:
            break
        run.append(piece)
    return run


def _likeness(text: str, pieces: list[Piece]) -> float:
    words = set(re.findall(r"\w+", text))
    kept = words.intersection(re.findall(r"\w+", " ".join(piece.text for piece in pieces)))
    return len(kept) / len(words) if words else 0


def lines_taken_back(repository: Repository, entries: list[Adopted]) -> set[str]:
    """Return the lines that git has seen leave the adopted entries since the first of these was committed."""
    if not entries:
        return set()
    first = min(entries, key=lambda entry: entry.origin.round)
    since = repository.last_commit([project_path(first.file)], "--diff-filter=A")
    layer = project_path("/".join(first.file.split("/")[:2]))
    still_held = {line for entry in entries for line in entry.body.split("\n")}
    return repository.lines_removed(since, layer) - still_held if since else set()
