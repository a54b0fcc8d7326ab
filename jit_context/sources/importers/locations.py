"""Where each tool keeps its rules, in the project's root or in any folder below it."""

import re
from pathlib import Path
from typing import NamedTuple

from jit_context.sources.project import Project

# By source. The last group that matches is the rule's name.
_PLACES = {
    "claude": r"\.claude/rules/(.+)\.md",
    "cursor": r"\.cursor/rules/(.+)\.mdc?|\.(cursorrules)",
    "copilot": r"\.github/(?:instructions/(.+)\.instructions|(copilot-instructions))\.md",
    "kiro": r"\.kiro/steering/(.+)\.md",
    "openhands": r"\.(?:agents/skills|openhands/(?:skills|microagents))/([^/]+)(?:/SKILL)?\.md",
    "cline": r"\.clinerules/(?!skills/|(?:.*/)?\.)(.+?)(?:\.mdc?|\.txt)?|\.(clinerules)",
    "windsurf": r"\.(?:windsurf|devin)/rules/(.+)\.md|\.(windsurfrules)",
    "hookify": r"\.claude/hookify\.([^/]+?)(?:\.local)?\.md",
    "claude-permissions": r"\.claude/(settings(?:\.local)?)\.json",
    "ignore-files": r"\.((?:cursor|gemini|cline|codeium|windsurf|roo|ai)ignore|aiexclude)",
}
SOURCES = tuple(_PLACES)
_PATTERNS = {source: re.compile(f"(.*/)?(?:{place})") for source, place in _PLACES.items()}
# These are looked in even where git ignores them, or where they are links.
_RULE_FOLDERS = (
    ".claude/rules",
    ".cursor/rules",
    ".github/instructions",
    ".kiro/steering",
    ".openhands",
    ".agents/skills",
    ".clinerules",
    ".windsurf/rules",
    ".devin/rules",
)


class RuleFile(NamedTuple):
    source: str
    file: str
    folder: str  # the part of the project that it belongs to, as "" or "web/"
    name: str


def as_rule_file(file: str) -> RuleFile | None:
    for source, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(file):
            folder = found[1] or ""
            return RuleFile(source, file, folder, folder + found[found.lastindex or 0])
    return None


def find_rule_files(project: Project) -> list[RuleFile]:
    """Return the rule files that git would list, and those in the root's usual places that it ignores."""
    root = Path(project.tree.root)
    paths = [*root.glob(".*"), *root.glob(".claude/*"), *root.glob(".github/*")]
    paths += [path for folder in _RULE_FOLDERS for path in (root / folder).rglob("*")]
    files = {*project.files, *(path.relative_to(root).as_posix() for path in paths if not path.is_dir())}
    return list(filter(None, map(as_rule_file, sorted(files))))
