"""An entry for each skill, ranked by the skill's whole text. They compete, so a prompt is given one at most."""

import re

from jit_context import system, user_files
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import read_text
from jit_context.compiler.problems import Broken
from jit_context.index.terms import telling_words
from jit_context.index.tree import Tree
from jit_context.model.entry import MOST_BYTES
from jit_context.sources.batch import Batch
from jit_context.sources.project import Project

_MOST_RANKED_CHARACTERS = 30_000
_MOST_SECONDS_WAITED = 2  # for another command's lock. The hook runs this too.
_UNLESS = [
    "~^[[:space:]]*/[[:alnum:]:_-]+([[:space:]]|$)",  # a slash command
    "~^.{0,19}$",
    r"~^[!-~\n]+$",  # judged entries are also tried on edited paths, and a path is no request
]


def write_entries(tree: Tree, private_layer: str, of_project: list[str], of_user: list[str]) -> list[Batch]:
    project = Project(tree)
    shared = Batch(tree, "generate skills", "40-skills")
    private = Batch(tree, "generate skills", private_layer, private=True)
    names: set[str] = set()
    for path in of_project + of_user:
        inside = system.relative(path, tree.root) if path in of_project else None
        at_home = system.relative(path, system.home())
        shown = inside or (f"~/{at_home}" if at_home else path)
        batch = shared if inside and not project.is_ignored(inside) else private
        with batch.reading(shown):
            text = project.read(inside) if inside else _read_own(path)
            fields, body = read_text(text)
            _add(batch, Form(shown, fields), body, path.split("/")[-2], names)
    with user_files.locked(tree.root, _MOST_SECONDS_WAITED):
        return [shared.write(), private.write()]


def _read_own(path: str) -> str:
    """The user's own skills are often links into a folder of dotfiles."""
    try:
        return user_files.read(path, MOST_BYTES).text
    except user_files.Unreadable as error:
        raise Broken(error.reason) from error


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
