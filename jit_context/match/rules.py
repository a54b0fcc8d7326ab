"""Tool rules: the subjects of a call that a rule's `tool` and `match` take in, and what the rule does about them."""

from jit_context import system
from jit_context.index.pattern import describe, fold, has_pieces, search
from jit_context.index.table import holds_needs, unescape
from jit_context.match.conditions import try_entry
from jit_context.match.context import Context
from jit_context.match.fields import Fields, for_jev
from jit_context.match.subject import Subject, of_command
from jit_context.model import held, tools
from jit_context.model.call import NAMES, READS, WRITES
from jit_context.model.entry import AS_TEXT, NAMED, PRINTED, REMIND, Entry
from jit_context.model.event import RESULT
from jit_context.model.hit import Hit
from jit_context.shell.run import Run

_LONGEST_DETAIL = 300
_MOST_STAKES_NAMED = 5
_MOST_RULES_ASKING = 3  # about a call that met a limit; more would only lengthen the question
# In a rule with no `match`, these conditions are its trigger.
_STANDING_FOR_MATCH = (held.OTHER_FILES, held.OTHER_COMMAND, held.OTHER_TEXT)
# The file tools that a command, or a tool that we do not know, stands for when it does this to a file.
_STANDS_FOR: dict[str, set[str]] = {READS: {tools.READ}, WRITES: {tools.EDIT, tools.WRITE}, NAMES: set()}
_UNKNOWN_FOLDER = (
    "A command works in a folder that its line does not spell out, as after `cd $DIR`. Rules on files took its paths "
    "to be in the folder before that, and may miss them. You are told this once in a session."
)


def covers(wanted: list[str], names: set[str] | frozenset[str]) -> bool:
    """Whether a rule's `tool` takes in a call of these names. It may hold wildcards, as in `mcp__github__*`."""
    mcp_tools = [one.removeprefix("mcp__").partition("__")[2] or "*" for one in wanted if one.startswith("mcp__")]
    for one in [*wanted, *map(tools.of_unknown_server, mcp_tools)]:
        if one in names or ("*" in one and any(has_pieces(one.split("*"), name) for name in names)):
            return True
    return False


def match_rules(context: Context) -> list[Hit]:
    fields = Fields(context)
    entries = [context.tree.entry(id) for id in candidates(context, fields)]
    # Rules that can refuse go first, so that others' slow patterns cannot use up their time.
    entries.sort(key=lambda entry: not entry.can_refuse)
    hits = {entry.id: hit for entry in entries if (hit := _try_rule(entry, context, fields))}
    if context.event.kind != RESULT:
        hits |= _about_unread_part(context, fields, hits)
        if context.call.line.has_guessed_files and context.tree.table("tools").meta.get("files"):
            context.notices.add(_UNKNOWN_FOLDER, once=_UNKNOWN_FOLDER)
    return [hits[id] for id in sorted(hits)]


def candidates(context: Context, fields: Fields) -> list[str]:
    """The few rules whose literals are in the call."""
    table, call = context.tree.table("tools"), context.call
    texts = {field: " ".join(subject.texts[0] for subject in found) for field, found in fields.subjects.items()}
    if context.event.kind != RESULT and table.count("subject"):
        texts["subject"] = _subject_text(context)
    may_stand_for_file_tool = call.is_shell or (not call.is_file_tool and call.files)
    names = call.names | tools.FILE_TOOLS if may_stand_for_file_tool else call.names
    if tools.GREP in names:
        names = names | {tools.READ}
    ids = set()
    for field, text in texts.items():
        folded = fold(text)
        for id, its_tools, needs in table.candidates(field, folded):
            if id not in ids and holds_needs(folded, needs) and covers(its_tools.split("|"), names):
                ids.add(unescape(id))
    return sorted(ids)


def _subject_text(context: Context) -> str:
    call, meta = context.call, context.tree.table("tools").meta
    texts = [] if call.is_file_tool and call.files else [*call.given.texts, *call.given.urls]
    if call.is_shell:
        texts.append(call.searchable_command())
        if meta.get("printed"):
            texts += [str(run) for run in call.commands(PRINTED).runs]
    if call.is_file_tool or meta.get("files"):
        texts += [form for touch in context.touches for form in touch.resolved_forms()]
    return " ".join(texts)


def _try_rule(entry: Entry, context: Context, fields: Fields) -> Hit | None:
    def trigger(entry: Entry, context: Context) -> list[Subject]:
        if entry.field == "subject":
            return _subjects(entry, context)
        return [subject for subject in fields.subjects[entry.field] if _takes_in_field(entry, context, subject)]

    hit = _hit_of(entry, context)
    subjects = try_entry(hit, trigger, context)
    if hit.held == held.NOT_TRIGGERED or (not entry.match and hit.held in _STANDING_FOR_MATCH):
        return None
    if not subjects:
        return hit
    _require_and_forbid(hit, subjects)
    if entry.until:
        commands = " or ".join(f"`{pattern['text']}`" for pattern in entry.until)
        hit.detail += f"\nUntil: {commands} has succeeded, run alone or followed by &&"
    if entry.confirm:
        from jit_context.match.routine import is_routine  # which only a question for Jev needs

        if entry.skip_routine and is_routine(context):
            hit.hold(held.ROUTINE)
        else:
            hit.about = for_jev(entry, context, subjects)
    return hit


def _hit_of(entry: Entry, context: Context) -> Hit:
    patterns = [entry.match] if entry.match else entry.paths or entry.command
    return Hit(context.tree, entry, describe(patterns) or "|".join(entry.tools))


def _about_unread_part(context: Context, fields: Fields, hits: dict[str, Hit]) -> dict[str, Hit]:
    """Where a call met a limit, a refusing rule that may be about the part which was not read asks the user."""
    line = context.call.line
    unread = dict(fields.unread)
    if line.has_unread_commands or line.has_unseen_files:
        unread["subject"] = line.notices[0]
    for notice in [*line.notices, *unread.values()]:
        context.notices.add(notice)
    if not unread or any(hit.stops and not (hit.held or hit.shadow or hit.in_doubt) for hit in hits.values()):
        return {}

    subject = Subject([])
    subject.is_unread = True
    asking: dict[str, Hit] = {}
    for entry in map(context.tree.entry, context.tree.listed("tools", "guard")):
        is_firm = entry.can_refuse and not (entry.shadow or entry.once or entry.confirm)
        if is_firm and entry.field in unread and _may_be_about_unread_part(entry, context):
            hit = _hit_of(entry, context)
            if try_entry(hit, lambda *_: [subject], context):
                hit.ask_unchecked(unread[entry.field])
                asking[entry.id] = hit
        if len(asking) == _MOST_RULES_ASKING:
            break
    return asking


def _may_be_about_unread_part(entry: Entry, context: Context) -> bool:
    """Of a line that could be parsed, only files go unread. Those are taken to be used as the others are."""
    call = context.call
    if entry.field != "subject":
        return covers(entry.tools, call.names)
    if call.line.has_unread_commands:
        return covers(entry.tools, call.names | tools.FILE_TOOLS)
    used_as = {tool for file in call.files for tool in _STANDS_FOR[file.action]} or tools.FILE_TOOLS
    return covers(entry.tools, used_as) or bool(entry.paths and covers(entry.tools, call.names))


def _subjects(entry: Entry, context: Context) -> list[Subject]:
    call = context.call
    if call.is_file_tool and call.files:
        # A search shows a file's text, so what refuses to read the file refuses to search it.
        return _files(entry, context) if entry.can_refuse or covers(entry.tools, call.names) else []
    subjects = []
    if covers(entry.tools, call.names):
        # A rule that names an MCP server's shell is about all its input, and one on Bash about its command.
        is_about_command = tools.BASH in entry.tools if call.given.is_other_shell else call.is_shell
        if is_about_command:
            subjects = _commands(entry, context)
        else:
            # Of a tool that we do not know, a rule on WebFetch is about the URLs alone.
            texts = (tools.WEB_FETCH in entry.tools and call.given.urls) or call.given.texts
            if not entry.match or any(search(entry.match, text) for text in texts):
                subjects = [Subject(texts)]
    if not tools.FILE_TOOLS.isdisjoint(entry.tools):
        subjects += _files(entry, context)
    return subjects


def _takes_in_field(entry: Entry, context: Context, subject: Subject) -> bool:
    is_for_edits = subject.touch is not None and covers(entry.tools, _STANDS_FOR[WRITES])
    if not (is_for_edits or covers(entry.tools, context.call.names)):
        return False
    return not entry.match or search(entry.match, subject.texts[0])


def _commands(entry: Entry, context: Context) -> list[Subject]:
    call, pattern = context.call, entry.match
    if entry.scope == AS_TEXT or call.line.failure:
        matches = not pattern or search(pattern, call.command)
        if pattern and not matches and entry.scope != AS_TEXT:
            # Where the line cannot be parsed, its likely commands are tried as well as its text.
            matches = bool(call.commands().find(pattern))
        return [Subject([call.command], call.command)] if matches else []
    commands = call.commands(entry.scope)
    matched = commands.find(pattern, entry.require + entry.forbid) if pattern else commands.each()
    subjects = [of_command(found) for found in matched]
    return _in_nested_folder(subjects, context) if context.tree.is_nested else subjects


def _in_nested_folder(subjects: list[Subject], context: Context) -> list[Subject]:
    """A nested tree's rules are for the commands that run in its folder, or that name a path there."""
    tree = context.tree
    reaching_in = {touch.run for touch in context.touches if touch.inside is not None}

    def is_there(run: Run) -> bool:
        return run in reaching_in or system.relative(tree.real(run.cwd), tree.real_root) is not None

    return [subject for subject in subjects if any(map(is_there, subject.runs))]


def _files(entry: Entry, context: Context) -> list[Subject]:
    call, pattern = context.call, entry.match
    subjects = []
    for touch in context.touches:
        if not call.is_file_tool and not covers(entry.tools, _STANDS_FOR[touch.action]):
            continue
        if touch.file.is_in_folder and entry.scope == NAMED:
            continue
        # A rule on every Edit is about the tool, not about a file, so a redirect is none of its business.
        if call.is_shell and touch.action == WRITES and pattern and not entry.paths and search(pattern, ""):
            continue
        forms = touch.resolved_forms()
        if not pattern or any(search(pattern, form, system.IGNORES_CASE) for form in forms):
            subjects.append(Subject(forms, touch=touch))
    return subjects


def _require_and_forbid(hit: Hit, subjects: list[Subject]) -> None:
    """Each subject is tried by itself."""
    entry = hit.entry
    for subject in subjects:
        if subject.found and subject.found.is_operand:
            continue
        faults = [f"Missing: {wanted}" for wanted in entry.require if not subject.has(wanted, required=True)]
        faults += [f"Forbidden: {wanted}" for wanted in entry.forbid if subject.has(wanted, required=False)]
        if faults:
            hit.violate("\n".join(_matched(subject) + faults + _at_stake([subject])))
            return
    if (entry.require or entry.forbid) and entry.action != REMIND:
        keys = [key for key, values in (("require", entry.require), ("forbid", entry.forbid)) if values]
        hit.hold(held.SATISFIED, " and ".join(keys))
    hit.detail = "\n".join(_matched(subjects[0]) + _at_stake(subjects))


def _matched(subject: Subject) -> list[str]:
    shown = " ".join(subject.shown[: 2 * _LONGEST_DETAIL].split())
    if len(shown) > _LONGEST_DETAIL:
        shown = shown[:_LONGEST_DETAIL] + "…"
    return [f"Matched: {shown}"] if shown else []


def _at_stake(subjects: list[Subject]) -> list[str]:
    return list(dict.fromkeys(subject.at_stake for subject in subjects if subject.at_stake))[:_MOST_STAKES_NAMED]
