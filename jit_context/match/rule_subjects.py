"""The subjects of a call that a tool rule's `tool` and `match` take in."""

from jit_context import system
from jit_context.index.pattern import search
from jit_context.match.call import Call
from jit_context.match.names import covers
from jit_context.match.subject import Subject
from jit_context.model import tools
from jit_context.model.call import NAMES, READS, WRITES
from jit_context.model.entry import AS_TEXT, NAMED, Entry, Pattern
from jit_context.shell.run import Run

# The file tools that a command, or a tool that we do not know, stands for when it does this to a file.
_STANDS_FOR: dict[str, set[str]] = {READS: {tools.READ}, WRITES: {tools.EDIT, tools.WRITE}, NAMES: set()}


def matched_by(entry: Entry, call: Call, fields: dict[str, list[Subject]]) -> list[Subject]:
    """`fields` has the call's subjects for each `field` but the usual one. Raises TimeoutError."""
    if entry.field != "subject":
        return [subject for subject in fields[entry.field] if _takes_in_field(entry, call, subject)]
    if call.is_file_tool and call.touches:
        # A search shows a file's text, so what refuses to read the file refuses to search it.
        return _files(entry, call) if entry.can_refuse or covers(entry.tools, call.names) else []
    subjects = []
    if covers(entry.tools, call.names):
        # A rule that names an MCP server's shell is about all its input, and one on Bash about its command.
        is_about_command = tools.BASH in entry.tools if call.scan.call.is_other_shell else call.is_shell
        subjects = _commands(entry, call) if is_about_command else _texts(entry.match, call)
    if not tools.FILE_TOOLS.isdisjoint(entry.tools):
        subjects += _files(entry, call)
    return subjects


def _takes_in_field(entry: Entry, call: Call, subject: Subject) -> bool:
    is_for_edits = subject.touch is not None and covers(entry.tools, _STANDS_FOR[WRITES])
    if not (is_for_edits or covers(entry.tools, call.names)):
        return False
    return not entry.match or search(entry.match, subject.texts[0])


def _texts(pattern: Pattern | None, call: Call) -> list[Subject]:
    texts = call.scan.call.texts
    return [Subject(texts)] if not pattern or any(search(pattern, text) for text in texts) else []


def _commands(entry: Entry, call: Call) -> list[Subject]:
    pattern = entry.match
    if entry.scope == AS_TEXT or call.line.failure:
        matches = not pattern or search(pattern, call.command)
        if pattern and not matches and entry.scope != AS_TEXT:
            # Where the line cannot be parsed, its likely commands are tried as well as its text.
            matches = bool(call.scan.commands().find(pattern))
        return [Subject([call.command], call.command)] if matches else []
    commands = call.scan.commands(entry.scope)
    subjects = []
    for found in commands.find(pattern, entry.require + entry.forbid) if pattern else commands.each():
        subject = Subject([found.text], found.text)
        subject.found = found
        subject.runs = found.runs
        subjects.append(subject)
    return _in_nested_folder(subjects, call) if call.tree.is_nested else subjects


def _in_nested_folder(subjects: list[Subject], call: Call) -> list[Subject]:
    """A nested tree's rules are for the commands that run in its folder, or that name a path there."""
    reaching_in = {touch.run for touch in call.touches if touch.inside is not None}

    def is_there(run: Run) -> bool:
        return run in reaching_in or system.relative(call.tree.real(run.cwd), call.tree.real_root) is not None

    return [subject for subject in subjects if any(map(is_there, subject.runs))]


def _files(entry: Entry, call: Call) -> list[Subject]:
    pattern = entry.match
    subjects = []
    for touch in call.touches:
        if not call.is_file_tool and not covers(entry.tools, _STANDS_FOR[touch.action]):
            continue
        if touch.is_in_folder and entry.scope == NAMED:
            continue
        # A rule on every Edit is about the tool, not about a file, so a redirect is none of its business.
        if call.is_shell and touch.action == WRITES and pattern and not entry.paths and search(pattern, ""):
            continue
        forms = touch.resolved_forms()
        if not pattern or any(search(pattern, form, system.IGNORES_CASE) for form in forms):
            subjects.append(Subject(forms, touch=touch))
    return subjects
