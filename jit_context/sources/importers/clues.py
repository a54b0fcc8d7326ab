"""Choose a section's trigger from the paths, commands and terms in it.

A trigger that misses hides an instruction, where `always` only costs bytes. So a clue counts only if it is in the
heading, or in a fair share of the section's points.
"""

import re
from collections.abc import Callable, Iterable
from posixpath import normpath

from markdown_it.tree import SyntaxTreeNode

from jit_context.index.terms import terms
from jit_context.sources import markdown
from jit_context.sources.distinctive import is_distinctive, phrases
from jit_context.sources.draft import Frontmatter
from jit_context.sources.project import Project, as_glob, join

Trigger = tuple[str, Frontmatter]
ALWAYS: Trigger = ("vocabulary", {"always": "true"})

# "Use pnpm" has to reach an agent that is about to use npm, so a program stands for its whole family.
_FAMILIES = [
    "npm pnpm yarn bun npx",
    "pip uv poetry pipenv pdm python python3 pytest",
    "pytest tox nox unittest",
    "jest vitest playwright",
    "ruff black mypy flake8 pyright",
    "eslint prettier tsc",
    "docker docker-compose podman",
    "kubectl helm",
    "terraform tofu",
    "gradle gradlew mvn mvnw",
    "bundle rake rails rspec",
    "composer phpunit",
    *["make", "just", "cargo", "go", "dotnet", "bazel", "cmake", "mix", "gh", "psql", "alembic"],
]
_RELATIVES = {name: family.split() for family in _FAMILIES for name in family.split()}
_TOPICS = {
    # Reminders arrive after the call, so those on commits have to come with `git add`.
    r"\b(commits?|committing|pull requests?|PRs?)\b": ["git add", "git commit", "git push", "gh pr"],
    r"^git\b": ["git"],
}
_LANGUAGES = {
    "python": "*.py",
    "rust": "*.rs",
    "typescript": "*.{ts,tsx}",
    "javascript": "*.{js,jsx,mjs,cjs}",
    "java": "*.java",
    "kotlin": "*.kt",
    "ruby": "*.rb",
    "php": "*.php",
    "css": "*.{css,scss}",
    "sql": "*.sql",
}
# An agent that does not know of a duty never runs the command that would tell it.
_DUTY = re.compile(r"\b(always run|must run|before (you )?(finish|commit|push|submit|open)|after (you|\w+ing)\b)", re.I)
_FAIR_SHARE = 0.5


class Clues:
    def __init__(self, project: Project, folder: str) -> None:
        self.project = project
        self.folder = folder

    def trigger(self, trail: list[str], section: markdown.Section) -> Trigger:
        points = [point for block in section.blocks for point in _points(block.node)]
        prose = " ".join(map(markdown.plain, points))
        globs = next(filter(None, map(self._in_heading, reversed(trail))), []) or _mostly(points, self._in_point)
        if globs and (trail or self.folder):
            return "paths", {"globs": globs}
        if self.folder:
            return "paths", {"globs": f"/{as_glob(self.folder)}/"}
        if not trail:
            return ALWAYS
        topic = next((names for words, names in _TOPICS.items() if re.search(words, trail[-1], re.I)), [])
        if _DUTY.search(f"{trail[-1]} {prose}") and any(map(self._commands, points)):
            return ALWAYS
        if commands := topic or _mostly(points, self._commands):
            match = "|".join(command.replace(".", r"\.") for command in commands)
            return "tools", {"tool": "Bash", "match": f"~^({match})( |$)", "mode": "once"}
        # A heading's word is a term of the project, not of the document, only if the text uses it too.
        named = [name for heading in trail for name in phrases(heading) if is_distinctive(name)]
        if keywords := [name for name in named if terms(name) & terms(prose)]:
            words = [word for name in keywords for word in name.split() if is_distinctive(word)]
            return "vocabulary", {"keywords": ", ".join(dict.fromkeys(keywords + words + _mostly(points, _names)))}
        return ALWAYS

    def _in_heading(self, heading: str) -> list[str]:
        languages = [_LANGUAGES[word] for word in re.findall(r"\w+", heading.lower()) if word in _LANGUAGES]
        return self._globs(word for word in heading.split() if "/" in word or "." in word) or self._globs(languages)

    def _in_point(self, point: SyntaxTreeNode) -> list[str]:
        if self._commands(point) and not self.folder:
            return []  # its paths are the command's arguments
        words = [word for word in markdown.plain(point).split() if "/" in word]
        return self._globs([*(code for code in _code(point) if " " not in code), *words])

    def _globs(self, words: Iterable[str]) -> list[str]:
        globs = []
        for word in words:
            path = word.lstrip("(\"'").rstrip(".,:;)\"'").removeprefix("./")
            fixed = re.split(r"[^/]*[*<{]", path)[0]
            if re.fullmatch(r"(\*\*/)?\*[\w.-]*\.(\w+|\{[\w,]+\})", path):
                globs.append(f"/{as_glob(self.folder)}/**/{path.removeprefix('**/')}" if self.folder else path)
            elif fixed.strip("./") and not path.lower().endswith(".md"):  # a document is named to be read
                places = [normpath(join(base, fixed.lstrip("/"))) for base in (self.folder, "")]
                found = [place for place in places if not place.startswith("..") and self.project.has(place)]
                rest = re.sub(r"<[^/>]*>", "*", path[len(fixed) :])
                globs += [f"/{as_glob(place)}" + f"/{rest}" * bool(rest) for place in found[:1]]
        return list(dict.fromkeys(globs))

    def _commands(self, point: SyntaxTreeNode) -> list[str]:
        found = []
        for line in _code(point):
            for command in re.split(r"&&|[;|]", line.removeprefix("$ ")):
                first = next((word for word in command.split() if "=" not in word), "")
                name = first.rpartition("/")[2]
                is_script = first.startswith(("./", "bin/", "scripts/")) and re.fullmatch(r"[\w.-]+", name)
                found += _RELATIVES.get(name) or ([name] if is_script and " " in line.strip() else [])
        return found


def _points(node: SyntaxTreeNode) -> list[SyntaxTreeNode]:
    """A paragraph, a code block, or each item of a list or table. A lead-in makes no point of its own."""
    if node.type.endswith("_list"):
        return node.children
    if node.type == "table":
        return [row for part in node.children[1:] for row in part.children]
    leads_in = markdown.plain(node).endswith(":") and not _code(node) and not _DUTY.search(markdown.plain(node))
    return [] if leads_in or node.type in ("hr", "html_block") else [node]


def _code(point: SyntaxTreeNode) -> list[str]:
    pieces = [node.content for node in point.walk() if node.type in ("code_inline", "fence", "code_block")]
    return [line.strip() for piece in pieces for line in piece.splitlines()]


def _names(point: SyntaxTreeNode) -> list[str]:
    return [code for code in _code(point) if re.fullmatch(r"([A-Z][a-z]+){2,}", code) and is_distinctive(code)]


def _mostly(points: list[SyntaxTreeNode], find: Callable[[SyntaxTreeNode], list[str]]) -> list[str]:
    found = [clues for clues in map(find, points) if clues]
    return list(dict.fromkeys(clue for clues in found for clue in clues)) * (len(found) >= _FAIR_SHARE * len(points))
