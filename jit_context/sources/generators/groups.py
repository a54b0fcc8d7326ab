"""An entry for each area or workspace that holds several modules, naming them."""

from collections import defaultdict

from jit_context import system
from jit_context.compiler.problems import shorten
from jit_context.sources.batch import Batch
from jit_context.sources.generators.distinctive import is_distinctive, unshared
from jit_context.sources.generators.modules import Module, find_modules, keywords_for, short_name
from jit_context.sources.project import Project, as_glob

_MOST_DESCRIBED = 15
_MOST_NAMED = 120
_ABOUT_THE_WHOLE = "project layout, project structure, repository layout, repository structure, repo structure"


def generate(project: Project, batch: Batch) -> None:
    areas: dict[str, list[Module]] = defaultdict(list)
    for module in find_modules(project)[0]:
        areas[system.parent(module.folder)].append(module)
    areas = {area: modules for area, modules in areas.items() if len(modules) > 1}
    names = unshared([keywords_for(area) if is_distinctive(area.rpartition("/")[2]) else [] for area in areas])
    for (area, modules), keywords in zip(areas.items(), names, strict=True):
        title = f"The modules in {area or 'the top folder'}"
        # One trigger only, or the list would come twice.
        dimension, trigger = "vocabulary", {"keywords": ", ".join(keywords) if area else _ABOUT_THE_WHOLE}
        if not trigger["keywords"]:
            dimension, trigger = "paths", {"globs": f"/{as_glob(area)}/"}
        with batch.reading(area):
            batch.add(dimension, short_name(area) or "top-folder", {"title": title} | trigger, _listing(modules))


def _listing(modules: list[Module]) -> str:
    if len(modules) <= _MOST_DESCRIBED:
        return "\n".join(f"- `{module.folder}/`: {shorten(module.gist, 100)}" for module in modules)
    names = [module.folder.rpartition("/")[2] for module in modules]
    if len(names) > _MOST_NAMED:
        return f"{len(names):,} modules, a folder each, from `{names[0]}` to `{names[-1]}`. Search them by name."
    return ", ".join(names)
