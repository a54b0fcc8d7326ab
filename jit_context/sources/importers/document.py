"""Split a Markdown file that the user names into entries. The file itself stays as it is."""

import re
from contextlib import suppress
from posixpath import basename

from jit_context import system
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import read_document
from jit_context.compiler.problems import Broken
from jit_context.index.tree import Tree
from jit_context.sources import owned
from jit_context.sources.batch import Batch
from jit_context.sources.draft import slug
from jit_context.sources.importers import earlier, rules
from jit_context.sources.importers.locations import as_rule_file
from jit_context.sources.instructions import documents, originals
from jit_context.sources.instructions.drafts import Drafts, Scope, body_of
from jit_context.sources.instructions.split import split
from jit_context.sources.instructions.subjects import Paths
from jit_context.sources.project import Project

_SCOPE_KEYS = ("applyto", "globs", "paths", "filematchpattern")
_LOADED_BY_HOSTS = re.compile(r"(^|/)((agents|claude|gemini)(\.\w+)?|\.claude/rules/.*)\.md$", re.I)


def batch_for(tree: Tree, file: str) -> Batch:
    owner = "import " + system.printable(file).replace("`", "'")
    return Batch(tree, owner, f"45-{slug(file.removesuffix('.md')[-60:])}")


def was_split(tree: Tree, file: str) -> bool:
    batch = batch_for(tree, file)
    return any(owned.files_of(tree, batch.owner, batch.layer))


def draft_document(project: Project, file: str, force: bool) -> Batch:
    """Raises Broken."""
    batch = batch_for(project.tree, file)
    text = originals.own_text(project.read(file))
    scope, text = _scope_and_text(file, text)
    drafts = Drafts(project.tree, batch.layer, scope, Paths(project.files))
    before = earlier.entries_of(batch)
    only_copies = [] if force else [name for name, entry in before.items() if earlier.is_lost(entry, text)]
    if only_copies:
        drafts.texts = {owned.in_layer(name, batch.layer): entry for name, entry in before.items()}
    for name in only_copies:
        message = f"It has text that {file} no longer has, so it stays. --force drops that text."
        batch.note("no original", owned.in_layer(name, batch.layer), message)
    parts = split(text, drafts.known(), may_stay_whole=not only_copies)
    drafts.add_duties(parts.in_place, drafts.add_topics(parts.topics))
    batch.texts = {entry.replace(f"/{batch.layer}/", "/", 1): text for entry, text in drafts.texts.items()}
    _add_notes(project, batch, file, text)
    return batch


def has_new_text(project: Project, file: str) -> bool:
    """Whether the file has a line that none of its entries has. Raises Broken."""
    batch = batch_for(project.tree, file)
    entries = list(owned.files_of(project.tree, batch.owner, batch.layer))
    if not all(as_written for _, as_written in entries):  # a person may have reworded the line that is missing
        return bool(draft_document(project, file, force=False).write(dry_run=True).changes.written)
    held = {line.strip() for text in earlier.entries_of(batch).values() for line in text.split("\n")}
    text = _scope_and_text(file, originals.own_text(project.read(file)))[1]
    return any(line.strip() not in held for line in text.split("\n"))


def resident_bytes(batch: Batch) -> int:
    """The text that every session is given."""
    return sum(len(body_of(text).encode()) for text in batch.texts.values() if "always" in _fields(text))


def _fields(text: str) -> Form:
    return Form("", read_document(text.encode())[0])


def _scope_and_text(file: str, text: str) -> tuple[Scope, str]:
    """Another tool's rule says in its frontmatter where it applies. Any other file applies in its folder."""
    rule_file = as_rule_file(file)
    folder = rule_file.folder.rstrip("/") if rule_file else _folder_of(file)
    scope = Scope.of_folders([folder])
    form, body = Form(file, {}), text
    if rule_file:
        fields, body = read_document(text.encode())
        form = Form(file, fields)
    else:
        with suppress(Broken):  # what looks like frontmatter may be a rule across the page
            fields, body = read_document(text.encode())
            form = Form(file, fields)
    if not (rule_file or any(key in form for key in _SCOPE_KEYS)):
        return scope, text
    globs = [glob for key in _SCOPE_KEYS for glob in rules.items_of(form, key)]
    if globs and not rules.EVERYTHING.intersection(globs):
        scope = Scope(folder, tuple(rules.in_folder(glob, f"{folder}/".lstrip("/")) for glob in globs))
    return scope, body


def _folder_of(file: str) -> str:
    """An instruction file is about its own folder. Other settings and documentation are about the whole project."""
    if _LOADED_BY_HOSTS.search(basename(file)):
        return documents.folder_of(file)
    return re.sub(r"(^|/)(\.[^/]*|docs?)(/.*)?$", "", system.parent(file))


def _add_notes(project: Project, batch: Batch, file: str, text: str) -> None:
    if not batch.texts:
        batch.note("left out", file, "It is empty.")
    elif _LOADED_BY_HOSTS.search(file) and text.strip():
        advice = (
            "`jit adopt` shrinks it too."
            if documents.is_instruction_file(file)
            else "Review the entries, then trim it."
        )
        batch.note("loads twice", file, f"The host still loads it whole. {advice}")
    if project.is_ignored(file):
        batch.note("shared", file, "Git ignores it, but not its entries. Commit those only to share them.")
    if imports := [f"@{path}" for path in documents.imports(text) if path.endswith(".md")]:
        batch.note("changed", file, f"{', '.join(imports)} is not filled in. Import it too, or keep that line.")
