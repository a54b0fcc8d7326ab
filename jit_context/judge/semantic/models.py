"""What is slow to load. A process that answers many events keeps one `Models`, and gives it to each event's judge."""

from __future__ import annotations

from jit_context import system
from jit_context.errors import JitError
from jit_context.hints import TYPE_CHECKING

if TYPE_CHECKING:
    from jit_context.judge.semantic.encoder import Encoder
    from jit_context.judge.semantic.settings import Choice


INSTALL = "Install jit-context[semantic]: in its clone, run `pipx install --force '.[semantic]'`, or the like with uv."


class Models:
    """It holds the model that was used last, and nothing of any event. Until then, it imports nothing."""

    def __init__(self) -> None:
        self._loaded: tuple[str, Encoder] | None = None

    def encoder(self, choice: Choice) -> Encoder:
        """Loaded anew if the model's files have changed. Raises JitError, or whatever the libraries raise."""
        version = choice.version
        if self._loaded is None or self._loaded[0] != version:
            if not (system.exists(choice.network) and system.exists(choice.tokenizer)):
                raise JitError(f"The files of {choice.name} are gone. Run `jit semantic on` again.")
            require_libraries()
            from jit_context.judge.semantic.encoder import Encoder

            self._loaded = version, Encoder(choice.network, choice.tokenizer)
        return self._loaded[1]


def require_libraries() -> None:
    """Raises JitError."""
    system.load_libraries()
    try:
        import jit_context.judge.semantic.encoder  # noqa: F401
    except ImportError as error:
        raise JitError(f"The `semantic` extra is missing ({error}). {INSTALL}") from error


def describe_failure(error: Exception) -> str:
    if isinstance(error, JitError):
        return str(error)
    cause = str(error).strip().partition("\n")[0][:200].rstrip(".")
    return f"The model failed ({type(error).__name__}: {cause}). Run `jit semantic on` again."
