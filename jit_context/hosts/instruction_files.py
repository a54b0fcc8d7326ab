"""Which instruction files each host loads by itself."""

from collections.abc import Collection
from typing import NamedTuple

SHARED_NAME = "AGENTS.md"
NAMES = (SHARED_NAME, "CLAUDE.md", "GEMINI.md")  # these count in any folder
# These are about the whole project, though they are not in its root.
IN_SETTINGS_FOLDERS = (".claude/CLAUDE.md", ".claude/AGENTS.md", ".github/copilot-instructions.md")
PERSONAL_NAMES = ("CLAUDE.local.md",)


class Loader(NamedTuple):
    title: str
    choices: tuple[tuple[str, ...], ...]  # in a folder, it loads the first of these groups of which it finds a file
    loads_nested: bool = True  # a subfolder's file too, once the agent has read something there
    most_bytes: int = 0  # it cuts a file off here; 0 if it does not

    def loads(self, present: Collection[str]) -> list[str]:
        """Return those of one folder's instruction files that the host loads."""
        found = ([name for name in group if name in present] for group in self.choices)
        return next(filter(None, found), [])


LOADERS = {
    "claude": Loader("Claude Code", (("CLAUDE.md", ".claude/CLAUDE.md"), ("AGENTS.md", ".claude/AGENTS.md"))),
    "codex": Loader("Codex", (("AGENTS.md",),), loads_nested=False, most_bytes=32 * 1024),
    "gemini": Loader("Gemini CLI", (("GEMINI.md",),)),
    "copilot": Loader("Copilot", ((*NAMES, ".github/copilot-instructions.md"),)),
    "opencode": Loader("OpenCode", (("AGENTS.md",), ("CLAUDE.md",))),
    "cursor": Loader("Cursor", (("AGENTS.md", "CLAUDE.md"),)),
}
