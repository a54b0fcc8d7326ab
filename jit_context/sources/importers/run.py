"""Find what there is to import, and write a layer for each source. Or take those layers out again.

The caller holds the project's lock.
"""

from dataclasses import dataclass, field
from pathlib import Path

from jit_context import git, system
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import read_text
from jit_context.compiler.problems import Broken
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.sources import owned
from jit_context.sources.batch import Batch, file_stem
from jit_context.sources.importers import document, earlier, hookify, ignore_files, permissions, rules
from jit_context.sources.importers.locations import SOURCES, RuleFile, as_rule_file, find_rule_files
from jit_context.sources.project import Project

_NOT_MARKDOWN = {"claude-permissions": permissions.convert, "ignore-files": ignore_files.convert}
_PERSONAL_SETTINGS = "/settings.local.json"  # Claude Code has git ignore it, though perhaps not on this machine


@dataclass
class Conversion:
    """What one source's files give today. What comes from a file that git ignores is in the private batch."""

    shared: Batch
    private: Batch
    originals: dict[str, str] = field(default_factory=dict)  # the texts of the files that were read, by their stems

    @property
    def batches(self) -> list[Batch]:
        """The private one is first, since an entry may be moving there."""
        return [self.private, self.shared]

    def successors(self) -> dict[str, tuple[Batch, str]]:
        """Return the batch and the name of each of today's entries, by its stem."""
        return {Path(name).stem: (batch, name) for batch in self.batches for name in batch.texts}


def import_rules(tree: Tree, dry_run: bool, force: bool = False) -> list[Batch]:
    batches = []
    for conversion in _convert_all(Project(tree)):
        if not force:
            _keep_only_copies(conversion, dry_run)
        batches += [batch for batch in conversion.batches if batch.write(dry_run).has_news]
    return batches


def _convert_all(project: Project) -> list[Conversion]:
    conversions = {source: _conversion_for(project.tree, source) for source in SOURCES}
    for rule_file in find_rule_files(project):
        conversion, file = conversions[rule_file.source], rule_file.file
        is_private = project.is_ignored(file) or file.endswith(_PERSONAL_SETTINGS)
        batch = conversion.private if is_private else conversion.shared
        with batch.reading(file):
            name, text = rule_file.name, project.read(file)
            _convert(batch, rule_file, text)
            origins = hookify.origins(name, text) if rule_file.source == "hookify" else {name: text}
            conversion.originals |= {file_stem(entry): origin for entry, origin in origins.items()}
    return list(conversions.values())


def _conversion_for(tree: Tree, source: str) -> Conversion:
    owner = f"import {source}"
    return Conversion(Batch(tree, owner, f"40-{source}"), Batch(tree, owner, f"40-{source}-private", private=True))


def _convert(batch: Batch, rule_file: RuleFile, text: str) -> None:
    if rule_file.source in _NOT_MARKDOWN:
        _NOT_MARKDOWN[rule_file.source](batch, rule_file, text)
    elif rule_file.source == "hookify":
        hookify.convert(_as_rule(batch, rule_file, hookify.requote(text)))
    elif document.was_split(batch.tree, rule_file.file):
        batch.note("left alone", rule_file.file, "It has been split into entries already.")
    else:
        rules.convert(rule_file.source, _as_rule(batch, rule_file, text))


def _as_rule(batch: Batch, rule_file: RuleFile, text: str) -> rules.Rule:
    fields, body = read_text(text)
    return rules.Rule(batch, Form(rule_file.file, fields), rule_file.name, rule_file.folder, body)


def _keep_only_copies(conversion: Conversion, dry_run: bool) -> None:
    """An entry outlives an original that was deleted, or cut down to a stub. An edited original is followed."""
    successors = conversion.successors()
    for batch in conversion.batches:
        own_names = {Path(name).stem: name for name in batch.texts}
        for name, text in earlier.entries_of(batch).items():
            stem = Path(name).stem
            home, new_name = (batch, own_names[stem]) if stem in own_names else successors.get(stem, (batch, ""))
            successor = home.texts.get(new_name)
            if successor is None:
                if stem not in conversion.originals or earlier.is_lost(text, conversion.originals[stem]):
                    _keep(batch, name, text, "Nothing replaces it, so it stays. Delete it if it no longer applies.")
            elif home.private and not batch.private and _is_committed(batch, name):
                _keep(batch, name, text, "Git tracks it, but ignores its original. Delete it, unless it is for all.")
                if successor == text:
                    del home.texts[new_name]
            elif earlier.is_trimmed(text, successor):
                del home.texts[new_name]
                _keep(batch, name, text, "Its original has been trimmed, so it stays. --force follows the original.")
            elif not earlier.is_spare(text, successor):
                earlier.set_aside(batch, name, text, dry_run)


def _keep(batch: Batch, name: str, text: str, why: str) -> None:
    batch.texts[name] = text
    batch.note("no original", owned.in_layer(name, batch.layer), why)


def _is_committed(batch: Batch, name: str) -> bool:
    return git.is_tracked(Path(batch.tree.folder, owned.in_layer(name, batch.layer)))


def import_documents(tree: Tree, given: list[Path], dry_run: bool, force: bool) -> tuple[list[Batch], dict[str, int]]:
    """Also return the bytes that are in every session's context, before and after. One bad file stops them all."""
    project = Project(tree)
    resident = {"before": 0, "after": 0}
    batches = {}
    for file in dict.fromkeys(_file_to_split(tree, path) for path in given):
        try:
            if whole := _as_one_entry(project, file, dry_run, force):
                batches[file] = whole
                continue
            batches[file] = document.draft_document(project, file, force, dry_run)
        except Broken as fault:
            raise JitError(f"{file}: {fault}") from fault
        loaded = document.loaded_bytes(project, file)
        resident["before"] += loaded
        resident["after"] += loaded + document.resident_bytes(batches[file])
    for file, batch in batches.items():
        batch.private = project.is_ignored(file)
        batch.write(dry_run)
        _drop_whole_entry(project, file, batch, dry_run)
    return list(batches.values()), resident


def _as_one_entry(project: Project, file: str, dry_run: bool, force: bool) -> Batch | None:
    """A rule that waits to be asked for is not split, since some of its parts would then apply always."""
    rule_file = as_rule_file(file)
    if rule_file is None:
        return None
    batch = document.batch_for(project.tree, file)
    rule = _as_rule(batch, rule_file, project.read(file))
    applies = rules.when(rule_file.source, rule.form)
    if applies.kind not in (rules.BY_NAME, rules.JUDGED, rules.ON_KEYWORDS):
        return None
    rules.write_entry(rule, applies)
    for name, text in earlier.entries_of(batch).items():
        if not force and earlier.is_lost(text, rule.body):
            if name in batch.texts and not earlier.is_trimmed(text, batch.texts[name]):
                earlier.set_aside(batch, name, text, dry_run)
            else:
                _keep(batch, name, text, f"It has text that {file} no longer has, so it stays. --force drops that.")
    return batch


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
    if (rule_file := as_rule_file(file)) and rule_file.source not in rules.SOURCES:
        raise JitError(f"{given} holds rules, and has no sections to split. Run `jit import` with no file.")
    return file


def _drop_whole_entry(project: Project, file: str, split: Batch, dry_run: bool) -> None:
    """A rule that was imported whole, and is now split, would come twice."""
    rule_file = as_rule_file(file)
    if rule_file is None:
        return
    original = project.read(file)
    for whole in _conversion_for(project.tree, rule_file.source).batches:
        for name, text in earlier.entries_of(whole).items():
            if Path(name).stem != file_stem(rule_file.name) or earlier.is_lost(text, original):
                whole.texts[name] = text
        split.changes.removed += whole.write(dry_run).changes.removed


def split_files(tree: Tree) -> list[str]:
    """Return the files that have been split, as the comments in their entries name them."""
    owners = {copy.owner for copy in owned.copies_in(tree, "45-*")}
    return sorted(owner.removeprefix("import ") for owner in owners if owner.startswith("import "))


def remove_imports(tree: Tree, given: list[Path], dry_run: bool, force: bool) -> list[Batch]:
    """With no files, remove every import. An entry stays if it is the only copy of its text."""
    project = Project(tree)
    files = [_in_project(tree, path) for path in given] or split_files(tree)
    for path, file in zip(given, files, strict=False):
        if not document.was_split(tree, file):
            raise JitError(f"{path} has not been split into entries. To remove every import, name no file.")
    only_copies: list[tuple[Batch, dict[str, str]]] = []
    for file in dict.fromkeys(files):
        batch, original = document.batch_for(tree, file), _read_if_there(project, file)
        entries = earlier.entries_of(batch)
        only_copies.append((batch, {name: text for name, text in entries.items() if earlier.is_lost(text, original)}))
    for conversion in [] if given else _convert_all(project):
        for batch in conversion.batches:
            emptied = Batch(tree, batch.owner, batch.layer, batch.private)
            entries = earlier.entries_of(batch)
            lost = {name: text for name, text in entries.items() if not _has_original(conversion, name, text)}
            only_copies.append((emptied, lost))
    for batch, entries in only_copies:
        if not force:
            for name, text in entries.items():
                _keep(batch, name, text, "It is the only copy of its text, so it stays. --force removes it.")
        batch.write(dry_run)
    return [batch for batch, _ in only_copies if batch.changes.counts]


def _has_original(conversion: Conversion, name: str, text: str) -> bool:
    """Only the entry's own original counts. The same words in another rule may be about other files."""
    stem = Path(name).stem
    successors = [batch.texts[name] for batch in conversion.batches if name in batch.texts]
    if successors:
        return any(earlier.is_spare(text, successor) for successor in successors)
    return stem in conversion.originals and not earlier.is_lost(text, conversion.originals[stem])


def _read_if_there(project: Project, file: str) -> str:
    try:
        return project.read(file)
    except Broken:
        return ""
