"""A judged entry for each skill. They compete, so a prompt gets one at most."""

import re

from jit_context import system
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import read_document
from jit_context.compiler.problems import Broken
from jit_context.index.tree import Tree
from jit_context.model.entry import MOST_BYTES
from jit_context.runtime.folders import own_folder
from jit_context.sources.batch import Batch
from jit_context.sources.project import Project

_UNLESS = [
    "~^[[:space:]]*/[[:alnum:]:_-]+([[:space:]]|$)",  # a slash command
    "~^.{0,19}$",
    r"~^[!-~\n]+$",  # judged entries are also tried on edited paths, and a path is no request
]


def write_entries(tree: Tree, private_layer: str, of_project: list[str], of_user: list[str]) -> list[Batch]:
    project = Project(tree)
    shared, private = Batch(tree, "generate skills", "40-skills"), Batch(tree, "generate skills", private_layer)
    names: set[str] = set()
    for path in of_project + of_user:
        inside = system.relative(path, tree.root) if path in of_project else None
        at_home = system.relative(path, system.home())
        shown = inside or (f"~/{at_home}" if at_home else path)
        batch = shared if inside and not project.is_ignored(inside) else private
        with batch.reading(shown):
            data = project.read(inside).encode() if inside else _read_own(path)
            _add(batch, Form(shown, read_document(data)[0]), path.split("/")[-2], names)
    if private.texts:
        system.replace(f"{own_folder(tree, f'vocabulary/{private_layer}')}/.gitignore", b"*\n")
    return [shared.write(), private.write()]


def _read_own(path: str) -> bytes:
    """The user's own skills are often links into a folder of dotfiles."""
    try:
        return system.read(system.real(path), MOST_BYTES + 1)
    except OSError as error:
        raise Broken(f"{error.strerror}. Make it a readable file.") from error


def _add(batch: Batch, form: Form, folder: str, names: set[str]) -> None:
    name = _inert(form.text("name") or folder)
    if name in names or form.switch("disable_model_invocation"):
        return
    description = " ".join(f"{form.text('description')} {form.text('when_to_use')}".split())
    if not description:
        raise Broken("It has no description to be judged by. Add one to its frontmatter.")
    fields = {"title": f"Skill: {name}", "description": description, "group": "skills", "threshold": "0.7"}
    advice = f'The skill "{name}" ({_inert(form.file)}) may fit this request. If it does, use it.'
    batch.add("vocabulary", name, {**fields, "unless": _UNLESS}, f"<skill_relevance>{advice}</skill_relevance>")
    names.add(name)


def _inert(text: str) -> str:
    return re.sub(r"[<>\s]+", " ", text).strip()
