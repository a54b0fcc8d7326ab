"""Which model, if any, the user has chosen for a project. Only their own settings file can say."""

from pathlib import Path
from typing import Any

from jit_context import system, user_files
from jit_context.checkout import project_of
from jit_context.errors import JitError
from jit_context.judge.jev.place import is_users_own
from jit_context.judge.judge import semantic_settings_path

EVERYWHERE = "*"
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# The judge's thresholds were chosen on this revision, and a later upload to the hub must not change what runs here.
PINNED_REVISIONS = {DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9"}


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
    path = Path(semantic_settings_path())
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with user_files.locked(path.parent):
        try:
            stored = {} if project == EVERYWHERE else _read()
        except JitError:
            stored = {}  # choosing again is how a damaged file is mended
        stored[project] = vars(choice) if choice else None
        if any(stored.values()):
            user_files.write({path: system.to_json(stored).encode()})
            path.chmod(0o600)
        else:
            user_files.write({path: None})  # with no file, a prompt loads nothing of this package


def _read() -> dict[str, Any]:
    system.load_libraries()
    try:
        file = user_files.read(Path(semantic_settings_path()), missing_ok=True)
        stored = system.from_json(file.text.strip()) if file.exists else {}
    except (user_files.Unreadable, ValueError) as error:
        raise _damaged() from error
    if not isinstance(stored, dict):
        raise _damaged()
    return stored


def _damaged() -> JitError:
    return JitError(f"{semantic_settings_path()} is damaged. Run `jit semantic on` or `jit semantic off` again.")
