"""`within`: an entry that applies only while the work is in some folder, or on some kind of file.

A call shows where it works. A prompt seldom does, so an entry that it fires may have to wait for the first call there.
"""

from jit_context.index.pattern import describe, fold
from jit_context.index.table import unescape
from jit_context.match.call import Call
from jit_context.match.search import Search
from jit_context.match.subject import Subject
from jit_context.match.touch import Touch, is_in_globs
from jit_context.model import held
from jit_context.model.entry import Entry
from jit_context.model.hit import Hit
from jit_context.shell.run import Run

_BETWEEN_NAMES = str.maketrans("/`'\"()[],:;!?", " " * 13)


def is_subject_within(entry: Entry, subject: Subject, call: Call) -> bool:
    if subject.touch:
        return is_in_globs(entry.within, subject.touch)
    if subject.runs:
        return any(is_run_within(entry, run, call) for run in subject.runs)
    if call.touches:
        return any(is_in_globs(entry.within, touch) for touch in call.touches)
    return _is_folder_within(entry, call.event.cwd, call.search)


def is_run_within(entry: Entry, run: Run, call: Call) -> bool:
    """It runs there, or names a path there."""
    if _is_folder_within(entry, run.cwd, call.search):
        return True
    return any(touch.run is run and is_in_globs(entry.within, touch) for touch in call.touches)


def _is_folder_within(entry: Entry, folder: str, search: Search) -> bool:
    return bool(folder) and is_in_globs(entry.within, Touch(search.tree, folder, search.event.home))


def hold_if_elsewhere(hit: Hit, search: Search) -> None:
    """For a hit of the prompt, or of the session's start."""
    entry, session = hit.entry, search.session
    place = describe(entry.within)
    if session.get(_entered_key(search, place)) or _is_folder_within(entry, search.event.cwd, search):
        return
    is_certain = hit.plain_fit or not (hit.may_fit or entry.judged)  # a mere suggestion is not kept for later
    if is_certain and _is_named(entry, search.event.text):
        return
    hit.hold(held.ELSEWHERE, place)
    waiting = _waiting(search, place)
    if is_certain and entry.id not in waiting:
        session.set(_waiting_key(search, place), "\n".join([*waiting, entry.id]))


def _is_named(entry: Entry, prompt: str) -> bool:
    """The prompt has the folder's name as a word, or as a part of a path. "worker" names `workers/`."""
    text = fold(prompt)
    folders = [fold(pattern["text"]).rstrip("/*").rpartition("/")[2] for pattern in entry.within]
    wanted = {name for folder in folders for name in (folder, folder.removesuffix("s")) if name and name in text}
    return bool(wanted) and any(name.rstrip(".") in wanted for name in text.translate(_BETWEEN_NAMES).split())


def on_entering(call: Call) -> list[Hit]:
    """Remember the places that this call works in, and fire the entries that were waiting for one."""
    search = call.search
    text = fold(" ".join(form for touch in call.touches for form in touch.forms))
    hits = []
    for place, sample in {unescape(row[0]): unescape(row[1]) for row in _places(search, text)}.items():
        waiting = [id for id in _waiting(search, place) if search.tree.has_entry(id) and not search.was_given(id)]
        if search.session.get(_entered_key(search, place)) and not waiting:
            continue
        if any(is_in_globs(search.tree.entry(sample).within, touch) for touch in call.touches):
            search.session.first_time(_entered_key(search, place))
            hits += [Hit(search.tree, search.tree.entry(id), f"work in {place}") for id in waiting]
    return hits


def _places(search: Search, text: str) -> list[list[str]]:
    """Each row has a value of `within`, and one of the entries that have it."""
    return search.tree.table("vocabulary").candidates("within", text)


def _waiting(search: Search, place: str) -> list[str]:
    return search.session.get(_waiting_key(search, place)).splitlines()


def _waiting_key(search: Search, place: str) -> str:
    return search.session.own(f"waiting {search.tree.prefix} {place}")


def _entered_key(search: Search, place: str) -> str:
    return search.session.own(f"entered {search.tree.prefix} {place}")
