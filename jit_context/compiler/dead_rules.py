"""Try each refusing rule on its own examples, through the real matcher, and announce one that refuses none.

It stays in force, because it may still refuse some call that is less obvious. A rule without `fires` examples is tried
on calls that are made from its own words.
"""

import random
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from jit_context import system
from jit_context.checkout import top_of
from jit_context.compiler import ere
from jit_context.compiler.entry_rows import add_entry
from jit_context.compiler.examples import Example, make_event, scene_for
from jit_context.compiler.index_writer import IndexWriter
from jit_context.compiler.layers import Reading
from jit_context.compiler.patterns import expand_braces
from jit_context.compiler.problems import Problem, shorten
from jit_context.index import places
from jit_context.index.pattern import search
from jit_context.index.table import Table
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge
from jit_context.match.context import Context
from jit_context.match.parsed_call import ParsedCall
from jit_context.match.rules import match_rules
from jit_context.model import tools
from jit_context.model.entry import AS_TEXT, NAMED, Entry, Pattern
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict
from jit_context.shell.programs import look_up
from jit_context.system import PROGRAM

_FILLERS = ("example", "z9")  # two, in case a rule makes an exception for one
_TRIES = 12
_LIKELY_CHARACTERS = "a1 /.-_A=:,;|&\n"
Scene = dict[str, str]
_PROGRAM = "some-program"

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
    """Return where the examples are played. Personal rules are about projects, and a nested tree lies in one."""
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
        if message := _why_none_is_refused(stage, part, _own_scenes(part, stage.root), mend):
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
    """Give the rule an index of its own, so that the time for each rule does not grow with the number of others."""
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


def _samples_of_text(pattern: Pattern) -> Iterator[str]:
    if "regex" not in pattern:
        yield pattern["text"]
        if " * " in pattern["text"]:  # which may stand for a program's subcommands
            yield pattern["text"].replace(" * ", f" {_FILLERS[0]} ")
        return
    tree = ere.Parser(pattern["text"]).tree
    chance = random.Random(0)
    for number in range(_TRIES):
        yield _spell_out(tree, chance, gap=(" ", " example ", "", "z9")[number % 4])


def _spell_out(node: ere.Node, chance: random.Random, gap: str) -> str:
    """`gap` stands for each `.*`."""
    if node.kind == "char":
        return node.text
    if node.kind == "any":
        return "a"
    if node.kind == "set":
        return _member(node.text)
    if node.kind == "repeat":
        repeated = node.branches[0][0]
        if repeated.kind == "any" and node.most is None and len(gap) >= node.least:
            return gap
        times = node.least if node.least == node.most else node.least + chance.randint(0, 1)
        return "".join(_spell_out(repeated, chance, gap) for _ in range(times))
    if node.kind == "group" and node.text in ("?:", "?i:"):
        return "".join(_spell_out(part, chance, gap) for part in chance.choice(node.branches))
    return ""  # an anchor or a look-around


@lru_cache(maxsize=256)
def _member(spelling: str) -> str:
    return next((char for char in _LIKELY_CHARACTERS + spelling if re.fullmatch(spelling, char, re.S)), "")


def _samples_of_glob(glob: str) -> Iterator[str]:
    """Give each path that the glob spells, and a file in it and below it, in case it is a folder."""
    for single in expand_braces(glob):
        for filler in _FILLERS:
            path = _fill_in(single, filler)
            if not path.endswith("/"):
                yield path
            yield f"{path.rstrip('/')}/{filler}.txt"
            yield f"{path.rstrip('/')}/{filler}/{filler}"


def _fill_in(glob: str, filler: str) -> str:
    def stand_in(found: re.Match[str]) -> str:
        wildcard = found[0]
        if wildcard.startswith("\\"):
            return wildcard[1]
        if wildcard.startswith("[") and wildcard[1] not in "!^":
            return wildcard[1]
        return filler if wildcard.startswith("*") else filler[0]

    return re.sub(r"\\.|\*+|\?|\[[^\]]+\]", stand_in, glob)


def _own_scenes(entry: Entry, root: str) -> Iterator[Scene]:
    """Make the calls that the rule is plainly about. There are none if no call is obvious. Raises TimeoutError.

    A call is given only if the rule's bare patterns take it in. So a rule that refuses none of them is held back by
    something else: the shell's reading of the command, an `unless`, an excluding glob, or a tool with no such subject.
    """
    names = [tools.BASH if name == "*" else name.replace("*", "example") for name in entry.tools]
    if entry.tools == ["*"]:
        names += [tools.WRITE, "mcp__example__write_file"]
    has_unknown_files = entry.paths and not set(names) <= set(tools.known_names())
    if entry.scope not in ("", AS_TEXT, NAMED) or has_unknown_files or (entry.command and entry.field != "subject"):
        return
    if entry.command and not _given_commands(entry):
        return
    for tool in names:
        kinds = tools.names_of(tool)
        if entry.field == "content":
            yield from _written(entry, tool, root)
        elif entry.field == "published" and not entry.paths:
            yield from _published(entry, tool)
        elif entry.field != "subject":
            return
        elif tools.BASH in kinds:
            yield from ({"tool": tool, "command": command} for command in _with_command(entry, _commands(entry, root)))
        elif entry.command and kinds & tools.FILE_TOOLS:
            yield from ({"tool": tools.BASH, "command": command} for command in _commands_on_files(entry, root))
        elif kinds & (tools.FILE_TOOLS | tools.SEARCHING_TOOLS):
            yield from (_on_file(tool, path) for path in _files(entry, root))
        else:
            yield from ({"tool": tool, "command": text} for text in _texts(entry))


def _on_file(tool: str, path: str, content: str = "") -> Scene:
    if tool == tools.PATCH:
        return {"tool": tool, "command": f"*** Add File: {path}\n+{content}"}
    return {"tool": tool, "file": path, "content": content}


def _takes_in(pattern: Pattern | None, text: str) -> bool:
    """A pattern that names a known program is not a substring, and is always made into a command of its own."""
    return pattern is None or "command" in pattern or search(pattern, text)


def _texts(entry: Entry) -> Iterator[str]:
    """Give texts that `match` matches, with something forbidden if anything is, and then with more after it."""
    for sample in _samples_of_text(entry.match) if entry.match else _FILLERS:
        for forbidden in entry.forbid or [""]:
            for more in ("", *_FILLERS):
                text = " ".join(filter(None, [sample, forbidden.rstrip("*"), more]))
                if _takes_in(entry.match, text):
                    yield text


def _paths(entry: Entry, root: str) -> Iterator[str]:
    for glob in entry.paths:
        if not glob.get("exclude"):
            for path in _samples_of_glob(glob["text"]):
                if search(glob, path.removeprefix(".").removeprefix("/")) or search(glob, path):
                    yield _placed(path, root)


def _placed(path: str, root: str) -> str:
    """A leading slash stands for the project's root, unless its author has plainly spelt that out."""
    first_folder = path.lstrip("/").partition("/")[0]
    if path.startswith(root + "/") and not system.exists(f"{root}/{first_folder}"):
        return path
    return path.lstrip("/")


def _files(entry: Entry, root: str) -> Iterator[str]:
    if entry.forbid:
        return  # where in a path it should stand is not obvious
    if entry.paths:
        yield from (path for path in _paths(entry, root) if not entry.match or search(entry.match, path))
    elif entry.match:
        for sample in _samples_of_text(entry.match):
            for filler in ("", *_FILLERS):
                before = "" if sample.startswith(root + "/") else filler
                for path in (sample.strip() + filler, before + sample.strip() + filler):
                    if search(entry.match, path) and path.strip("/.") and "//" not in path and "./" not in path[1:]:
                        yield _placed(path, root)


def _commands(entry: Entry, root: str) -> Iterator[str]:
    for text in _texts(entry):
        if not entry.paths:
            yield from _spellings(text, is_regex=bool(entry.match and "regex" in entry.match))
            continue
        for path in _paths(entry, root):
            word = path if path.startswith(("/", "~/")) else f"./{path}"
            for command in (f"{text} {word}", f"{text} > {word}", f"{_PROGRAM} {text} {word}"):
                if _takes_in(entry.match, command):
                    yield command


def _with_command(entry: Entry, texts: Iterable[str]) -> Iterator[str]:
    """`command` may name the same program as `match`, a wrapper of it, or the words that it leaves open."""
    for text in texts:
        words = text.split(" ")
        for command in _given_commands(entry):
            for replaced in range(len(words) + 1):
                yield " ".join([command, *words[replaced:]])
            yield f"{text} {command}"
        yield text


def _commands_on_files(entry: Entry, root: str) -> Iterator[str]:
    """Where a program takes its file is not known, so a redirect will do."""
    for path in _files(entry, root):
        word = path if path.startswith("~/") else shlex.quote(path)
        for command in _given_commands(entry):
            yield from (f"{command} {word}", f"{command} > {word}", f"{command} < {word}")


def _given_commands(entry: Entry) -> list[str]:
    """Return an example of each item of `command`."""
    patterns = [one for pattern in entry.command for one in pattern.get("any", [pattern])]
    return [text for pattern in patterns for text in list(_samples_of_text(pattern))[:2] if _takes_in(pattern, text)]


def _spellings(text: str, is_regex: bool) -> Iterator[str]:
    """Spell the text as a command. If it names no known program, also spell it as a part of one, and as input."""
    yield text
    feeder, bar, fed = text.partition(" | ")
    if bar:
        yield f'{fed} "$({feeder})"'
    program, _, rest = text.strip().partition(" ")
    if not look_up(program):
        yield f"{_PROGRAM} {text}"
        yield f"{_PROGRAM} {shlex.quote(text)}"
    elif '"' not in text and "'" not in text and (is_regex or " # " not in text):
        yield shlex.join(text.split(" "))
        yield f"{program} {shlex.quote(rest)}"


def _written(entry: Entry, tool: str, root: str) -> Iterator[Scene]:
    for path in _paths(entry, root) if entry.paths else _FILLERS:
        for text in _texts(entry):
            if tools.BASH in tools.names_of(tool):
                yield {"tool": tools.BASH, "command": f"cat > {shlex.quote(path)} <<'END'\n{text}\nEND"}
            else:
                yield _on_file(tool, path, text)


def _published(entry: Entry, tool: str) -> Iterator[Scene]:
    for text in _texts(entry):
        is_shell = tools.BASH in tools.names_of(tool)
        yield {"tool": tool, "command": f"git commit -m {shlex.quote(text)}" if is_shell else text}
