"""An entry for each source folder that has something to say.

A module's text comes when one of its files is touched. Its keywords bring only the way there, so a session that
does both gets nothing twice.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath

from jit_context.compiler.problems import Broken
from jit_context.index.terms import terms
from jit_context.sources import markdown
from jit_context.sources.batch import Batch
from jit_context.sources.generators.blurbs import MANIFESTS, READERS, is_from_template, telling_blocks
from jit_context.sources.generators.distinctive import is_distinctive, unshared, words_of
from jit_context.sources.project import Project, as_glob, join

_CODE = re.compile(
    r"\.(pyi?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|scala|rb|php|cs|fs|swift|dart|exs?|erl|hs|ml|clj|lua|zig"
    r"|[ch](pp)?|cc|mm?|r|jl|pl|sh|sql|tf|proto)$",
    re.I,
)
_NOT_MODULES = re.compile(r"(^|/)(\.[^/]*|_*fixtures_*|testdata|__pycache__|[^/]*\{\{[^/]*)(/|$)")
_TEMPLATES = re.compile(r"(^|/)(templates?|starters?|boilerplates?|scaffolds?|examples?|samples?|quick-?starts?)/")
_FILLER = terms("module package library subsystem component integration support provide contain init file folder")
_BOILERPLATE_FROM = 8  # folders with the same line, or the same prefix
_SHARED_PARAGRAPH_FROM = 3
_PARAGRAPH_LETTERS = 50
_MOST_CHARACTERS = 1200


@dataclass
class Module:
    folder: str
    source: str
    text: str
    gist: str
    is_cut: bool


def generate(project: Project, batch: Batch) -> None:
    found, unusable = find_modules(project)
    for file, cause in unusable.items():
        batch.note("left out", file, cause)
    prefixes = Counter(_split_prefix(module.folder)[0] for module in found)
    names = [keywords_for(module.folder) + _without_prefix(module.folder, prefixes) for module in found]
    for module, keywords in zip(found, unshared(names), strict=True):
        about = {"title": module.folder, "description": module.gist}
        more = f"\n\nThere is more in `{module.source}`." if module.is_cut else ""
        where = f"This is in `{module.folder}/`, and `{module.source.rpartition('/')[2]}` there describes it."
        with batch.reading(module.source):
            name = short_name(module.folder)
            batch.add("paths", name, about | {"globs": f"/{as_glob(module.folder)}/"}, module.text + more)
            if keywords:
                batch.add("vocabulary", name, about | {"keywords": ", ".join(keywords)}, where)


def short_name(folder: str) -> str:
    """A file's name is cut at its end, and it is the end of a path that tells it from its neighbours."""
    while len(folder) > 60 and "/" in folder:
        folder = folder.partition("/")[2]
    return folder


def keywords_for(folder: str) -> list[str]:
    """Return the folder's name if that is distinctive. `core` is not, but "core module" and "sympy core" are."""
    parent, name = (" ".join(words_of(part)) for part in ["", *folder.split("/")][-2:])
    if not name:
        return []
    if is_distinctive(name):
        # Left as typed, `PayPal` is found in both spellings.
        return [re.sub(r"[\W_]+", " ", folder.rpartition("/")[2]).strip()]
    keywords = [f"{name} module", f"{name} package"]
    return [*keywords, f"{parent} {name}"] if is_distinctive(parent) else keywords


def _split_prefix(folder: str) -> tuple[str, str]:
    parts = re.fullmatch(r"((?:.*/)?[^/_-]+)[_-]([^/]+)", folder)
    return (parts[1], " ".join(words_of(parts[2]))) if parts else (folder, "")


def _without_prefix(folder: str, prefixes: Counter[str]) -> list[str]:
    """Among many folders called `aws-...`, people just say "cognito"."""
    prefix, rest = _split_prefix(folder)
    return [rest] if prefixes[prefix] >= _BOILERPLATE_FROM and is_distinctive(rest) else []


@lru_cache(maxsize=1)
def find_modules(project: Project) -> tuple[list[Module], dict[str, str]]:
    """Return the modules, and the files that gave none, each with the reason."""
    with_code = {
        place.as_posix()
        for folder, names in project.folders.items()
        if _holds_own_code(folder, names)
        for place in PurePosixPath(folder, "file").parents[:-1]
    }
    blurbs, unusable = {}, {}
    for folder in sorted(with_code):
        names = {name.lower(): name for name in project.folders.get(folder, [])}
        for name in [name for name in READERS if name in names]:
            file = join(folder, names[name])
            try:
                blurbs[folder, file] = markdown.sections(READERS[name](project.read(file)))
            except Broken as fault:
                unusable[file] = str(fault)
    uses = Counter(
        shape
        for (folder, _), sections in blurbs.items()
        for shape in {_shape(block.text, folder) for section in sections for block in section.blocks}
    )
    modules: dict[str, Module] = {}
    for (folder, file), sections in blurbs.items():
        if folder not in modules and (module := _summarise(folder, file, sections, uses)):
            modules[folder] = module
    idle = [file for (folder, file), parts in blurbs.items() if folder not in modules and any(p.text for p in parts)]
    if idle:
        unusable[idle[0]] = (
            f"It is only its folder's name, a template or a guide for users ({len(idle):,} in all). Say what is there."
        )
    return list(modules.values()), unusable


def _holds_own_code(folder: str, names: list[str]) -> bool:
    """A project inside `templates/` or `examples/` is for users to copy."""
    has_manifest = any(name.lower() in MANIFESTS for name in names)
    if _NOT_MODULES.search(folder) or _TEMPLATES.search(folder):
        return False
    return has_manifest or any(_CODE.search(name) for name in names)


def _is_shared(text: str, folder: str, uses: Counter[str]) -> bool:
    """A short line may be the same in a few folders by chance. A paragraph is not."""
    shape = _shape(text, folder)
    return uses[shape] >= (_SHARED_PARAGRAPH_FROM if len(shape) >= _PARAGRAPH_LETTERS else _BOILERPLATE_FROM)


def _shape(text: str, folder: str) -> str:
    """Return the text without the folder's name, so that a template looks the same wherever it was filled in."""
    names = re.findall(r"[^\W_]{2,}", folder.rpartition("/")[2].lower())
    return re.sub("|".join([*names, r"\W"]), "", text.lower())


def _summarise(folder: str, file: str, sections: list[markdown.Section], uses: Counter[str]) -> Module | None:
    texts: list[str] = []
    prose: list[str] = []
    if is_from_template(sections):
        return None
    for section in sections:
        telling = telling_blocks(section, folder)
        if blocks := [block for block in telling if not _is_shared(block.text, folder, uses)]:
            if texts:
                texts.append(f"## {section.heading}")
            texts += [block.text for block in blocks]
            prose += filter(None, [markdown.plain(block.node) for block in blocks])
    prose = prose or [section.heading for section in sections if section.heading and not file.lower().endswith(".md")]
    if len(terms(" ".join(prose[:5])) - terms(folder) - _FILLER) < 2:
        return None
    text = markdown.opening(texts or prose, _MOST_CHARACTERS)
    return Module(folder, file, text, markdown.gist(prose[0]), len(text) < len("\n\n".join(texts)))
