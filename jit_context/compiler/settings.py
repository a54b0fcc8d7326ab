"""The tree's `config.env`."""

import io
import re
from dataclasses import dataclass, field

from jit_context import system, user_files
from jit_context.compiler.frontmatter import without_smart_quotes
from jit_context.compiler.patterns import compile_regex
from jit_context.compiler.problems import Broken, Level, Problem, shorten
from jit_context.compiler.releases import is_newer_than_this, read_version
from jit_context.index.tree import Tree
from jit_context.model import limits
from jit_context.model.entry import Pattern
from jit_context.version import VERSION

FILE = "config.env"
LEAST_VERSION, INSTALL_COMMAND = "JIT_MIN_VERSION", "JIT_INSTALL_COMMAND"
BACKLOG = "JIT_BACKLOG_KB"
_LONGEST_COMMAND = 280  # so that a notice can show it whole
_SWITCH = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}


@dataclass
class Settings:
    blacklist: Pattern | None = field(
        default_factory=lambda: compile_regex("^(count|output|input|name|file|files)$")[0]
    )
    vocabulary_on_paths: bool = False
    module_prefix: str = "src/"
    backlog_bytes: int = limits.BACKLOG.most  # 0 for no limit
    least_version: str = ""
    least_version_line: int = 1
    install_command: str = ""  # only ever shown
    problems: list[Problem] = field(default_factory=list)

    def complain(self, level: Level, line: int, message: str) -> None:
        self.problems.append(Problem(level, FILE, line, message))


def read_settings(tree: Tree) -> Settings:
    settings = Settings()
    if not system.exists(f"{tree.folder}/{FILE}"):
        return settings
    from dotenv.parser import parse_stream

    try:
        data = tree.read(FILE, limits.SETTINGS.most)
        if len(data) > limits.SETTINGS.most:
            settings.complain("error", 1, limits.SETTINGS.notice())
            return settings
        text = user_files.decode(data).text
    except (OSError, user_files.Unreadable) as error:
        cause = f"{error.strerror}. Make it a file in the tree." if isinstance(error, OSError) else error.reason
        settings.complain("error", 1, f"{cause} Its settings are not in force.")
        return settings
    for binding in parse_stream(io.StringIO(text)):
        typed = binding.original.string
        line = binding.original.line + typed[: len(typed) - len(typed.lstrip())].count("\n")
        try:
            if binding.error or (binding.key and binding.value is None):
                raise Broken("This line is not NAME=value. Fix it.")
            if binding.key:
                _apply(settings, binding.key.upper(), without_smart_quotes(binding.value or ""), line)
        except Broken as fault:
            settings.complain("error", line, f"{fault} This setting is not in force.")
    if is_newer_than_this(settings.least_version):
        needs = f"These entries need jit {settings.least_version} or later, and this is {VERSION}"
        upgrade = f"Upgrade it: {settings.install_command}" if settings.install_command else "Upgrade jit-context."
        settings.complain("error", settings.least_version_line, f"{needs}, so some may not be in force. {upgrade}")
    return settings


def _as_prefix(value: str) -> str:
    """`lib`, `./lib/` and `lib\\` are one folder. `src/mod_` is the start of a folder's name."""
    path = "/".join(name for name in re.split(r"[/\\]", value.strip()) if name not in ("", "."))
    return path if not path or value.endswith(("_", "-")) else f"{path}/"


def _apply(settings: Settings, name: str, value: str, line: int) -> None:
    if name == "DYNAMIC_RULES_KEYWORD_BLACKLIST":
        try:
            settings.blacklist = compile_regex(value)[0] if value else None
        except Broken as fault:
            raise Broken(f"{name}: {fault}") from fault
    elif name == "DYNAMIC_RULES_VOCAB_PATHS":
        if value and value.lower() not in _SWITCH:
            raise Broken(f'{name}: "{shorten(value)}" is neither 0 nor 1.')
        settings.vocabulary_on_paths = _SWITCH.get(value.lower(), False)
    elif name == "DYNAMIC_RULES_MODULE_PREFIX":
        settings.module_prefix = _as_prefix(value)
    elif name == BACKLOG:
        size = re.fullmatch(r"([0-9]{1,9})\s*(?:kb?)?", value.strip(), re.IGNORECASE)
        if value and not size:
            raise Broken(
                f'{name}: "{shorten(value)}" is not a whole number of kilobytes. Write 100, or 0 for no limit.'
            )
        settings.backlog_bytes = int(size[1]) * 1000 if size else limits.BACKLOG.most
    elif name == LEAST_VERSION:
        try:
            settings.least_version, settings.least_version_line = read_version(value) if value else "", line
        except Broken as fault:
            raise Broken(f"{name}: {fault}") from fault
    elif name == INSTALL_COMMAND:
        value = value.replace("\N{NO-BREAK SPACE}", " ")  # as copied from a web page
        if len(value) > _LONGEST_COMMAND or not value.isprintable():
            raise Broken(f"{name}: write it as one line of at most {_LONGEST_COMMAND} printable characters.")
        settings.install_command = value.strip()
    elif any(word in name for word in ("JEV", "TYPESAFE", "API_KEY")):
        settings.complain("warning", line, f"{name} is ignored: a repository cannot set up Jev. Use `jit jev`.")
    else:
        matching = "DYNAMIC_RULES_KEYWORD_BLACKLIST, _VOCAB_PATHS and _MODULE_PREFIX"
        known = f"{BACKLOG}, {LEAST_VERSION}, {INSTALL_COMMAND}, {matching}"
        settings.complain("warning", line, f"{shorten(name)} is not a setting. The settings are {known}.")
