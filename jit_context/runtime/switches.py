"""What the user has switched off with `jit off`. It is kept in the user's state folder, for each project."""

import os
import time

from jit_context import system
from jit_context.checkout import project_of
from jit_context.runtime.folders import switches_path

Switches = dict[
    str, float
]  # each name, with the time when it comes back on  # each name, with the time when it comes back on

EVERYTHING = ""  # as a name
UNTIL_SWITCHED_ON = 0  # as a time


def _read_all() -> dict[str, Switches]:
    """By project. With a damaged file, every rule is in force."""
    now = time.time()
    try:
        return {
            project: {name: until for name, until in switches.items() if until == UNTIL_SWITCHED_ON or until > now}
            for project, switches in system.from_json(system.read_text(switches_path())).items()
        }
    except (ValueError, AttributeError, TypeError):
        return {}


def read(project: str) -> Switches:
    return _read_all().get(project_of(project), {})


def write(project: str, switches: Switches) -> None:
    """With nothing off there is no file, and so nothing for the hook to read."""
    by_project = _read_all() | {project_of(project): switches}
    by_project = {name: its_switches for name, its_switches in by_project.items() if its_switches}
    if by_project:
        system.replace(switches_path(), system.to_json(by_project).encode())
    elif system.exists(switches_path()):
        os.unlink(switches_path())


def describe(switches: Switches) -> str:
    parts = []
    for name, until in switches.items():
        ending = f" (until {time.strftime('%Y-%m-%d %H:%M', time.localtime(until))})" if until else ""
        parts.append(f"{name or 'every entry'}{ending}")
    return ", ".join(parts)
