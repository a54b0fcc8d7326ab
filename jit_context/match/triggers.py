"""Which of one tree's entries does an event fire? Each kind of event loads only the matchers that it needs."""

from jit_context import system
from jit_context.index import places
from jit_context.index.pattern import first_found
from jit_context.index.tree import Tree
from jit_context.match.always import match_always
from jit_context.match.branches import branch_at, is_on_branch
from jit_context.match.call import Call
from jit_context.match.gates import track
from jit_context.match.knowledge import on_edits, on_paths, on_prompt
from jit_context.match.paths import match_paths
from jit_context.match.replies import match_reply
from jit_context.match.scan import Scan
from jit_context.match.search import Search
from jit_context.match.tools import match_rules
from jit_context.match.touch import Touch
from jit_context.match.vocabulary_on_calls import match_call
from jit_context.match.within import hold_if_elsewhere
from jit_context.model import held
from jit_context.model.event import PROMPT, REPLY, RESULT, START, TOOL
from jit_context.model.hit import Hit
from jit_context.model.tools import WRITING_TOOLS

_INDEX_HEAD_BYTES = 1024


def match(search: Search, scan: Scan | None) -> list[Hit]:
    """Raises StaleIndex."""
    event, tree = search.event, search.tree
    call = None
    if scan and event.kind in (TOOL, RESULT):
        call = Call(search, scan)
    rule_hits = []
    if call and "tool" in event.parts and tree.table("tools").count("entry"):
        rule_hits = match_rules(call)
    hits = [] if tree.rules_only else _knowledge(search, call)
    if (
        event.kind == REPLY
        and "tool" in event.parts
        and not event.was_sent_back
        and tree.table("replies").count("reply")
    ):
        hits += match_reply(search)
    for hit in hits:
        if hit.entry.unless and not hit.held:
            _apply_unless(hit, search)
        if hit.entry.branch and not hit.held:
            _apply_branch(hit, search)
    if call and event.kind == RESULT and "tool" in event.parts:
        _track_gates(call)
    return _first_of_each(hits + rule_hits)


def _knowledge(search: Search, call: Call | None) -> list[Hit]:
    event = search.event
    hits = []
    brings_always = _carries_backlog(search) if call else "prompt" in event.parts and event.kind in (START, PROMPT)
    if brings_always:
        hits += match_always(search)
    if event.kind == PROMPT:
        hits += on_prompt(search)
    for hit in hits:
        if hit.entry.within and not hit.held:
            hold_if_elsewhere(hit, search)
    if call and event.kind == TOOL and "path" in event.parts:
        hits += _touched(search, call)
        if _has_vocabulary_on_calls(search.tree):
            hits += match_call(call)
    if event.cwd != search.tree.base and event.kind in (START, PROMPT, TOOL) and "path" in event.parts:
        hits += _in_working_folder(search)
    return hits


def _carries_backlog(search: Search) -> bool:
    """Where a call takes no context before it runs, its result is matched twice, and once is enough."""
    event = search.event
    if not search.session.owes_always(search.tree.root):
        return False
    return "path" in event.parts and (event.kind == RESULT or event.abilities.takes_context_before_call)


def _touched(search: Search, call: Call) -> list[Hit]:
    if not call.scan.files:
        return []
    table = search.tree.table("paths")
    by_path = table.count("path") or table.meta.get("vocabulary")
    may_edit = call.names & WRITING_TOOLS or ">" in call.command or " -i" in call.command
    by_jev = may_edit and search.judge.jev_mode() != "off" and search.tree.table("vocabulary").count("judged")
    if not (by_path or by_jev):
        return []
    named = [touch for touch in call.touches if not touch.is_in_folder]
    hits = on_paths(search, named)
    if by_jev:
        hits += on_edits(search, named)
    return hits


def _has_vocabulary_on_calls(tree: Tree) -> bool:
    """Most trees have none, so "no" is taken from the head of the index unchecked. Each prompt keeps that fresh."""
    if "vocabulary" not in tree.tables and not tree.checks_every_file:
        head = system.read_text(places.files_in_tree(tree.root, "vocabulary")[0], _INDEX_HEAD_BYTES)
        if head and '"on_calls"' not in head:
            return False
    return bool(tree.table("vocabulary").meta.get("on_calls"))


def _in_working_folder(search: Search) -> list[Hit]:
    """A path entry with `within` needs no file to be touched, if the agent works in its folder."""
    if not (search.event.cwd and search.tree.table("paths").meta.get("within")):
        return []
    folder = Touch(search.tree, search.event.cwd, search.event.home)
    return [hit for hit in match_paths(search, "paths", [folder]) if hit.entry.within]


def _apply_unless(hit: Hit, search: Search) -> None:
    """A tool rule's `unless` is tried on each of its subjects, in `conditions`."""
    try:
        search.check_time_left(hit.entry)
        silencer = first_found(hit.entry.unless, hit.subjects or [search.event.text])
    except TimeoutError:
        search.note_time_out(hit.entry)
        return
    if silencer:
        hit.hold(held.UNLESS, silencer["text"])


def _apply_branch(hit: Hit, search: Search) -> None:
    if not is_on_branch(hit.entry, branch_at(search.event.cwd), search):
        hit.hold(held.OTHER_BRANCH, ", ".join(hit.entry.branch))


def _track_gates(call: Call) -> None:
    for dimension in ("tools", "replies"):
        for id in call.tree.listed(dimension, "after"):
            track(call.tree.entry(id), call)


def _first_of_each(hits: list[Hit]) -> list[Hit]:
    found: dict[str, Hit] = {}
    for hit in hits:
        earlier = found.get(hit.entry.id)
        if earlier is None or (earlier.held and not hit.held):
            found[hit.entry.id] = hit
    return list(found.values())
