"""Where each tool keeps its rules, in the root or in any folder below it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from jit_context.sources.importers import hookify, rules

_PLACES = {
    "claude": r"\.claude/rules/(.+)\.md",
    "cursor": r"\.cursor/rules/(.+)\.mdc?|\.(cursorrules)",
    "copilot": r"\.github/(?:instructions/(.+)\.instructions|(copilot-instructions))\.md",
    "kiro": r"\.kiro/steering/(.+)\.md",
    "openhands": r"\.(?:agents/skills|openhands/(?:skills|microagents))/([^/]+)(?:/SKILL)?\.md",
    "hookify": r"\.claude/hookify\.([^/]+?)(?:\.local)?\.md",
}
CONVERTERS: dict[str, Callable[[rules.Rule], None]] = {
    "claude": rules.claude,
    "cursor": rules.cursor,
    "copilot": rules.copilot,
    "kiro": rules.kiro,
    "openhands": rules.openhands,
    "hookify": hookify.convert,
}
_PATTERNS = {source: re.compile(f"(.*/)?(?:{place})") for source, place in _PLACES.items()}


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
