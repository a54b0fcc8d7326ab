"""Where skills are kept. The hook loads this at the start of a session."""

from jit_context import system
from jit_context.hosts.claude import files as claude
from jit_context.hosts.codex import files as codex

_NEUTRAL_FOLDER = ".agents"  # which several hosts read


def of_user() -> list[str]:
    bases = (claude.user_folder(), codex.user_folder(), f"{system.home()}/{_NEUTRAL_FOLDER}")
    return [f"{base}/skills" for base in bases]


def of_project(root: str) -> list[str]:
    """A project in the home folder has none of its own."""
    folders = [f"{root}/{name}/skills" for name in (claude.FOLDER, codex.FOLDER, _NEUTRAL_FOLDER)]
    return [folder for folder in folders if folder not in of_user()]
