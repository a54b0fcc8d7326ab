"""An entry for each skill, ranked by the skill's whole text. They compete, so a prompt is given one at most."""

import re

from jit_context import system
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import read_document
from jit_context.compiler.problems import Broken
from jit_context.index.terms import telling_words
from jit_context.index.tree import Tree
from jit_context.model.entry import MOST_BYTES
from jit_context.runtime.folders import own_folder
from jit_context.sources.batch import Batch
from jit_context.sources.project import Project

_MOST_RANKED_CHARACTERS = 30_000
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
            fields, body = read_document(data)
            _add(batch, Form(shown, fields), body, path.split("/")[-2], names)
    if private.texts:
        system.replace(f"{own_folder(tree, f'vocabulary/{private_layer}')}/.gitignore", b"*\n")
    return [shared.write(), private.write()]


def _read_own(path: str) -> bytes:
    """The user's own skills are often links into a folder of dotfiles."""
    try:
        return system.read(system.real(path), MOST_BYTES + 1)
    except OSError as error:
        raise Broken(f"{error.strerror}. Make it a readable file.") from error


def _add(batch: Batch, form: Form, body: str, folder: str, names: set[str]) -> None:
    name = _inert(form.text("name") or folder)
    if name in names or form.switch("disable_model_invocation"):
        return
    description = " ".join(f"{form.text('description')} {form.text('when_to_use')}".split())
    if not description:
        raise Broken("It has no description to match prompts against. Add one to its frontmatter.")
    fields = {"title": f"Skill: {name}", "description": description, "group": "skills", "threshold": "0.7"}
    words = " ".join(telling_words(body[:_MOST_RANKED_CHARACTERS])) or name
    advice = f'The skill "{name}" ({_inert(form.file)}) may fit this request. If it does, use it.'
    text = f"<skill_relevance>{advice}</skill_relevance>"
    batch.add("vocabulary", name, {**fields, "unless": _UNLESS, "rank_by": words}, text)
    names.add(name)


def _inert(text: str) -> str:
    return re.sub(r"[<>\s]+", " ", text).strip()
