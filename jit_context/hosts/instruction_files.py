"""Which instruction files each host loads by itself. The hook may import this."""

from jit_context.hints import Collection

SHARED_NAME = "AGENTS.md"
NAMES = (SHARED_NAME, "CLAUDE.md", "GEMINI.md")  # these count in any folder
# These are about the whole project, though they are not in its root.
IN_SETTINGS_FOLDERS = (".claude/CLAUDE.md", ".claude/AGENTS.md", ".github/copilot-instructions.md")
PERSONAL_NAMES = ("CLAUDE.local.md",)


class Loader:
    def __init__(
        self, title: str, choices: list[tuple[str, ...]], loads_nested: bool = True, most_bytes: int = 0
    ) -> None:
        self.title = title
        self.choices = choices  # in a folder, it loads the first of these groups of which it finds a file
        self.loads_nested = loads_nested  # a subfolder's file too, once the agent has read something there
        self.most_bytes = most_bytes  # it cuts a file off here; 0 if it does not

    def loads(self, present: Collection[str]) -> list[str]:
        """Return those of one folder's instruction files that the host loads."""
        found = ([name for name in group if name in present] for group in self.choices)
        return next(filter(None, found), [])


LOADERS = {
    "claude": Loader("Claude Code", [("CLAUDE.md", ".claude/CLAUDE.md"), ("AGENTS.md", ".claude/AGENTS.md")]),
    "codex": Loader("Codex", [("AGENTS.md",)], loads_nested=False, most_bytes=32 * 1024),
    "gemini": Loader("Gemini CLI", [("GEMINI.md",)]),
    "copilot": Loader("Copilot", [(*NAMES, ".github/copilot-instructions.md")]),
    "opencode": Loader("OpenCode", [("AGENTS.md",), ("CLAUDE.md",)]),
    "cursor": Loader("Cursor", [("AGENTS.md", "CLAUDE.md")]),
}
