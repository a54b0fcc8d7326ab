"""Claude Code's `permissions.deny` and `permissions.ask`. Each item, such as `Bash(git push *)`, becomes a rule."""

import json
import re
import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

from jit_context import system
from jit_context.compiler.patterns import compile_match
from jit_context.compiler.problems import Broken, shorten
from jit_context.hosts.json_text import JsonText
from jit_context.sources.batch import Batch, file_stem
from jit_context.sources.draft import Frontmatter
from jit_context.sources.importers.locations import RuleFile
from jit_context.sources.project import as_our_glob

_MODES = {"deny": "block", "ask": "ask"}
_BODIES = {
    "deny": "The project's policy forbids this ({}). Do not work around it. Tell the user if it is needed.",
    "ask": "The project's policy is to ask before this ({}).",
}
_ITEM = re.compile(r"([A-Za-z*][A-Za-z0-9_*.:-]*)\s*(?:\((.*)\))?", re.S)
_FILE_TOOLS = {
    "read": "Read|Grep",
    "notebookread": "Read|Grep",
    "grep": "Grep",
    "glob": "Glob",
    **dict.fromkeys(["edit", "write", "multiedit", "notebookedit"], "Edit|Write"),
}
_PLAIN_WORDS = re.compile(r"\w[\w./@:=+~ -]*")
_SCRIPT_RUNNERS = r"((sh|bash|zsh|source|\.) )?(\./)?"  # the ways to start `./deploy.sh`
_DOWNLOADERS = "curl|wget|http|https|xh|aria2c"
_BY_HAND = "Write this rule by hand."


class _Trigger(NamedTuple):
    fields: Frontmatter
    difference: str = ""  # from what Claude Code does with the item


def convert(batch: Batch, rule_file: RuleFile, text: str) -> None:
    """Raises Broken if the file is not settings at all. An item that cannot be carried over is noted."""
    permissions = _permissions_in(text)
    items = list(dict.fromkeys(_items(permissions)))
    if items and rule_file.folder:
        raise Broken(f"Its rules hold only for sessions that start in {rule_file.folder}. Import them from there.")
    for kind, item in items:
        try:
            for trigger in _triggers(item):
                # The digest tells `Bash(rm)` from `Bash(rm *)`, wherever each stands in its list.
                name = f"{file_stem(f'{kind} {item}')[:50]}-{system.fingerprint(item)[:4]}"
                fields = {"title": f"{kind}: {item}", **trigger.fields, "mode": _MODES[kind]}
                batch.add("tools", name, fields, _BODIES[kind].format(f"`{item}`"))
                if trigger.difference:
                    batch.note("changed", rule_file.file, f"{item}: {trigger.difference}")
        except Broken as fault:
            batch.note("left out", rule_file.file, f"{shorten(item)}: {fault}")
    if items and permissions.get("allow"):
        batch.note("left alone", rule_file.file, "`allow` is not carried over, since jit never approves a call.")


def _permissions_in(text: str) -> dict[str, Any]:
    try:
        settings = JsonText(text).data
    except json.JSONDecodeError as error:
        raise Broken(f"It is not JSON ({error.msg}). Fix it.", error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise Broken(f"It cannot be read as JSON: {error}. Fix it.") from error
    permissions = (settings.get("permissions") or {}) if isinstance(settings, dict) else None
    if not isinstance(permissions, dict):
        raise Broken('It is not an object like {"permissions": {"deny": [...]}}. Fix it.')
    return permissions


def _items(permissions: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for kind in _MODES:
        listed = permissions.get(kind) or []
        for item in listed if isinstance(listed, list) else [listed]:
            yield kind, item.replace("\N{NO-BREAK SPACE}", " ").strip() if isinstance(item, str) else json.dumps(item)


def _triggers(item: str) -> list[_Trigger]:
    parts = _ITEM.fullmatch(item)
    if not parts or item in ("null", "true", "false"):
        raise Broken("It is not written as Tool or Tool(pattern). Fix it.")
    tool, pattern = parts[1], (parts[2] or "").strip()
    kind = tool.lower()
    if pattern in ("", "*", ":*"):
        is_whole_server = kind.startswith("mcp__") and kind.count("__") == 1 and not kind.endswith("*")
        return [_Trigger({"tool": f"{tool}__*" if is_whole_server else tool, "match": "~.*"})]
    if kind in ("bash", "powershell"):
        return [_on_command(tool, pattern)]
    if kind in _FILE_TOOLS:
        return [_Trigger({"tool": _FILE_TOOLS[kind], "globs": [_as_glob(pattern)]})]
    if kind == "webfetch" and pattern.startswith("domain:"):
        return _on_domain(pattern.removeprefix("domain:").strip())
    if kind in ("agent", "task", "skill") and not re.match(r"(model|isolation|run_in_background):", pattern):
        name = re.sub(r"[ :]\*$", "", pattern)  # what follows a skill's name is its arguments
        return [_Trigger({"tool": tool, "match": f"~^{_as_regex(name)}$"})]
    raise Broken(f"This kind of pattern has no equivalent. {_BY_HAND}")


def _on_command(tool: str, pattern: str) -> _Trigger:
    """A program that jit knows is matched as a command, so that its other spellings count. Any other is a regex."""
    if re.match(r"(run_in_background|dangerouslyDisableSandbox|timeout|description|command):(?!\*$)", pattern):
        raise Broken(f"A condition on a parameter has no equivalent. {_BY_HAND}")
    takes_more = pattern.endswith((":*", " *"))
    command = _unquoted(pattern[:-2] if takes_more else pattern)
    start = _SCRIPT_RUNNERS + _as_regex(command[2:]) if command.startswith("./") else _as_regex(command)
    regex = f"~^{start}" + ("( |$)" if takes_more else "$")
    words = command.removesuffix("*")
    compiled = compile_match(words)[0] if _PLAIN_WORDS.fullmatch(words) else {}
    if "command" not in compiled:
        return _Trigger({"tool": tool, "match": regex})
    if words != command:
        return _Trigger({"tool": tool, "match": [words, regex]})
    if not compiled.get("goes_on"):  # it ends in a program or a subcommand
        return _Trigger({"tool": tool, "match": words if takes_more else regex})
    # The last word of a plain match is a prefix, and `npm run deploy` does not forbid `npm run deploy-docs`.
    ends_in_flag = words.rpartition(" ")[2].startswith("-")
    fields = {"tool": tool, "match": words, "unless": [] if ends_in_flag else [f"~^{_as_regex(words)}[[:alnum:]._-]"]}
    return _Trigger(fields, "" if takes_more else "The entry also holds when the command has more arguments.")


def _unquoted(command: str) -> str:
    """Rules see a command's words without quotes, and with one space between them."""
    try:
        return " ".join(shlex.split(command) if '"' in command or "'" in command else command.split())
    except ValueError:
        return " ".join(command.split())


def _on_domain(domain: str) -> list[_Trigger]:
    if not re.fullmatch(r"[\w.*-]+", domain):
        raise Broken("It is not a domain's name. Write it as in WebFetch(domain:example.com).")
    host = _as_regex(domain, wildcard="[^/ ]*")
    address = rf"([a-z]+://)?([^/@ ]*@)?{host}\.?([:/?# ]|$)"
    return [
        _Trigger({"tool": "WebFetch", "match": f"~(?i)^{address}"}),
        _Trigger({"tool": "Bash", "match": f"~(?i)^({_DOWNLOADERS}) (.*[ =])?{address}"}),
    ]


def _as_regex(pattern: str, wildcard: str = ".*") -> str:
    literals = (re.sub(r"[\\.^$+?()\[\]{}|]", r"\\\g<0>", part) for part in re.split(r"\*+", pattern))
    return wildcard.join(literals)


def _as_glob(path: str) -> str:
    """In Claude Code, `//etc` is absolute, and both `/src` and `./src` start at the project's root."""
    if path.startswith("!"):
        raise Broken(f"An exception to another item has no equivalent. {_BY_HAND}")
    if path.startswith("../"):
        raise Broken("A path above the project has no equivalent. Write it from ~/ or from //.")
    return as_our_glob(path[1:] if path.startswith(("//", "./")) else path)
