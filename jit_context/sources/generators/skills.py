"""Where the hosts keep skills, and whether their entries are still true to them.

The hook loads this at the start of a session, so it imports nothing heavy until a skill has changed.
"""

from __future__ import annotations

import os

from jit_context import system
from jit_context.hints import TYPE_CHECKING
from jit_context.hosts import skill_folders
from jit_context.index.places import cache_path
from jit_context.index.tree import Tree

if TYPE_CHECKING:
    from jit_context.sources.batch import Batch


PRIVATE_LAYER = "40-skills-private"


def _skill_files(folder: str, depth: int = 2) -> list[str]:
    try:
        names = sorted(name for name in os.listdir(folder) if name[0] != ".")
    except OSError:
        return []
    files = []
    for name in names:
        if system.exists(file := f"{folder}/{name}/SKILL.md"):
            files.append(file)
        elif depth > 1:
            files += _skill_files(f"{folder}/{name}", depth - 1)
    return files


def _find(tree: Tree) -> tuple[list[str], list[str]]:
    """Return the project's skills, and the user's."""
    of_project = [file for folder in skill_folders.of_project(tree.root) for file in _skill_files(folder)]
    of_user = [file for folder in skill_folders.of_user() for file in _skill_files(folder)]
    return of_project, of_user


def _fingerprint(tree: Tree, signatures: list[str]) -> str:
    # `git clean` takes the private layer away, and it has to come back.
    return system.digest(f"{signatures} {system.exists(f'{tree.folder}/vocabulary/{PRIVATE_LAYER}')}")


def _signatures(found: tuple[list[str], list[str]]) -> list[str]:
    return [f"{file} {system.signature(file)}" for files in found for file in files]


def generate(tree: Tree, remove: bool = False) -> list[Batch]:
    """Write the entries, and have the hook keep them fresh; or undo both."""
    system.load_libraries()
    from jit_context.sources.generators.skill_entries import write_entries

    found: tuple[list[str], list[str]] = ([], []) if remove else _find(tree)
    signatures = _signatures(found)  # before reading, so that an edit meanwhile is seen next time
    batches = write_entries(tree, PRIVATE_LAYER, *found)
    marker = cache_path(tree.root, "skills")
    if not remove:
        system.replace(marker, _fingerprint(tree, signatures).encode())
    elif system.exists(marker):
        os.unlink(marker)
    return batches


def keep_fresh(tree: Tree) -> list[str]:
    """Return notices for the user. This never raises, since the session's other entries do not depend on it."""
    try:
        if system.read_text(cache_path(tree.root, "skills")) != _fingerprint(tree, _signatures(_find(tree))):
            notes = [note for batch in generate(tree) for note in batch.notes]
            return [f"{note['file']}: {note['message']} This skill is not suggested." for note in notes[:3]]
    except Exception as error:
        return [f"The list of skills could not be updated ({error}). Run `jit generate skills`."]
    return []
