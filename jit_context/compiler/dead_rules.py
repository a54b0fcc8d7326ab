"""Try each refusing rule on its own examples, through the real matcher, and announce one that refuses none.

It stays in force, because it may still refuse some call that is less obvious.
"""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from jit_context import system
from jit_context.checkout import top_of
from jit_context.compiler import own_examples
from jit_context.compiler.entry_rows import add_entry
from jit_context.compiler.examples import Example
from jit_context.compiler.index_writer import IndexWriter
from jit_context.compiler.layers import Reading
from jit_context.compiler.own_examples import Scene
from jit_context.compiler.problems import Problem, shorten
from jit_context.compiler.scenes import make_event, scene_for
from jit_context.index import places
from jit_context.index.stamp import PROGRAM
from jit_context.index.table import Table
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge
from jit_context.match.context import Context
from jit_context.match.parsed_call import ParsedCall
from jit_context.match.rules import match_rules
from jit_context.model import tools
from jit_context.model.entry import Entry
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict

# What the call alone decides. Keys such as `after` and `confirm` depend on more, and are taken as met.
_ABOUT_THE_CALL = (
    *("file", "action", "tools", "field", "scope"),
    *("match", "paths", "require", "forbid", "unless", "command", "contains"),
)
_WITHOUT_FILES = frozenset([tools.WEB_FETCH, tools.SKILL, tools.AGENT])
_WORTH_REMEMBERING = 100  # with so many rules, one that has passed is not tried again until it changes
_ENOUGH_TRIES = 200  # a rule that has refused none of so many is dead enough to be named


def announce_dead_rules(tree: Tree, reading: Reading) -> None:
    already_named = {problem.file for problem in reading.problems if problem.announced}
    rules = [entry for entry in reading.entries if entry.can_refuse and entry.file not in already_named]
    record = places.cache_path(tree.root, "live-rules")
    known_alive = set(system.read_text(record).split()) if len(rules) >= _WORTH_REMEMBERING else set()
    alive = []
    stage = _stage(tree.root)
    for entry in rules:
        version = system.digest(f"{PROGRAM} {vars(entry)}")
        try:
            message = "" if version in known_alive else _why_dead(stage, entry, reading.examples[entry.id])
        except Exception:  # a slow pattern, which refuses anyway; and no fault here may stop the other rules
            continue
        if message:
            line = reading.trigger_lines[entry.file]
            reading.problems.append(Problem("warning", entry.file, line, message, announced=True))
        else:
            alive.append(version)
    if len(rules) >= _WORTH_REMEMBERING:
        with suppress(OSError):
            system.replace(record, "\n".join(alive).encode())


def _stage(root: str) -> Tree:
    """Where the examples are played. The personal tree's rules are about projects, and a nested tree lies in one."""
    if system.relative(system.home(), root) is not None:
        return Tree(f"{system.home()}/example-project")
    stage = Tree(root)
    top = top_of(root)
    if top and top != system.home():
        stage.project = top
    return stage


def _why_dead(stage: Tree, entry: Entry, examples: list[Example]) -> str:
    given = [scene_for(entry, example.scene) for example in examples if example.fires]
    if given:
        return _why_none_is_refused(stage, entry, given, "Fix the rule or its examples.")
    for pattern in entry.match.get("any", [entry.match]) if entry.match else [None]:
        part = Entry(vars(entry) | {"match": pattern, "contains": []})  # an example's file is not there to look into
        mend = "Fix it, or show what it is for with a `fires` example."
        if message := _why_none_is_refused(stage, part, own_examples.scenes(part, stage.root), mend):
            return message
    return _why_nothing_is_read(entry) if entry.contains else ""


def _why_nothing_is_read(entry: Entry) -> str:
    """`contains` looks only into files of the project."""
    globs = [glob["text"] for glob in entry.paths if not glob.get("exclude")]
    if globs and all(glob.startswith(("~/", "../")) for glob in globs):
        return "This rule never fires: `contains` reads no file outside the project, and `globs` has no other."
    if all(tools.names_of(name) & _WITHOUT_FILES for name in entry.tools):
        return "This rule never fires: `contains` looks into the files of a call, and its `tool` touches none."
    return ""


def _why_none_is_refused(stage: Tree, entry: Entry, scenes: Iterable[Scene], mend: str) -> str:
    tree = _tree_of_one_rule(stage, entry)
    first_failure = ""
    for scene in islice(scenes, _ENOUGH_TRIES):
        hit = _try(tree, scene)
        if hit and hit.stops and not hit.held:
            return ""
        first_failure = first_failure or _describe(scene, hit)
    if not first_failure:
        return ""
    return f"This rule does not refuse its own example, {first_failure}. It may never fire. {mend}"


def _tree_of_one_rule(stage: Tree, entry: Entry) -> Tree:
    """With an index of its own, so that the time for each rule does not grow with the number of others."""
    writer = IndexWriter()
    add_entry(writer, Entry({name: value for name, value in vars(entry).items() if name in _ABOUT_THE_CALL}))
    tree = Tree(stage.root)
    tree.project = stage.project
    tree.tables["tools"] = Table(writer.render())
    return tree


def _try(tree: Tree, scene: Scene) -> Hit | None:
    event = make_event(scene, tree.root)
    if event is None or event.call is None:
        return None
    event.home = system.home()
    context = Context(tree, event, ParsedCall(event), Session(), Judge(), Verdict())
    return next(iter(match_rules(context)), None)


def _describe(scene: Scene, hit: Hit | None) -> str:
    subject = shorten(" ".join((scene.get("content") or scene.get("command") or scene.get("file", "")).split()), 80)
    reason = f" ({hit.held_by})" if hit and hit.held else ""
    return f"{scene.get('tool', '').capitalize()} with `{subject}`{reason}"
