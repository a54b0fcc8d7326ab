"""Find generators by name, ours and installed ones, and run them."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from jit_context.compiler.problems import Broken
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS
from jit_context.sources.batch import Batch
from jit_context.sources.draft import slug
from jit_context.sources.generators import decisions, groups, modules, skills
from jit_context.sources.project import Project

Generator = Callable[[Project, Batch], None]
_BUILT_IN: dict[str, tuple[str, Generator]] = {
    "modules": ("10-auto", modules.generate),
    "groups": ("20-grouped", groups.generate),
    "decisions": ("30-crosscutting", decisions.generate),
}


def generate(tree: Tree, names: list[str], remove: bool = False) -> list[Batch]:
    """With no names, run all but `skills`, which reads outside the project. The caller holds the project's lock."""
    generators = dict(_BUILT_IN)
    for point in sorted(entry_points(group="jit_context.generators"), key=lambda point: point.name):
        generators.setdefault(slug(point.name), (f"35-{slug(point.name)}", partial(_installed, point)))
    for name in names:
        if slug(name) not in (*generators, "skills"):
            raise JitError(f'There is no generator called "{name}". There are {", ".join(generators)} and skills.')
    project = Project(tree)
    batches = []
    for name in dict.fromkeys(map(slug, names or generators)):
        if name == "skills":
            batches += skills.generate(tree, remove)
            continue
        layer, generator = generators[name]
        batch = Batch(tree, f"generate {name}", layer)
        try:
            if not remove:
                generator(project, batch)
            batch.write()
        except JitError as error:
            batch.texts.clear()
            batch.note("failed", name, f"{error} Its entries stay as they were.")
        batches.append(batch)
    return batches


def _installed(point: EntryPoint, project: Project, batch: Batch) -> None:
    try:
        drafts = list(point.load()(Path(project.tree.root)))
    except (Exception, SystemExit) as error:
        raise JitError(f"{point.value} raised {type(error).__name__}: {error}. Fix or uninstall it.") from error
    for draft in drafts:
        if not isinstance(draft, Mapping) or not all(isinstance(draft.get(key), str) for key in ("name", "body")):
            raise JitError(f'{point.value} must yield dicts that have a "name" and a "body", both text. Fix it.')
        fields = {
            str(key): [*map(str, value)] if isinstance(value, list | tuple) else str(value)
            for key, value in draft.items()
            if key not in ("name", "body", "dimension") and value is not None
        }
        dimension = draft.get("dimension", "vocabulary")
        with batch.reading(draft["name"]):
            if dimension not in DIMENSIONS:
                raise Broken(f'"{dimension}" is not a dimension. Use one of {", ".join(DIMENSIONS)}.')
            batch.add(dimension, draft["name"], fields, draft["body"])
