"""Work out all that a plan changes: the entries to write, and what remains of each instruction file."""

import os
import re
import textwrap
import unicodedata
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from jit_context import git, system, user_files
from jit_context.compiler import documents as source_documents
from jit_context.compiler.patterns import compile_globs, readings_of_glob
from jit_context.compiler.problems import Broken
from jit_context.compiler.rows import fault_of
from jit_context.errors import JitError
from jit_context.hosts.instruction_files import LOADERS
from jit_context.index.pattern import search
from jit_context.model.entry import project_path
from jit_context.sources import manual, markdown, min_version
from jit_context.sources.batch import file_stem
from jit_context.sources.instructions import export
from jit_context.sources.instructions.adopted import LAYER, Adopted, Origin, fingerprint, in_order, read_adopted
from jit_context.sources.instructions.corrections import has_twin
from jit_context.sources.instructions.documents import Document, is_within
from jit_context.sources.instructions.pieces import INDEX, MOST_BYTES, Piece, in_parts, size_of, text_of, under
from jit_context.sources.instructions.plan import CORRECT, MOVE, BadPlan, Item, Plan
from jit_context.sources.instructions.survey import Survey
from jit_context.sources.project import as_glob

_LONGEST_NAME = 40
_SHORTEST_NAME = 10  # a shorter heading, such as "Do not", says too little without the one above it
_LOOSE_END = re.compile(r"(?:\W+(?:and|or|of|for|to|in|on|with|the|an?))+\W*$", re.I)  # of a name that was cut short
_POINTER = re.compile(r"\]\(#|\b(?:see|sections?|checklist|rules?|steps|described)\b.{0,60}\b(?:above|below)\b", re.I)
_Keys = dict[str, str | list[str]]


@dataclass
class Placed:
    """An entry that the plan writes."""

    entry: Adopted
    item: Item | None  # None for the entry that delivers a subfolder's file
    where: str  # its text's file and lines
    hosts: list[str]  # those that are given it
    folders: tuple[str, ...] = ("",)  # those in which it applies
    dropped: list[str] = field(default_factory=list)  # the lines that a correction takes out

    @property
    def globs(self) -> list[str]:
        return list(self.item.keys.get("globs", [])) if self.item else []


@dataclass
class Adoption:
    survey: Survey
    placed: list[Placed] = field(default_factory=list)
    remains: dict[str, str] = field(default_factory=dict)  # the new text of each instruction file that changes

    @property
    def entries(self) -> list[Adopted]:
        """All that are adopted afterwards, with those of earlier times."""
        by_file = {entry.file: entry for entry in [*self.survey.adopted, *(one.entry for one in self.placed)]}
        return in_order(list(by_file.values()))


def work_out(survey: Survey, plan: Plan) -> Adoption:
    """Nothing is written. Raises BadPlan."""
    adoption = Adoption(survey)
    for document in survey.documents:
        _move_out(adoption, plan, document)
        _deliver_nested(adoption, document)
    for item in plan.guides:
        with plan.noting_faults():
            _add_guide(adoption, item)
    if plan.faults:
        raise BadPlan(plan.faults)
    for file, text in adoption.remains.items():
        adoption.remains[file] = export.with_index(text, export.index_for(survey.tree, file, adoption.entries, text))
    return adoption


def _move_out(adoption: Adoption, plan: Plan, document: Document) -> None:
    pieces = adoption.survey.pieces[document.file]
    item_of = _item_of_each(pieces, plan.items.get(document.file, []))
    if not item_of:
        return
    lines = document.text.split("\n")
    for item, run in groupby(pieces, item_of.get):
        with plan.noting_faults():
            if item and item.place == CORRECT:
                _correct(adoption, document, item, list(run))
            elif item:
                for part in in_parts(list(run)):
                    origin = _origin(adoption.survey, document, part, item_of)
                    origin = replace(origin, plan=plan.fingerprints[document.file])
                    _add_section(adoption, document, item, part, origin)
    written = {one.entry.file for one in adoption.placed}
    for correction in adoption.survey.corrections[document.file]:
        item = item_of.get(correction.pieces[-1])
        if item and item.place != CORRECT and correction.entry.file not in written:
            advice = "Correct that entry, or delete it first."
            plan.faults.append(Broken(f"{correction.entry.file} has a version of this text. {advice}", item.line))
    gone = {number for piece in item_of for number in range(piece.start, piece.end)}
    remains = "\n".join(line for number, line in enumerate(lines) if number not in gone)
    adoption.remains |= dict.fromkeys(document.files, remains)


def _item_of_each(pieces: list[Piece], items: list[Item]) -> dict[Piece, Item]:
    """Return the pieces that leave the file. A heading leaves only with all that is under it, and a title never."""
    item_of = {piece: item for item in items for piece in item.pieces if not (piece.fixed or piece.is_heading)}
    top_headings = [piece for piece in pieces if piece.is_heading and piece.section.level == 1]
    for heading in reversed([piece for piece in pieces if piece.is_heading and not piece.fixed]):
        if heading is pieces[0] and top_headings == [heading]:  # it is the file's title
            continue
        below = under(heading, pieces)
        if below and all(piece in item_of for piece in below):
            item_of[heading] = item_of[below[0]]
        elif not below and (item := next((item for item in items if heading in item.pieces), None)):
            item_of[heading] = item
    return item_of


def _origin(survey: Survey, document: Document, part: list[Piece], item_of: dict[Piece, Item]) -> Origin:
    pieces = survey.pieces[document.file]
    above = [piece for piece in pieces if piece.start < part[0].start and piece.fixed != INDEX]
    below = [
        piece for piece in pieces if piece.start > part[-1].start and piece.fixed != INDEX and piece not in item_of
    ]
    origins = [entry.origin for entry in survey.adopted if document.file in entry.origin.files]
    earlier = [origin for origin in origins if origin.version != fingerprint(document.text)]
    return Origin(
        files=tuple(document.files),
        version=fingerprint(document.text),
        section=part[0].section_fingerprint,
        has_twin=has_twin(part, [piece for piece in pieces if piece not in part]),
        round=max((origin.round for origin in earlier), default=0) + 1,
        line=part[0].start,
        above=above[-1].fingerprint if above else "",
        below=below[0].fingerprint if below else "",
        gap="".join(f"\n{line}" for line in document.text.split("\n")[part[-1].last_line + 1 : part[-1].end]),
        had_index=not earlier and any(piece.fixed == INDEX for piece in pieces),
    )


def _add_section(adoption: Adoption, document: Document, item: Item, part: list[Piece], origin: Origin) -> None:
    if item.place == MOVE and size_of(part) > MOST_BYTES:
        limit = f"too long to arrive whole: the limit is {MOST_BYTES:,} bytes"
        raise Broken(f"{_where(document, part)} belongs together, and is {limit}. Let it stay.", item.line)
    first = adoption.survey.pieces[document.file][0].section
    trail = _trail_of(part)
    if first.level == 1 and trail[:1] == first.trail and trail[1:]:  # the file's own title adds nothing
        trail = trail[1:]
    title = str(item.keys.get("title") or ": ".join(trail) or "Overview")
    name = trail[-1] if trail and "title" not in item.keys and len(trail[-1]) >= _SHORTEST_NAME else title
    folders = [folder for folder in document.outermost_folders if folder]
    keys = _keys_of(item, f"{folders[0]}: {title}" if folders else title)
    keys["within"] = [f"/{as_glob(folder)}/" for folder in folders]
    hosts = [host for host in LOADERS if host not in document.not_for]
    keys["host"] = ", ".join(hosts) if document.not_for else ""
    file = _file_for("vocabulary", folders[0] if folders else "", name)
    if any(one.entry.file == file and document.file not in one.entry.origin.files for one in adoption.placed):
        file = f"{file.removesuffix('.md')}-{file_stem(Path(document.file).stem)}.md"  # another host's file has it too
    entry = _with_free_name(adoption, Adopted.new(file, keys, text_of(part, document.text.split("\n")), origin))
    _check(adoption, entry, item)
    adoption.placed.append(Placed(entry, item, _where(document, part), hosts, tuple(document.folders)))


def _trail_of(part: list[Piece]) -> list[str]:
    """Return the headings that its text stands under. A chapter's heading may have come with one section of it."""
    trails = [piece.section.trail for piece in part if not piece.is_heading]
    is_one_section = bool(trails) and all(trail[: len(trails[0])] == trails[0] for trail in trails)
    return trails[0] if is_one_section else part[0].section.trail


def _where(document: Document, part: list[Piece]) -> str:
    return f"{document.file}:{part[0].start + 1}-{part[-1].last_line + 1}"


def _keys_of(item: Item, title: str) -> _Keys:
    keys: _Keys = {"title": title} | {key: value for key, value in item.keys.items() if key != "title"}
    if "fires" in keys:
        keys.setdefault("description", title)  # without one, no prompt could bring it
    if "globs" in keys:
        keys["before"] = list(dict.fromkeys(["edit", *keys.get("before", [])]))
    order = ("title", "description", "keywords", "globs", "before", "within", "host", "fires")
    return {key: keys.get(key, "") for key in order}


def _check(adoption: Adoption, entry: Adopted, item: Item) -> None:
    if why := fault_of(adoption.survey.tree, entry.file, entry.text):
        raise Broken(why, item.key_lines.get(why.partition(":")[0], item.line))


def _file_for(dimension: str, folder: str, name: str) -> str:
    """The layer mirrors the project. The build skips hidden folders, so `.github` becomes `_github`."""
    short = textwrap.shorten(unicodedata.normalize("NFC", name), _LONGEST_NAME, placeholder="") or name
    if short != name:
        short = _LOOSE_END.sub("", short)
    file = "/".join(filter(None, [dimension, LAYER, re.sub(r"(?<![^/])[.]", "_", folder), f"{file_stem(short)}.md"]))
    try:
        os.fsencode(file)
    except UnicodeEncodeError as error:
        advice = "Use a UTF-8 locale, or set PYTHONUTF8=1."
        raise JitError(f"A heading makes a file name that this locale cannot spell. {advice}") from error
    return file


def _with_free_name(adoption: Adoption, entry: Adopted) -> Adopted:
    """The very same entry, which a run that was cut short has left, does not take up its name."""
    taken = {one.entry.file for one in adoption.placed}
    stem, number = entry.file.removesuffix(".md"), 1
    while entry.file in taken or (
        system.exists(f"{adoption.survey.tree.folder}/{entry.file}") and entry not in adoption.survey.adopted
    ):
        number += 1
        entry = replace(entry, file=f"{stem}-{number}.md")
    return entry


def _correct(adoption: Adoption, document: Document, item: Item, run: list[Piece]) -> None:
    own = {entry.file: entry for entry in adoption.survey.adopted if document.file in entry.origin.files}
    entry = own.get(item.entry.removeprefix(project_path("")))
    if entry is None:
        raise Broken(f"`place: correct` needs an `entry` that was adopted from {document.file}.", item.line)
    if any(one.entry.file == entry.file for one in adoption.placed):
        raise Broken("Only one unbroken run of lines can take the place of an entry's text.", item.line)
    body = text_of(run, document.text.split("\n"))
    dropped = [line for line in entry.body.split("\n") if line.strip() and line not in body.split("\n")]
    adoption.placed.append(Placed(entry.with_body(body), item, _where(document, run), document.hosts, dropped=dropped))


def _add_guide(adoption: Adoption, item: Item) -> None:
    try:
        text = source_documents.Documents(adoption.survey.tree, lambda _: None).find(item.source)[1]
    except Broken as fault:
        raise Broken(str(fault), item.key_lines["source"]) from fault
    name = Path(item.source.partition("#")[0]).stem
    title = str(item.keys.get("title") or next(iter(markdown.headings(text)), name))
    file = _file_for("vocabulary", "", title if "guide" in title.lower() else f"{title} guide")
    keys = _keys_of(item, title) | {"source": item.source}
    entry = _with_free_name(adoption, Adopted.new(file, keys, "", Origin(source=item.source)))
    if any(other.origin.source == item.source and other != entry for other in adoption.entries):
        raise Broken(f"An entry delivers {item.source} already. Edit that one.", item.line)
    _check(adoption, entry, item)
    adoption.placed.append(Placed(entry, item, item.source, list(LOADERS)))


def _deliver_nested(adoption: Adoption, document: Document) -> None:
    """Have jit give a subfolder's file to the hosts that would not load it. The others would get it twice."""
    hosts = [host for host in document.hosts if not LOADERS[host].loads_nested]
    is_delivered = any(entry.origin.source == document.file for entry in adoption.survey.adopted)
    only_imports = all(piece.is_heading or piece.fixed for piece in adoption.survey.pieces[document.file])
    if document.is_root or not hosts or is_delivered or (document.imported and only_imports):
        return
    folders = document.outermost_folders
    keys: _Keys = {
        "title": document.file,
        "source": document.file,
        "globs": [f"/{as_glob(folder)}/" for folder in folders],
        "before": "edit",
        "host": ", ".join(hosts),
    }
    file = _file_for("paths", folders[0], Path(document.file).stem)
    entry = _with_free_name(adoption, Adopted.new(file, keys, "", Origin(source=document.file)))
    adoption.placed.append(Placed(entry, None, document.file, hosts))


def idle_globs(placed: Placed, files: list[str]) -> list[str]:
    """Return the entry's globs that match none of these files in the folders where it applies."""
    in_reach = [file for file in files if any(is_within(file, folder) for folder in placed.folders)]
    idle = []
    for glob in placed.globs:
        patterns = compile_globs(readings_of_glob(glob.removeprefix("!")))
        if not any(search(pattern, file) for pattern in patterns for file in in_reach):
            idle.append(glob)
    return idle


def pointing_lines(document: Document) -> list[int]:
    """Return the numbers of the lines that point at another place in their file, as "see below" does."""
    lines = markdown.without_code(document.text).split("\n")
    return [number for number, line in enumerate(lines, 1) if _POINTER.search(line)]


def obstacle(adoption: Adoption) -> str:
    """Return why the changes must not be made as things stand, or ""."""
    tree, repository = adoption.survey.tree, adoption.survey.repository
    paths = [project_path(one.entry.file) for one in adoption.placed]
    corrected = [project_path(one.entry.file) for one in adoption.placed if one.dropped]
    unsaved = [path for path in corrected if not repository.tracks(path)]
    if changing := [*adoption.remains, *corrected]:
        unsaved += repository.changed(changing)
    if unsaved:
        return f"Not committed as it stands: {', '.join(unsaved)}. Commit that, so that the diff shows only the move."
    if ignored := repository.ignored(paths):
        return f"Git ignores {ignored[0]}, so your teammates would lose its text. {git.UNIGNORE_ADVICE}"
    for path in paths:
        if system.relative(system.real(f"{tree.root}/{path}"), system.real(tree.root)) is None:
            return f"{path} is behind a link out of the project. Remove the link."
    return ""


def carry_out(adoption: Adoption) -> str:
    """Write everything. Returns a notice for the user, or ""."""
    survey, root = adoption.survey, adoption.survey.tree.root
    with user_files.locked(root):
        if why := obstacle(adoption):
            raise JitError(f"{why} Nothing was written.")
        as_read = [user_files.read(Path(root, file)) for file in adoption.remains]
        surveyed = {Path(root, file): document.text for document in survey.documents for file in document.files}
        if any(one.text != surveyed[one.path] for one in as_read) or read_adopted(survey.tree) != survey.adopted:
            raise JitError("An instruction file or entry has just changed. Nothing was written. Run this again.")
        manual.make_tree(root)
        texts = {one.entry.file: one.entry.text for one in adoption.placed}
        needed = min_version.needed_for(survey.tree, texts)
        # The entries take their places first, so that no line is ever nowhere.
        entries = {Path(survey.tree.folder, file): text for file, text in texts.items()}
        user_files.write(
            needed.files | entries | {Path(root, file): text for file, text in adoption.remains.items()}, as_read
        )
    return needed.notice
