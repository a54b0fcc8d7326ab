"""Where a host keeps its settings. Each `files.py` is a module that fits this. Only type checkers import it.

The hook loads these modules, so they import only built-in modules and our own.
"""

from jit_context.hints import Protocol


class Files(Protocol):
    NAME: str
    FOLDER: str  # of its settings in a project, such as ".claude"
    RESULT_EVENT: str  # its name for the event after a call

    def user_folder(self) -> str:
        """Of its settings for every project."""

    def hook_files(self, root: str) -> dict[str, str]:
        """By scope, the files that `jit init` writes for this project."""

    def loaded_files(self, start: str) -> list[str]:
        """Every file that can hold its hooks or switch them off, for a session that starts in this folder."""

    def borrowed_files(self, start: str) -> list[str]:
        """The files of other hosts whose hooks it runs too."""

    def commands_in(self, path: str) -> dict[str, list[str]]:
        """By event, the commands in one such file that run our hook."""
