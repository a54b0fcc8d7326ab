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
from jit_context.sources.distinctive import is_distinctive, unshared, words_of
from jit_context.sources.generators.blurbs import MANIFESTS, READERS
from jit_context.sources.project import Project, as_glob, join

_CODE = re.compile(
    r"\.(pyi?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|scala|rb|php|cs|fs|swift|dart|exs?|erl|hs|ml|clj|lua|zig"
    r"|[ch](pp)?|cc|mm?|r|jl|pl|sh|sql|tf|proto)$",
    re.I,
)
_NOT_MODULES = re.compile(r"(^|/)(\.[^/]*|_*fixtures_*|testdata|__pycache__)(/|$)")
_ASIDES = re.compile(r"(table of )?contents|licen[cs]e|install(ation|ing)?|contribut\w+|authors?|changelog", re.I)
_FILLER = terms("module package library subsystem component integration support provide contain init file folder")
_BOILERPLATE_FROM = 8  # folders with the same paragraph, or the same prefix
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
        more = f"\n\nThere is more in `{module.source}`." * module.is_cut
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
    """Its name if that is distinctive. `core` is not, but "core module" and "sympy core" are."""
    parent, name = (" ".join(words_of(part)) for part in ["", *folder.split("/")][-2:])
    if not name:
        return []
    if is_distinctive(name):
        # Left as typed, `PayPal` is found in both spellings.
        return [re.sub(r"[\W_]+", " ", folder.rpartition("/")[2]).strip()]
    return [f"{name} module", f"{name} package", *[f"{parent} {name}"] * is_distinctive(parent)]


def _split_prefix(folder: str) -> tuple[str, str]:
    parts = re.fullmatch(r"((?:.*/)?[^/_-]+)[_-]([^/]+)", folder)
    return (parts[1], " ".join(words_of(parts[2]))) if parts else (folder, "")


def _without_prefix(folder: str, prefixes: Counter[str]) -> list[str]:
    """Among many folders called `aws-...`, people just say "cognito"."""
    prefix, rest = _split_prefix(folder)
    return [rest] if prefixes[prefix] >= _BOILERPLATE_FROM and is_distinctive(rest) else []


@lru_cache(maxsize=1)
def find_modules(project: Project) -> tuple[list[Module], dict[str, str]]:
    """The modules, and the files that gave none, each with the reason."""
    with_code = {
        place.as_posix()
        for folder, names in project.folders.items()
        if not _NOT_MODULES.search(folder) and any(_CODE.search(name) or name.lower() in MANIFESTS for name in names)
        for place in PurePosixPath(folder, "file").parents[:-1]
    }
    blurbs, unusable = {}, {}
    for folder in sorted(with_code):
        names = {name.lower(): name for name in project.folders[folder]}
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
            f"It only repeats its folder's name or a template ({len(idle):,} in all). Say what is there."
        )
    return list(modules.values()), unusable


def _shape(text: str, folder: str) -> str:
    """The text without the folder's name, so that a template looks the same wherever it was filled in."""
    names = re.findall(r"[^\W_]{2,}", folder.rpartition("/")[2].lower())
    return re.sub("|".join([*names, r"\W"]), "", text.lower())


def _summarise(folder: str, file: str, sections: list[markdown.Section], uses: Counter[str]) -> Module | None:
    texts: list[str] = []
    prose: list[str] = []
    for section in sections:
        blocks = [
            block
            for block in section.blocks
            if uses[_shape(block.text, folder)] < _BOILERPLATE_FROM and not _is_decoration(block)
        ]
        if blocks and not _ASIDES.fullmatch(section.heading):
            texts += [f"## {section.heading}"] * bool(texts) + [block.text for block in blocks]
            prose += filter(None, [markdown.plain(block.node) for block in blocks])
    prose = prose or [section.heading for section in sections if section.heading and not file.lower().endswith(".md")]
    if len(terms(" ".join(prose[:5])) - terms(folder) - _FILLER) < 2:
        return None
    text = markdown.opening(texts or prose, _MOST_CHARACTERS)
    return Module(folder, file, text, markdown.gist(prose[0]), len(text) < len("\n\n".join(texts)))


def _is_decoration(block: markdown.Block) -> bool:
    """Rules, HTML, badges, a table of contents, and reStructuredText's directives."""
    if block.node.type in ("fence", "code_block"):
        return False
    linked = sum(len(markdown.plain(node)) for node in block.node.walk() if node.type == "link")
    return linked >= 0.8 * len(markdown.plain(block.node)) or block.text.startswith(".. ")
