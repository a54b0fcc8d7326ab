"""Which files of hooks the user has asked to be warm. The switch file lists them, and is absent if there are none."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from jit_context import system
from jit_context.runtime.warm_folder import switch_path


def warm_files() -> set[str]:
    try:
        return {path for path in json.loads(system.read_text(switch_path())) if os.path.exists(path)}
    except (ValueError, TypeError):
        return set()


def is_warm(path: str | Path) -> bool:
    return os.path.realpath(path) in warm_files()


def record(wishes: Mapping[Path, bool]) -> None:
    """Whether each of these files is to be warm."""
    files = warm_files() - {os.path.realpath(path) for path in wishes}
    files |= {os.path.realpath(path) for path, be_warm in wishes.items() if be_warm}
    if files:
        system.replace(switch_path(), json.dumps(sorted(files), indent=2).encode() + b"\n")
    elif system.exists(switch_path()):
        os.unlink(switch_path())
