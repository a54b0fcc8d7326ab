"""`within`: an entry that applies only while the work is in some folder, or on some kind of file.

A call shows where it works. A prompt seldom does, so an entry that it fires may have to wait for the first call there.
"""

from jit_context.index.pattern import describe, fold
from jit_context.index.table import unescape
from jit_context.match.context import Context
from jit_context.match.subject import Subject
from jit_context.match.touch import Touch, is_in_globs, touch_at
from jit_context.model.entry import Entry
from jit_context.model.hit import Hit
from jit_context.shell.run import Run

_BETWEEN_NAMES = str.maketrans("/`'\"()[],:;!?", " " * 13)


def is_met(hit: Hit, subject: Subject, context: Context) -> bool:
    entry = hit.entry
    if subject.touch:
        return is_in_globs(entry.within, subject.touch)
    # A `before` entry is about the work as a whole: `git commit` runs at the top, whichever folder was edited.
    is_about_session = bool(entry.before) or not (entry.tools or subject.runs)
    if any(_is_run_within(entry, run, context) for run in subject.runs):
        return True
    if is_about_session:
        return (bool(entry.before) and _is_call_within(entry, context)) or _is_session_within(hit, context)
    if subject.runs:
        return False
    if context.touches:
        return _is_call_within(entry, context)
    return _is_folder_within(entry, context.event.cwd, context)


def _is_call_within(entry: Entry, context: Context) -> bool:
    return any(is_in_globs(entry.within, touch) for touch in context.touches)


def _is_run_within(entry: Entry, run: Run, context: Context) -> bool:
    """The command runs there, or names a path there."""
    if _is_folder_within(entry, run.cwd, context):
        return True
    return any(touch.run is run and is_in_globs(entry.within, touch) for touch in context.touches)


def _is_folder_within(entry: Entry, folder: str, context: Context) -> bool:
    return bool(folder) and is_in_globs(entry.within, touch_at(context.tree, folder, context.event.home))


def _is_session_within(hit: Hit, context: Context) -> bool:
    """The session has worked there, or the prompt names the place. If not, the entry waits for a call there."""
    entry, session = hit.entry, context.session
    place = describe(entry.within)
    if session.get(_entered_key(context, place)) or _is_folder_within(entry, context.event.cwd, context):
        return True
    is_certain = hit.plain_fit or not (hit.may_fit or entry.judged)  # a mere suggestion is not kept for later
    if is_certain and _is_named(entry, context.event.text):
        return True
    waiting = _waiting(context, place)
    if is_certain and entry.id not in waiting and not entry.before:
        session.set(_waiting_key(context, place), "\n".join([*waiting, entry.id]))
    return False


def _is_named(entry: Entry, prompt: str) -> bool:
    """The prompt has the folder's name as a word, or as a part of a path. "worker" names `workers/`."""
    text = fold(prompt)
    folders = [fold(pattern["text"]).rstrip("/*").rpartition("/")[2] for pattern in entry.within]
    wanted = {name for folder in folders for name in (folder, folder.removesuffix("s")) if name and name in text}
    return bool(wanted) and any(name.rstrip(".") in wanted for name in text.translate(_BETWEEN_NAMES).split())


def enter(context: Context) -> list[tuple[Hit, Touch]]:
    """Remember the places that this call works in. Returns each entry that was waiting for one, with a path there."""
    tree, session = context.tree, context.session
    tables = [table for table in (tree.table("vocabulary"), tree.table("paths")) if table.count("within")]
    if not (tables and context.touches):
        return []
    text = fold(" ".join(form for touch in context.touches for form in touch.forms))
    # Each row has a value of `within`, and one of the entries that have it.
    places = {unescape(row[0]): unescape(row[1]) for table in tables for row in table.candidates("within", text)}
    woken = []
    for place, sample in places.items():
        waiting = [id for id in _waiting(context, place) if tree.has_entry(id) and not context.was_given(id)]
        if session.get(_entered_key(context, place)) and not waiting:
            continue
        globs = tree.entry(sample).within
        if touch := next((touch for touch in context.touches if is_in_globs(globs, touch)), None):
            session.first_time(_entered_key(context, place))
            woken += [(Hit(tree, tree.entry(id), f"work in {place}"), touch) for id in waiting]
    return woken


def _waiting(context: Context, place: str) -> list[str]:
    return context.session.get(_waiting_key(context, place)).splitlines()


def _waiting_key(context: Context, place: str) -> str:
    return context.session.own(f"waiting {context.tree.prefix} {place}")


def _entered_key(context: Context, place: str) -> str:
    return context.session.own(f"entered {context.tree.prefix} {place}")
