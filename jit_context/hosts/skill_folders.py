"""Where skills are kept."""

from jit_context import system
from jit_context.hosts.registry import every_host

_NEUTRAL_FOLDER = ".agents/skills"  # which several hosts read


def of_user() -> list[str]:
    return [*(f"{host.user_folder()}/skills" for host in every_host()), f"{system.home()}/{_NEUTRAL_FOLDER}"]


def of_project(root: str) -> list[str]:
    """A project in the home folder has none of its own."""
    folders = [*(folder for host in every_host() for folder in host.skill_folders(root)), f"{root}/{_NEUTRAL_FOLDER}"]
    return [folder for folder in folders if folder not in of_user()]
