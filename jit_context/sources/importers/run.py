"""Find what there is to import, and write a layer for each source. Or take those layers out again."""

import re
from pathlib import Path

from jit_context import system
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import read_document
from jit_context.compiler.problems import Broken
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS
from jit_context.sources import owned
from jit_context.sources.batch import Batch, file_stem
from jit_context.sources.importers import document, earlier, hookify, rules
from jit_context.sources.importers.locations import CONVERTERS, RuleFile, as_rule_file
from jit_context.sources.instructions.drafts import body_of
from jit_context.sources.project import Project

# Looked in even where git ignores them, as it does hookify's files, or where they are links.
_RULE_FOLDERS = (".claude/rules", ".cursor/rules", ".github/instructions", ".kiro/steering", ".openhands")
_SPLIT_FROM = re.compile(r"^# Written by `jit import ([^`\n]+)` ", re.M)


def import_rules(tree: Tree, dry_run: bool, force: bool = False) -> list[Batch]:
    project = Project(tree)
    rule_files = _rule_files(project)
    batches = []
    for source in CONVERTERS:
        batch = _batch_for(tree, source)
        converted = set()
        for rule_file in (one for one in rule_files if one.source == source):
            with batch.reading(rule_file.file):
                _convert(project, batch, rule_file)
                converted.add(file_stem(rule_file.name))
        if not force:
            _keep_only_copies(batch, converted)
        batch.write(dry_run)
        if batch.texts or batch.notes or any(vars(batch.changes).values()):
            batches.append(batch)
    return batches


def _batch_for(tree: Tree, source: str) -> Batch:
    return Batch(tree, f"import {source}", f"40-{source}")


def _rule_files(project: Project) -> list[RuleFile]:
    root = Path(project.tree.root)
    paths = [*root.glob(".claude/hookify.*"), *root.glob(".cursorrules")]
    paths += [path for folder in _RULE_FOLDERS for path in (root / folder).rglob("*.md*")]
    files = sorted({*project.files, *(path.relative_to(root).as_posix() for path in paths)})
    return list(filter(None, map(as_rule_file, files)))


def _convert(project: Project, batch: Batch, rule_file: RuleFile) -> None:
    source, file, folder, name = rule_file
    text = project.read(file)
    fields, body = read_document((hookify.requote(text) if source == "hookify" else text).encode())
    if document.was_split(project.tree, file):
        batch.note("left alone", file, "It has been split into entries already.")
        return
    entries_before = len(batch.texts)
    CONVERTERS[source](rules.Rule(batch, Form(file, fields), name, folder, body))
    if project.is_ignored(file) and len(batch.texts) > entries_before:
        batch.note("shared", file, "Git ignores it, but not its entry. Commit that only to share it.")


def _keep_only_copies(batch: Batch, converted: set[str]) -> None:
    """An entry outlives an original that was deleted, or cut down to a stub."""
    new_names = {Path(name).stem: name for name in batch.texts}
    for name, text in earlier.entries_of(batch).items():
        file, stem = owned.in_layer(name, batch.layer), Path(name).stem
        if stem in new_names and _is_stub(body_of(batch.texts[new_names[stem]]), text):
            del batch.texts[new_names[stem]]
            batch.texts[name] = text
            batch.note("no original", file, "Its original has been trimmed, so it stays. --force follows the original.")
        elif stem not in new_names and stem not in converted:
            batch.texts[name] = text
            batch.note("no original", file, "Nothing replaces it, so it stays. Delete it if it no longer applies.")


def _is_stub(original: str, entry: str) -> bool:
    is_much_shorter = 2 * len(original) < len(body_of(entry))
    return (is_much_shorter or bool(re.search(r"\bjit\b", original))) and earlier.is_lost(entry, original)


def import_documents(tree: Tree, given: list[Path], dry_run: bool, force: bool) -> tuple[list[Batch], dict[str, int]]:
    """Also returns the bytes that are in every session's context, before and after. One bad file stops them all."""
    project = Project(tree)
    resident = {"before": 0, "after": 0}
    batches = {}
    for file in dict.fromkeys(_file_to_split(tree, path) for path in given):
        try:
            batches[file] = document.draft_document(project, file, force)
        except Broken as fault:
            raise JitError(f"{file}: {fault}") from fault
        resident["before"] += len(project.read(file).encode())
        resident["after"] += document.resident_bytes(batches[file])
    for file, batch in batches.items():
        batch.write(dry_run)
        _drop_whole_entry(project, file, batch, dry_run)
    return list(batches.values()), resident


def _in_project(tree: Tree, given: Path) -> str:
    path = system.absolute(str(given), "" if given.exists() else tree.root)
    file = system.relative(system.real(path), tree.real_root)
    if file is None and given.exists():
        raise JitError(f"{given} is outside the project. Copy it in, and import the copy.")
    return file or ""


def _file_to_split(tree: Tree, given: Path) -> str:
    file = _in_project(tree, given)
    if not Path(tree.root, file).is_file():
        raise JitError(f"{given} is not a file. Give a Markdown file, or nothing to import other tools' rules.")
    if (rule_file := as_rule_file(file)) and rule_file.source == "hookify":
        raise JitError(f"{given} is a hookify rule, which has no sections. Run `jit import` with no file.")
    return file


def _drop_whole_entry(project: Project, file: str, split: Batch, dry_run: bool) -> None:
    """A rule that was imported whole, and is now split, would come twice."""
    rule_file = as_rule_file(file)
    if rule_file is None:
        return
    whole = _batch_for(project.tree, rule_file.source)
    original = project.read(file)
    for name, text in earlier.entries_of(whole).items():
        if Path(name).stem != file_stem(rule_file.name) or earlier.is_lost(text, original):
            whole.texts[name] = text
    split.changes.removed += whole.write(dry_run).changes.removed


def split_files(tree: Tree) -> list[str]:
    """The files that have been split, as their entries' stamps name them."""
    paths = [path for dimension in DIMENSIONS for path in Path(tree.folder, dimension).glob("45-*/*.md")]
    stamps = (_SPLIT_FROM.search(system.read_text(str(path), 2000)) for path in paths)
    return sorted({stamp[1] for stamp in stamps if stamp})


def remove_imports(tree: Tree, given: list[Path], dry_run: bool, force: bool) -> list[Batch]:
    """With no files, every import. An entry stays if it is the only copy of its text."""
    project = Project(tree)
    files = [_in_project(tree, path) for path in given] or split_files(tree)
    for path, file in zip(given, files, strict=False):
        if not document.was_split(tree, file):
            raise JitError(f"{path} has not been split into entries. To remove every import, name no file.")
    imports = [(document.batch_for(tree, file), [file]) for file in dict.fromkeys(files)]
    if not given:
        rule_files = _rule_files(project)
        for source in CONVERTERS:
            imports.append((_batch_for(tree, source), [one.file for one in rule_files if one.source == source]))
    for batch, sources in imports:
        originals = "\n".join(_read_if_there(project, file) for file in sources)
        for name, text in earlier.entries_of(batch).items():
            if not force and not hookify.has_no_text(text) and earlier.is_lost(text, originals):
                batch.texts[name] = text
                message = "It is the only copy of its text, so it stays. --force removes it."
                batch.note("no original", owned.in_layer(name, batch.layer), message)
        batch.write(dry_run)
    return [batch for batch, _ in imports if any(vars(batch.changes).values())]


def _read_if_there(project: Project, file: str) -> str:
    try:
        return project.read(file)
    except Broken:
        return ""
