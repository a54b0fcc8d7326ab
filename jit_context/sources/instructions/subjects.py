"""What a topic is about: the files and the commands whose use should bring it, and a line that describes it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from posixpath import normpath

import bracex
from markdown_it.tree import SyntaxTreeNode
from pathspec import GitIgnoreSpec

from jit_context.sources import markdown
from jit_context.sources.instructions.documents import is_within
from jit_context.sources.instructions.split import Topic
from jit_context.sources.project import as_glob, join

# "Use pnpm" has to reach an agent that is about to use npm.
_RIVALS = [["npm", "pnpm", "yarn", "bun"], ["pip", "uv", "poetry", "pipenv", "pdm"]]
_INSTALLS = ("install", "add")
_PROGRAMS_WITH_SUBCOMMANDS = """
    npm pnpm yarn bun npx bunx deno pip uv uvx poetry pipenv pdm hatch conda git gh glab docker podman kubectl helm
    terraform tofu gradle gradlew mvn mvnw bundle rake rails composer make just task cargo go dotnet bazel mix alembic
    turbo nx swift flutter
"""
_OTHER_PROGRAMS = """
    pytest tox nox jest vitest playwright ruff black mypy flake8 pyright eslint prettier biome tsc docker-compose rspec
    rubocop phpunit cmake ctest psql pre-commit golangci-lint gofmt rustfmt
"""
_WITH_SUBCOMMANDS = set(_PROGRAMS_WITH_SUBCOMMANDS.split())
PROGRAMS = _WITH_SUBCOMMANDS | set(_OTHER_PROGRAMS.split())
_RUNNERS = ("run", "exec", "compose")  # the word after one of these says what is run
_COMMANDS_OF_HEADING = {
    # A reminder arrives after its call, so one about commits has to come with `git add`.
    r"\b(commit(s|ting)?|git)\b": ["git add", "git commit"],
    r"\b(pull requests?|PRs?|pushing)\b": ["git push", "gh pr"],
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
_MOST_FOLDERS = 2  # a topic that cites more is a map of them, and about none
_BROAD_SHARE = 0.2  # of a folder's files
_FEW_FILES = 50
_SHORT_TOPIC_BYTES = 1200  # only so much may come with most of a folder's files, and only if its heading names them
_MOST_DESCRIPTION = 160
_LONGEST_SENTENCE = 280
_LONGEST_TERM = 90


class Paths:
    """The project's files and folders, found as a document in `folder` would name them."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self.folders = {str(folder) for file in self.files for folder in PurePosixPath(file).parents[:-1]}
        self._by_name = defaultdict(list)
        for path in sorted(self.files | self.folders):
            self._by_name[path.rpartition("/")[2]].append(path)

    def find(self, cited: str, folder: str) -> str | None:
        """From the folder, from the root, or else the only path below the folder that ends like this."""
        cited = cited.strip("/")
        for path in (normpath(join(folder, cited)), normpath(cited)):
            if path in self.files or path in self.folders:
                return path
        named = self._by_name.get(cited.rpartition("/")[2], [])
        below = [path for path in named if path.endswith(f"/{cited}") and is_within(path, folder)]
        return below[0] if len(below) == 1 else None

    def is_broad(self, glob: str, folder: str) -> bool:
        """Whether it takes in so much of the folder that most work there would touch it."""
        if not _is_wide(glob):
            return False
        inside = [file for file in self.files if is_within(file, folder)]
        matched = sum(1 for _ in GitIgnoreSpec.from_lines(bracex.expand(glob, keep_escapes=True)).match_files(inside))
        return matched > max(_FEW_FILES, _BROAD_SHARE * len(inside))

    def glob(self, word: str, folder: str) -> str | None:
        """The glob for a word that names a path inside the folder, with or without wildcards."""
        cited = word.lstrip("(\"'").rstrip(".,:;)\"'").removeprefix("./").partition("::")[0]
        if re.fullmatch(r"(\*\*/)?\*[\w.-]*\.(\w+|\{[\w,]+\})", cited):
            return anywhere_in(folder, cited.removeprefix("**/"))
        fixed = re.split(r"[^/]*[*<{]", cited)[0]
        path = self.find(fixed, folder) if re.search(r"\w[./]|[./]\w|^[A-Z]\w+file$|^justfile$", fixed) else None
        if not path or path == folder or not is_within(path, folder):
            return None
        rest = re.sub(r"<[^/>]*>", "*", cited[len(fixed) :])
        if not re.fullmatch(r"[\w*./-]*", rest):
            rest = ""
        return f"/{as_glob(path)}/{rest}" if path in self.folders else f"/{as_glob(path)}"


def anywhere_in(folder: str, name: str) -> str:
    return f"/{as_glob(folder)}/**/{name}" if folder else name


def globs_of(topic: Topic, paths: Paths, folder: str) -> list[str]:
    words = re.findall(r"\w+", topic.title.lower())
    in_heading = [anywhere_in(folder, _LANGUAGES[word]) for word in words if word in _LANGUAGES]
    in_heading += filter(None, (paths.glob(word.strip("`*"), folder) for word in topic.title.split()))
    subfolder = join(folder, "-".join(words))
    if subfolder in paths.folders:
        in_heading.append(f"/{as_glob(subfolder)}/")

    nodes = _nodes(topic.text)
    cited = [node.content for node in nodes if node.type == "code_inline" and " " not in node.content]
    cited += [word for node in nodes if node.type == "text" for word in node.content.split() if "/" in word]
    # A document is cited so that it will be read, and the topic is not about it.
    cited = [word for word in cited if not re.search(r"\.(mdx?|rst)\W*$", word)]
    globs = list(dict.fromkeys(filter(None, (paths.glob(word, folder) for word in cited))))
    wide = [glob for glob in globs if _is_wide(glob)]
    if len(wide) > _MOST_FOLDERS:
        files = [glob for glob in globs if glob not in wide]
        globs = files if len(files) > len(wide) else []
    if len(topic.text.encode()) > _SHORT_TOPIC_BYTES:
        in_heading = [glob for glob in in_heading if not paths.is_broad(glob, folder)]
    return list(dict.fromkeys(in_heading + [glob for glob in globs if not paths.is_broad(glob, folder)]))


def _is_wide(glob: str) -> bool:
    return glob.endswith("/") or "*" in glob


def commands_of(topic: Topic) -> list[str]:
    found = [
        command
        for heading, commands in _COMMANDS_OF_HEADING.items()
        if re.search(heading, topic.title, re.I)
        for command in commands
    ]
    for node in _nodes(topic.text):
        is_shell = node.type == "fence" and node.info.strip() in ("", "sh", "bash", "shell", "zsh", "console")
        if is_shell or (node.type == "code_inline" and " " in node.content):
            for command in re.split(r"&&|[;|\n]", re.sub(r"(^|\s)#.*", "", node.content)):
                found += _with_rivals(command_words(command))
    return list(dict.fromkeys(found))


def command_words(text: str) -> list[str]:
    """The words that say what a command does: `uv run pytest`, out of `CI=1 uv run pytest -x tests/`."""
    words = re.sub(r"^\s*(\$ )?(\w+=\S* )*", "", text).split()
    if words and re.fullmatch(r"(\./|(\./)?(bin|scripts)/)[\w./-]*\w", words[0]):
        return words[:1]
    if not words or words[0] not in PROGRAMS:
        return []
    length = 1
    if words[0] in _WITH_SUBCOMMANDS:
        length = 3 if words[1:2] and words[1] in _RUNNERS else 2
    kept = words[:length]
    is_whole = len(kept) == length and all(re.fullmatch(r"\w[\w:-]*", word) for word in kept)
    return kept if is_whole else []


def _with_rivals(words: list[str]) -> list[str]:
    if not words:
        return []
    rivals = next((family for family in _RIVALS if words[0] in family and words[-1] in _INSTALLS), [])
    return [" ".join(words), *(f"{rival} {_install_word(rival)}" for rival in rivals)]


def _install_word(program: str) -> str:
    return "install" if program in ("npm", "pip", "pipenv") else "add"


def describe(topic: Topic) -> str:
    """Its first sentence if it opens with one. Otherwise its heading, and the terms that it lists."""
    sections = markdown.sections(topic.text)
    blocks = [block.node for section in sections for block in section.blocks]
    first = markdown.gist(markdown.plain(blocks[0]), _LONGEST_SENTENCE) if blocks else ""
    if first and blocks[0].type == "paragraph" and not first.endswith((":", "…")):
        return first
    subheadings = [section.heading for section in sections if section.title in topic.subheadings]
    terms = list(dict.fromkeys(subheadings or _listed_terms(blocks) or commands_of(topic)))
    heading = re.sub(r"[`*]", "", topic.title)
    while len(terms) > 1 and len(heading + "; ".join(terms)) > _MOST_DESCRIPTION:
        terms.pop()
    joint = "; " if any(" " in term for term in terms) else ", "
    return f"{heading}: {joint.join(terms)}" if terms else heading


def _listed_terms(blocks: list[SyntaxTreeNode]) -> list[str]:
    """What each item of a list, row of a table, or line of a drawn tree of folders starts with."""
    terms = []
    for node in blocks:
        if node.type.endswith("_list"):
            terms += [_opening_words(markdown.plain(_leading_term(item) or item)) for item in node.children]
        elif node.type == "table":
            rows = [row for body in node.children[1:] for row in body.children]
            terms += [_opening_words(markdown.plain(row.children[0])) for row in rows]
        elif node.type == "fence":
            terms += re.findall(r"^[├└]─+ (\S+)", node.content, re.M)
    return [term for term in terms if term and len(term) <= _LONGEST_TERM]


def _opening_words(text: str) -> str:
    return re.split(r"[:;.](?: |$)| [-–—→(]", text)[0]


def _leading_term(item: SyntaxTreeNode) -> SyntaxTreeNode | None:
    inline = next((node for node in item.walk() if node.type == "inline"), None)
    first = next((node for node in inline.children if markdown.plain(node)), None) if inline else None
    return first if first and first.type in ("strong", "code_inline") else None


def _nodes(text: str) -> list[SyntaxTreeNode]:
    return [node for section in markdown.sections(text) for block in section.blocks for node in block.node.walk()]
