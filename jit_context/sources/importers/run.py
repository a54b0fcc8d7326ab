"""Find what there is to import, and write a layer for each source."""

import re
from pathlib import Path

from jit_context import system
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import read_document
from jit_context.compiler.problems import Refusal
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.sources import owned
from jit_context.sources.batch import Batch, file_stem
from jit_context.sources.draft import slug
from jit_context.sources.importers import hookify, rules, split
from jit_context.sources.project import Project

# Where each source keeps its rules, in the root or in any folder below it.
_SOURCES = {
    "claude": (r"\.claude/rules/(.+)\.md", rules.claude),
    "cursor": (r"\.cursor/rules/(.+)\.mdc?|\.(cursorrules)", rules.cursor),
    "copilot": (r"\.github/(?:instructions/(.+)\.instructions|(copilot-instructions))\.md", rules.copilot),
    "kiro": (r"\.kiro/steering/(.+)\.md", rules.kiro),
    "openhands": (r"\.(?:agents/skills|openhands/(?:skills|microagents))/([^/]+)(?:/SKILL)?\.md", rules.openhands),
    "hookify": (r"\.claude/hookify\.([^/]+)\.local\.md", hookify.convert),
}
# Looked in even where git ignores them, as it does hookify's files, or where they are links.
_RULE_FOLDERS = (".claude/rules", ".cursor/rules", ".github/instructions", ".kiro/steering", ".openhands")


def import_rules(tree: Tree, dry_run: bool) -> list[Batch]:
    project = Project(tree)
    files = _candidates(project)
    batches = []
    for source, (place, convert) in _SOURCES.items():
        batch = Batch(tree, f"import {source}", f"40-{source}")
        converted = set()
        for found in filter(None, map(re.compile(f"(.*/)?(?:{place})").fullmatch, files)):
            file, folder = found[0], found[1] or ""
            name = folder + found[found.lastindex or 0]
            with batch.reading(file):
                text = project.read(file)
                fields, body = read_document((hookify.requote(text) if source == "hookify" else text).encode())
                if any(owned.files_of(tree, *_split_place(file))):
                    batch.note("left alone", file, "It has been split into entries already.")
                else:
                    convert(rules.Rule(batch, Form(file, fields), name, folder, body))
                converted.add(file_stem(name))
                if project.is_ignored(file) and any(Path(entry).stem == file_stem(name) for entry in batch.texts):
                    batch.note("shared", file, "Git ignores it, but not its entry. Commit that only to share it.")
        _keep_orphans(batch, converted)
        batch.write(dry_run)
        if batch.texts or batch.notes or any(vars(batch.changes).values()):
            batches.append(batch)
    return batches


def _candidates(project: Project) -> list[str]:
    root = Path(project.tree.root)
    paths = [*root.glob(".claude/hookify.*"), *root.glob(".cursorrules")]
    paths += [path for folder in _RULE_FOLDERS for path in (root / folder).rglob("*.md*")]
    return sorted({*project.files, *(path.relative_to(root).as_posix() for path in paths)})


def import_document(tree: Tree, given: Path, dry_run: bool) -> tuple[Batch, dict[str, int]]:
    """Also returns the bytes that are in every session's context, before and after."""
    path = system.absolute(str(given), "" if given.exists() else tree.root)
    file = system.relative(system.real(path), tree.real_root)
    if not system.exists(path) or system.is_folder(path):
        raise JitError(f"{given} is not a file. Give a Markdown file, or nothing to import other tools' rules.")
    if file is None:
        raise JitError(f"{given} is outside the project. Copy it in, and import the copy.")
    project = Project(tree)
    try:
        text = project.read(file)
    except Refusal as refusal:
        raise JitError(f"{file}: {refusal}") from refusal
    batch = Batch(tree, *_split_place(file))
    split.draft_sections(project, batch, file, text)
    _keep_orphans(batch, {Path(entry).stem for entry in batch.texts})
    documents = [read_document(entry.encode()) for entry in batch.texts.values()]
    after = sum(len(body.encode()) for fields, body in documents if "always" in fields)
    return batch.write(dry_run), {"before": len(text.encode()), "after": after}


def _split_place(file: str) -> tuple[str, str]:
    """The owner and the layer of a file's sections."""
    return "import " + system.printable(file).replace("`", "'"), f"45-{slug(file.removesuffix('.md')[-60:])}"


def _keep_orphans(batch: Batch, converted: set[str]) -> None:
    """People delete an original once it is imported, and the entry is then the only copy."""
    for file, as_written in owned.files_of(batch.tree, batch.owner, batch.layer):
        name = file.replace(f"/{batch.layer}/", "/", 1)
        if as_written and name not in batch.texts and Path(name).stem not in converted:
            text = Path(batch.tree.folder, file).read_text("utf-8-sig")
            batch.texts[name] = re.sub(r"\A---\n#.*\n", "---\n", text)
            batch.note("no original", file, "Nothing replaces it, so it stays. Delete it if it no longer applies.")
