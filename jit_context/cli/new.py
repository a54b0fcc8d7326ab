"""`jit new`: write one entry, with an option for each key."""

import os
import shlex
import subprocess
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from jit_context import system, user_files
from jit_context.cli import building
from jit_context.cli.output import Base, find_tree, say
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import Field, as_list, read_fields
from jit_context.compiler.keys import KEYS
from jit_context.compiler.pasted import read_match_list
from jit_context.compiler.problems import Broken
from jit_context.compiler.rows import fault_of
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import FACTS, MOST_BYTES
from jit_context.sources import manual
from jit_context.sources.draft import Frontmatter, Item, render

Values = list[str] | None

# What it means to give an option twice. Any other takes one value.
_JOINED_BY_COMMAS = ("keywords", "tool", "mode", "branch", "agent", "host")
_PARTED_BY_BARS = ("require", "forbid", "unless", "until", "command", "contains", "before")
_LISTS = ("match", "globs", "after", "within", "confirm", "levels", "rank_by")
_EXAMPLES = ("fires", "quiet")


class Dimension(StrEnum):
    vocabulary = "vocabulary"
    paths = "paths"
    tools = "tools"
    replies = "replies"


def _option(panel: str, help: str) -> object:
    return typer.Option(help=help, show_default=False, metavar="TEXT", rich_help_panel=panel)


_TEXT, _TRIGGER, _CONDITION, _ACTION, _JEV = "What it says", "What fires it", "Conditions", "What it does", "For Jev"


def command(
    context: typer.Context,
    dimension: Annotated[Dimension, typer.Argument(help="What fires it: a prompt, a path, a tool call or a reply.")],
    name: Annotated[str, typer.Argument(help="The file's name, such as no-force-push.")],
    title: Annotated[Values, _option(_TEXT, "What the entry is called.")] = None,
    description: Annotated[Values, _option(_TEXT, "When it applies.")] = None,
    body: Annotated[Values, _option(_TEXT, "Its text, in place of stdin or the editor.")] = None,
    source: Annotated[Values, _option(_TEXT, "A document that has its text, such as docs/db.md#migrations.")] = None,
    keywords: Annotated[Values, _option(_TRIGGER, "Words and phrases, with commas between. Default: the name.")] = None,
    always: Annotated[bool, typer.Option("--always", help="Every session's start.", rich_help_panel=_TRIGGER)] = False,
    tool: Annotated[Values, _option(_TRIGGER, "Tool names, joined by |. Default: Bash.")] = None,
    match: Annotated[Values, _option(_TRIGGER, "A regex. For tools, a command or substring, or ~ and a regex.")] = None,
    globs: Annotated[Values, _option(_TRIGGER, "Globs as in .gitignore, with commas between.")] = None,
    command: Annotated[Values, _option(_TRIGGER, "A command that the call runs.")] = None,
    before: Annotated[Values, _option(_TRIGGER, "A command that waits for the entry, or `edit` for its globs.")] = None,
    field: Annotated[Values, _option(_TRIGGER, "What --match is tried on: content, output or published.")] = None,
    scope: Annotated[Values, _option(_TRIGGER, "How a command is read: text, sql, printed or named.")] = None,
    rank_by: Annotated[Values, _option(_TRIGGER, "Text that prompts are ranked against, in place of the body.")] = None,
    unless: Annotated[Values, _option(_CONDITION, "A substring, or ~ and a regex, that silences it.")] = None,
    within: Annotated[Values, _option(_CONDITION, "Globs. It applies only in such a folder.")] = None,
    branch: Annotated[Values, _option(_CONDITION, "Globs. It applies only on such a branch.")] = None,
    contains: Annotated[Values, _option(_CONDITION, "Text that the touched file must hold.")] = None,
    on: Annotated[Values, _option(_CONDITION, "`write`, if only edits fire a path entry.")] = None,
    after: Annotated[Values, _option(_CONDITION, "Globs. It sleeps until such a file is edited.")] = None,
    until: Annotated[Values, _option(_CONDITION, "A command whose success puts it back to sleep.")] = None,
    only_if: Annotated[Values, _option(_CONDITION, f"A fact of the disk: {', '.join(FACTS)}.")] = None,
    agent: Annotated[Values, _option(_CONDITION, "The kinds of subagent that it is for, or `main`.")] = None,
    host: Annotated[Values, _option(_CONDITION, "The hosts that it is for, as `jit init --host` names them.")] = None,
    enabled: Annotated[Values, _option(_CONDITION, "`false` switches it off.")] = None,
    enabled_from: Annotated[Values, _option(_CONDITION, "The first release of jit in which it is on.")] = None,
    require: Annotated[Values, _option(_ACTION, "Flags that the command must have, joined by |.")] = None,
    forbid: Annotated[Values, _option(_ACTION, "Flags that the command must not have, joined by |.")] = None,
    mode: Annotated[Values, _option(_ACTION, "remind, block, ask, mask, once, repeat or shadow.")] = None,
    fires: Annotated[Values, _option(_ACTION, "An example on which it must fire.")] = None,
    quiet: Annotated[Values, _option(_ACTION, "An example on which it must not.")] = None,
    confirm: Annotated[Values, _option(_JEV, "A question that must be answered with yes.")] = None,
    applies: Annotated[Values, _option(_JEV, "What a yes means.")] = None,
    does_not_apply: Annotated[Values, _option(_JEV, "What a no means.")] = None,
    levels: Annotated[Values, _option(_JEV, "The levels of a score, from the least to the most.")] = None,
    threshold: Annotated[Values, _option(_JEV, "The score from which it fires.")] = None,
    ask_from: Annotated[Values, _option(_JEV, "The score from which a refusing rule asks the user.")] = None,
    routine: Annotated[Values, _option(_JEV, "`skip`, to leave routine calls unjudged.")] = None,
    auto_mode: Annotated[Values, _option(_JEV, "`shadow`, to only log while the host is in auto mode.")] = None,
    group: Annotated[Values, _option(_JEV, "Of the entries in one group, only the best is given.")] = None,
    label: Annotated[Values, _option(_JEV, "The label that the host's own classifier has for it.")] = None,
    user: Annotated[bool, typer.Option("--user", help="Make it a personal entry, for every project of yours.")] = False,
    base: Base = None,
) -> None:
    """Write an entry. Its body comes from stdin, or from your editor.

    It goes into `00-manual`, the folder for entries that you write yourself. Each key has an option of its name, and
    the values of a repeated option add up.
    """
    if user and base:
        raise JitError("--user and --base each say where the entry goes. Give one of them.")
    if always and dimension != "vocabulary":
        raise JitError("--always works only in vocabulary. Run `jit new vocabulary NAME --always`.")
    tree = Tree(system.home()) if user else find_tree(base)
    file = manual.new_file(tree, dimension, name)
    fields = _frontmatter(dimension, file, context.params)
    _check(tree, file, render(fields, ""))
    text = "\n\n".join(body) if body else _piped_text()
    _check(tree, file, render(fields, text))
    if user:
        manual.make_tree(tree.root)
    if notice := manual.add_entry(tree, file, render(fields, text)):
        say(notice, "yellow")
    path = Path(tree.folder, file)
    if not (text.strip() or source):
        _edit(path)
    report = building.rebuild(tree)
    report["problems"] = [problem for problem in report["problems"] if problem["file"] == file]
    building.print_problems(report)
    say(f"Wrote {path if user else os.path.relpath(path)}. Try it with `jit dry-run`.")
    raise typer.Exit(building.has_failed(report))


def _frontmatter(dimension: str, file: str, options: dict[str, Any]) -> Frontmatter:
    """Return the keys in the order of the options, with defaults for the title, the tool and the keywords."""
    words = Path(file).stem.replace("-", " ").replace("_", " ")
    given = {**options, "always": ["true"] if options["always"] else []}
    defaults = {"title": words[0].upper() + words[1:]}
    if dimension == "tools":
        defaults["tool"] = "Bash"
    if dimension == "vocabulary" and not (given["description"] or given["always"] or given["before"]):
        defaults["keywords"] = words
    keys = [key for key in command.__annotations__ if any(key in known for known in KEYS.values())]
    return {key: _added_up(key, [value for value in given[key] or [] if value]) or defaults.get(key) for key in keys}


def _added_up(key: str, values: list[str]) -> str | list[Item]:
    if key in _EXAMPLES:
        return [_example(value) for value in values]
    if key == "match":
        values = [text for value in values for text in _matches_in(value)]
    if len(values) < 2 or key in _JOINED_BY_COMMAS:
        return ", ".join(values)
    if key in _PARTED_BY_BARS:
        return [text for value in values for text in Form("", {key: Field(1, value)}).alternatives(key)]
    if key not in _LISTS:
        raise JitError(f"--{key.replace('_', '-')} takes one value, and was given {len(values)}. Nothing was written.")
    return list(values)


def _matches_in(value: str) -> list[str]:
    """`--match '[a, b]'` is a list, as it is in frontmatter."""
    form = Form("", {"match": Field(1, value)})
    read_match_list(form)
    return form.texts("match")


def _example(value: str) -> Item:
    """`{command: git commit, edited: a.rs}` sets a scene, as it does in frontmatter."""
    try:
        scene = read_fields([f"fires: {value}"])["fires"].value if value.startswith("{") else value
    except Broken as fault:
        raise JitError(f"{fault} Nothing was written.") from fault
    if not isinstance(scene, dict):
        return value
    return {name: text if isinstance(text, str) else ", ".join(as_list(text)) for name, text in scene.items()}


def _check(tree: Tree, file: str, text: str) -> None:
    if why := fault_of(tree, file, text):
        raise JitError(f"{why} Nothing was written.")


def _piped_text() -> str:
    if sys.stdin.isatty():
        return ""
    data = sys.stdin.buffer.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise JitError("The body is larger than 1 MB. Split it, or link to the long part. Nothing was written.")
    return user_files.decode(data, "stdin").text


def _edit(path: Path) -> None:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("vi" if sys.stdin.isatty() else "")
    if not editor:
        return
    try:
        subprocess.run([*shlex.split(editor), path], check=True)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise JitError(f"{editor} did not run through. Write the body in {path} yourself.") from error
