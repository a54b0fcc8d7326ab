"""Which model, if any, the user has chosen for a project. Only their own settings file can say."""

import os

from jit_context import system
from jit_context.checkout import project_of
from jit_context.errors import JitError
from jit_context.hints import Any
from jit_context.judge.jev.place import is_users_own
from jit_context.judge.judge import semantic_settings_path

EVERYWHERE = "*"


class Choice:
    """A model that is on this machine, and has been tried."""

    def __init__(self, name: str, network: str, tokenizer: str, unrelated: float, related: float) -> None:
        self.name = name  # as the user gave it
        self.network = network  # the path of its ONNX file
        self.tokenizer = tokenizer  # and of its tokenizer.json
        self.unrelated = float(unrelated)  # its usual cosine of two texts that have nothing in common
        self.related = float(related)  # and of a request and the entry that it calls for

    @property
    def version(self) -> str:
        """Changes with the model's files, whose vectors are then of no use."""
        return system.digest(" ".join(f"{path} {system.signature(path)}" for path in (self.network, self.tokenizer)))


def choice_for(project: str) -> Choice | None:
    """Raises JitError."""
    path = semantic_settings_path()
    if system.exists(path) and not is_users_own(path, project):
        raise JitError(f"{path} is inside the project, which cannot switch it on.")
    stored = _read()
    fields = stored.get(project_of(project), stored.get(EVERYWHERE))
    try:
        return Choice(**fields) if fields else None
    except (TypeError, ValueError) as error:
        raise _damaged() from error


def choose(project: str, choice: Choice | None) -> None:
    """For one project and its worktrees, or for `EVERYWHERE`, which replaces each project's own choice."""
    try:
        stored = {} if project == EVERYWHERE else _read()
    except JitError:
        stored = {}  # choosing again is how a damaged file is mended
    stored[project] = vars(choice) if choice else None
    path = semantic_settings_path()
    if any(stored.values()):
        system.replace(path, system.to_json(stored).encode())
        os.chmod(path, 0o600)
    elif system.exists(path):
        os.unlink(path)  # with no file, a prompt loads nothing of this package


def _read() -> dict[str, Any]:
    path = semantic_settings_path()
    if not system.exists(path):
        return {}
    try:
        stored = system.from_json(system.read(path).decode())
    except (OSError, ValueError) as error:
        raise _damaged() from error
    if not isinstance(stored, dict):
        raise _damaged()
    return stored


def _damaged() -> JitError:
    return JitError(f"{semantic_settings_path()} is damaged. Run `jit semantic on` or `jit semantic off` again.")
