"""Write the plan that a person or an agent fills in: every section of every instruction file, set to stay."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, groupby
from pathlib import Path
from posixpath import dirname, join, normpath, splitext

from jit_context import system, user_files
from jit_context.errors import JitError
from jit_context.sources.instructions.adopted import fingerprint
from jit_context.sources.instructions.corrections import Correction
from jit_context.sources.instructions.documents import Document, is_instruction_file
from jit_context.sources.instructions.pieces import INDEX, Piece, size_of
from jit_context.sources.instructions.repository import Repository
from jit_context.sources.instructions.survey import COMMITS, Survey

_FILE = "jit-adopt.yaml"
_BLANK_MARK = "# Ignore this line, by which jit knows a plan that no one has edited: "
_MOST_FOLDERS = 40
_MOST_ENDINGS = 10


def head() -> str:
    """Return the comment that says how to fill in a plan."""
    return "\n".join(map(_comment, Path(__file__).with_name("plan_head.txt").read_text("utf-8").splitlines()))


def blank_plan(survey: Survey) -> str:
    lines = [head(), "#", *map(_comment, _what_commits_touch(survey.repository))]
    lines += ["", "files:"]
    for document in survey.documents:
        lines += _file_lines(survey, document)
    if guides := _cited_guides(survey):
        lines += ["", "guides:"]
        for file, size in guides.items():
            lines += [f"  - source: {_quoted(file)}  # {size:,} bytes", "    place: stay"]
    text = "\n".join([*lines, ""])
    return f"{text}{_BLANK_MARK}{fingerprint(text)}\n"


def save(root: str, text: str) -> tuple[Path, Path | None]:
    """Write the project's plan. Returns its path, and the new name of an earlier one that someone had filled in."""
    path = Path(root, _FILE)
    with user_files.locked(root):
        if path.is_symlink():
            raise JitError(f"{path} is a link. Remove it, so that the plan can be written there.")
        earlier = user_files.read(path, missing_ok=True)
        blank, _, digest = earlier.text.rpartition(_BLANK_MARK)
        if earlier.text in ("", text) or digest.strip() == fingerprint(blank):
            user_files.write({path: text}, [earlier])
            return path, None
        aside = next(name for number in count(1) if not os.path.lexists(name := path.with_suffix(f".{number}.yaml")))
        user_files.write({aside: earlier.data, path: text}, [earlier])
        return path, aside


def _comment(text: str) -> str:
    return f"# {system.printable(text)}".rstrip()


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _what_commits_touch(repository: Repository) -> list[str]:
    commits = repository.commits(COMMITS)
    if not commits:
        return []
    folders = Counter(folder for commit in commits for folder in {one for file in commit.files for one in _above(file)})
    endings = Counter(ending for commit in commits for ending in {splitext(file)[1] for file in commit.files} if ending)
    return [
        f"OF THE LAST {len(commits)} COMMITS, this many touch each kind of file and each of the busiest folders:",
        "  " + ", ".join(f"*{ending} {number}" for ending, number in _commonest(endings, _MOST_ENDINGS)),
        *(f"  {number:3} /{folder}/" for folder, number in sorted(_commonest(folders, _MOST_FOLDERS))),
    ]


def _commonest(counts: Counter[str], most: int) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:most]


def _above(file: str) -> Iterator[str]:
    while file := dirname(file):
        yield file


def _file_lines(survey: Survey, document: Document) -> list[str]:
    where = "every task" if document.is_root else f"work in {', '.join(document.outermost_folders)}"
    about = f"{len(document.text.encode()):,} bytes, loaded for {where}"
    if document.copies:
        about += f". The same goes for its copy, {' and '.join(document.copies)}"
    lines = ["", f"  {_quoted(document.file)}:  {_comment(about)}", f'    digest: "{fingerprint(document.text)}"']
    lines.append("    sections:")
    corrections = {piece: one for one in survey.corrections[document.file] for piece in one.pieces}

    def item_of(piece: Piece) -> object:
        return corrections.get(piece) or piece.fixed or piece.section.start

    for _, group in groupby(survey.pieces[document.file], item_of):
        pieces = list(group)
        if pieces[0] in corrections:
            lines += _correction_lines(corrections[pieces[0]])
        elif not pieces[0].fixed:
            lines += _section_lines(pieces)
        elif pieces[0].fixed != INDEX:
            lines.append(f"      # Lines {_range(pieces)} stay in any case, because of {pieces[0].fixed}.")
    return lines


def _range(pieces: list[Piece]) -> str:
    return f"{pieces[0].start + 1}-{pieces[-1].last_line + 1}"


def _heading(piece: Piece) -> str:
    return f"{'#' * piece.section.level} {piece.section.title}" if piece.section.level else "(before the first heading)"


def _section_lines(pieces: list[Piece]) -> list[str]:
    texts = [piece for piece in pieces if not piece.is_heading]
    if not texts:
        return [f"      {_comment(f'Line {pieces[0].start + 1}: {_heading(pieces[0])}')}"]
    about = f"{size_of(pieces):,} bytes"
    if texts[1:]:
        about += f"; a part may start at {', '.join(str(piece.start + 1) for piece in texts[1:])}"
    return [
        f"      - lines: {_range(pieces)}  # {about}",
        f"        heading: {_quoted(_heading(pieces[0]))}",
        "        place: stay",
    ]


def _correction_lines(correction: Correction) -> list[str]:
    lines = [
        f"      - lines: {_range(correction.pieces)}",
        f"        heading: {_quoted(_heading(correction.pieces[0]))}",
    ]
    entry = _quoted(correction.entry.file)
    if correction.doubt:
        return [
            *lines,
            f"        place: stay  {_comment(correction.doubt)}",
            f"        # To replace that entry's text with these lines, write `place: correct` and `entry: {entry}`.",
        ]
    return [
        *lines,
        "        place: correct  # these lines take the place of the entry's text",
        f"        entry: {entry}",
    ]


def _cited_guides(survey: Survey) -> dict[str, int]:
    """Return the size of each Markdown file that an instruction file names, and that no entry delivers yet."""
    repository = survey.repository
    delivered = {entry.origin.source for entry in survey.adopted}
    guides = {}
    for document in survey.documents:
        for cited in re.findall(r"(?<![\w./-])[\w./-]+\.md\b", document.text):
            for file in (normpath(join(dirname(document.file), cited)), normpath(cited)):
                path = Path(repository.root, file)
                if repository.tracks(file) and path.is_file() and not is_instruction_file(file):
                    guides[file] = path.stat().st_size
                    break
    return {file: size for file, size in guides.items() if size and file not in delivered}
