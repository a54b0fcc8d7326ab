"""Move a repository's instruction files into entries. All is planned before anything is written."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from jit_context import system
from jit_context.compiler.problems import Broken
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS, project_path
from jit_context.sources import manual
from jit_context.sources.instructions import export, originals
from jit_context.sources.instructions.documents import NAMES, Document, find_documents, has_import, is_instruction_file
from jit_context.sources.instructions.drafts import Drafts, Scope
from jit_context.sources.instructions.originals import Original
from jit_context.sources.instructions.repository import Repository
from jit_context.sources.instructions.shadow_rules import as_reason, rules_for
from jit_context.sources.instructions.split import Known, split
from jit_context.sources.instructions.subjects import Paths
from jit_context.sources.writing import write_together

LAYER = "45-adopted"


@dataclass
class Move:
    """What happens to one instruction file."""

    file: str
    original: Original
    remains: str  # its new text, before the index is brought up to date
    entries: list[str]  # those that are new or have grown, from the tree's folder


@dataclass
class Plan:
    moves: list[Move] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)  # of the entries to write
    rules: dict[str, str] = field(default_factory=dict)  # the title of each drafted rule, by its file
    left_alone: dict[str, str] = field(default_factory=dict)  # the reason, by the file
    to_index: list[str] = field(default_factory=list)  # the root's files that are to hold the index
    obstacle: str = ""  # why it must not be carried out


def make_plan(tree: Tree, repository: Repository) -> Plan:
    documents, unusable = find_documents(repository)
    if not documents and not unusable:
        raise JitError(f"Git tracks no {', '.join(NAMES[:-1])} or {NAMES[-1]} in {tree.root}. Commit one first.")
    plan = Plan(left_alone=unusable)
    for file in filter(is_instruction_file, repository.untracked_files()):
        plan.left_alone[file] = "Git does not track it. Commit it, and run this again."
    paths = Paths(repository.files)
    drafts: dict[str, Drafts] = {}
    for document in documents:
        place = _place_of(document)
        if place not in drafts:
            scope = Scope.of_folders(document.outermost_folders)
            drafts[place] = Drafts(tree, place, scope, paths, _entries_in(tree, place))
        try:
            _plan_move(plan, document, drafts[place], repository)
        except Broken as fault:
            plan.left_alone[document.file] = str(fault)
    if any(one.has_knowledge for one in drafts.values()):
        plan.to_index = _files_to_index([document for document in documents if document.file not in plan.left_alone])
    if plan.moves:
        plan.obstacle = _obstacle(plan, documents, tree, repository)
    return plan


def _place_of(document: Document) -> str:
    """The layer mirrors the project. The build skips hidden folders, so `.github` becomes `_github`."""
    first, *others = document.outermost_folders
    name = f"{first}+{len(others)}" if others else first
    return f"{LAYER}/{re.sub(r'(?<![^/])[.]', '_', name)}".rstrip("/")


def _entries_in(tree: Tree, place: str) -> dict[str, str]:
    texts = {}
    for dimension in DIMENSIONS:
        for path in sorted(Path(tree.folder, dimension, place).glob("*.md")):
            file = f"{dimension}/{place}/{path.name}"
            try:
                texts[file] = Original.read(path).text
            except Broken as fault:
                raise JitError(f"{project_path(file)}: {fault}") from fault
    return texts


def _plan_move(plan: Plan, document: Document, drafts: Drafts, repository: Repository) -> None:
    """Raises Broken."""
    if document.is_for_people:
        raise Broken("An instruction file links to it, but people read it too. Give agents a file of their own.")
    original = Original.read(Path(repository.root, document.file))
    if not document.is_root and originals.find_index(original.text):
        raise Broken("It holds the index of another tree. Run `jit adopt` in its folder.")
    own_text = originals.own_text(original.text)
    was_shrunk = own_text != original.text and (drafts.has_topics or not document.is_root)
    split_file = partial(
        split, own_text, may_stay_whole=not was_shrunk, is_pinned=partial(has_import, repository.root, document.file)
    )
    # What stays in the file must not depend on what the entries hold, so it comes from a split of its own.
    whole, new = split_file(Known()), split_file(drafts.known())
    before = dict(drafts.texts)
    names = drafts.add_topics(new.topics)
    remains = original.text
    duties = new.duty_texts
    if document.is_root:
        if whole.topics:
            remains = f"{whole.in_place}\n".lstrip("\n")
        if own_text != original.text:
            duties = _added_since_adoption(duties, document.file, repository)
    elif whole.duties or whole.topics:
        drafts.add_duties(new.duties, names)
        remains = f"{whole.pinned}\n\n{originals.pointer(project_path(drafts.duties_file))}\n".lstrip("\n")
    _draft_rules(plan, duties, drafts)
    written = {file: text for file, text in drafts.texts.items() if before.get(file) != text}
    if written or remains != original.text:
        plan.texts |= written
        plan.moves.append(Move(document.file, original, remains, sorted(written)))


def _added_since_adoption(duties: list[str], file: str, repository: Repository) -> list[str]:
    """The root's duties stay in their file. A rule that was drafted for one, and then deleted, must not come back."""
    layers = [project_path(f"{dimension}/{LAYER}") for dimension in DIMENSIONS]
    adoption = repository.last_commit(layers, "--diff-filter=A")
    if not adoption:
        return duties
    earlier = repository.text_at(adoption, file).replace("\r\n", "\n")
    return [duty for duty in duties if duty not in earlier]


def _draft_rules(plan: Plan, duties: list[str], drafts: Drafts) -> None:
    for duty in duties:
        for rule in rules_for(duty, drafts.scope, drafts.paths):
            file = drafts.file_for(rule.dimension, rule.name)
            if file not in drafts.texts:
                with suppress(Broken):  # the duty itself is still given
                    drafts.add(file, rule.fields, as_reason(duty), rule.comment)
                    plan.rules[file] = str(rule.fields["title"])


def _files_to_index(documents: list[Document]) -> list[str]:
    """Each that a host loads from the root, unless it imports another of them, which brings the index along."""
    in_root = {document.file: document for document in documents if document.is_named_in_root}
    files = [file for file, document in in_root.items() if not any(other in in_root for other in document.imported)]
    return files or list(in_root)[:1]


def _obstacle(plan: Plan, documents: list[Document], tree: Tree, repository: Repository) -> str:
    try:
        os.fsencode("".join(plan.texts))
    except UnicodeEncodeError:
        return "A heading makes a file name that this locale cannot spell. Use a UTF-8 locale, or set PYTHONUTF8=1."
    files = {*filter(is_instruction_file, repository.files), *(document.file for document in documents)}
    if changed := repository.changed(sorted(files)):
        return f"Not committed as it stands: {', '.join(changed)}. Commit or stash that, so that git can undo the move."
    if ignored := repository.ignored(map(project_path, plan.texts)):
        return (
            f"Git ignores {ignored[0]}, so your teammates would lose its text. Let git see the entries: in .gitignore,"
            " write `.claude/*` for `.claude/`, and add `!.claude/jit-context/`."
        )
    for file in plan.texts:
        if system.relative(system.real(f"{tree.folder}/{file}"), system.real(tree.root)) is None:
            return f"{project_path(file)} is behind a link out of the project. Remove the link."
    return ""


def carry_out(tree: Tree, plan: Plan) -> None:
    if plan.obstacle:
        raise JitError(f"{plan.obstacle} Nothing was written.")
    if not plan.moves:
        return
    manual.make_tree(tree.root)
    # The entries take their places first, so that no line is ever nowhere.
    files = {Path(tree.folder, file): text.encode() for file, text in plan.texts.items()}
    for move in plan.moves:
        if move.remains != move.original.text:
            files[move.original.path] = move.original.encoded(move.remains)
    write_together(files)
    index = export.render_index(tree)
    for file in dict.fromkeys([*plan.to_index, *export.files_with_index(tree)]):
        export.write_index(tree, file, index, dry_run=False)
